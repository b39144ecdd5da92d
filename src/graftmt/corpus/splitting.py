"""Choosing dev and test pairs, and keeping everything that matches them out of training text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
from numpy import ndarray

from graftmt.corpus.groups import find_groups
from graftmt.corpus.keys import Keys, mix
from graftmt.corpus.matching import Matcher, in_sketch
from graftmt.corpus.reading import read_parallel


@dataclass(frozen=True)
class HeldOut:
    """A dev or test set. `guard` holds every version of its sentences, which no training text may match."""

    sources: list[str]
    targets: list[str]
    guard: list[str]
    rows: ndarray


def _scan(files: Sequence[Path], visit: Callable[[Keys], ndarray]) -> ndarray:
    """[pairs, 2]: a value for each side of each pair."""
    return np.concatenate([np.stack([visit(Keys(side)) for side in chunk], 1) for chunk in read_parallel(*files)])


def select_rows(files: Sequence[Path], mask: ndarray) -> Iterator[list[list[str]]]:
    start = 0
    for chunk in read_parallel(*files):
        flags = mask[start : start + len(chunk[0])].tolist()
        start += len(flags)
        yield [list(compress(side, flags)) for side in chunk]


def _whole_groups(mask: ndarray, groups: ndarray) -> ndarray:
    marked = np.zeros(len(groups), bool)
    marked[groups[mask]] = True
    return marked[groups]


def matching_groups(files: Sequence[Path], groups: ndarray, lines: Sequence[str]) -> ndarray:
    """The pairs with a side that matches one of `lines`, and the other members of their groups."""
    if not lines:
        return np.zeros(len(groups), bool)
    return _whole_groups(_scan(files, Matcher(lines).matches).max(1), groups)


class Splitter:
    """Draws held-out sets from a clean corpus.

    The draw orders groups by a hash of their text on the `pivot` side. So it ignores line order, and
    corpora that share sentences on that side, as all of Tanzil does, hold out the same ones.
    """

    def __init__(self, files: Sequence[Path], seed: int, pivot: int) -> None:
        self._files, self._seed = files, np.uint64(seed % 2**64)
        hashes = _scan(files, lambda keys: keys.hashes)
        self.groups, self._stock = find_groups(hashes)
        self._blocked = self._stock.any(1)
        self._pair_order = mix(mix(hashes[:, pivot] + self._seed) + hashes[:, 1 - pivot])
        smallest = hashes[:, pivot].copy()
        np.minimum.at(smallest, self.groups, hashes[:, pivot])
        self._group_order = mix(smallest[self.groups] + mix(self._seed))

    @property
    def group_count(self) -> int:
        return int((self.groups == np.arange(len(self.groups))).sum())

    def avoid(self, lines: Sequence[str]) -> None:
        """Never draw a group that matches one of these lines."""
        self._blocked |= matching_groups(self._files, self.groups, lines)

    def avoid_seen(self, sketches: Sequence[Path]) -> None:
        """Never draw a group that a finished model may have been trained on."""
        if sketches:
            seen = _scan(self._files, lambda keys: np.any([in_sketch(path, keys) for path in sketches], 0))
            self._blocked |= _whole_groups((seen & ~self._stock).any(1), self.groups)

    def draw_groups(self, size: int, from_end: bool) -> HeldOut:
        """Up to `size` groups, one pair of each, so that the sentences of a set are independent."""
        free = np.flatnonzero(~self._blocked)
        free = free[np.argsort(self._pair_order[free], kind="stable")]
        delegates = free[np.unique(self.groups[free], return_index=True)[1]]
        order = np.argsort(self._group_order[delegates], kind="stable")
        rows = delegates[order[::-1] if from_end else order][:size]
        members = np.flatnonzero(np.isin(self.groups, self.groups[rows]))
        pairs = self._read(members)
        guard = {pairs[row][side] for row in members.tolist() for side in (0, 1) if not self._stock[row, side]}
        return HeldOut([pairs[row][0] for row in rows], [pairs[row][1] for row in rows], sorted(guard), rows)

    def draw_lines(self, size: int, from_end: bool) -> HeldOut:
        """A random split by line, which guards nothing. It is for measuring what leaks are worth."""
        order = np.random.default_rng(self._seed).permutation(len(self.groups))
        rows = (order[::-1] if from_end else order)[:size]
        pairs = self._read(np.sort(rows))
        return HeldOut([pairs[row][0] for row in rows], [pairs[row][1] for row in rows], [], rows)

    def _read(self, rows: ndarray) -> dict[int, tuple[str, str]]:
        mask = np.zeros(len(self.groups), bool)
        mask[rows] = True
        pairs = (pair for chunk in select_rows(self._files, mask) for pair in zip(*chunk, strict=True))
        return dict(zip(rows.tolist(), pairs, strict=True))
