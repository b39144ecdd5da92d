"""Score one system's translations of dev and test."""

import json
from pathlib import Path

import numpy as np

from graftmt.corpus.reading import pair_files, read_columns
from graftmt.evaluation.metrics import Scorer
from graftmt.jobs.records import read_record


def run(output: Path, output_of: Path, held_out: Path) -> None:
    figures = read_record(held_out) | read_record(output_of) | {"translations": str(output_of / "test.txt")}
    for name, prefix in (("dev", "dev_"), ("test", "")):
        hypotheses, references = read_columns(output_of / f"{name}.txt", pair_files(held_out, name)[1])
        scorer = Scorer(references, figures["langs"][1], bool(figures.get("lowercase")))
        scores = scorer.score(hypotheses)
        figures |= {f"{prefix}{key}": getattr(scores, key) for key in ("bleu", "chrf", "length_ratio")}
    np.save(output / "statistics.npy", scores.statistics)
    (output / "scores.json").write_text(json.dumps(figures | scorer.signatures, indent=1), "utf-8")
