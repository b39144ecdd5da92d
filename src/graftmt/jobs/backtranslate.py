"""Make a synthetic corpus: a reverse model supplies sources for a sample of the parent's target text."""

import time
from pathlib import Path

from graftmt.decoding.translator import Translator
from graftmt.errors import UserError
from graftmt.jobs.texts import drawn_targets, write_synthetic
from graftmt.model.folder import read_card


def run(output: Path, model: Path, corpus: Path, held_out: Path, lines: int, seed: int) -> None:
    started = time.monotonic() - sum(stage["seconds"] for stage in read_card(model)["history"])
    translator = Translator(model, beam=1)  # greedy output is cheaper than a beam's, and no worse as a source
    translated = ([translator.translate(targets), targets] for targets in drawn_targets(corpus, lines, seed))
    if not write_synthetic(output, translated, held_out, started):
        raise UserError("the reverse model wrote nothing usable: train it for longer")
