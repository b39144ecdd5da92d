"""Sentence pairs from one file that holds both languages."""

import json
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

import polib

from graftmt.corpus.columns import Wanted
from graftmt.corpus.grids import csv_rows, sheets, tsv_rows
from graftmt.corpus.headings import Grid
from graftmt.corpus.layout import Format, Layout
from graftmt.corpus.reading import chunked, read_lines, read_parallel
from graftmt.corpus.unpacking import read_bytes
from graftmt.errors import UserError
from graftmt.text.languages import language

Pairs = Iterator[tuple[str, str]]
Labelled = tuple[str, dict[str, object]]  # where a record is, and its texts by label
_SURROGATE = re.compile("[\ud800-\udfff]")
_CODES = {"bpt", "ept", "ph", "it", "ut"}  # TMX's elements for a document's own markup
log = logging.getLogger(__name__)


def read_pairs(files: Sequence[Path], layout: Layout | None, langs: Sequence[str]) -> Iterator[list[list[str]]]:
    """Chunks of [sources, targets], from two line-aligned files or from one with a layout."""
    if not layout:
        return read_parallel(*files)
    pairs = _READERS[layout.format](files[0], Wanted(tuple(langs), layout.columns))
    return ([list(side) for side in zip(*chunk, strict=True)] for chunk in chunked(pairs))


def _tsv(file: Path, wanted: Wanted) -> Pairs:
    return Grid(tsv_rows(file), str(file), wanted, even=True).pairs()


def _csv(file: Path, wanted: Wanted) -> Pairs:
    return Grid(csv_rows(file), str(file), wanted, even=True).pairs()


def _xlsx(file: Path, wanted: Wanted) -> Pairs:
    """Every sheet that has the headings, or else the only sheet."""
    grids = {name: Grid(rows, f"{file}, sheet {name}", wanted, even=False) for name, rows in sheets(file).items()}
    filled = [name for name, grid in grids.items() if grid.top]
    headed = [name for name in filled if grids[name].heading is not None]
    if not headed and len(filled) > 1:
        raise UserError(
            f"{file}: it has the sheets {', '.join(filled)}. "
            f"Give those with pairs a first row of headings: {' and '.join(map(str, wanted.columns or wanted.langs))}"
        )
    for name in filled:
        if name in headed or not headed:
            yield from grids[name].pairs()
        else:
            log.warning("warning: sheet %s of %s has no headings for the two languages, and is left out", name, file)


def _by_label(records: Iterator[Labelled], file: Path, wanted: Wanted) -> Pairs:
    """A record that lacks a language has an empty side."""
    places, seen, found = lru_cache(1024)(wanted.places), dict[str, object](), False
    for where, record in records:
        values = list(record.values())
        pair = [None if place is None else values[place] for place in places(tuple(record), str(file))]
        if not all(isinstance(text, str | int | float | None) for text in pair):
            raise UserError(f"{where}: a sentence must be text, not a list or an object")
        if not (found := found or None not in pair) and len(seen) < 10:
            seen |= record
        source, target = (_SURROGATE.sub("\ufffd", "" if text is None else str(text)) for text in pair)
        yield source, target
    if seen and not found:
        raise UserError(f"{file}: nothing in it has both languages; its labels are {', '.join(seen)}. {wanted.advice}")


def _jsonl(file: Path, wanted: Wanted) -> Pairs:
    def records() -> Iterator[Labelled]:
        for number, line in enumerate(read_lines(file), 1):
            if not (line := line.strip().removeprefix("\ufeff")):
                continue
            try:
                record = json.loads(line, strict=False)
                inner = record.get("translation")
            except (ValueError, AttributeError, RecursionError):
                example = json.dumps({"translation": dict.fromkeys(wanted.langs, "...")})
                raise UserError(f"{file}, line {number}: each line must be one JSON object, as {example}") from None
            yield f"{file}, line {number}", inner if isinstance(inner, dict) else record

    return _by_label(records(), file, wanted)


def _tmx(file: Path, wanted: Wanted) -> Pairs:
    def records() -> Iterator[Labelled]:
        parser: XMLPullParser = XMLPullParser(("start", "end"))
        body = Element("body")
        try:
            for block in read_bytes(file):
                parser.feed(block)
                for event, element in parser.read_events():  # type: ignore[misc]
                    assert isinstance(element, Element)
                    if _name(element.tag) == "body":
                        body = element
                    elif (event, _name(element.tag)) == ("end", "tu"):
                        yield str(file), dict(map(_variant, element.iterfind("{*}tuv")))
                        body.clear()
            parser.close()
        except (ParseError, LookupError, ValueError) as error:
            raise UserError(f"{file} is not well-formed XML: {error}. Mend it there, or export it again") from None

    return _by_label(records(), file, wanted)


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def _variant(element: Element) -> tuple[str, str]:
    lang = next((value for key, value in element.items() if _name(key) == "lang"), "")
    return lang, "".join(map(_plain_text, element.iterfind("{*}seg")))


def _plain_text(element: Element) -> str:
    parts = (("" if _name(part.tag) in _CODES else _plain_text(part)) + (part.tail or "") for part in element)
    return (element.text or "") + "".join(parts)


def _po(file: Path, wanted: Wanted) -> Pairs:
    """The translated entries, in the singular. Fuzzy ones are a tool's guesses, and are left out."""
    try:
        catalogue = polib.pofile("".join(" ".join(line.splitlines()) + "\n" for line in read_lines(file)) + "\n")
    except OSError as error:
        raise UserError(f"{file}: {error}. Mend it there, or save it again from a PO editor") from None
    stated = catalogue.metadata.get("Language", "").partition("@")[0]
    if wanted.columns:
        sides = wanted.places(["msgid", "msgstr"], str(file))
    elif stated:
        sides = [int(language(lang) == language(stated)) for lang in wanted.langs]
    else:
        sides = [int(language(lang) != "en") for lang in wanted.langs]
    if set(sides) != {0, 1}:
        raise UserError(
            f"{file}: its Language is '{stated}', so it is unclear which side is {' and which '.join(wanted.langs)}. "
            "Say `columns: [msgstr, msgid]` if the translations are the source, or else `[msgid, msgstr]`"
        )
    for entry in catalogue:
        text = entry.msgstr or entry.msgstr_plural.get(0, "")
        if text and not entry.fuzzy and not entry.obsolete:
            yield (text, entry.msgid) if sides[0] else (entry.msgid, text)


_READERS: dict[Format, Callable[[Path, Wanted], Pairs]] = {
    "tsv": _tsv, "csv": _csv, "xlsx": _xlsx, "jsonl": _jsonl, "tmx": _tmx, "po": _po,
}  # fmt: skip
