"""Subword sampling that resumes exactly: pieces are split at random, by the step's seed.

SentencePiece's own sampling differs between processes whatever its seed.
"""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray

from graftmt.model.architecture import MAX_POSITIONS


class Resplitter:
    """Each piece falls into two at the given rate, and so may those two, and so on."""

    def __init__(self, pieces: Sequence[str], rate: float) -> None:
        ids = {piece: index for index, piece in enumerate(pieces)}
        self._halves, self._rate = np.full((len(pieces), 2), -1), rate
        for index, piece in enumerate(pieces):
            cuts = [(ids.get(piece[:cut], -1), ids.get(piece[cut:], -1)) for cut in range(1, len(piece))]
            if not piece.startswith("<"):  # special tokens and bytes are not text
                self._halves[index] = min((cut for cut in cuts if min(cut) >= 0), key=sum, default=-1)

    def __call__(self, tokens: ndarray, lengths: ndarray, random: np.random.Generator) -> tuple[ndarray, ndarray]:
        sentences, fresh = np.repeat(np.arange(len(lengths)), lengths), np.ones(len(tokens), bool)
        while True:
            roomy = np.bincount(sentences) <= MAX_POSITIONS // 2
            split = (
                fresh & roomy[sentences] & (self._halves[tokens, 0] >= 0) & (random.random(len(tokens)) < self._rate)
            )
            if not split.any():
                return tokens, np.bincount(sentences)
            halves, copies = self._halves[tokens[split]].ravel(), 1 + split
            tokens, sentences, fresh = (np.repeat(array, copies) for array in (tokens, sentences, split))
            tokens[fresh] = halves
