"""Copy the model that won on dev, with the search settings that it was scored with."""

from dataclasses import replace
from pathlib import Path

from graftmt.evaluation.results import System, winner
from graftmt.model.folder import Model


def run(output: Path, systems: list[System], credits: dict[str, list[str]]) -> None:
    """`credits` gives the origin and terms of the corpora behind each parent, and behind none."""
    system, won = winner(systems)
    assert won.model
    model, figures = Model.load(won.model), won.figures
    scores = {name: value for name, value in figures.items() if name not in ("sources", "references", "translations")}
    record = {"stage": "best", "method": system.method, "parent": system.parent, "seconds": 0, "scores": scores}
    record["credits"] = credits[system.parent]
    replace(model, decoding=figures["decoding"], history=[*model.history, record]).save(output)
