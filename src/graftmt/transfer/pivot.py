"""Rows for a new language from the parent's replaced one, by way of the language that the two share.

Mean-PC gives a new piece the rows of its translations. But the parent's layers have learnt to read the rows of
their own side, so here each translation first takes the rows of the pieces that it translates in the parent's text.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from graftmt.model.folder import SIDES, Model
from graftmt.text.subwords import Side, Vocabulary, flatten
from graftmt.transfer.alignment import align

Pairs = Sequence[Sequence[str]]  # [sources, targets]


class PieceLinks(NamedTuple):
    """The pieces that are aligned somewhere, and how often."""

    left: ndarray
    right: ndarray
    counts: ndarray


def link_pieces(lefts: Sequence[Sequence[int]], rights: Sequence[Sequence[int]]) -> PieceLinks:
    (left, left_lengths), (right, right_lengths) = flatten(lefts), flatten(rights)
    links = align(left, np.r_[0, left_lengths.cumsum()], right, np.r_[0, right_lengths.cumsum()])
    keys, counts = np.unique(left[links[:, 0]].astype(np.int64) << 32 | right[links[:, 1]], return_counts=True)
    return PieceLinks(keys >> 32, keys & 2**32 - 1, counts)


def pivot_rows(parent: Model, side: Side, words: Vocabulary, pairs: Pairs, parent_pairs: Pairs) -> dict[int, ndarray]:
    """A row for each linked piece of `words`. A shared piece with no link in the parent's text gives its own."""
    here = SIDES.index(side)
    other = SIDES[1 - here]
    shared, table = parent.vocabulary(other), parent.table(other).copy()
    old = link_pieces(shared.encode(parent_pairs[1 - here]), parent.vocabulary(side).encode(parent_pairs[here]))
    # Squared counts let a piece's main translation outweigh stray links.
    pieces, rows = _means(old._replace(counts=old.counts**2), parent.table(side))
    table[pieces] = rows
    pieces, rows = _means(link_pieces(words.encode(pairs[here]), shared.encode(pairs[1 - here])), table)
    return dict(zip(pieces.tolist(), rows, strict=True))


def _means(links: PieceLinks, table: ndarray) -> tuple[ndarray, ndarray]:
    """The left pieces, and for each the weighted mean of its right pieces' rows."""
    pieces, places = np.unique(links.left, return_inverse=True)
    weights = links.counts / np.bincount(places, links.counts)[places]
    return pieces, np.stack([np.bincount(places, column[links.right] * weights) for column in table.T], 1)
