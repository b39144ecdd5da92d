"""Make a synthetic corpus: a reverse model supplies sources for a sample of the parent's target text."""

import logging
import time
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

import numpy as np

from graftmt.corpus.cleaning import Cleaning, clean
from graftmt.corpus.keys import Keys
from graftmt.corpus.matching import Matcher
from graftmt.corpus.reading import pair_files, write_parallel
from graftmt.corpus.splitting import select_rows
from graftmt.decoding.translator import Translator
from graftmt.errors import UserError
from graftmt.jobs.records import read_record, write_record
from graftmt.jobs.texts import complete_text, guarded_lines
from graftmt.model.folder import read_card

log = logging.getLogger(__name__)


def run(output: Path, model: Path, corpus: Path, held_out: Path, lines: int, seed: int) -> None:
    started, langs, dropped = time.monotonic(), read_record(held_out)["langs"], {"matches a dev or test line": 0}
    chosen = np.random.default_rng(seed).permutation(read_record(corpus)["pairs"]) < lines
    translator = Translator(model, beam=1)  # greedy output is cheaper than a beam's, and no worse as a source
    translated = (
        [translator.translate(targets), targets] for _, targets in select_rows(pair_files(corpus, "train"), chosen)
    )
    # The targets are clear already, but the reverse model may happen to write a held-out source.
    guard = Matcher(guarded_lines([held_out]))

    def kept() -> Iterator[list[list[str]]]:
        for chunk in clean(translated, langs, Cleaning(), dropped):
            clear = ~guard.matches(Keys(chunk[0]))
            dropped["matches a dev or test line"] += int((~clear).sum())
            yield [list(compress(side, clear)) for side in chunk]

    pairs = write_parallel(pair_files(output, "train"), kept())
    if not pairs:
        raise UserError("the reverse model wrote nothing usable: train it for longer")
    complete_text(output, pairs, held_out)
    log.info("%s synthetic pairs", f"{pairs:,}")
    seconds = time.monotonic() - started + sum(stage["seconds"] for stage in read_card(model)["history"])
    write_record(output, langs=langs, pairs=pairs, dropped=dropped, synthetic=True, seconds=seconds)
