"""Translate a child's dev and test sources exactly as `graftmt translate` would."""

import logging
import time
from pathlib import Path
from typing import Any

from graftmt.corpus.reading import pair_files, read_columns, read_lines, write_lines
from graftmt.decoding.settings import Decoding
from graftmt.decoding.translator import Translator
from graftmt.evaluation.metrics import Scorer
from graftmt.jobs.records import write_record
from graftmt.model.folder import read_card
from graftmt.text.subwords import Vocabulary

log = logging.getLogger(__name__)


def run(output: Path, model: Path, held_out: Path, settings: Decoding) -> None:
    words, options, seconds = Vocabulary.load(model, "target"), settings.model_dump(exclude={"search"}), 0.0
    if settings.search:
        started, (sources, targets) = time.monotonic(), read_columns(*pair_files(held_out, "dev"))
        scorer = Scorer(targets, words.lang, words.rules.lowercase)
        tried: list[dict[str, Any]] = [options | {"length_penalty": penalty} for penalty in settings.search]
        options = max(tried, key=lambda each: scorer.score(Translator(model, **each).translate(sources)).bleu)
        seconds = time.monotonic() - started
        log.info("length penalty %g is the best on dev", options["length_penalty"])
    translator = Translator(model, **options)
    for name in ("dev", "test"):
        write_lines(output / f"{name}.txt", translator.translate(read_lines(pair_files(held_out, name)[0])))
    history = read_card(model)["history"]
    write_record(
        output,
        train_seconds=seconds + sum(stage["seconds"] for stage in history),
        parent_seconds=sum(stage["seconds"] for stage in history if stage.get("shared")),
        cut_short=len(translator.cut_short),
        decoding={name: value for name, value in options.items() if value is not None},
    )
