"""Write one table as Markdown, TSV and LaTeX."""

from pathlib import Path

from graftmt.evaluation.results import System
from graftmt.evaluation.settings import Table
from graftmt.evaluation.tables import score_table


def run(output: Path, settings: Table, shown: list[System], baselines: list[System]) -> None:
    score_table(settings, shown, baselines).write(output)
