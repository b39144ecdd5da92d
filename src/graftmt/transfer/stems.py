"""Stem substitution for Revised-TL (Passban et al. 2017), done in the embeddings instead of the text."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from graftmt.text.normalize import lowercase
from graftmt.text.romanize import romanize
from graftmt.text.subwords import Vocabulary

MIN_SIMILARITY = 0.6
_CHUNK = 1000


def _spellings(words: Vocabulary, initial: bool) -> dict[int, str]:
    """The pieces of one side's language that start a word, or that do not, commonest first and in Latin letters."""
    order = np.argsort(np.negative(words.counts), kind="stable")[: np.count_nonzero(words.counts) or None].tolist()
    pieces = {index: words.pieces[index] for index in order if words.pieces[index].startswith("▁") == initial}
    bare = {index: piece.lstrip("▁") for index, piece in pieces.items()}
    return {index: lowercase(romanize(text, words.lang), words.lang) for index, text in bare.items() if text.isalpha()}


def similar_pieces(old: Vocabulary, new: Vocabulary) -> Iterator[tuple[int, int]]:
    """Pairs of a new piece and the parent's piece that is spelt most like it: stem with stem, ending with ending."""
    for initial in (True, False):
        ours, theirs = _spellings(new, initial), _spellings(old, initial)
        indices, rows = list(ours), list(theirs)
        for start in range(0, len(indices) if rows else 0, _CHUNK):
            chunk = indices[start : start + _CHUNK]
            scores = process.cdist(
                [ours[i] for i in chunk], list(theirs.values()), scorer=Levenshtein.normalized_similarity
            )
            for index, best, score in zip(chunk, scores.argmax(1), scores.max(1), strict=True):
                if score >= MIN_SIMILARITY:
                    yield index, rows[best]
