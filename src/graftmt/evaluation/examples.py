"""Translations of the same test sentences, side by side."""

from collections.abc import Sequence
from pathlib import Path

from graftmt.corpus.reading import read_lines
from graftmt.evaluation.layout import Grid
from graftmt.evaluation.results import System
from graftmt.evaluation.settings import Table


def example_table(settings: Table, shown: Sequence[System]) -> Grid:
    rows = []
    for child in dict.fromkeys(system.child for system in shown):
        own = [system for system in shown if system.child == child]
        files = {name.title(): own[0].runs[0].figures[f"{name}s"] for name in ("source", "reference")}
        for system in own:
            files[system.label] = system.runs[0].figures["translations"]
        texts = {label: list(read_lines(Path(file))) for label, file in files.items()}
        by_length = sorted(range(len(texts["Source"])), key=lambda index: len(texts["Source"][index]))
        for index in by_length[len(by_length) // 3 :][: settings.examples]:
            rows += [[child, str(index + 1), label, lines[index]] for label, lines in texts.items()]
    note = "The sentences are chosen by length alone: a third of the test set is shorter."
    return Grid(settings.caption, ["Child", "Line", "System", "Text"], rows, [note])
