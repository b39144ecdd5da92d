"""Many lines as one array of code points, so that per-character work runs in NumPy."""

import sys
from collections.abc import Callable

import numpy as np

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_UNSET = np.iinfo(np.uint32).max


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def line_ends(codes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(codes == ord("\n"))


class CharacterTable:
    """A function of one character, applied to arrays. It is called once for each character met."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function
        self._values = np.full(sys.maxunicode + 1, _UNSET, np.uint32)

    def __call__(self, codes: np.ndarray) -> np.ndarray:
        values = self._values.take(codes)
        if values.max(initial=0) == _UNSET:
            for code in np.unique(codes[values == _UNSET]):
                self._values[code] = self._function(chr(code))
            values = self._values.take(codes)
        return values


def letter_weight(character: str) -> int:
    """How many letters a character is worth. A Chinese character or a Hangul syllable says as much as three."""
    code = ord(character)
    if 0x3400 <= code <= 0x9FFF or 0xAC00 <= code <= 0xD7A3 or 0x20000 <= code <= 0x323AF:
        return 3
    return 2 if 0x3040 <= code <= 0x30FF or 0x1200 <= code <= 0x137F else 1  # kana, Ethiopic
