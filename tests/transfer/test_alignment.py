import random

import numpy as np
import toy

from graftmt.transfer.alignment import align, grow_diag_final_and
from graftmt.transfer.lexicon import Words, find_words, linked_rows


def words(sentences, pieces=()):
    return Words(np.concatenate(sentences).astype(np.int32), np.cumsum([0, *map(len, sentences)]), list(pieces))


def test_a_dictionary_is_recovered_despite_reordering_and_extra_words():
    draw = random.Random(0)
    left = [draw.sample(range(80), draw.randint(0, 9)) for _ in range(400)]
    right = [
        draw.sample([word + 1 for word in sentence] + [0] * draw.randint(0, 1), len(sentence)) for sentence in left
    ]
    a, b = words(left), words(right)
    links = align(a.ids, a.offsets, b.ids, b.offsets)
    correct = a.ids[links[:, 0]] + 1 == b.ids[links[:, 1]]
    assert correct.mean() > 0.93
    assert correct.sum() > 0.97 * (b.ids > 0).sum()
    np.testing.assert_equal(align(a.ids, a.offsets, b.ids, b.offsets), links)


def test_grow_diag_final_and_worked_by_hand():
    votes = np.array([[2, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 0, 0], [1, 0, 0, 0, 1]], np.int8)
    # (0, 1) and then (1, 2) grow from (0, 0). (3, 4) joins two free words, but (3, 0) has a used one.
    assert np.argwhere(grow_diag_final_and(votes)).tolist() == [[0, 0], [0, 1], [1, 2], [3, 4]]


def test_mean_pc_counts_repeats_and_top1_keeps_one_word():
    new = words([[0], [0], [0], [1]], [(5, 6), (6,)])
    old = words([[0], [0], [1], [2]], [(0,), (1, 2), (3,)])
    table = np.array([[1.0], [10], [100], [1000]])
    assert linked_rows(new, old, table, False) == {5: (1 + 1 + 10 + 100) / 4, 6: (1 + 1 + 10 + 100 + 1000) / 5}
    assert linked_rows(new, old, table, True) == {5: 1, 6: (1 + 1000) / 2}


def test_words_are_whole_and_without_punctuation():
    (vocabulary,) = toy.vocabularies([["ab cd, ef."] * 9], ["en"], size=269)
    found = find_words(["abcd, ef.", "", "ef"], vocabulary)
    spelt = ["".join(vocabulary.pieces[piece] for piece in found.pieces[word]).strip("▁") for word in found.ids]
    assert spelt == ["abcd", "ef", "ef"]
    assert found.offsets.tolist() == [0, 2, 2, 3]
