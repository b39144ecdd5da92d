"""Writing a language in Latin letters, by the tables in `romanization/`.

A table has `rules`, regular expressions applied in order to a lower-cased word, and `letters`,
which replace whatever the rules left. `like` names a table whose letters it starts from.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import yaml

from graftmt.text.languages import language

_TABLES = Path(__file__).with_name("romanization")
_UPPER, _LOWER = "А-ЯЁЎҚҒҲ", "а-яёўқғҳ"
_WORD = re.compile(f"[{_UPPER}]?[{_LOWER}]+|[{_UPPER}]+(?![{_LOWER}])|[\u0620-\u065f\u0670-\u06d3\u06d5\u200c]+")
_PRESENTATION_FORMS = re.compile("[\ufb50-\ufdff\ufe70-\ufefc]+")
_DIGITS_AND_MARKS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹،؛؟٪۔", "01234567890123456789,;?%.")


def romanizable() -> list[str]:
    return sorted(path.stem for path in _TABLES.glob("*.yaml"))


def romanize(line: str, lang: str) -> str:
    """Romanise a normalised line. A language without a table is left as it is."""
    convert = _converter(language(lang))
    if convert is None:
        return line
    line = line.replace("\u0627\ufdf2", "\ufdf2")  # the ligature of "Allah" expands with an alef of its own
    line = _PRESENTATION_FORMS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), line)
    return _WORD.sub(lambda match: convert(match[0]), line).translate(_DIGITS_AND_MARKS)


def _table(name: str) -> dict[str, Any]:
    table = yaml.safe_load((_TABLES / f"{name}.yaml").read_bytes())
    if "like" in table:
        table["letters"] = _table(table["like"])["letters"] | table["letters"]
    return table


@cache
def _converter(name: str) -> Callable[[str], str] | None:
    if name not in romanizable():
        return None
    table = _table(name)
    rules = [(re.compile(pattern), latin) for pattern, latin in table["rules"]]
    letters = str.maketrans(table["letters"])

    @lru_cache(maxsize=2**17)
    def convert(word: str) -> str:
        latin = word.lower()
        for pattern, replacement in rules:
            latin = pattern.sub(replacement, latin)
        latin = latin.translate(letters)
        if word.isupper() and len(word) > 1:
            return latin.upper()
        return latin.capitalize() if word[0].isupper() else latin

    return convert
