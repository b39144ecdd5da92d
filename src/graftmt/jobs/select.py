"""Keep the best on dev of several trainings that differ in their learning rate."""

from dataclasses import replace
from pathlib import Path

from graftmt.model.folder import Model, read_card


def run(output: Path, models: list[Path]) -> None:
    stages = [read_card(folder)["history"][-1] for folder in models]
    best = max(range(len(models)), key=lambda index: stages[index]["best_score"])
    model = Model.load(models[best])
    tried = [{"learning_rate": stage["settings"]["learning_rate"], "score": stage["best_score"]} for stage in stages]
    record = stages[best] | {"search": tried, "seconds": sum(stage["seconds"] for stage in stages)}  # all were paid for
    replace(model, history=[*model.history[:-1], record]).save(output)
