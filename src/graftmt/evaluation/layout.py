"""One grid of text as Markdown, TSV and LaTeX. Whatever the cells hold stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

_NUMBER = re.compile(r"[-+<]?[\d.,]+\W*|")
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}"}
_LATEX |= {">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "±": r"$\pm$", "→": r"$\to$", "–": "--"}
_LATEX |= {"†": r"$\dagger$", "‡": r"$\ddagger$", "◊": r"$\diamond$", "★": r"$\star$", "*": "{*}"}
_LATEX |= {character: f"\\{character}" for character in "&%$#_{}"}


@dataclass(frozen=True)
class Grid:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def _alignments(self) -> list[str]:
        numeric = (all(_NUMBER.fullmatch(row[i]) for row in self.rows) for i in range(len(self.header)))
        return ["right" if flag else "left" for flag in numeric]

    def markdown(self) -> str:
        header, *rows = ([_markdown(cell) for cell in row] for row in (self.header, *self.rows))
        table = tabulate(rows, header, "pipe", colalign=self._alignments() if rows else None, disable_numparse=True)
        notes = "".join(f"- {_markdown(note)}\n" for note in self.notes)
        return "\n".join(filter(None, (f"{_markdown(self.caption)}\n", f"{table}\n", notes)))

    def tsv(self) -> str:
        return "".join("\t".join(map(_tsv, row)) + "\n" for row in (self.header, *self.rows))

    def latex(self) -> str:
        """A table for the booktabs package."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in (self.header, *self.rows))
        columns = "".join(side[0] for side in self._alignments())
        body = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        caption = rf"\caption{{{_latex(' '.join((self.caption, *self.notes)))}}}"
        return "\n".join([r"\begin{table}", r"\centering", *body, r"\end{tabular}", caption, r"\end{table}", ""])

    def write(self, stem: Path) -> None:
        for extension, text in (("md", self.markdown()), ("tsv", self.tsv()), ("tex", self.latex())):
            stem.with_name(f"{stem.name}.{extension}").write_text(text, "utf-8", newline="\n")


def _markdown(text: str) -> str:
    return re.sub(r"[\\|`*\[]|(?<!\w)_|<(?=[\w/!?])(?!\d)|&(?=#?\w+;)", r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_LATEX))


def _tsv(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and swallow rows after a lone quotation mark."""
    text = " ".join(text.split())
    if text.startswith(("=", "+", "-", "@")) and any(character.isalpha() for character in text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text
