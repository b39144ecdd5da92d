"""Translate a child's training targets into the parent's source language, line for line, for ConsistTL."""

import time
from pathlib import Path

from graftmt.corpus.reading import pair_files, read_lines, write_lines
from graftmt.decoding.translator import Translator
from graftmt.jobs.records import write_record
from graftmt.model.folder import read_card


def run(output: Path, model: Path, corpus: Path) -> None:
    started, card = time.monotonic(), read_card(model)
    targets = read_lines(pair_files(corpus, "train")[1])
    write_lines(pair_files(output, "train")[0], Translator(model, beam=5).translate(targets))
    stages = [
        {"stage": "reverse parent", "shared": True, "seconds": sum(stage["seconds"] for stage in card["history"])},
        {"stage": "retell", "seconds": time.monotonic() - started},
    ]
    write_record(output, langs=card["langs"][::-1], stages=stages)
