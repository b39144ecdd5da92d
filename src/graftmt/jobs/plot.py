"""Plot the BLEU of a table's methods, in their order, with one line for each child."""

from pathlib import Path

from matplotlib.figure import Figure

from graftmt.evaluation.results import System
from graftmt.evaluation.significance import confidence_interval


def run(output: Path, label: str, shown: list[System]) -> None:
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes, methods = figure.subplots(), list(dict.fromkeys(system.method for system in shown))
    for key in dict.fromkeys((system.child, system.parent) for system in shown):
        own = [system for system in shown if (system.child, system.parent) == key]
        places = [methods.index(system.method) for system in own]
        (line,) = axes.plot(places, [system.mean("bleu") for system in own], "o-", label="{} from {}".format(*key))
        low, high = zip(*(confidence_interval(system.statistics) for system in own), strict=True)
        axes.fill_between(places, low, high, color=line.get_color(), alpha=0.12, linewidth=0)
    axes.set_xticks(range(len(methods)), methods)
    axes.set_xlabel(label, parse_math=False)
    axes.set_ylabel("BLEU, with its 95% interval")
    axes.legend(frameon=False)
    figure.savefig(output, dpi=150)
