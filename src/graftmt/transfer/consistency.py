"""ConsistTL (Li et al. 2022): the child must predict as the frozen parent does, each reading its own language."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from graftmt.model.packing import Packed
from graftmt.model.transformer import Transformer


def jensen_shannon(first: Tensor, second: Tensor) -> Tensor:
    """The divergence, in nats, of each row of two matrices of log probabilities."""
    middle = torch.logaddexp(first, second) - math.log(2)
    return (first.exp() * (first - middle) + second.exp() * (second - middle)).sum(1) / 2


def consistent_loss(
    child: Transformer, parent: Transformer, weight: float, source: Packed, retold: Packed, target: Packed,
    smoothing: float,
) -> Tensor:  # fmt: skip
    """`retold` is the source in the parent's language."""
    with torch.no_grad():
        expected = parent.logits(parent(retold, target)).log_softmax(1)
    logits, real = child.logits(child(source, target)), target.tokens >= 0
    divergence = (jensen_shannon(logits.log_softmax(1), expected) * real).sum() / real.sum()
    loss = functional.cross_entropy(logits, target.tokens, ignore_index=-1, label_smoothing=smoothing)
    return loss + weight * divergence
