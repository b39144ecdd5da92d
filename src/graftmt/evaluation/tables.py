"""A table of scores with intervals, significance marks and training cost."""

from collections.abc import Sequence

import numpy as np

from graftmt.evaluation.layout import Grid
from graftmt.evaluation.results import FLOORS, System, counterpart
from graftmt.evaluation.settings import Mark, Table
from graftmt.evaluation.significance import TRIALS, compare_systems, confidence_interval, holm


def compare(
    shown: Sequence[System], method: str, systems: Sequence[System], correct: bool
) -> dict[int, tuple[float, bool]]:
    """For each shown system that can face the baseline `method`: its p-value, and whether it is ahead."""
    p_values, ahead = {}, {}
    for row, system in enumerate(shown):
        baseline = counterpart(system, method, systems)
        if baseline and system.method not in (method, *FLOORS):
            p_values[row], lead = compare_systems(system.statistics, baseline.statistics)
            ahead[row] = lead > 0
    adjusted = holm(list(p_values.values())) if correct else p_values.values()
    return {row: (p, ahead[row]) for row, p in zip(p_values, adjusted, strict=True)}


def score_table(settings: Table, shown: Sequence[System], baselines: Sequence[System]) -> Grid:
    marks = settings.marks or []
    tests = {mark.against: compare(shown, mark.against, baselines, settings.holm) for mark in marks}
    rows = []
    for row, system in enumerate(shown):
        low, high = confidence_interval(system.statistics)
        scores = [run.figures["bleu"] for run in system.runs]
        spread = f" ± {np.std(scores, ddof=1):.1f}" if len(scores) > 1 else ""
        outcomes = {method: results[row] for method, results in tests.items() if row in results}
        cells = {
            "Child": system.child,
            "Parent": system.parent,
            "Method": system.method,
            "BLEU": f"{np.mean(scores):.1f}{spread}",
            "Better": " ".join(_earned(marks, method, *outcome) for method, outcome in outcomes.items()).strip(),
            "p": _p_value(outcomes[marks[0].against][0]) if marks and marks[0].against in outcomes else "",
            "95% interval": f"{low:.1f}–{high:.1f}",
            "chrF": f"{system.mean('chrf'):.1f}",
            "Training (s)": _cost(system),
        }
        if "word_bleu" in system.runs[0].figures:
            cells["Word BLEU"] = f"{system.mean('word_bleu'):.1f}"
        if settings.quoted:
            quoted = settings.quoted.get(system.child, {})
            figure = quoted.get(f"{system.method} {system.parent}", quoted.get(system.method))
            cells["Paper (quoted)"] = "" if figure is None else f"{figure:.2f}"
        rows.append({name: cell for name, cell in cells.items() if marks or name not in ("Better", "p")})
    return Grid(settings.caption, list(rows[0]), [list(row.values()) for row in rows], _notes(settings, shown))


def _earned(marks: Sequence[Mark], method: str, p: float, ahead: bool) -> str:
    passed = [mark for mark in marks if mark.against == method and ahead and p < mark.p]
    return min(passed, key=lambda mark: mark.p).symbol if passed else ""


def _p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def _cost(system: System) -> str:
    if system.method in FLOORS:
        return ""
    parent = system.mean("parent_seconds")
    return (f"{parent:.0f} + " if parent else "") + f"{system.mean('train_seconds') - parent:.0f}"


def _notes(settings: Table, shown: Sequence[System]) -> list[str]:
    notes = []
    if settings.marks:
        legend = "; ".join(f"{mark.symbol} is better than {mark.against} at p < {mark.p}" for mark in settings.marks)
        notes.append(
            f"Marks: {legend}. Paired approximate randomisation on BLEU, {TRIALS:,} trials"
            f"{', with the Holm correction' * settings.holm}; the p column is against {settings.marks[0].against}."
        )
    if any(system.method in FLOORS for system in shown):
        notes.append("Floors: copy returns the source; lookup returns the target of the nearest training source.")
    if any(len(system.runs) > 1 for system in shown):
        notes.append("Scores with ± are the mean and standard deviation over seeds.")
    if any(system.mean("parent_seconds") for system in shown):
        notes.append("Training time is the shared parent's plus the child's own.")
    for child, figures in {system.child: system.runs[0].figures for system in shown}.items():
        facts = [f"{child}: {figures['test_pairs']:,} test pairs"]
        for name, wording in _CAVEATS.items():
            count = max(run.figures.get(name, 0) for system in shown if system.child == child for run in system.runs)
            facts += [f"{count:,} {wording}"] * bool(count)
        notes.append(f"{'; '.join(facts)}. BLEU {figures['bleu_signature']}.")
    if signature := shown[0].runs[0].figures.get("word_signature"):
        notes.append(f"Word BLEU {signature}.")
    if settings.quoted:
        notes.append("Quoted figures are the paper's own, on its own data and splits, and were not measured here.")
    notes.append(f"chrF {shown[-1].runs[0].figures['chrf_signature']}.")
    return notes


_CAVEATS = {
    "leaked_pairs": "of them match the training text",
    "seen_by_parent": "of them may be in the text of a given parent model",
    "changed_references": "references were changed by normalisation",
}
