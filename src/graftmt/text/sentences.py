"""Cutting a line that is longer than a model is used to."""

import re
from collections.abc import Callable

_BOUNDARY = re.compile(r"""(?<!\w)(\w*+)(?:[.!?…؟۔।։።]+["'”’»)\]]*\s+|[。！？]+[”’」』）]*\s*)(?=\S)""")
_BREAKS = (re.compile(r"[,;:،؛]\s|[，；：、]"), re.compile(r"\s"), re.compile("."))


def split_sentences(line: str) -> list[str]:
    """Split at sentence ends. A full stop after "Dr" or "3", or before a small letter, is not one."""
    sentences, start = [], 0
    for match in _BOUNDARY.finditer(line):
        word, mark = match[1], line[match.end(1)]
        abbreviated = mark == "." and (word.isdigit() or (len(word) <= 3 and word.istitle()) or len(word) == 1)
        if not abbreviated and not (line[match.end()].islower() and mark in ".…"):
            sentences.append(line[start : match.end()].strip())
            start = match.end()
    return [*sentences, line[start:]]


def split_to_fit(sentence: str, fits: Callable[[str], bool]) -> list[str]:
    """Halve a sentence until its parts fit: at a comma near its middle, or else at a space, or else anywhere."""
    if len(sentence) < 2 or fits(sentence):
        return [sentence]
    middle, reach = len(sentence) // 2, len(sentence) // 4 + 1
    for pattern in _BREAKS:
        matches = pattern.finditer(sentence, middle - reach, min(middle + reach, len(sentence) - 1))
        if cuts := [match.end() for match in matches]:
            break
    cut = min(cuts, key=lambda place: abs(place - middle))
    return [*split_to_fit(sentence[:cut].strip(), fits), *split_to_fit(sentence[cut:].strip(), fits)]
