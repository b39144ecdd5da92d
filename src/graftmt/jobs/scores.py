"""Write `scores.tsv`: one row for each system and seed."""

from pathlib import Path

from graftmt.evaluation.layout import Grid
from graftmt.evaluation.results import FLOORS, System, counterpart
from graftmt.evaluation.significance import confidence_interval, randomization_test


def run(output: Path, systems: list[System]) -> None:
    rows = [_row(system, index, systems) for system in systems for index in range(len(system.runs))]
    output.write_text(Grid("", list(rows[0]), [list(row.values()) for row in rows]).tsv(), "utf-8", newline="\n")


def _row(system: System, index: int, systems: list[System]) -> dict[str, str]:
    one, statistics = system.runs[index], system.statistics[index : index + 1]
    scratch, p_value = counterpart(system, "scratch", systems), ""
    if scratch and system.method not in ("scratch", *FLOORS):
        p_value = f"{randomization_test(scratch.statistics[[index % len(scratch.runs)]], [statistics])[0]:.4f}"
    low, high = confidence_interval(statistics)
    figures = one.figures | {"bleu_low": low, "bleu_high": high}
    numbers = ("bleu", "chrf", "train_seconds", "parent_seconds", "bleu_low", "bleu_high", "dev_bleu", "dev_chrf")
    return {
        "child": system.child,
        "parent": system.parent,
        "method": system.method,
        "seed": str(one.seed),
        **{name: f"{figures[name]:.2f}" for name in (*numbers, "length_ratio")},
        **({"word_bleu": f"{figures['word_bleu']:.2f}"} if "word_bleu" in figures else {}),
        "p_bleu": p_value,
        **{name: str(figures[name]) for name in ("test_pairs", "bleu_signature", "chrf_signature", "translations")},
        "model": str(one.model or ""),
    }
