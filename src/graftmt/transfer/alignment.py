"""A deterministic word aligner.

IBM Model 2 with a preference for the diagonal runs in both directions at once, and the two share
their counts, so a link is believed only as far as both believe it (Liang, Taskar and Klein 2006).
The best links of the two directions are then merged by grow-diag-final-and.
"""

import numba
import numpy as np
from numpy import ndarray

ITERATIONS = 6
_TENSION = 2.0  # how strongly links prefer the diagonal
_NULL = 0.08  # prior of a word having no counterpart
_SMOOTHING = 0.001

compiled = numba.njit(cache=True, error_model="numpy")


def align(left: ndarray, left_offsets: ndarray, right: ndarray, right_offsets: ndarray) -> ndarray:
    """Links as [links, 2] places in `left` and `right`, the concatenated word ids of the two sides."""
    if not len(left) or not len(right):
        return np.empty((0, 2), np.int64)
    starts = np.concatenate([[0], np.cumsum(np.diff(left_offsets) * np.diff(right_offsets))])
    text = left, left_offsets, right, right_offsets
    cells, lefts, rights = _index_cells(*text, starts, np.argsort(left, kind="stable"))
    # Each row of `table` is a word pair: p(right | left), then p(left | right).
    table = np.ones((len(lefts), 2), np.float32) / np.array([right.max() + 1, left.max() + 1], np.float32)
    unigrams = np.bincount(left) / len(left), np.bincount(right) / len(right)
    for iteration in range(ITERATIONS):
        counts = _count(*text, starts, cells, table, *unigrams, iteration > 0)
        for column, (given, others) in enumerate(((lefts, unigrams[1]), (rights, unigrams[0]))):
            table[:, column] = (counts + 1e-9) / (np.bincount(given, counts) + _SMOOTHING * len(others) ** 0.5)[given]
    return _decode(*text, starts, cells, table, *unigrams)


@compiled
def _index_cells(
    left: ndarray, left_offsets: ndarray, right: ndarray, right_offsets: ndarray, starts: ndarray, order: ndarray
) -> tuple[ndarray, ndarray, ndarray]:
    """Number the word pairs that meet in a sentence, and give each cell of each sentence its pair's number."""
    cells = np.empty(starts[-1], np.int32)
    lefts, rights = np.empty_like(cells), np.empty_like(cells)  # untouched pages cost no memory
    latest, pairs = np.full(right.max() + 1, -1), 0
    for place in order:
        sentence = np.searchsorted(left_offsets, place, side="right") - 1
        words = right[right_offsets[sentence] : right_offsets[sentence + 1]]
        row = starts[sentence] + (place - left_offsets[sentence]) * len(words)
        for j, word in enumerate(words):
            if latest[word] < 0 or lefts[latest[word]] != left[place]:
                latest[word], lefts[pairs], rights[pairs] = pairs, left[place], word
                pairs += 1
            cells[row + j] = latest[word]
    return cells, lefts[:pairs], rights[:pairs]


@compiled
def _posteriors(cells: ndarray, table: ndarray, left_null: ndarray, right_null: ndarray) -> tuple[ndarray, ndarray]:
    """Two [left, right] matrices: the chance that each right word comes from each left word, and the reverse."""
    rows, columns = len(left_null), len(right_null)
    forward, backward = np.empty((rows, columns)), np.empty((rows, columns))
    row_sums, column_sums = np.zeros((rows, 2)), np.zeros((columns, 2))
    rising = np.exp(_TENSION * (np.arange(columns) + 0.5) / columns)
    for i in range(rows):
        here = np.exp(_TENSION * (i + 0.5) / rows)
        for j in range(columns):
            prior, cell = min(here, rising[j]) / max(here, rising[j]), cells[i * columns + j]
            forward[i, j], backward[i, j] = prior * table[cell, 0], prior * table[cell, 1]
            column_sums[j, 0] += forward[i, j]
            column_sums[j, 1] += prior
            row_sums[i, 0] += backward[i, j]
            row_sums[i, 1] += prior
    odds = _NULL / (1 - _NULL)
    for i in range(rows):
        for j in range(columns):
            forward[i, j] /= column_sums[j, 0] + column_sums[j, 1] * odds * right_null[j]
            backward[i, j] /= row_sums[i, 0] + row_sums[i, 1] * odds * left_null[i]
    return forward, backward


@compiled
def _count(
    left: ndarray, left_offsets: ndarray, right: ndarray, right_offsets: ndarray, starts: ndarray,
    cells: ndarray, table: ndarray, left_null: ndarray, right_null: ndarray, strict: bool,
) -> ndarray:  # fmt: skip
    counts = np.zeros(len(table), np.float32)
    for s in range(len(starts) - 1):
        own = cells[starts[s] : starts[s + 1]]
        lefts, rights = left[left_offsets[s] : left_offsets[s + 1]], right[right_offsets[s] : right_offsets[s + 1]]
        forward, backward = _posteriors(own, table, left_null[lefts], right_null[rights])
        for at, agreed in enumerate((forward * backward).ravel()):
            counts[own[at]] += agreed if strict else np.sqrt(agreed)
    return counts


@compiled
def _decode(
    left: ndarray, left_offsets: ndarray, right: ndarray, right_offsets: ndarray, starts: ndarray,
    cells: ndarray, table: ndarray, left_null: ndarray, right_null: ndarray,
) -> ndarray:  # fmt: skip
    links, count = np.empty((len(left) + len(right), 2), np.int64), 0
    for s in range(len(starts) - 1):
        if starts[s] == starts[s + 1]:
            continue
        lefts, rights = left[left_offsets[s] : left_offsets[s + 1]], right[right_offsets[s] : right_offsets[s + 1]]
        forward, backward = _posteriors(cells[starts[s] : starts[s + 1]], table, left_null[lefts], right_null[rights])
        votes = np.zeros(forward.shape, np.int8)
        _vote(backward, votes)
        _vote(forward.T, votes.T)
        for i, j in np.argwhere(grow_diag_final_and(votes)):
            links[count, 0], links[count, 1] = left_offsets[s] + i, right_offsets[s] + j
            count += 1
    return links[:count]


@compiled
def _vote(chances: ndarray, votes: ndarray) -> None:
    """Each row votes for its likeliest column, unless having none is likelier."""
    for i in range(len(chances)):
        best, unlinked = 0, 1.0
        for j in range(chances.shape[1]):
            unlinked -= chances[i, j]
            if chances[i, j] > chances[i, best]:
                best = j
        votes[i, best] += chances[i, best] > unlinked


@compiled
def grow_diag_final_and(votes: ndarray) -> ndarray:
    """Merge two alignments. `votes` is 2 where both have a link and 1 where only one has."""
    links = votes == 2
    row_used, column_used = links.sum(1) > 0, links.sum(0) > 0
    candidates, grown = np.argwhere(votes == 1), True
    while grown:
        grown = False
        for i, j in candidates:
            if not (row_used[i] and column_used[j]) and links[max(i - 1, 0) : i + 2, max(j - 1, 0) : j + 2].any():
                links[i, j] = row_used[i] = column_used[j] = grown = True
    for i, j in candidates:
        if not row_used[i] and not column_used[j]:
            links[i, j] = row_used[i] = column_used[j] = True
    return links
