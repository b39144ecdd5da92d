"""From rows of cells to sentence pairs: finding the headings, or else the two columns of text."""

from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from statistics import mode

from graftmt.corpus.columns import Wanted, is_language
from graftmt.corpus.grids import Row
from graftmt.errors import UserError

_TOP = 20  # rows among which the headings are looked for
_SAMPLE = 200
# What a spreadsheet shows for a sentence that it took for a formula.
_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#N/A", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"}


class Grid:
    """With `even`, a row with too few or too many cells is a fault, as it is in TSV and CSV."""

    def __init__(self, rows: Iterator[Row], name: str, wanted: Wanted, even: bool) -> None:
        self._name, self._wanted, self._even = name, wanted, even
        self._rows = ((number, cells) for number, cells in rows if "".join(cells).strip())
        top = list(islice(self._rows, _SAMPLE))
        self.top = list(dropwhile(_is_title, top)) or top
        self._width = (mode if even else max)([len(cells) for _, cells in self.top] or [0])
        self.heading = next((index for index, row in enumerate(self.top[:_TOP]) if None not in self._named(row)), None)

    def pairs(self) -> Iterator[tuple[str, str]]:
        if not self.top:
            return
        start, (source, target) = self._layout()
        headings = self.top[start - 1][1] if start else None
        least, most = max(source, target) + 1, len(headings) if headings else self._width
        for number, cells in chain(self.top[start:], self._rows):
            if self._even and (len(cells) < least or "".join(cells[most:]).strip()):
                raise UserError(
                    f"{self._name}, line {number}: {len(cells)} cells where the table has {max(least, most)}. "
                    "Look for a missing separator, or for a separator or line break inside a sentence"
                )
            if cells != headings:  # files that were joined repeat their headings
                yield _cell(cells, source), _cell(cells, target)

    def _named(self, row: Row) -> list[int | None]:
        return self._wanted.places(row[1], f"{self._name}, line {row[0]}")

    def _layout(self) -> tuple[int, list[int]]:
        """The first row of pairs, and the columns of source and target."""
        wanted = self._wanted
        if numbers := [column - 1 for column in wanted.columns or () if isinstance(column, int)]:
            plain = Wanted(wanted.langs)
            named = (any(plain.places([_cell(cells, n)], "") != [None] * 2 for n in numbers) for _, cells in self.top)
            return int(next(named)), numbers
        if self.heading is not None:
            return self.heading + 1, [place for place in self._named(self.top[self.heading]) if place is not None]
        worded = (sum(_has_letters(_cell(cells, n)) for _, cells in self.top) for n in range(self._width))
        texts = [n for n, count in enumerate(worded) if 5 * count > len(self.top)]
        number, first = self.top[0]
        if wanted.columns or len(texts) != 2:
            shown = ", ".join(repr(cell[:30]) for cell in first[:8])
            found = f"{len(texts)} columns hold text" if len(texts) > 1 else "it needs two columns of text"
            fault = "no row has the headings in `columns`" if wanted.columns else found
            raise UserError(f"{self._name}: {fault}, and line {number} is {shown}. {wanted.advice}")
        # One heading that names its language settles the other column too, unless that names a third.
        labels, where = [_cell(first, n) for n in texts], f"{self._name}, line {number}"
        source, target = wanted.places(labels, where)
        headed = (source, target) != (None, None)
        if headed and all(map(is_language, labels)):
            raise UserError(
                f"{where}: the headings are {' and '.join(labels)}, not {' and '.join(wanted.langs)}. {wanted.advice}"
            )
        return int(headed), texts[::-1] if source == 1 or target == 0 else texts


def _is_title(row: Row) -> bool:
    return sum(bool(cell.strip()) for cell in row[1]) == 1


def _cell(cells: list[str], place: int) -> str:
    return cells[place] if place < len(cells) and cells[place] not in _ERRORS else ""


def _has_letters(cell: str) -> bool:
    return any(map(str.isalpha, cell))
