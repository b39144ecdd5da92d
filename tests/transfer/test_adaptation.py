import numpy as np
import pytest
import torch
import toy

from graftmt.model.transformer import Transformer
from graftmt.training.batches import Batches
from graftmt.training.loop import Trainer
from graftmt.training.settings import Training
from graftmt.training.tokens import Sentences
from graftmt.transfer.adaptation import Adapter, Stack
from graftmt.transfer.grafting import graft
from graftmt.transfer.noise import add_noise
from graftmt.transfer.settings import Adaptation


def predictable(lang, seed):
    """Each word is followed by the next of the lexicon, so a masked one can be guessed."""
    words, starts = toy.lexicon(lang), np.random.default_rng(seed).integers(toy.WORDS - 6, size=400)
    return [" ".join(words[start : start + 6]) for start in starts]


def adapter(parent, side="source", **settings):
    """An adapter for the child sq, and dev text in both languages."""
    (words,) = toy.vocabularies([predictable("sq", 0)], ["sq"])
    child, _ = graft(parent, {side: words}, "equal", 0)
    stacks, batches, dev = [], [], []
    for model in (child, parent):
        words = model.vocabulary(side)
        stacks.append(Stack(Transformer(model.shape, model.weights), side))
        batches.append(
            Batches([Sentences.of(words.encode(predictable(words.lang, 1)))], [np.arange(400)], 256, 0, toy.CPU)
        )
        dev.append(toy.packed(words.encode(predictable(words.lang, 2))))
    return Adapter(
        *stacks, dict(zip(("text", "parent"), batches, strict=True)), Adaptation(**settings), mask_id=1, seed=0
    ), dev


def fit(objective, steps):
    settings = Training(optimizer="adamw", learning_rate=3e-3, steps=steps, warmup=5)
    Trainer(objective, settings, 0).run(dict)


@pytest.mark.parametrize(
    ("side", "layers", "prefixes"),
    [
        ("source", 1, ("source_embedding", "encoder.0.")),
        ("source", 2, ("source_embedding", "encoder.")),
        ("target", 1, ("target_embedding", "decoder.0.attention", "decoder.0.feedforward")),
    ],
)
def test_only_t1_and_the_new_embeddings_move(parent, side, layers, prefixes):
    objective, _ = adapter(parent, side, layers=layers, turn=2)
    before = objective.network.weights()
    fit(objective, 8)
    moved = {name for name, array in objective.network.weights().items() if not np.array_equal(array, before[name])}
    assert moved == {name for name in before if name.startswith(prefixes)}


def test_the_objectives_take_turns(parent):
    objective, _ = adapter(parent, turn=2)
    turns = ""
    for step in range(12):
        objective.zero_grad()
        objective.loss(step).backward()
        turns += "g" * (objective.discriminator[0].weight.grad is not None) + "m" * (
            objective.head_bias.grad is not None
        )
    assert turns == "ggmmmmggmmmm"


@pytest.mark.parametrize("side", ["source", "target"])
def test_the_masked_loss_falls(parent, side):
    objective, dev = adapter(parent, side)
    with torch.no_grad():
        before = objective.measure(*dev)["dev_mlm_loss"]
    fit(objective, 400)
    with torch.no_grad():
        assert objective.measure(*dev)["dev_mlm_loss"] < 0.5 * before


def separability(objective, dev):
    """How well a new linear probe tells the languages apart, on sentences that it was not fitted to."""
    with torch.no_grad():
        forged, real = objective.representations(*dev)
    direction = forged[:200].mean(0) - real[:200].mean(0)
    return ((forged[200:] @ direction)[:, None] > real[200:] @ direction).float().mean()


def test_the_adversarial_step_makes_the_languages_harder_to_tell_apart(parent):
    objective, dev = adapter(parent, objectives=["gan"])
    assert separability(objective, dev) > 0.9
    fit(objective, 400)
    assert separability(objective, dev) < 0.8


def test_noise_is_local_and_spares_the_end():
    tokens, lengths = np.tile([*range(2, 22), 0], 500), np.full(500, 21)
    noisy, new_lengths = add_noise(tokens, lengths, 1, np.random.default_rng(0))
    assert (np.flatnonzero(noisy == 0) + 1).tolist() == new_lengths.cumsum().tolist()
    assert (len(noisy) - 500) / 10_000 == pytest.approx(0.9, abs=0.01)
    assert (noisy == 1).sum() / (len(noisy) - 500) == pytest.approx(0.1, abs=0.01)
    backwards = [
        np.maximum.accumulate(words) - words
        for row in np.split(noisy, new_lengths.cumsum())
        if len(words := row[row > 1])
    ]
    assert max(map(max, backwards)) == 2


def test_denoising_trains_the_whole_network_but_the_other_sides_table(parent):
    objective, _ = adapter(parent, objectives=["dae"], layers="all")
    before, first = objective.network.weights(), objective.loss(0).item()
    fit(objective, 150)
    still = {name for name, array in objective.network.weights().items() if np.array_equal(array, before[name])}
    assert still == {"target_embedding", "output_bias"}
    assert objective.loss(0).item() < 0.3 * first
