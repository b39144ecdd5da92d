"""The report's charts, as SVG text."""

import io
from collections.abc import Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from graftmt.evaluation.results import FLOORS, System


def _learning_curves(axes: Axes, systems: Sequence[System]) -> None:
    """The child's own stages, one after another. A parent's dev set is another one, so it is left out."""
    for system in systems:
        points, start = [], 0.0
        for stage in (stage for stage in system.history if not stage.get("shared")):
            points += [(start + at["seconds"], at["dev_bleu"]) for at in stage.get("curve", []) if "dev_bleu" in at]
            start += stage["seconds"]
        axes.plot([x for x, _ in points], [y for _, y in points], ".-", label=system.label)
    axes.set(xlabel="Seconds of the child's own training", ylabel="Dev BLEU, greedy search")


def _cost(axes: Axes, systems: Sequence[System], floors: Sequence[System]) -> None:
    for system in systems:
        axes.plot(system.mean("train_seconds"), system.mean("bleu"), "o")
    for floor in floors:
        axes.axhline(floor.mean("bleu"), color="grey", linestyle=":")
        axes.annotate(floor.method, (0.01, floor.mean("bleu")), xycoords=("axes fraction", "data"), color="grey")
    axes.set(xlabel="Seconds of training, the parent's included", ylabel="Test BLEU", xlim=(0, None))


def charts(systems: Sequence[System]) -> str:
    """Learning curves beside BLEU against cost, for the systems of one child."""
    trained = [system for system in systems if system.method not in FLOORS]
    with matplotlib.rc_context({"svg.fonttype": "none", "axes.spines.top": False, "axes.spines.right": False}):
        figure, text = Figure(figsize=(10, 3.6 + 0.2 * (len(trained) // 4)), layout="constrained"), io.StringIO()
        left, right = figure.subplots(1, 2)
        _learning_curves(left, trained)
        _cost(right, trained, [system for system in systems if system.method in FLOORS])
        figure.legend(loc="outside lower center", ncols=min(5, len(trained)), frameon=False)
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]
