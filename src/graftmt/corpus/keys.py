"""The form in which lines are compared, and hashes of it.

A line's key is its letters and digits alone, case-folded, with Chinese simplified. The hashes are
stored in model folders, so changing them needs a new format version.
"""

import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numba
import numpy as np
from numpy import ndarray, uint32, uint64

from graftmt.text.characters import CharacterTable, code_points, letter_weight, line_ends
from graftmt.text.normalize import simplifier

BANDS = 16
_HASHES_PER_BAND = 4
_SHORTEST_NEAR = 20  # letters; shorter keys match only when equal
_GRAM = 4  # letters in an n-gram
_DROPPED = 0

compiled = numba.njit(cache=True)


def _fold(character: str) -> int:
    if character == "\n":
        return ord(character)
    # Lower-casing İ leaves a dot above, U+0307; Uzbek's apostrophes count as letters in Unicode.
    if unicodedata.category(character)[0] not in "LMN" or character in "\u0307ʻʼ":
        return _DROPPED
    if letter_weight(character) == 3:
        character = simplifier()(character)[0]
    return ord({"ı": "i", "ş": "ș", "ţ": "ț", "\u064a": "\u06cc", "\u0643": "\u06a9"}.get(character, character))


_FOLDED = CharacterTable(_fold)
_WEIGHTS = CharacterTable(letter_weight)


class Keys:
    """The keys of some lines. Key i is `codes[starts[i] : ends[i]]`."""

    def __init__(self, lines: Sequence[str]) -> None:
        text = "\n".join([*(unicodedata.normalize("NFKC", line) for line in lines), ""])
        codes = _FOLDED(code_points(text.casefold()))
        self.codes = codes[codes != _DROPPED]
        self.ends = line_ends(self.codes)
        self.starts = np.concatenate([[0], self.ends + 1])[:-1]
        self.empty = self.starts == self.ends

    def __len__(self) -> int:
        return len(self.ends)

    @cached_property
    def texts(self) -> ndarray:
        return np.array(self.codes.tobytes().decode("utf-32-le").split("\n")[:-1], object)

    @cached_property
    def weights(self) -> ndarray:
        return _WEIGHTS(self.codes)

    @cached_property
    def long(self) -> ndarray:
        """Which keys are long enough to have near-duplicates."""
        sums = np.concatenate([np.zeros(1, np.int64), np.cumsum(self.weights, dtype=np.int64)])
        return sums[self.ends] - sums[self.starts] >= _SHORTEST_NEAR

    @cached_property
    def hashes(self) -> ndarray:
        """One 64-bit hash for each key."""
        return _hashes(self.codes, self.starts, self.ends)

    @cached_property
    def grams(self) -> ndarray:
        """For each place in `codes`, a hash of the n-gram that starts there, cut short at the key's end."""
        return _grams(self.codes, self.weights, self.starts, self.ends)

    @cached_property
    def bands(self) -> ndarray:
        """MinHash bands, [BANDS, keys]. Equal keys share all; near-duplicates very likely share one."""
        return _bands(self.grams, self.starts, self.ends, self.long, self.hashes)


@compiled
def mix(value: ndarray | uint64) -> ndarray | uint64:
    """Scramble 64 bits, with SplitMix64's finaliser."""
    value = (value ^ (value >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> uint64(27))) * uint64(0x94D049BB133111EB)
    return value ^ (value >> uint64(31))


@compiled
def _extend(state: uint64, value: int) -> uint64:
    return (state ^ (state >> uint64(32)) ^ uint64(value)) * uint64(0x9E3779B97F4A7C15)


@compiled
def _hashes(codes: ndarray, starts: ndarray, ends: ndarray) -> ndarray:
    hashes = np.empty(len(ends), uint64)
    for line in range(len(ends)):
        state = uint64(1)
        for at in range(starts[line], ends[line]):
            state = _extend(state, codes[at])
        hashes[line] = mix(state)
    return hashes


@compiled
def _grams(codes: ndarray, weights: ndarray, starts: ndarray, ends: ndarray) -> ndarray:
    grams = np.zeros(len(codes), uint32)
    for line in range(len(ends)):
        for start in range(starts[line], ends[line]):
            state, letters, at = uint64(1), 0, start
            while letters < _GRAM and at < ends[line]:
                state, letters, at = _extend(state, codes[at]), letters + weights[at], at + 1
            grams[start] = mix(state) >> uint64(32)
    return grams


@compiled
def _bands(grams: ndarray, starts: ndarray, ends: ndarray, long: ndarray, hashes: ndarray) -> ndarray:
    factors, least = np.empty(BANDS * _HASHES_PER_BAND, uint32), np.empty(BANDS * _HASHES_PER_BAND, uint32)
    for index in range(len(factors)):
        factors[index] = mix(uint64(index + 1)) | uint64(1)
    bands = np.empty((BANDS, len(ends)), uint32)
    for line in range(len(ends)):
        least[:] = 0xFFFFFFFF
        for at in range(starts[line], ends[line] if long[line] else 0):
            gram = grams[at]
            for index in range(len(factors)):
                least[index] = min(least[index], uint32(gram * factors[index]))
        for band in range(BANDS):
            state = uint64(band) if long[line] else hashes[line] + uint64(band)
            for index in range(band * _HASHES_PER_BAND, (band + 1) * _HASHES_PER_BAND):
                state = _extend(state, least[index])
            bands[band, line] = mix(state) >> uint64(32)
    return bands
