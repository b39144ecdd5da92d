"""Noticing, before any training, that a user's two sides are swapped or out of step."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from graftmt.errors import UserError
from graftmt.text.languages import language

SAMPLE = 200  # pairs whose languages are identified
_SHIFTS = (1, -1, 2, -2, 3, -3)
_EVIDENCE = 16  # chance alone reaches this about once in e^16 lines
_FATAL_SHARE = 0.02  # a shorter stretch out of step only gives a warning
_QUESTION = ("?", "？", "؟")
_OVERRIDE = "If it is right as it is, give the corpus `check: false`"
log = logging.getLogger(__name__)


def check_languages(sides: Sequence[Sequence[str]], langs: Sequence[str], name: str) -> None:
    """It is enough that the identifier knows one of the languages, and finds it on the wrong side alone."""
    import py3langid

    pairs = [pair for pair in zip(*sides, strict=True) if all(pair)]
    pairs = pairs[:: len(pairs) // SAMPLE + 1]
    if len(pairs) < 10:
        return
    if sum(source == target for source, target in pairs) > 0.95 * len(pairs):
        raise UserError(f"{name}: source and target are the same text. {_OVERRIDE}")
    found = [Counter(language(py3langid.classify(line[:500])[0]) for line in side) for side in zip(*pairs, strict=True)]
    for side, lang in enumerate(map(language, langs)):
        if found[1 - side][lang] > 0.5 * len(pairs) and found[side][lang] < 0.15 * len(pairs):
            wrong = ("target", "source")[side]
            raise UserError(
                f"{name}: the two sides seem swapped, since the {wrong} is in {langs[side]}. "
                f"Give {langs[0]} first, or head the columns {langs[0]} and {langs[1]}. {_OVERRIDE}"
            )


def in_step(chunks: Iterable[Sequence[Sequence[str]]], name: str) -> Iterator[Sequence[Sequence[str]]]:
    """Pass chunks on, and then complain if some stretch of lines fits its neighbours better than its partners."""
    marks = []
    for chunk in chunks:
        marks.append(np.array([_marks(lines) for lines in chunk], np.float32))
        yield chunk
    if not marks:
        return
    sources, targets = np.concatenate(marks, 2)
    count = sources.shape[1]
    targets[0] += np.median(sources[0] - targets[0])
    if stretches := [stretch for shift in _SHIFTS for stretch in _shifted(sources, targets, shift)]:
        _, length, first, shift = max(stretches)
        last = first + length
        message = (
            f"{name}: from about pair {first + 1:,} to {last:,} the two sides seem shifted, and each source's "
            f"translation stands {abs(shift)} line{'s' * (abs(shift) > 1)} {'below' if shift > 0 else 'above'} it. "
            "Look for a missing or broken line where that starts"
        )
        if length >= _FATAL_SHARE * count:
            raise UserError(f"{message}. {_OVERRIDE}")
        log.warning("warning: %s", message)


def _marks(lines: Sequence[str]) -> tuple[np.ndarray, list[bool]]:
    """What a sentence shares with its translation in any language: its length, and whether it asks."""
    return np.log(np.fromiter(map(len, lines), np.float32) + 3), [line.endswith(_QUESTION) for line in lines]


def _shifted(sources: np.ndarray, targets: np.ndarray, shift: int) -> Iterator[tuple[float, int, int, int]]:
    """The gain, length and start of a stretch that gains from a shift: much in each line, or a little in very many."""
    paired, moved = (np.abs(sources - np.roll(targets, -by, 1)).clip(max=1).sum(0) for by in (0, shift))
    gains = paired - moved
    gains /= max(float(gains.std()), 0.1)
    for toll in (0.25, 0.05):
        totals = np.concatenate([[0], np.cumsum(gains - toll, dtype=np.float64)])
        rises = totals - np.minimum.accumulate(totals)
        last = int(rises.argmax())
        if 2 * toll * rises[last] > _EVIDENCE:
            first = int(totals[: last + 1].argmin())
            yield float(gains[first:last].sum()), last - first, first, shift
