"""The script that a line is written in, as the first word of its letters' Unicode names: Latin, Cyrillic, Arabic."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import cache


@cache
def _script(letter: str) -> str:
    name = unicodedata.name(letter, "unknown").split()[0].title()
    return "Han" if name == "Cjk" else name


def main_script(line: str) -> str:
    """That of most of its letters."""
    counts = Counter(map(_script, filter(str.isalpha, line)))
    return max(counts, key=counts.__getitem__, default="")


def shares(counts: Counter[str]) -> dict[str, float]:
    """The scripts of at least one line in fifty, the commonest first."""
    total = counts.total()
    return {script: round(count / total, 2) for script, count in counts.most_common() if count >= total / 50}


def describe(found: Mapping[str, float]) -> str:
    return ", ".join(f"{share:.0%} {script}" for script, share in found.items())
