"""What a finished study prints: its main table, and how to use each winner."""

import re
import shlex
import sys
from pathlib import Path

from graftmt.evaluation.results import FLOORS, System, winner


def run(output: Path, table: Path, systems: list[System]) -> None:
    markdown = table.with_name(f"{table.name}.md").read_text("utf-8")
    lines = [re.sub(r"(?m)^(- .*)", lambda note: note[0].replace("\\|", "|"), markdown)]
    results, program = table.parents[1], Path(sys.executable).with_name("graftmt")
    command = shlex.quote(str(program.relative_to(Path.cwd()))) if program.is_relative_to(Path.cwd()) else "graftmt"
    for child in dict.fromkeys(system.child for system in systems if system.method not in FLOORS):
        system, won = winner([system for system in systems if system.child == child])
        lines += [
            f"{child}: {system.method} won on dev, with {won.figures['dev_bleu']:.1f} BLEU. To translate with it:",
            f"  {command} translate {results / 'best' / child} < input.txt",
        ]
    output.write_text("\n".join([*lines, f"The full report is {results / 'report.html'}", ""]), "utf-8")
