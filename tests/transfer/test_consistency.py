import math

import pytest
import torch
import toy

from graftmt.transfer.consistency import consistent_loss, jensen_shannon


def test_the_divergence_worked_by_hand():
    first, second = (
        torch.tensor([[0.5, 0.5], [1, 1e-30], [0.5, 0.5]]),
        torch.tensor([[0.5, 0.5], [1e-30, 1], [1, 1e-30]]),
    )
    expected = [0, math.log(2), 0.75 * math.log(4 / 3)]
    assert jensen_shannon(first.log(), second.log()).tolist() == pytest.approx(expected, abs=1e-6)


def test_the_loss_adds_the_divergence_of_real_tokens_and_leaves_the_parent_frozen():
    child, parent = toy.random_network(50), toy.random_network(50, seed=1)
    sides = [toy.random_ids(5, 50, seed=seed) for seed in range(3)]
    source, retold, target = map(toy.packed, sides)
    plain = child.loss(source, target, 0.1).item()
    assert consistent_loss(child, child, 7, source, source, target, 0.1).item() == pytest.approx(plain, rel=1e-5)
    count = sum(map(len, sides[2]))
    ours, theirs = (
        net.logits(net(text, target))[:count].softmax(1) for net, text in ((child, source), (parent, retold))
    )
    halves = [torch.nn.functional.kl_div(((ours + theirs) / 2).log(), p, reduction="batchmean") for p in (ours, theirs)]
    loss = consistent_loss(child, parent, 7, source, retold, target, 0.1)
    assert loss.item() == pytest.approx(plain + 7 * sum(halves).item() / 2, rel=1e-5)
    loss.backward()
    assert all(weight.grad is None for weight in parent.parameters())
