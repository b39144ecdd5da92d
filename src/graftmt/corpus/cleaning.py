"""Normalising training pairs and dropping the bad ones, each counted under one reason."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from pydantic import Field, PositiveInt

from graftmt.section import Section
from graftmt.text.characters import HAN, CharacterTable, code_points, letter_weight, line_ends
from graftmt.text.languages import is_chinese
from graftmt.text.normalize import normalize
from graftmt.text.scripts import main_script

REASONS = ("empty", "illegal symbols", "no letters", "not Chinese", "too long", "length ratio", "duplicate")
_RATIO_SLACK = 5  # letters added to both sides, so that "OK" may translate a long word
_HAN = re.compile(f"[{HAN}]")
_ILLEGAL, _LETTER, _CHINESE = 4, 8, 16  # flags above a character's weight


class Cleaning(Section):
    """Limits on training pairs. Lengths are in letters, and a Chinese character counts as three."""

    max_length: PositiveInt = Field(1500, description="The longest side allowed.")
    max_ratio: float = Field(5, ge=1, description="How many times longer one side may be than the other.")
    min_chinese: float = Field(0.3, ge=0, le=1, description="The least share of Chinese on a Chinese side.")
    deduplicate: bool = Field(True, description="Keep only the first of equal pairs.")
    script: dict[str, str] | None = Field(None, description="Keep a language's lines in one script, as `{uz: Latin}`.")


def _classify(character: str) -> int:
    # U+FFFD marks text that was already damaged; private-use characters mean nothing outside one font.
    illegal = character in "\ufffd\ufffe\uffff" or unicodedata.category(character) == "Co"
    flags = illegal * _ILLEGAL + character.isalpha() * _LETTER + bool(_HAN.match(character)) * _CHINESE
    return flags + letter_weight(character) * (character != "\n")


_CLASSES = CharacterTable(_classify)


class _Side(NamedTuple):
    length: np.ndarray
    illegal: np.ndarray
    lettered: np.ndarray
    foreign: np.ndarray


def _measure(lines: Sequence[str], lang: str, settings: Cleaning) -> _Side:
    codes = code_points("\n".join((*lines, "")))
    starts = np.concatenate([[0], line_ends(codes)[:-1] + 1])
    classes = _CLASSES(codes)
    flags = np.bitwise_or.reduceat(classes, starts)
    foreign = np.zeros(len(lines), bool)
    if is_chinese(lang):
        chinese, letters = (np.add.reduceat(classes & flag, starts) // flag for flag in (_CHINESE, _LETTER))
        foreign = 3 * chinese < settings.min_chinese * (letters + 2 * chinese)
    length = np.add.reduceat(classes & 3, starts)
    return _Side(length, flags & _ILLEGAL > 0, flags & _LETTER > 0, foreign)


def clean(
    chunks: Iterable[Sequence[Sequence[str]]], langs: Sequence[str], settings: Cleaning, dropped: dict[str, int]
) -> Iterator[list[list[str]]]:
    """Yield the kept pairs of each chunk of [sources, targets], and add the others to `dropped`."""
    seen: set[int] = set()
    for chunk in chunks:
        sides = [normalize(lines, lang) for lines, lang in zip(chunk, langs, strict=True)]
        a, b = (_measure(lines, lang, settings) for lines, lang in zip(sides, langs, strict=True))
        shorter, longer = np.minimum(a.length, b.length), np.maximum(a.length, b.length)
        faults = [
            shorter == 0,
            a.illegal | b.illegal,
            ~(a.lettered & b.lettered),
            a.foreign | b.foreign,
            longer > settings.max_length,
            longer + _RATIO_SLACK > settings.max_ratio * (shorter + _RATIO_SLACK),
            _repeated(sides, seen) if settings.deduplicate else np.zeros(len(shorter), bool),
        ]
        keep, named = np.ones(len(shorter), bool), list(zip(REASONS, faults, strict=True))
        for lines, lang in zip(sides, langs, strict=True):
            if script := (settings.script or {}).get(lang, "").title():
                named.append((f"not {script}", np.array([main_script(line) != script for line in lines])))
        for reason, fault in named:
            dropped[reason] = dropped.get(reason, 0) + int((fault & keep).sum())
            keep &= ~fault
        flags = keep.tolist()
        yield [list(compress(lines, flags)) for lines in sides]


def _repeated(sides: Sequence[Sequence[str]], seen: set[int]) -> np.ndarray:
    repeated = []
    for key in map(hash, zip(*sides, strict=True)):
        repeated.append(key in seen)
        seen.add(key)
    return np.array(repeated)
