"""Deciding whether a line repeats another.

Two lines match if their keys are equal, or if both are long and at most 15% of the longer key must
be edited to give the other. MinHash bands propose the candidates and edit distance confirms them.
"""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy import ndarray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from graftmt.corpus.keys import BANDS, Keys

MAX_DISTANCE = 0.15


class Matcher:
    """A small set of lines, held so that a corpus of any size can be streamed past it."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._keys = Keys(lines)
        usable = np.flatnonzero(~self._keys.empty)
        _, firsts, self._copies = np.unique(self._keys.hashes, return_index=True, return_inverse=True)
        self._firsts = firsts
        distinct = np.intersect1d(usable, firsts)
        self._order = distinct[np.argsort(self._keys.bands[:, distinct], axis=1, kind="stable")]
        self._bands = np.take_along_axis(self._keys.bands, self._order, axis=1)
        self._met = np.zeros(len(lines), bool)

    @property
    def met(self) -> ndarray:
        """Which of the held lines have matched a streamed line so far."""
        return self._met[self._firsts][self._copies]

    def matches(self, keys: Keys) -> ndarray:
        """Which of these keys match a held line."""
        found = np.zeros(len(keys), bool)
        for theirs, ours, order in zip(keys.bands, self._bands, self._order, strict=True):
            rows = np.flatnonzero(np.isin(theirs >> 12, ours >> 12, kind="table"))  # a cheap first sieve
            places = np.searchsorted(ours, theirs[rows])
            while len(rows):  # one step along each run of equal bands
                within = (places < len(ours)) & (ours.take(places, mode="clip") == theirs[rows])
                rows, places = rows[within], places[within]
                self._confirm(keys, rows, order[places], found)
                places += 1
        return found

    def _confirm(self, keys: Keys, rows: ndarray, held: ndarray, found: ndarray) -> None:
        news = ~(found[rows] & self._met[held])
        rows, held = rows[news], held[news]
        if len(rows):
            distances = process.cpdist(
                keys.texts[rows], self._keys.texts[held], scorer=Levenshtein.normalized_distance, dtype=np.float64
            )
            close = distances <= MAX_DISTANCE * (keys.long[rows] & self._keys.long[held])
            found[rows[close]] = self._met[held[close]] = True


def write_sketch(folder: Path, chunks: Iterable[Sequence[str]], lines: int) -> None:
    """Record a text by its sorted bands. That tells whether a given line was in it, but not what was."""
    sketch, start = np.empty((BANDS, lines), np.uint32), 0
    for chunk in chunks:
        sketch[:, start : start + len(chunk)] = Keys(chunk).bands
        start += len(chunk)
    sketch.sort(axis=1)
    np.save(folder / f"{hashlib.sha256(sketch.data).hexdigest()[:16]}.npy", sketch)


def in_sketch(path: Path, keys: Keys) -> ndarray:
    """Which keys may match a line of a recorded text. Without the text to confirm, it errs towards yes."""
    found = np.zeros(len(keys), bool)
    for theirs, ours in zip(keys.bands, np.load(path, mmap_mode="r"), strict=True):
        found |= ours.take(np.searchsorted(ours, theirs), mode="clip") == theirs
    return found & ~keys.empty
