"""Write a corpus's training text: all that matches no dev or test sentence, its own or a child's."""

import logging
from pathlib import Path

import numpy as np

from graftmt.corpus.reading import pair_files, write_parallel
from graftmt.corpus.splitting import matching_groups, select_rows
from graftmt.errors import UserError
from graftmt.jobs.records import read_record, write_record
from graftmt.jobs.texts import complete_text, guarded_lines

MIN_PAIRS = 10
log = logging.getLogger(__name__)


def run(output: Path, corpus: Path, held_out: Path, others: list[Path], limit: int | None, seed: int) -> None:
    record, files, rows = read_record(corpus), pair_files(corpus, "all"), np.load(held_out / "rows.npz")
    keep = ~matching_groups(files, rows["groups"], guarded_lines([held_out, *others]))
    keep[rows["drawn"]] = False
    dropped = {"held out": len(rows["drawn"]), "matches a dev or test line": int((~keep).sum()) - len(rows["drawn"])}
    if limit:
        surplus = np.random.default_rng(seed).permutation(np.flatnonzero(keep))[limit:]
        keep[surplus], dropped["over the limit"] = False, len(surplus)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
    if keep.sum() < MIN_PAIRS:
        raise UserError(
            f"{'-'.join(record['langs'])} is too small: {keep.sum()} training pairs are left ({reasons}). "
            "Add text, or check that the dev and test files are not the training files"
        )
    pairs = write_parallel(pair_files(output, "train"), select_rows(files, keep))
    complete_text(output, pairs, held_out)
    log.info("%s training pairs; removed: %s", f"{pairs:,}", reasons)
    dropped = record["dropped"] | dropped
    write_record(output, langs=record["langs"], pairs=pairs, dropped=dropped, scripts=record.get("scripts", []))
