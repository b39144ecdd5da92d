"""Write one table as Markdown, TSV and LaTeX."""

from pathlib import Path

from graftmt.evaluation.examples import example_table
from graftmt.evaluation.results import System
from graftmt.evaluation.settings import Table
from graftmt.evaluation.tables import score_table


def run(output: Path, settings: Table, shown: list[System], baselines: list[System], plot: Path | None = None) -> None:
    """`plot` is an input only so that asking for the table builds it too."""
    (example_table(settings, shown) if settings.kind == "examples" else score_table(settings, shown, baselines)).write(
        output
    )
