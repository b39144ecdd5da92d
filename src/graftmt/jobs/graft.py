"""Start a model on a vocabulary, or give a parent a new one."""

import logging
import time
from dataclasses import replace
from pathlib import Path

from graftmt.corpus.reading import pair_files, read_columns
from graftmt.jobs.texts import spread_sample
from graftmt.model.architecture import Architecture
from graftmt.model.folder import SIDES, Model
from graftmt.text.subwords import END, Vocabulary
from graftmt.training.sizing import shape_for
from graftmt.transfer.grafting import Rows, fresh_model, graft

_BYTES_PER_PIECE = 1000  # of the parent's text, which is enough to align its pieces
log = logging.getLogger(__name__)


def run(
    output: Path, subwords: Path, seed: int, study_seed: int, shape: Architecture | None = None,
    model: Path | None = None, rows: Rows = "equal", corpus: Path | None = None, extend: bool = False,
    parent_corpus: Path | None = None,
) -> None:  # fmt: skip
    new = {side: Vocabulary.load(subwords, side) for side in SIDES if (subwords / f"{side}.spm").exists()}
    if model is None:
        lines = new["target"].counts[new["target"].ids[END]]
        fresh_model(shape or shape_for(lines), new["source"], new["target"], seed).save(output)
        return
    started = time.monotonic()
    pairs = read_columns(*pair_files(corpus, "train")) if corpus else []
    parent = Model.load(model)
    if extend:
        new = {side: parent.vocabulary(side).extended(words) for side, words in new.items()}
    parent_pairs = spread_sample(parent_corpus, _BYTES_PER_PIECE * len(parent.source)) if parent_corpus else []
    grafted, report = graft(parent, new, rows, seed, pairs, parent_pairs)
    shares = (f"{part['pieces']:,} {origin} ({part['share']:.0%} of the text)" for origin, part in report.items())
    log.info("rows: %s", ", ".join(shares))
    record = {"stage": "graft", "sides": list(new), "rows": rows, "origins": report, "study_seed": study_seed}
    replace(grafted, history=[*grafted.history, record | {"seconds": time.monotonic() - started}]).save(output)
