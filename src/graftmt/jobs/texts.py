"""What the jobs that sample and write training text share."""

import logging
import math
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, islice
from pathlib import Path

import numpy as np

from graftmt.corpus.cleaning import Cleaning, clean
from graftmt.corpus.keys import Keys
from graftmt.corpus.matching import Matcher, write_sketch
from graftmt.corpus.reading import pair_files, read_lines, read_parallel, write_parallel
from graftmt.corpus.splitting import select_rows
from graftmt.jobs.records import read_record, write_record

log = logging.getLogger(__name__)


def spread_sample(corpus: Path, size: int) -> list[list[str]]:
    """[sources, targets] from evenly spaced training pairs, of at most about `size` bytes."""
    files = pair_files(corpus, "train")
    step = math.ceil(sum(file.stat().st_size for file in files) / size)
    return [list(islice(read_lines(file), 0, None, step)) for file in files]


def drawn_targets(corpus: Path, lines: int, seed: int) -> Iterator[list[str]]:
    """A random sample of a corpus's training targets, in chunks."""
    chosen = np.random.default_rng(seed).permutation(read_record(corpus)["pairs"]) < lines
    return (targets for _, targets in select_rows(pair_files(corpus, "train"), chosen))


def guarded_lines(held_out: Iterable[Path]) -> list[str]:
    """Every version of these folders' dev and test sentences. No training text may match one."""
    files = (folder / f"{name}.guard.txt" for folder in held_out for name in ("dev", "test"))
    return [line for file in files for line in read_lines(file)]


def complete_text(output: Path, pairs: int, held_out: Path) -> None:
    """Put beside the training pairs what a training also needs: their sketch, and the dev set."""
    write_sketch(output, (side for chunk in read_parallel(*pair_files(output, "train")) for side in chunk), 2 * pairs)
    for file in pair_files(held_out, "dev"):
        shutil.copy(file, output)


def write_synthetic(output: Path, chunks: Iterable[Sequence[Sequence[str]]], held_out: Path, started: float) -> int:
    """Clean and write pairs with made-up sources, and count them. Their cost is the time since `started`."""
    langs, dropped = read_record(held_out)["langs"], {"matches a dev or test line": 0}
    # The targets are clear already, but a made-up source may happen to be a held-out one.
    guard = Matcher(guarded_lines([held_out]))

    def kept() -> Iterator[list[list[str]]]:
        for chunk in clean(chunks, langs, Cleaning(), dropped):
            clear = ~guard.matches(Keys(chunk[0]))
            dropped["matches a dev or test line"] += int((~clear).sum())
            yield [list(compress(side, clear)) for side in chunk]

    if pairs := write_parallel(pair_files(output, "train"), kept()):
        complete_text(output, pairs, held_out)
    log.info("%s synthetic pairs", f"{pairs:,}")
    write_record(output, langs=langs, pairs=pairs, dropped=dropped, synthetic=True, seconds=time.monotonic() - started)
    return pairs
