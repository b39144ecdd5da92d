"""Mean-PC and Top-1-PC (Xu and Hong 2022): rows for new pieces from the words that they translate."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from graftmt.text.languages import bleu_tokenizer
from graftmt.text.subwords import END, Vocabulary
from graftmt.transfer.alignment import align


class Words(NamedTuple):
    ids: ndarray  # the concatenated words of all sentences
    offsets: ndarray  # where each sentence starts
    pieces: list[tuple[int, ...]]  # the pieces of each distinct word


def _is_wordlike(piece: str) -> bool:
    return piece != END and any(unicodedata.category(character)[0] in "LMN" for character in piece)


def find_words(lines: Sequence[str], vocabulary: Vocabulary) -> Words:
    """Join pieces into words, leaving punctuation out. In a script without spaces each piece is a word."""
    spaced = bleu_tokenizer(vocabulary.lang) == "13a"
    wordlike = [_is_wordlike(piece) for piece in vocabulary.pieces]
    continues = [spaced and like and piece[0] != "▁" for piece, like in zip(vocabulary.pieces, wordlike, strict=True)]
    known: dict[tuple[int, ...], int] = {}
    ids: list[int] = []
    offsets = [0]
    for sentence in vocabulary.encode(lines):
        word: tuple[int, ...] = ()
        for piece in sentence:  # END closes the last word
            if word and not continues[piece]:
                ids.append(known.setdefault(word, len(known)))
                word = ()
            if wordlike[piece]:
                word += (piece,)
        offsets.append(len(ids))
    return Words(np.array(ids, np.int32), np.array(offsets), list(known))


def count_links(new: Words, old: Words, top_only: bool) -> tuple[ndarray, ndarray, ndarray]:
    """Linked words and how often. With `top_only`, each new word keeps its commonest link, counted once."""
    links = align(new.ids, new.offsets, old.ids, old.offsets)
    keys = new.ids[links[:, 0]].astype(np.int64) * len(old.pieces) + old.ids[links[:, 1]]
    keys, counts = np.unique(keys, return_counts=True)
    new_words, old_words = np.divmod(keys, max(1, len(old.pieces)))
    if not top_only:
        return new_words, old_words, counts
    order = np.argsort(-counts, kind="stable")
    best = order[np.unique(new_words[order], return_index=True)[1]]
    return new_words[best], old_words[best], np.ones(len(best), np.int64)


def linked_rows(new: Words, old: Words, table: ndarray, top_only: bool) -> dict[int, ndarray]:
    """For each linked new piece, the mean of the rows of every piece of every word it is linked to."""
    tallies: dict[int, dict[int, int]] = {}
    for new_word, old_word, count in zip(*(x.tolist() for x in count_links(new, old, top_only)), strict=True):
        for piece in new.pieces[new_word]:
            tally = tallies.setdefault(piece, {})
            for row in old.pieces[old_word]:
                tally[row] = tally.get(row, 0) + count
    return {piece: np.average(table[list(tally)], 0, list(tally.values())) for piece, tally in tallies.items()}
