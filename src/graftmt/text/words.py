"""Optional steps between normalised text and subwords, and their undoing on output."""

import contextlib
import io
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Literal

from pydantic import Field

from graftmt.errors import UserError
from graftmt.section import Section
from graftmt.text.characters import HAN
from graftmt.text.languages import is_chinese, language
from graftmt.text.normalize import lowercase
from graftmt.text.romanize import romanize

Segmenter = Literal["rjieba", "thulac"]
_HAN_RUN = re.compile(f"[{HAN}]+")
_WIDE = f"[{HAN}\u3001-\u303f\uff01-\uff60]"
_SPACE_BESIDE_HAN = re.compile(f"(?<={_WIDE}) | (?={_WIDE})")


class TextRules(Section):
    """Steps applied before subwords are cut. A model folder keeps them, so users give it raw text."""

    tokenize: bool = Field(False, description="Moses tokenisation, for languages other than Chinese.")
    segmenter: Segmenter | None = Field(None, description="Word segmentation for Chinese.")
    lowercase: bool = Field(False, description="Lower-case both sides. This is not undone.")
    romanize: bool = Field(False, description="Romanise Arabic, Persian, Uyghur and Uzbek sources.")

    def apply(self, lines: Sequence[str], lang: str) -> list[str]:
        if self.romanize:
            lines = [romanize(line, lang) for line in lines]
        if self.segmenter and is_chinese(lang):
            lines = [segment(line, self.segmenter) for line in lines]
        elif self.tokenize and not is_chinese(lang):
            lines = [tokenize(line, lang) for line in lines]
        return [lowercase(line, lang) for line in lines] if self.lowercase else list(lines)

    def undo(self, lines: Sequence[str], lang: str) -> list[str]:
        if self.segmenter and is_chinese(lang):
            return [_SPACE_BESIDE_HAN.sub("", line) for line in lines]
        if self.tokenize and not is_chinese(lang):
            return [_moses(lang)[1].detokenize(line.split(), unescape=False) for line in lines]
        return list(lines)


def into_words(line: str, lang: str, segmenter: Segmenter) -> str:
    """All words and punctuation apart, for counting and scoring. Unlike `segment`, it cannot be undone."""
    return " ".join(_cutter(segmenter)(line).split()) if is_chinese(lang) else tokenize(line, lang)


def tokenize(line: str, lang: str) -> str:
    return _moses(lang)[0].tokenize(line, escape=False, return_str=True)


def segment(line: str, segmenter: Segmenter) -> str:
    """Put spaces around Chinese words. Other scripts, numbers and addresses stay in one piece."""
    cut = _cutter(segmenter)
    return " ".join(_HAN_RUN.sub(lambda run: f" {cut(run[0])} ", line).split())


@cache
def _moses(lang: str) -> tuple[Any, Any]:
    import sacremoses

    return sacremoses.MosesTokenizer(language(lang)), sacremoses.MosesDetokenizer(language(lang))


@cache
def _cutter(segmenter: Segmenter) -> Callable[[str], str]:
    if segmenter == "rjieba":
        import rjieba

        return lambda run: " ".join(rjieba.cut(run))
    try:
        import thulac
    except ImportError:
        raise UserError("the segmenter 'thulac' is not installed: run `pip install thulac`") from None
    with contextlib.redirect_stdout(io.StringIO()):  # it announces itself on standard output
        model = thulac.thulac(seg_only=True)
    return lambda run: model.cut(run, text=True)
