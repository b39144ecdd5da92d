"""Planning a table: which systems it shows, and which it compares them with."""

from collections.abc import Sequence
from typing import Any

from graftmt.errors import UserError, unknown
from graftmt.evaluation.results import NO_PARENT
from graftmt.evaluation.settings import Mark, Selection, Table
from graftmt.study.jobs import Job

System = dict[str, Any]  # the fields of `evaluation.results.System`, with jobs in place of folders


def _require(field: str, wanted: Sequence[str] | None, systems: Sequence[System]) -> None:
    valid = {system[field] for system in systems}
    if missing := [item for item in wanted or [] if item not in valid]:
        raise UserError(unknown(field, missing[0], valid))


def _select(selection: Selection, systems: Sequence[System]) -> list[System]:
    filters = {"method": selection.methods, "child": selection.children, "parent": selection.parents}
    for field, wanted in filters.items():
        _require(field, wanted, systems)
    chosen = [
        system
        for system in systems
        if all(wanted is None or system[field] in (*wanted, NO_PARENT) for field, wanted in filters.items())
    ]
    if not chosen:
        raise UserError("no system has these methods, children and parents")
    order = selection.methods or [system["method"] for system in systems]
    return sorted(chosen, key=lambda system: order.index(system["method"]))


def plan_table(name: str, table: Table, systems: Sequence[System], folder: str) -> Job:
    if table.marks is None:
        scratch = table.kind == "scores" and any(system["method"] == "scratch" for system in systems)
        table = table.model_copy(update={"marks": [Mark(symbol="+", against="scratch")] * scratch})
    against = [mark.against for mark in table.marks or []]
    try:
        _require("method", against, systems)
        chosen = {id(system): system for selection in (table, *table.also) for system in _select(selection, systems)}
        children = [system["child"] for system in systems]
        shown = sorted(chosen.values(), key=lambda system: children.index(system["child"]))
        for child, figures in table.quoted.items():
            own = [system for system in shown if system["child"] == child]
            rows = {key for each in own for key in (each["method"], f"{each['method']} {each['parent']}")}
            if missing := [key for key in figures if key not in rows]:
                raise UserError(f"quoted.{child}: {unknown('row', missing[0], rows)}")
    except UserError as error:
        raise UserError(f"tables.{name}: {error}") from None
    pairs = {(system["child"], parent) for system in shown for parent in (system["parent"], NO_PARENT)}
    baselines = [each for each in systems if each["method"] in against and (each["child"], each["parent"]) in pairs]
    arguments: dict[str, Any] = {"settings": table, "shown": shown, "baselines": baselines}
    if table.plot:
        arguments["plot"] = Job("plot", name, {"label": table.plot, "shown": shown}, target=f"{folder}/{name}.png")
    return Job("table", name, arguments, target=f"{folder}/{name}")
