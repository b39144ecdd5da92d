import numpy as np
import pytest
import torch
import toy
from hypothesis import given, strategies

from graftmt.training.batches import Batches
from graftmt.training.resplitting import Resplitter
from graftmt.training.tokens import Sentences, encode_to_disk

TEXT = Sentences.of(toy.random_ids(1100, 50, longest=30))
CORPORA = [np.arange(1000), np.arange(1000, 1030)]


def epoch(batches, number=0):
    return [batches.rows(number * batches.per_epoch + step) for step in range(batches.per_epoch)]


@pytest.mark.parametrize(("weights", "copies"), [(None, {33, 34}), ([1, 0.3], {10})])
def test_the_child_is_oversampled_to_the_parents_size(weights, copies):
    counts = np.bincount(np.concatenate(epoch(Batches([TEXT], CORPORA, 500, 0, toy.CPU, weights))))
    assert set(counts[:1000]) == {1}
    assert set(counts[1000:]) == copies
    assert counts[1000:].sum() == (300 if weights else 1000)


def test_batches_hold_the_asked_tokens_and_little_filler():
    batches = Batches([TEXT], CORPORA[:1], 1000, 0, toy.CPU)
    texts = [batches.packed(step)[0] for step in range(batches.per_epoch)]
    assert all(900 < text.offsets[-1] < 1050 for text in texts)
    assert sum(text.offsets[-1] for text in texts) > 0.97 * sum(len(text.tokens) for text in texts)


def test_batches_for_a_gpu_need_little_padding():
    lengths = [TEXT.lengths[rows] for rows in epoch(Batches([TEXT], CORPORA[:1], 500, 0, torch.device("cuda")))]
    assert sum(map(sum, lengths)) > 0.9 * sum(len(each) * max(each) for each in lengths)


def test_a_step_depends_on_the_seed_alone():
    walked, jumped, other = (Batches([TEXT], CORPORA, 500, seed, toy.CPU) for seed in (0, 0, 1))
    epochs = [epoch(walked, number) for number in range(3)]
    assert epoch(jumped, 2)[0].tolist() == epochs[2][0].tolist() != epochs[1][0].tolist()
    assert other.rows(0).tolist() != epochs[0][0].tolist()


@given(strategies.lists(strategies.integers(1, 60), min_size=1), strategies.integers(1, 99))
def test_an_epoch_has_each_sentence_once_and_no_empty_batch(lengths, tokens):
    text = Sentences.of([[index] * length for index, length in enumerate(lengths)])
    batches = epoch(Batches([text], [np.arange(len(text))], tokens, 0, toy.CPU))
    assert all(map(len, batches))
    assert np.bincount(np.concatenate([text.take(rows)[0] for rows in batches])).tolist() == lengths


def test_tokens_are_mapped_from_disk(parent, tmp_path):
    (lines,) = toy.parallel(9, "es")
    text, sizes = encode_to_disk(
        [(parent.source, [lines[:2], lines[2:6]]), (parent.source, [lines[6:]])], tmp_path / "t"
    )
    assert sizes == [6, 3]
    assert isinstance(text.tokens.base, np.memmap)
    assert [text.take(np.array([row]))[0].tolist() for row in range(9)] == parent.source.encode(lines)


def test_joined_pairs():
    joined = Sentences.of([[1, 0], [2, 3, 0]]).joined(Sentences.of([[4, 5, 0], [0]]))
    assert [joined.take(np.array([row]))[0].tolist() for row in (1, 0)] == [[2, 3, 0, 0], [1, 0, 4, 5, 0]]


@given(strategies.integers(0, 99), strategies.floats(0.05, 0.95))
def test_resplitting_keeps_the_text(seed, rate):
    pieces = ["</s>", "<", "/s>", "▁", "a", "b", "ab", "▁ab", "▁abab", "ba"]
    tokens, lengths = np.array([8, 9, 0, 4, 0, 7, 0] * 20), np.array([3, 2, 2] * 20)
    new, new_lengths = Resplitter(pieces, rate)(tokens, lengths, np.random.default_rng(seed))
    assert "".join(pieces[i] for i in new) == "".join(pieces[i] for i in tokens)
    assert (np.flatnonzero(new == 0) + 1).tolist() == new_lengths.cumsum().tolist()
    assert (new == 8).sum() == pytest.approx(20 * (1 - rate), abs=8)
