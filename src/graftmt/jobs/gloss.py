"""Make a synthetic corpus: the child's own phrases supply sources for a sample of the parent's target text."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from graftmt.corpus.reading import pair_files, read_lines
from graftmt.jobs.records import read_record
from graftmt.jobs.texts import drawn_targets, spread_sample, write_synthetic
from graftmt.transfer.glossing import Glossary

_GLOSSARY_BYTES = 5_000_000  # of the child's text, which bounds the memory that its phrases take


def run(output: Path, corpus: Path, child: Path, held_out: Path, lines: int, seed: int) -> None:
    started, random = time.monotonic(), Random(seed)
    glossary = Glossary(spread_sample(child, _GLOSSARY_BYTES), read_record(child)["langs"])
    seen = set(read_lines(pair_files(child, "train")[1]))

    def glossed() -> Iterator[list[list[str]]]:
        for targets in drawn_targets(corpus, lines, seed):
            # A line that the child has already teaches nothing new, and its true source is better.
            sources = {line: glossary.gloss(line, random) for line in targets if line not in seen}
            seen.update(sources)
            if found := {line: source for line, source in sources.items() if source}:
                yield [list(found.values()), list(found)]

    write_synthetic(output, glossed(), held_out, started)
