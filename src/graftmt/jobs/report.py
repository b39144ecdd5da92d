"""Write `report.html`."""

from pathlib import Path

from graftmt.evaluation.report import render_report
from graftmt.evaluation.results import System
from graftmt.jobs.records import read_record


def run(output: Path, name: str, systems: list[System], corpora: dict[str, Path]) -> None:
    records = {label: read_record(folder) for label, folder in corpora.items()}
    output.write_text(render_report(name, systems, records), "utf-8")
