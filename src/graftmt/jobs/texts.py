"""What the jobs that write training text share."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from graftmt.corpus.matching import write_sketch
from graftmt.corpus.reading import pair_files, read_lines, read_parallel


def guarded_lines(held_out: Iterable[Path]) -> list[str]:
    """Every version of these folders' dev and test sentences. No training text may match one."""
    files = (folder / f"{name}.guard.txt" for folder in held_out for name in ("dev", "test"))
    return [line for file in files for line in read_lines(file)]


def complete_text(output: Path, pairs: int, held_out: Path) -> None:
    """Put beside the training pairs what a training also needs: their sketch, and the dev set."""
    write_sketch(output, (side for chunk in read_parallel(*pair_files(output, "train")) for side in chunk), 2 * pairs)
    for file in pair_files(held_out, "dev"):
        shutil.copy(file, output)
