"""Which of a file's labels, be they column headings, keys or language tags, are the source and the target."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import langcodes

from graftmt.errors import UserError
from graftmt.text.languages import language, same_language

_ROLES = ({"source", "src", "original"}, {"target", "tgt", "trg", "translation", "translated", "reference"})
_FILLERS = {"text", "sentence", "sentences", "segment", "string", "language", "lang"}
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Wanted:
    """The two languages, and the user's own names or numbers for their columns, if any."""

    langs: tuple[str, ...]
    columns: tuple[str | int, ...] | None = None

    def places(self, labels: Sequence[str], where: str) -> list[int | None]:
        """The place of each side's label, if it has one."""
        keys = [label.strip().casefold() for label in labels]
        places: list[int | None] = []
        for side, lang in enumerate(self.langs):
            given = self.columns and str(self.columns[side]).strip().casefold()
            fits = [int(key == given) if given else _fit(key, lang, side) for key in keys]
            best = [place for place, fit in enumerate(fits) if fit == max(fits) > 0]
            places.append(best[0] if best else None)
            if len(best) > 1 and (given or any(_fit(key, self.langs[1 - side], 1 - side) for key in keys)):
                rivals = " and ".join(f"'{labels[place]}'" for place in best)
                raise UserError(f"{where}: {rivals} could each be {lang}. {self.advice}")
        return [None, None] if places[0] == places[1] else places

    @property
    def advice(self) -> str:
        source, target = self.langs
        return f"Label the two languages {source} and {target}, or say `columns: [SOURCE, TARGET]` by name or number"


@lru_cache(1024)
def _fit(label: str, lang: str, side: int) -> int:
    """How well a label such as `sq`, `Albanian text` or `Source (sq-AL)` names a side. 0 is not at all."""
    if len(label) > _LONGEST_LABEL:
        return 0
    words = [word for word in re.findall(r"[^\W_]+", label) if word not in _FILLERS]
    rest = [word for word in words if word not in _ROLES[0] | _ROLES[1]]
    if not rest:
        return int(bool(words) and set(words) <= _ROLES[side])
    if "-".join(rest) == lang.casefold().replace("_", "-"):
        return 4
    named = _named(rest, language(lang))
    return 0 if not named else 3 if same_language(named, lang) else 2


def _named(words: list[str], lang: str) -> str | None:
    """The tag that the words spell or name, if it is of this language."""
    tag = "-".join(words)
    if langcodes.tag_is_valid(tag) and language(tag) == lang:
        return tag
    found = _find(words)
    return str(found) if found and language(str(found)) == lang else None


def _find(words: list[str]) -> langcodes.Language | None:
    with suppress(LookupError):
        found = langcodes.find(" ".join(words))
        # The search also accepts a mere start, which would make a heading of "English is hard".
        if len(words) == 1 or found.script or set(words) <= set(re.findall(r"\w+", found.display_name().casefold())):
            return found
    return None


def is_language(label: str) -> bool:
    """Whether a label is plainly some language's English name or two-letter code."""
    key = label.strip().casefold()
    if len(key) == 2:
        return langcodes.tag_is_valid(key)
    found = _find(key.split())
    return found is not None and found.display_name().casefold() == key
