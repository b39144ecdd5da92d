"""Copy the model that won on dev, with the search settings that it was scored with."""

from dataclasses import replace
from pathlib import Path

from graftmt.evaluation.results import System, winner
from graftmt.model.folder import Model


def run(output: Path, systems: list[System]) -> None:
    system, won = winner(systems)
    assert won.model
    model, figures = Model.load(won.model), won.figures
    record = {"stage": "best", "method": system.method, "parent": system.parent, "seconds": 0, "scores": figures}
    replace(model, decoding=figures["decoding"], history=[*model.history, record]).save(output)
