"""The lookup floor: answer each test source with the target of the most similar training source."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray

from graftmt.corpus.keys import Keys, compiled


def _distinct_grams(keys: Keys) -> tuple[ndarray, ndarray]:
    """Each line's set of n-grams, as (line, n-gram) in order of line."""
    lines = np.repeat(np.arange(len(keys), dtype=np.uint64), keys.ends - keys.starts + 1)
    pairs = np.delete(lines << np.uint64(32) | keys.grams, keys.ends)
    pairs.sort()
    pairs = pairs[np.diff(pairs, prepend=np.uint64(2**63)) != 0]
    return (pairs >> np.uint64(32)).astype(np.int32), pairs.astype(np.uint32)


class Lookup:
    """Similarity is the Dice coefficient of character n-grams. An equal line beats all others."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._sources = sources
        lines, grams = _distinct_grams(Keys(sources))
        order = np.argsort(grams, kind="stable")
        self._grams, self._lines = grams[order], lines[order]
        self._buckets = np.searchsorted(self._grams >> 12, np.arange(2**20 + 1)).astype(np.int32)
        self._sizes = np.bincount(lines, minlength=len(sources))
        self._best = np.zeros(len(sources))
        self._wanted, self._exact = set(sources), dict[str, str]()
        self._nearest = [""] * len(sources)

    def offer(self, sources: Sequence[str], targets: Sequence[str], keys: Keys) -> None:
        """Consider a chunk of training pairs; `keys` are those of its sources."""
        lines, grams = _distinct_grams(keys)
        offsets = np.searchsorted(lines, np.arange(len(keys) + 1))
        winners = _improve(grams, offsets, self._grams, self._buckets, self._lines, self._sizes, self._best)
        for index in np.flatnonzero(winners >= 0):
            self._nearest[index] = targets[winners[index]]
        for source, target in zip(sources, targets, strict=True):
            if source in self._wanted:
                self._exact.setdefault(source, target)

    @property
    def answers(self) -> list[str]:
        return [self._exact.get(*pair) for pair in zip(self._sources, self._nearest, strict=True)]


@compiled
def _improve(
    grams: ndarray, offsets: ndarray, index: ndarray, buckets: ndarray, owners: ndarray, sizes: ndarray, best: ndarray
) -> ndarray:
    """Raise `best` where a line of the chunk is more similar, and return that line, or -1."""
    winners, shared = np.full(len(sizes), -1), np.zeros(len(sizes), np.int32)
    for line in range(len(offsets) - 1):
        for gram in grams[offsets[line] : offsets[line + 1]]:
            for at in range(buckets[gram >> 12], buckets[(gram >> 12) + 1]):
                shared[owners[at]] += index[at] == gram
        size = offsets[line + 1] - offsets[line]
        for test in range(len(sizes)):
            if 2 * shared[test] > best[test] * (size + sizes[test]) + 1e-9:
                best[test], winners[test] = 2 * shared[test] / (size + sizes[test]), line
        shared[:] = 0
    return winners
