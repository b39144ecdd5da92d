"""Counting the n-grams that each sentence shares with its reference, for a whole corpus at once.

These are the counts that sacreBLEU makes one sentence at a time, which is most of its run time.
"""

import numpy as np
from numpy import ndarray, uint64

_HASH_BITS = uint64(40)  # the bits above them hold the sentence's number
MAX_SENTENCES = 2**24


class Ngrams:
    """For each order, the distinct (sentence, n-gram) keys in ascending order, and how often each occurs."""

    def __init__(self, symbols: ndarray, lengths: ndarray, orders: int) -> None:
        self.totals = np.maximum(0, lengths[:, None] - np.arange(orders))  # [sentences, orders]
        remaining = np.repeat(np.cumsum(lengths), lengths) - np.arange(len(symbols))
        sentences = np.repeat(np.arange(len(lengths), dtype=uint64) << _HASH_BITS, lengths)
        symbols, hashes = symbols.astype(uint64), np.ones(len(symbols), uint64)
        self._counted = []
        for order in range(orders):
            hashes = ((hashes ^ hashes >> uint64(29)) + np.roll(symbols, -order)) * uint64(0x9E3779B97F4A7C15)
            keys = (sentences | hashes >> uint64(64) - _HASH_BITS)[remaining > order]
            self._counted.append(np.unique(keys, return_counts=True))

    def matches(self, reference: "Ngrams") -> ndarray:
        """[sentences, orders]: matching n-grams, each counted at most as often as the reference has it."""
        result = np.zeros_like(self.totals)
        for order, ((keys, counts), (theirs, limits)) in enumerate(zip(self._counted, reference._counted, strict=True)):
            if len(theirs):
                places = np.searchsorted(theirs, keys).clip(max=len(theirs) - 1)
                shared = np.minimum(counts, limits[places]) * (theirs[places] == keys)
                result[:, order] = np.bincount((keys >> _HASH_BITS).astype(np.intp), shared, len(result))
        return result
