"""Read a corpus from its origin, and write its clean pairs with a count of what was dropped and why."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from graftmt.corpus import catalogues, opus
from graftmt.corpus.cleaning import Cleaning, clean
from graftmt.corpus.reading import pair_files, read_parallel, write_parallel
from graftmt.errors import UserError
from graftmt.jobs.records import located, write_record

log = logging.getLogger(__name__)


def run(
    output: Path, kind: Literal["files", "opus", "gettext"], files: list[Path], langs: list[str], settings: Cleaning
) -> None:
    files, dropped = list(map(located, files)), dict[str, int]()
    chunks: Iterable[Sequence[Sequence[str]]]
    if kind == "gettext":
        chunks = filter(all, [catalogues.read_pairs(files, langs, dropped)])
    else:
        chunks = read_parallel(*(opus.members(files[0], langs) if kind == "opus" else files))
    kept = write_parallel(pair_files(output, "all"), clean(chunks, langs, settings, dropped))
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items() if count) or "none"
    if not kept:
        raise UserError(
            f"no {'-'.join(langs)} pair is left of {', '.join(map(str, files))} (dropped: {reasons}). "
            "Check that the files hold text, source first, and that `langs` is right"
        )
    log.info("kept %s pairs; dropped: %s", f"{kept:,}", reasons)
    for reason, count in dropped.items():
        if reason != "duplicate" and count > 0.2 * (kept + sum(dropped.values())):
            log.warning("warning: '%s' removed over a fifth of the corpus. Check `langs` and `cleaning`", reason)
    write_record(output, langs=langs, pairs=kept, dropped=dropped)
