"""Score one system's translations of dev and test."""

import json
from pathlib import Path

import numpy as np

from graftmt.corpus.reading import pair_files, read_columns
from graftmt.evaluation.metrics import Scorer, word_bleu
from graftmt.jobs.records import read_record
from graftmt.text.words import Segmenter


def run(output: Path, output_of: Path, held_out: Path, segmenter: Segmenter | None, lowercase: bool = False) -> None:
    files = dict(
        zip(("sources", "references"), pair_files(held_out, "test"), strict=True), translations=output_of / "test.txt"
    )
    figures = read_record(held_out) | read_record(output_of) | {name: str(file) for name, file in files.items()}
    for name, prefix in (("dev", "dev_"), ("test", "")):
        hypotheses, references = read_columns(output_of / f"{name}.txt", pair_files(held_out, name)[1])
        scorer = Scorer(references, figures["langs"][1], lowercase)
        scores = scorer.score(hypotheses)
        figures |= {f"{prefix}{key}": getattr(scores, key) for key in ("bleu", "chrf", "length_ratio")}
    if segmenter:
        figures["word_bleu"], figures["word_signature"] = word_bleu(
            hypotheses, references, figures["langs"][1], segmenter
        )
    np.save(output / "statistics.npy", scores.statistics)
    (output / "scores.json").write_text(json.dumps(figures | scorer.signatures, indent=1), "utf-8")
