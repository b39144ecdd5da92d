"""One spelling for each text: rules for all languages, then the rules of one language."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

from graftmt.text.languages import is_simplified_chinese, language

# Controls other than white space, soft hyphens, direction marks, zero-width spaces and byte-order
# marks. The joiners U+200C and U+200D stay: they are part of Persian and Indic spelling.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
_APOSTROPHE = "['`´‘’ʻʼ]"


def _uzbek(text: str) -> str:
    # A mark that ends a word after "o" closes a quotation; after "g" it is the letter, as in "tog'".
    text = re.sub(rf"(?<=[gG]){_APOSTROPHE}|(?<=[oO]){_APOSTROPHE}(?=\w)", "ʻ", text)
    return re.sub(rf"(?<=[^\W\doOgG]){_APOSTROPHE}(?=[^\W\d])", "ʼ", text)


def _replacing(old: str, new: str) -> Callable[[str], str]:
    def replace(text: str) -> str:
        for before, after in zip(old, new, strict=True):
            text = text.replace(before, after)
        return text

    return replace


_LANGUAGE_RULES = {
    "uz": _uzbek,
    "ro": _replacing("şţŞŢ", "șțȘȚ"),
    "fa": _replacing("\u064a\u0643", "\u06cc\u06a9"),
}


@cache
def simplifier() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2s").convert


def normalize(lines: Sequence[str], lang: str) -> list[str]:
    """Normalise each line. Any white space, line separators included, becomes one space."""
    if not lines:
        return []
    text = "\n".join(map(_normalize_line, lines))
    if is_simplified_chinese(lang):
        text = simplifier()(text)
    elif rule := _LANGUAGE_RULES.get(language(lang)):
        text = rule(text)
    return text.split("\n")


def _normalize_line(line: str) -> str:
    if not line.isprintable():  # every character to remove or replace is unprintable
        line = " ".join(_INVISIBLE.sub("", line).split())
    elif "  " in line:
        line = " ".join(line.split())
    return unicodedata.normalize("NFC", line.strip())


def lowercase(text: str, lang: str) -> str:
    """Turkish and Azerbaijani pair I with ı, and İ with i."""
    if language(lang) in ("tr", "az"):
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()
