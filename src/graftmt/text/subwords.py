"""Learning a SentencePiece model, and the vocabulary that turns one side's text into ids and back."""

import hashlib
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Literal, Self

import numpy as np
import sentencepiece
from pydantic import Field, NonNegativeInt, PositiveInt

from graftmt.errors import UserError
from graftmt.section import Section
from graftmt.text.characters import letter_weight
from graftmt.text.languages import same_language
from graftmt.text.normalize import normalize
from graftmt.text.words import TextRules

END, UNKNOWN = "</s>", "<unk>"
Side = Literal["source", "target"]


class Subwords(Section):
    """How vocabularies are learnt."""

    size: PositiveInt = Field(8000, description="A ceiling: a small corpus gives fewer pieces.")
    letters_per_piece: NonNegativeInt = Field(
        150, description="Beyond the alphabet, at most one piece for so many letters of text. 0 lifts this limit."
    )
    algorithm: Literal["bpe", "unigram"] = Field("bpe", description="SentencePiece's algorithm.")


def supported(texts: Iterable[Sequence[str]], settings: Subwords) -> Subwords:
    """Lower the size to what the text can support: pieces that occur once or twice cannot be learnt."""
    if not settings.letters_per_piece:
        return settings
    counts = Counter[str]()
    for lines in texts:
        counts.update("".join(lines))
    letters = sum(count * letter_weight(character) for character, count in counts.items())
    size = 256 + 3 + len(counts) + letters // settings.letters_per_piece  # with bytes, specials and the word mark
    return settings.model_copy(update={"size": min(size, settings.size)})


def learn(texts: Sequence[tuple[Sequence[str], float]], settings: Subwords) -> bytes:
    """Learn a model from lists of lines, each with the weight of one of its lines."""
    lightest = min(weight for _, weight in texts)
    # SentencePiece takes whole counts, so a factor keeps the ratios of uneven weights.
    scale = 1 if all(weight == lightest for _, weight in texts) else 10
    rows = (f"{line}\t{round(scale * weight / lightest)}" for lines, weight in texts for line in lines if line)
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=rows,
            input_format="tsv",
            model_writer=model,
            model_type=settings.algorithm,
            vocab_size=settings.size,
            hard_vocab_limit=False,
            normalization_rule_name="identity",  # the default would turn Chinese punctuation into ASCII
            byte_fallback=True,
            eos_id=0,
            unk_id=1,
            bos_id=-1,
            max_sentence_length=2**15,
            num_threads=4,  # fixed, because the unigram model depends on it
            minloglevel=2,
        )
    except RuntimeError as error:
        needed = re.search(r"required_chars\. \d+ vs (\d+)", str(error))
        if not needed:
            raise
        raise UserError(
            f"subwords.size is {settings.size}, but this text's alphabet and the 256 bytes "
            f"need {needed[1]} pieces: raise it above that"
        ) from None
    return model.getvalue()


@dataclass(frozen=True)
class Vocabulary:
    """One side of a model. SentencePiece only cuts the text: ids are places in `pieces`, as in Marian."""

    lang: str
    rules: TextRules
    model: bytes
    pieces: list[str]
    counts: list[int]  # how often each piece occurred in this side of the text it was learnt from
    earlier: bytes | None = None  # in an extended vocabulary, the model that cuts other languages than `lang`

    @classmethod
    def of(cls, model: bytes, lang: str, rules: TextRules) -> Self:
        pieces = _pieces(sentencepiece.SentencePieceProcessor(model_proto=model))
        return cls(lang, rules, model, pieces, [0] * len(pieces))

    @classmethod
    def load(cls, folder: Path, side: Side) -> Self:
        fields = json.loads((folder / f"{side}.json").read_bytes())
        model = (folder / f"{side}.spm").read_bytes()
        earlier = file.read_bytes() if (file := folder / f"{side}.earlier.spm").exists() else None
        return cls(fields["lang"], TextRules(**fields["rules"]), model, fields["pieces"], fields["counts"], earlier)

    def save(self, folder: Path, side: Side) -> None:
        fields = {"lang": self.lang, "rules": self.rules.model_dump(), "pieces": self.pieces, "counts": self.counts}
        (folder / f"{side}.json").write_text(json.dumps(fields, ensure_ascii=False), "utf-8")
        (folder / f"{side}.spm").write_bytes(self.model)
        if self.earlier:
            (folder / f"{side}.earlier.spm").write_bytes(self.earlier)

    def speaking(self, lang: str) -> Self:
        """The same pieces, for text in another language."""
        if self.earlier and not same_language(lang, self.lang):
            return replace(self, lang=lang, model=self.earlier, earlier=None)
        return replace(self, lang=lang)

    def extended(self, new: Self) -> Self:
        """These pieces in their places, and then the others of a new language."""
        pieces, counts = list(dict.fromkeys(self.pieces + new.pieces)), dict(zip(new.pieces, new.counts, strict=True))
        return replace(new, pieces=pieces, counts=[counts.get(piece, 0) for piece in pieces], earlier=self.model)

    def __len__(self) -> int:
        return len(self.pieces)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.model + "\n".join(self.pieces).encode()).hexdigest()[:16]

    @cached_property
    def ids(self) -> dict[str, int]:
        return {piece: index for index, piece in enumerate(self.pieces)}

    @cached_property
    def _processor(self) -> sentencepiece.SentencePieceProcessor:
        return sentencepiece.SentencePieceProcessor(model_proto=self.model)

    @cached_property
    def _has_own_ids(self) -> bool:
        return self.pieces != _pieces(self._processor)

    def cut(self, lines: Sequence[str]) -> list[list[int]]:
        """Ids of lines to which the text rules have been applied, each ending in `END`."""
        if not self._has_own_ids:
            return self._processor.encode(list(lines), add_eos=True)
        ids, unknown = self.ids, self.ids[UNKNOWN]
        sentences = self._processor.encode(list(lines), out_type=str)
        return [[ids.get(piece, unknown) for piece in (*pieces, END)] for pieces in sentences]

    def encode(self, lines: Sequence[str]) -> list[list[int]]:
        """Ids of normalised lines."""
        return self.cut(self.rules.apply(lines, self.lang))

    def decode(self, sentences: Sequence[Sequence[int]]) -> list[str]:
        """Text for ids. It is normalised, since byte pieces can spell anything, a line break included."""
        pieces = ([self.pieces[index] for index in ids] for ids in sentences)
        lines = [self._processor.decode_pieces(row).replace("▁", " ") if row else "" for row in pieces]
        return self.rules.undo(normalize(lines, self.lang), self.lang)


def flatten(sentences: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
    """The concatenated ids of sentences, and their lengths."""
    lengths = np.fromiter(map(len, sentences), np.int32, len(sentences))
    return np.fromiter(chain.from_iterable(sentences), np.int32, lengths.sum()), lengths


def _pieces(processor: sentencepiece.SentencePieceProcessor) -> list[str]:
    return processor.id_to_piece(list(range(processor.get_piece_size())))
