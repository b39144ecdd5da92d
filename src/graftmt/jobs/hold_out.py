"""Settle a corpus's dev and test sets: the given files, or groups drawn from the corpus."""

import logging
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np

from graftmt.corpus.checks import SAMPLE, check_languages, in_step
from graftmt.corpus.formats import read_pairs
from graftmt.corpus.keys import Keys
from graftmt.corpus.layout import Layout
from graftmt.corpus.matching import in_sketch
from graftmt.corpus.reading import joined, pair_files, read_lines, write_lines, write_parallel
from graftmt.corpus.splitting import HeldOut, Splitter
from graftmt.errors import UserError
from graftmt.jobs.records import located, read_record, write_record
from graftmt.model.folder import sketches
from graftmt.text.normalize import normalize

Given = tuple[Path, Path | Layout]  # two files, or one and its layout
Wanted = int | Given | None
MIN_SENTENCES = 200
FEW_SENTENCES = 1000
_DEFAULTS = {"test": (8, 1000), "dev": (10, 500)}  # the share, as one in so many, and the ceiling
log = logging.getLogger(__name__)


def run(
    output: Path, corpus: Path, dev: Wanted, test: Wanted, by: Literal["groups", "lines"], pivot: int, study_seed: int,
    models: Sequence[Path] = (), others: Sequence[Path] = (),
) -> None:  # fmt: skip
    """Nothing drawn is in the text of `models`, or matches the test sets in `others`."""
    record = read_record(corpus)
    langs, check = record["langs"], record.get("check", False)
    splitter = Splitter(pair_files(corpus, "all"), study_seed, pivot)
    if check and record["own"]:
        step = record["pairs"] // SAMPLE + 1
        sample = [list(islice(read_lines(file), 0, None, step)) for file in pair_files(corpus, "all")]
        check_languages(sample, langs, record["own"])
        _check_size(record["own"], splitter.group_count, chosen=dev is not None)
    seen = [sketch for model in models for sketch in sketches(model)]
    splitter.avoid_seen(seen)
    wanted = {"test": test, "dev": dev}
    given = {name: _read_given(files, langs, check) for name, files in wanted.items() if isinstance(files, tuple)}
    sets = {name: held for name, (held, _) in given.items()}
    avoided = [line for other in others for line in read_lines(other / "test.guard.txt")]
    avoided += [line for held in sets.values() for line in held.guard]
    for name, size in wanted.items():
        if not isinstance(size, tuple):
            splitter.avoid(avoided)
            sets[name] = _draw(splitter, name, size, by, "-".join(langs), bool(seen))
            avoided = sets[name].guard
    for name, held in sets.items():
        write_parallel(pair_files(output, name), [[held.sources, held.targets]])
        write_lines(output / f"{name}.guard.txt", held.guard)
    np.savez(output / "rows.npz", groups=splitter.groups, drawn=np.concatenate([held.rows for held in sets.values()]))
    sides = Keys(sets["test"].sources), Keys(sets["test"].targets)
    suspects = np.any([in_sketch(sketch, keys) for sketch in seen for keys in sides], 0)
    sizes = {f"{name}_pairs": len(held.sources) for name, held in sets.items()}
    changed = given["test"][1] if "test" in given else 0
    log.info("%(dev_pairs)d dev and %(test_pairs)d test pairs", sizes)
    write_record(output, langs=langs, seen_by_parent=int(suspects.sum()), changed_references=changed, **sizes)


def _check_size(name: str, sentences: int, chosen: bool) -> None:
    """A user who has chosen a dev set knows how little text there is."""
    if sentences < MIN_SENTENCES and not chosen:
        raise UserError(
            f"{name}: the corpus is too small: it has {sentences} distinct sentences, and a model needs about "
            f"{FEW_SENTENCES:,}. Add text. To train on it all the same, give the corpus `check: false`"
        )
    if sentences < FEW_SENTENCES:
        log.warning("warning: only %d distinct sentences are in %s. Expect poor translations", sentences, name)


def _read_given(given: Given, langs: Sequence[str], check: bool) -> tuple[HeldOut, int]:
    """A given set is normalised but keeps every line. Also returns how many references a language rule changed."""
    files = [located(part) for part in given if isinstance(part, Path)]
    name = " and ".join(map(str, files))
    chunks = read_pairs(files, given[1] if isinstance(given[1], Layout) else None, langs)
    raw = joined(in_step(chunks, name) if check else chunks, 2)
    sources, targets = (normalize(lines, lang) for lines, lang in zip(raw, langs, strict=True))
    if not any(sources) or not any(targets):
        raise UserError(f"{name} must hold at least one sentence in each language")
    if check:
        check_languages([sources, targets], langs, name)
    changed = sum(ours != plain for ours, plain in zip(targets, normalize(raw[1], "und"), strict=True))
    return HeldOut(sources, targets, sorted({*sources, *targets}), np.empty(0, int)), changed


def _draw(splitter: Splitter, name: str, size: int | None, by: str, pair: str, after_parent: bool) -> HeldOut:
    available = splitter.group_count if by == "groups" else len(splitter.groups)
    share, ceiling = _DEFAULTS[name]
    size = max(1, min(available // share, ceiling)) if size is None else size
    draw = splitter.draw_groups if by == "groups" else splitter.draw_lines
    # Dev comes from the other end of the order, so that one corpus's dev is not another's test.
    held = draw(size, from_end=name == "dev")
    if len(held.rows) < size or 2 * size > available:
        outside = " outside the parent model's text" * after_parent
        raise UserError(
            f"{pair} is too small for {size:,} {name} pairs: it has {available:,} distinct sentences, of which "
            f"{min(len(held.rows), available // 2):,} can be held out{outside}. Lower `{name}`, give files, or add text"
        )
    return held
