"""Rows of cells, from TSV, CSV and xlsx files."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from graftmt.corpus.reading import MAX_LINE, read_lines
from graftmt.corpus.unpacking import check_growth, read_bytes
from graftmt.errors import UserError

Row = tuple[int, list[str]]  # its line's number, and its cells
_SAMPLE = 200  # lines
_CELL = r'(?:"(?:[^"\t]|"")*+"|[^"\t\n]*+)'
_QUOTED_ROW = re.compile(rf"{_CELL}(?:\t{_CELL})*+")
csv.field_size_limit(MAX_LINE)


def tsv_rows(file: Path) -> Iterator[Row]:
    """A quotation mark is text, unless every one in the file is where a spreadsheet would have put it."""
    if _quotes_its_cells(read_lines(file)):
        return _parsed(file, "\t")
    return enumerate((line.split("\t") for line in read_lines(file)), 1)


def _quotes_its_cells(lines: Iterable[str]) -> bool:
    row, size, inside, found = [], 0, False, False
    for line in lines:
        if inside or '"' in line:
            row.append(line)
            size, inside, found = size + len(line), inside != line.count('"') % 2, True
            if size > MAX_LINE or not (inside or _QUOTED_ROW.fullmatch("\n".join(row))):
                return False
            if not inside:
                row, size = [], 0
    return found and not inside


def csv_rows(file: Path) -> Iterator[Row]:
    """Spreadsheets separate cells as their user's region does. The separator is the one that gives even rows."""
    evenness = {separator: _evenness(_parsed(file, separator)) for separator in ",;\t|"}
    best = [separator for separator, rows in evenness.items() if rows == max(evenness.values())]
    if len(best) > 1 and evenness[best[0]]:
        raise UserError(f"{file}: its cells may be separated by {best[0]!r} or {best[1]!r}. Add a row of headings")
    return _parsed(file, best[0])


def _evenness(rows: Iterator[Row]) -> int:
    widths = Counter[int]()
    with suppress(UserError):  # the wrong separator may meet a quotation mark that it cannot read
        for _, cells in islice(rows, _SAMPLE):
            widths[len(cells)] += len(cells) > 1
    return max(widths.values(), default=0)


def _parsed(file: Path, separator: str) -> Iterator[Row]:
    lines = read_lines(file)
    first = ["" if re.fullmatch(r'"?sep=.*', line) else line for line in islice(lines, 1)]  # Excel's own hint
    ended = (line.replace("\r", " ") + "\n" for line in chain(first, lines))
    reader, number = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{file}, line {number}: a quotation mark is out of place ({error}). "
            "Put the cell in quotation marks and double those inside it, or save the file as xlsx"
        ) from None


def sheets(file: Path) -> dict[str, Iterator[Row]]:
    """The visible sheets of a workbook, with the values that formulas last had."""
    import openpyxl

    data = io.BytesIO(b"".join(read_bytes(file)))
    try:
        with ZipFile(data) as archive, warnings.catch_warnings(action="ignore"):  # about styles and the like
            check_growth(file, len(data.getbuffer()), sum(member.file_size for member in archive.infolist()))
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
    except (BadZipFile, KeyError, OSError, ValueError, ParseError) as error:
        raise UserError(f"cannot read {file} ({error}): save it as xlsx again, without a password") from None
    return {sheet.title: _sheet_rows(file, sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _sheet_rows(file: Path, sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    try:
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, ["" if value is None else unescape(str(value)) for value in values]
    except (BadZipFile, ValueError, ParseError) as error:
        raise UserError(f"cannot read {file} ({error}): save it as xlsx again") from None
