"""One grid of text as Markdown, TSV and LaTeX. Whatever the cells hold stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

from graftmt.markup import latex_text, markdown_text, tsv_text

_NUMBER = re.compile(r"[-+<]?[\d.,]+\W*|")


@dataclass(frozen=True)
class Grid:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    @property
    def alignments(self) -> list[str]:
        numeric = (all(_NUMBER.fullmatch(row[i]) for row in self.rows) for i in range(len(self.header)))
        return ["right" if flag else "left" for flag in numeric]

    def markdown(self) -> str:
        header, *rows = ([markdown_text(cell) for cell in row] for row in (self.header, *self.rows))
        table = tabulate(rows, header, "pipe", colalign=self.alignments if rows else None, disable_numparse=True)
        notes = "".join(f"- {markdown_text(note)}\n" for note in self.notes)
        return "\n".join(filter(None, (f"{markdown_text(self.caption)}\n", f"{table}\n", notes)))

    def tsv(self) -> str:
        return "".join("\t".join(map(tsv_text, row)) + "\n" for row in (self.header, *self.rows))

    def latex(self) -> str:
        """A table for the booktabs package."""
        header, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in (self.header, *self.rows))
        columns = "".join(side[0] for side in self.alignments)
        body = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        caption = rf"\caption{{{latex_text(' '.join((self.caption, *self.notes)))}}}"
        return "\n".join([r"\begin{table}", r"\centering", *body, r"\end{tabular}", caption, r"\end{table}", ""])

    def write(self, stem: Path) -> None:
        for extension, text in (("md", self.markdown()), ("tsv", self.tsv()), ("tex", self.latex())):
            stem.with_name(f"{stem.name}.{extension}").write_text(text, "utf-8", newline="\n")
