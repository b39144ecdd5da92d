"""Encoded text as flat arrays of token ids, mapped from disk so that memory does not grow with a corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy import ndarray

from graftmt.text.subwords import Vocabulary, flatten


@dataclass(frozen=True)
class Sentences:
    tokens: ndarray
    starts: ndarray
    lengths: ndarray

    @classmethod
    def end_to_end(cls, tokens: ndarray, lengths: ndarray) -> Self:
        return cls(tokens, np.cumsum(lengths, dtype=np.int64) - lengths, lengths)

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]]) -> Self:
        return cls.end_to_end(*flatten(sentences))

    def __len__(self) -> int:
        return len(self.lengths)

    def joined(self, other: "Sentences") -> "Sentences":
        """Each sentence followed by its partner."""
        starts = np.stack([self.starts, other.starts + len(self.tokens)], 1).ravel()
        both = Sentences(
            np.concatenate([self.tokens, other.tokens]), starts, np.stack([self.lengths, other.lengths], 1).ravel()
        )
        return Sentences.end_to_end(both.take(np.arange(len(both)))[0], self.lengths + other.lengths)

    def take(self, rows: ndarray) -> tuple[ndarray, ndarray]:
        """The concatenated tokens of some sentences, and their lengths."""
        lengths = self.lengths[rows]
        shifts = self.starts[rows] - (np.cumsum(lengths) - lengths)
        return self.tokens[np.repeat(shifts, lengths) + np.arange(lengths.sum())], lengths


def encode_to_disk(
    texts: Iterable[tuple[Vocabulary, Iterable[Sequence[str]]]], path: Path
) -> tuple[Sentences, list[int]]:
    """Encode several texts, each given in chunks, into one file. Also returns their numbers of lines."""
    lengths, sizes = [], []
    with path.open("wb") as stream:
        for vocabulary, chunks in texts:
            sizes.append(0)
            for chunk in chunks:
                tokens, chunk_lengths = flatten(vocabulary.encode(chunk))
                stream.write(tokens.data)
                lengths.append(chunk_lengths)
                sizes[-1] += len(chunk)
    return Sentences.end_to_end(np.asarray(np.memmap(path, np.int32, "r")), np.concatenate(lengths)), sizes
