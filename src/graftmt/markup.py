"""Escaping, so that users' text stays text in Markdown, LaTeX and TSV."""

import re

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}"}
_LATEX |= {">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "±": r"$\pm$", "→": r"$\to$", "–": "--"}
_LATEX |= {"†": r"$\dagger$", "‡": r"$\ddagger$", "◊": r"$\diamond$", "★": r"$\star$", "*": "{*}"}
_LATEX |= {character: f"\\{character}" for character in "&%$#_{}"}


def markdown_text(text: str) -> str:
    return re.sub(r"[\\|`*\[]|(?<!\w)_|<(?=[\w/!?])(?!\d)|&(?=#?\w+;)", r"\\\g<0>", " ".join(text.split()))


def latex_text(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_LATEX))


def tsv_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and swallow rows after a lone quotation mark."""
    text = " ".join(text.split())
    if text.startswith(("=", "+", "-", "@")) and any(character.isalpha() for character in text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text
