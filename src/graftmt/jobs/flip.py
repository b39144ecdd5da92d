"""A corpus's training text with source and target swapped, for a reverse model."""

import shutil
from pathlib import Path

from graftmt.corpus.reading import pair_files
from graftmt.jobs.records import read_record, write_record


def run(output: Path, corpus: Path) -> None:
    for split in ("train", "dev"):
        for original, copy in zip(pair_files(corpus, split), reversed(pair_files(output, split)), strict=True):
            shutil.copyfile(original, copy)
    for sketch in corpus.glob("*.npy"):
        shutil.copy(sketch, output)
    record = read_record(corpus)
    write_record(output, **record | {"langs": record["langs"][::-1]})
