"""The output of a system that has learnt nothing: a copy of the source, or a lookup in the training text."""

from pathlib import Path
from typing import Literal

from graftmt.corpus.reading import pair_files, read_columns, read_parallel, write_lines
from graftmt.jobs.records import write_record


def run(output: Path, kind: Literal["copy", "lookup"], corpus: Path, held_out: Path) -> None:
    facts = {}
    for name in ("dev", "test"):
        lines, targets = read_columns(*pair_files(held_out, name))
        if kind == "lookup":
            from graftmt.corpus.audit import audit  # only this floor needs the compiler

            found = audit(read_parallel(*pair_files(corpus, "train")), lines, targets)
            lines, facts = found.lookups, {"leaked_pairs": len(found.leaked)}
        write_lines(output / f"{name}.txt", lines)
    write_record(output, train_seconds=0, parent_seconds=0, **facts)
