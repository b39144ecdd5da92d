"""Read a corpus from its origin, and write its clean pairs with a count of what was dropped and why."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from graftmt.corpus import catalogues, opus
from graftmt.corpus.checks import in_step
from graftmt.corpus.cleaning import Cleaning, clean
from graftmt.corpus.formats import read_pairs
from graftmt.corpus.layout import Layout
from graftmt.corpus.reading import pair_files, read_parallel, write_parallel
from graftmt.errors import UserError
from graftmt.jobs.records import located, write_record
from graftmt.text.scripts import describe, main_script, shares

log = logging.getLogger(__name__)


def run(
    output: Path, kind: Literal["files", "opus", "gettext"], files: list[Path], langs: list[str], settings: Cleaning,
    layout: Layout | None = None, check: bool = True,
) -> None:  # fmt: skip
    files, dropped = list(map(located, files)), dict[str, int]()
    name = " and ".join(map(str, files))
    chunks: Iterable[Sequence[Sequence[str]]]
    if kind == "gettext":
        chunks = filter(all, [catalogues.read_pairs(files, langs, dropped)])
    elif kind == "opus":
        chunks = read_parallel(*opus.members(files[0], langs))
    elif layout and layout.format == "po":
        messages = (pair for chunk in read_pairs(files, layout, langs) for pair in zip(*chunk, strict=True))
        chunks = filter(all, [catalogues.worded(messages, dropped)])
    else:
        chunks = in_step(read_pairs(files, layout, langs), name) if check else read_pairs(files, layout, langs)
    scripts = [Counter[str](), Counter[str]()]
    kept = write_parallel(pair_files(output, "all"), _sampled(clean(chunks, langs, settings, dropped), scripts))
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items() if count) or "none"
    if not kept:
        raise UserError(
            f"no {'-'.join(langs)} pair is left of {name} (dropped: {reasons}). "
            "Check that the files hold text, source first, and that `langs` is right"
        )
    log.info("kept %s pairs; dropped: %s", f"{kept:,}", reasons)
    for reason, count in dropped.items():
        if reason != "duplicate" and count > 0.2 * (kept + sum(dropped.values())):
            log.warning("warning: '%s' removed over a fifth of the corpus. Check `langs` and `cleaning`", reason)
    found = [shares(counts) for counts in scripts]
    for lang, side in zip(langs, found, strict=True):
        if len(side) > 1:
            log.info("%s is %s. All are kept, unless `cleaning.script` chooses one", lang, describe(side))
    own = name * (kind == "files")
    write_record(output, langs=langs, pairs=kept, dropped=dropped, scripts=found, check=check, own=own)


def _sampled(chunks: Iterable[list[list[str]]], scripts: Sequence[Counter[str]]) -> Iterator[list[list[str]]]:
    """Pass chunks on, counting the scripts of some lines of each."""
    for chunk in chunks:
        for counts, lines in zip(scripts, chunk, strict=True):
            step = len(lines) // 200 + 1
            counts.update([main_script(line) for line in lines[::step]] * step)
        yield chunk
