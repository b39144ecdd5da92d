"""Sentence pairs from the gettext catalogues in wheels. Two languages pair up through the message id."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import polib

from graftmt.text.languages import language, same_language

# The share of a message's characters. At a half, copying the Albanian source still scored over 11 BLEU.
MAX_MARKUP = 0.25
_CATALOGUE = re.compile(r"(?P<root>.*/)(?P<locale>[^/@]+)/LC_MESSAGES/(?P<domain>[^/]+)\.mo")
_MARKUP = re.compile(r"%\(\w+\)[\d.]*[a-z]|%[\d.]*[sdfr]|\$?\{[^{}]*\}+|</?\w[^<>]*>|&#?\w+;|https?://\S+|`[^`]*`")
_KEY = re.compile(r"[\w.-]*[a-z][_.][a-z][\w.-]*")  # Plone's `label_title`: an id that is not English text
Messages = dict[tuple[str | None, str], str]


def read_pairs(wheels: Sequence[Path], langs: Sequence[str], dropped: dict[str, int]) -> list[list[str]]:
    """The sources and the targets."""
    return worded((pair for wheel in wheels for pair in _wheel_pairs(wheel, langs)), dropped)


def worded(pairs: Iterable[tuple[str, str]], dropped: dict[str, int]) -> list[list[str]]:
    """Messages as sources and targets. Pairs that a system could score on by copying are counted in `dropped`."""
    dropped.update({"placeholders or markup": 0, "untranslated": 0})
    sources, targets = [], []
    for source, target in pairs:
        if _mostly_markup(source) or _mostly_markup(target):
            dropped["placeholders or markup"] += 1
        elif source.casefold() == target.casefold():
            dropped["untranslated"] += 1
        else:
            sources.append(source)
            targets.append(target)
    return [sources, targets]


def _mostly_markup(message: str) -> bool:
    return sum(map(len, _MARKUP.findall(message))) > MAX_MARKUP * len(message)


def _wheel_pairs(wheel: Path, langs: Sequence[str]) -> Iterator[tuple[str, str]]:
    with zipfile.ZipFile(wheel) as archive:
        catalogues: dict[tuple[str, str], dict[str, zipfile.ZipInfo]] = defaultdict(dict)
        for member in archive.infolist():
            if match := _CATALOGUE.fullmatch(member.filename):
                catalogues[match["root"], match["domain"]][match["locale"]] = member
        for _, locales in sorted(catalogues.items()):
            sides = [None if language(lang) == "en" else _messages(archive, locales, lang) for lang in langs]
            ids = next((side for side in sides if side is not None), {})
            english = {key: key[1] for key in ids if not _KEY.fullmatch(key[1])}
            sources, targets = (english if side is None else side for side in sides)
            yield from ((text, targets[key]) for key, text in sources.items() if key in targets)


def _messages(archive: zipfile.ZipFile, locales: dict[str, zipfile.ZipInfo], lang: str) -> Messages:
    """The catalogue of the variety asked for, such as pt_BR, or else the fullest one of the language."""
    fitting = [locale for locale in locales if same_language(locale, lang)]
    if not fitting:
        return {}
    best = max(fitting, key=lambda locale: (locale == lang != language(lang), locales[locale].file_size))
    entries = polib.mofile(archive.read(locales[best]))
    return {(entry.msgctxt, entry.msgid): entry.msgstr or entry.msgstr_plural.get(0, "") for entry in entries}
