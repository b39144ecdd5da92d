"""The scored systems of a study, as tables and `scores.tsv` read them."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from graftmt.model.folder import read_card
from graftmt.section import Section

NO_PARENT = "none"
FLOORS = ("copy", "lookup")


class Run(Section):
    """One seed of a system."""

    seed: int
    score: Path  # the folder of its score job
    model: Path | None = None  # a floor has none

    @cached_property
    def figures(self) -> dict[str, Any]:
        return json.loads((self.score / "scores.json").read_bytes())


class System(Section):
    child: str
    parent: str
    method: str
    runs: list[Run]

    @cached_property
    def statistics(self) -> np.ndarray:
        return np.stack([np.load(run.score / "statistics.npy") for run in self.runs])

    @property
    def label(self) -> str:
        return self.method if self.parent == NO_PARENT else f"{self.method} ({self.parent})"

    @cached_property
    def history(self) -> list[dict[str, Any]]:
        """The stages of its first seed."""
        return read_card(self.runs[0].model)["history"] if self.runs[0].model else []

    def mean(self, figure: str) -> float:
        return float(np.mean([run.figures[figure] for run in self.runs]))


def counterpart(system: System, method: str, systems: Sequence[System]) -> System | None:
    """The system of another method to compare with: same child, and the same parent if it has one."""
    fitting = [other for other in systems if (other.child, other.method) == (system.child, method)]
    same_parent = [other for other in fitting if other.parent in (system.parent, NO_PARENT)]
    if system.parent == NO_PARENT or not same_parent:  # with no natural partner, face the strongest on dev
        return max(fitting, key=lambda other: other.mean("dev_bleu"), default=None)
    return same_parent[0]


def winner(systems: Sequence[System]) -> tuple[System, Run]:
    """The trained model with the best dev BLEU. Test scores play no part."""
    runs = [(system, run) for system in systems for run in system.runs if run.model]
    return max(runs, key=lambda pair: (pair[1].figures["dev_bleu"], pair[1].figures["dev_chrf"]))
