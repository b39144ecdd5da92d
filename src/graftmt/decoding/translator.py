"""Raw text in, raw text out, line for line."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from graftmt.corpus.reading import chunked
from graftmt.decoding.engines import choose_engine
from graftmt.decoding.settings import Decoding, length_limit
from graftmt.model.folder import Model
from graftmt.section import parse
from graftmt.text.languages import bleu_tokenizer
from graftmt.text.normalize import normalize
from graftmt.text.sentences import split_sentences, split_to_fit

_WORD = re.compile(r"[^\W_]")
_STREAMED = 2000  # lines
log = logging.getLogger(__name__)


def _not_a_string(lines: Iterable[str]) -> Iterable[str]:
    if isinstance(lines, str):
        raise TypeError("give a list of lines; for one sentence, use translate([text])[0]")
    return lines


class Translator:
    """Translates with a model folder. Search settings default to those that the model was scored with."""

    def __init__(
        self, folder: str | PathLike[str], beam: int | None = None, length_penalty: float | None = None,
        no_repeat: int | None = None,
    ) -> None:  # fmt: skip
        self._model = Model.load(Path(folder))
        given = {"beam": beam, "length_penalty": length_penalty, "no_repeat": no_repeat}
        chosen = self._model.decoding | {name: value for name, value in given.items() if value is not None}
        self._engine = choose_engine(self._model, parse(Decoding, chosen, "the options"))
        self._joiner = " " if bleu_tokenizer(self._model.target.lang) == "13a" else ""
        self.cut_short: list[int] = []  # places, in the latest call, of lines that reached the length limit

    def stream(self, lines: Iterable[str]) -> Iterator[str]:
        """Like `translate`, for a file of any size: it holds only some of the lines at a time."""
        for number, chunk in enumerate(chunked(_not_a_string(lines), _STREAMED)):
            yield from self.translate(chunk, 1 + number * _STREAMED)

    def translate(self, lines: Iterable[str], first: int = 1) -> list[str]:
        """Blank lines and lines of punctuation are copied. A long line is translated in parts and rejoined.

        A warning names the lines that reach the length limit, counting from `first`.
        """
        source = self._model.source
        results = normalize(list(_not_a_string(lines)), source.lang)
        worded = [index for index, line in enumerate(results) if _WORD.search(line)]
        texts = [results[index] for index in worded]
        parts = [self._parts(line, ids) for line, ids in zip(texts, source.encode(texts), strict=True)]
        inputs = list(chain.from_iterable(parts))
        outputs = self._engine(inputs)
        translations = zip(inputs, outputs, self._model.target.decode(outputs), strict=True)
        self.cut_short = []
        for index, own in zip(worded, parts, strict=True):
            done = list(islice(translations, len(own)))
            results[index] = self._joiner.join(text for _, _, text in done)
            if any(len(output) >= length_limit(len(ids)) for ids, output, _ in done):
                self.cut_short.append(index)
        if self.cut_short:
            numbers = ", ".join(str(first + index) for index in self.cut_short)
            log.warning("warning: the translation of line %s reached the length limit", numbers)
        return results

    def _parts(self, line: str, ids: list[int]) -> list[list[int]]:
        source, usual = self._model.source, self._model.usual
        sentences = split_sentences(line)
        if len(ids) <= usual["tokens"] and len(sentences) <= usual["sentences"]:
            return [ids]

        def fits(text: str) -> bool:
            return len(source.encode([text])[0]) <= usual["tokens"]

        return source.encode([part for sentence in sentences for part in split_to_fit(sentence, fits)])
