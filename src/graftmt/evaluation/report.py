"""A study's report: one HTML file that needs nothing else."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from graftmt.evaluation.charts import charts
from graftmt.evaluation.examples import example_table
from graftmt.evaluation.layout import Grid
from graftmt.evaluation.results import FLOORS, System, winner
from graftmt.evaluation.settings import Mark, Table
from graftmt.evaluation.significance import compare_systems
from graftmt.evaluation.tables import score_table
from graftmt.text.scripts import describe


def _verdict(systems: Sequence[System]) -> str:
    """The winner on dev, and how it fares on test against the best of the rest."""
    best, _ = winner(systems)
    rival = max((system for system in systems if system is not best), key=lambda system: system.mean("dev_bleu"))
    p, lead = compare_systems(best.statistics, rival.statistics)
    outcome = "is significant" if p < 0.05 else "could be chance"
    return (
        f"{best.label} won on dev, and scores {best.mean('bleu'):.1f} BLEU on test. That is {abs(lead):.1f} "
        f"{'above' if lead >= 0 else 'below'} {rival.label}, the next best on dev, a difference that {outcome} "
        f"(p = {p:.4f})."
    )


def _coverage(systems: Sequence[System]) -> Grid:
    rows = [
        [system.label, *(f"{part['share']:.0%} ({part['pieces']:,})" for part in reversed(stage["origins"].values()))]
        for system in systems
        for stage in system.history
        if stage["stage"] == "graft"
    ]
    caption = "Where the new vocabulary's rows came from, as a share of its text, with the number of pieces."
    return Grid(caption, ["System", "A mean of the parent's rows", "A row of the parent's", "Random"], rows)


def _dropped(corpora: Mapping[str, Mapping[str, Any]]) -> Grid:
    records = corpora.values()
    reasons = dict.fromkeys(reason for record in records for reason, count in record["dropped"].items() if count)
    rows = [
        [reason.capitalize()[0] + reason[1:], *(f"{each['dropped'].get(reason, 0):,}" for each in records)]
        for reason in reasons
    ]
    rows.append(["Left for training", *(f"{record['pairs']:,}" for record in records)])
    notes = [
        f"{name}: the {lang} lines are {describe(side)}."
        for name, record in corpora.items()
        for lang, side in zip(record["langs"], record.get("scripts", ()), strict=False)
        if len(side) > 1
    ]
    return Grid("Pairs that were not trained on, by reason.", ["", *corpora], rows, notes=notes)


def _section(systems: Sequence[System]) -> dict[str, Any]:
    marks = [Mark(symbol="+", against="scratch")] * any(system.method == "scratch" for system in systems)
    trained = [system for system in systems if system.method not in FLOORS]
    return {
        "verdict": _verdict(systems),
        "scores": score_table(Table(marks=marks), systems, systems),
        "charts": charts(systems),
        "audit": next(system for system in systems if system.method == "lookup").runs[0].figures,
        "coverage": _coverage(trained),
        "examples": example_table(Table(caption="The same test sentences from each system."), trained),
    }


def render_report(name: str, systems: Sequence[System], corpora: Mapping[str, Mapping[str, Any]]) -> str:
    children = dict.fromkeys(system.child for system in systems if system.method not in FLOORS)
    sections = {child: _section([system for system in systems if system.child == child]) for child in children}
    template = jinja2.Template(
        Path(__file__).with_suffix(".html").read_text("utf-8"), autoescape=True, trim_blocks=True
    )
    return template.render(name=name, sections=sections, dropped=_dropped(corpora))
