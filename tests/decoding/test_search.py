from dataclasses import replace
from itertools import product

import pytest
import torch
import toy

from graftmt.decoding.engines import ctranslate2_engine
from graftmt.decoding.search import beam_search, search_all
from graftmt.decoding.settings import Decoding, batches_by_length, length_limit
from graftmt.model.transformer import Transformer
from graftmt.transfer.grafting import graft


def exhaustive(network, source, limit, penalty):
    """Scores every possible output with the training forward pass, which has no cache."""
    words = range(1, len(network.target_embedding))
    outputs = [[*body, 0] for length in range(1, limit) for body in product(words, repeat=length)]
    outputs += map(list, product(words, repeat=limit))
    target = toy.packed(outputs)
    steps = network.logits(network(toy.packed([source] * len(outputs)), target)).log_softmax(1)
    chosen = target.spread(steps.gather(1, target.tokens.clamp(0)[:, None]))[:, :, 0] * target.mask
    return [token for token in outputs[(chosen.sum(1) / target.mask.sum(1) ** penalty).argmax()] if token]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("penalty", [0, 0.6, 1])
def test_a_wide_beam_finds_what_exhaustive_search_does(seed, penalty):
    network, sources, limits = toy.random_network(5, seed=seed), toy.random_ids(5, 5, seed=seed), [4, 2, 4, 3, 1]
    found = beam_search(network, sources, 0, Decoding(beam=400, length_penalty=penalty), limits)
    assert found == [exhaustive(network, *each, penalty) for each in zip(sources, limits, strict=True)]


@pytest.mark.parametrize("beam", [1, 3])
def test_a_sentence_does_not_depend_on_its_batch(beam):
    network, sources = toy.random_network(9, torch.float64), toy.random_ids(12, 9)
    together = search_all(network, sources, 0, Decoding(beam=beam))
    assert together == [search_all(network, [source], 0, Decoding(beam=beam))[0] for source in sources]
    assert all(0 < len(ids) <= length_limit(len(source)) for ids, source in zip(together, sources, strict=True))


def test_batches_are_bounded_and_the_longest_come_first():
    assert list(batches_by_length([[0] * length for length in (2, 50, 5, 2, 5)], 10)) == [[1], [2, 4], [0, 3]]


@pytest.mark.parametrize("beam", [1, 4])
@pytest.mark.parametrize("activation", ["relu", "swish", "gelu"])
def test_ctranslate2_agrees_with_our_search_on_a_grafted_model(parent, beam, activation):
    pairs = toy.parallel(200, "sq", "en")
    child, _ = graft(parent, {"source": toy.vocabularies(pairs[:1], ["sq"], 330)[0]}, "mean-pc", 0, pairs)
    child = replace(child, shape=child.shape.model_copy(update={"activation": activation}))
    assert len(child.source) != len(child.target)
    sources, settings = child.source.encode(pairs[0]), Decoding(beam=beam)
    ours = search_all(Transformer(child.shape, child.weights), sources, 0, settings)
    assert ctranslate2_engine(child, settings, "float32")(sources) == ours


@pytest.mark.parametrize(("beam", "size"), [(1, 2), (4, 3)])
def test_both_engines_can_bar_repeated_runs(parent, beam, size):
    bias = parent.weights["output_bias"].copy()
    bias[parent.target.encode([toy.lexicon("en")[0]])[0][0]] += 30
    looping = replace(parent, weights=parent.weights | {"output_bias": bias})
    sources, settings = looping.source.encode(toy.parallel(20, "es")[0]), Decoding(beam=beam, no_repeat=size)
    ours = search_all(Transformer(looping.shape, looping.weights), sources, 0, settings)
    for ids in ours:
        runs = [tuple(ids[start : start + size]) for start in range(len(ids) - size + 1)]
        assert len(set(runs)) == len(runs) > 0
    assert ctranslate2_engine(looping, settings, "float32")(sources) == ours
