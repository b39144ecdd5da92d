"""Muon: momentum whose singular values are pushed towards one before it is applied.

torch's own takes five Newton–Schulz steps on one matrix at a time, which costs a third as much as
the rest of a small model's step. This one batches equal shapes and needs two steps.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

import torch
from torch import Tensor

MOMENTUM = 0.95
# Odd quintics a·s + b·s³ + c·s⁵, each the minimax fit to 1 on the range that the one before leaves.
# Together they take [0.03, 1] into [0.6, 1.4].
POLYNOMIALS = ((7.2374, -19.6196, 13.7868), (2.8963, -2.0923, 0.4377))


def orthogonalize(matrices: Tensor) -> Tensor:
    """[count, rows, columns] -> the same shape, with all but the smallest singular values near one."""
    x, tall = matrices, matrices.shape[1] > matrices.shape[2]
    for step, (a, b, c) in enumerate(POLYNOMIALS):
        gram = x.mT @ x if tall else x @ x.mT
        if step == 0:
            # The Gram matrix's norm bounds the largest singular value far more tightly than x's own does.
            square = torch.linalg.vector_norm(gram, dim=(1, 2), keepdim=True, dtype=torch.float32) + 1e-30
            gram /= square
        factor = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        factor.diagonal(dim1=1, dim2=2).add_(a)
        if step == 0:
            factor *= square.rsqrt()
        x = x @ factor if tall else factor @ x
    return x


class Muon:
    """Updates are scaled to the size of AdamW's, so that the two share a learning rate."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, precision: torch.dtype) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        self._groups, self._weight_decay, self._precision = list(by_shape.values()), weight_decay, precision
        # One stacked momentum for each group, under the number of its first matrix.
        firsts = accumulate(map(len, self._groups), initial=0)
        self.momenta = {next(firsts): group[0].new_zeros(len(group), *group[0].shape) for group in self._groups}

    @torch.no_grad()
    def step(self, rate: float, grad_scale: Tensor | float = 1) -> None:
        """Gradients are divided by `grad_scale`, and ignored if it is not finite."""
        for matrices, momentum in zip(self._groups, self.momenta.values(), strict=True):
            grads = torch.stack([torch.zeros_like(each) if each.grad is None else each.grad for each in matrices])
            grads.div_(grad_scale).nan_to_num_(0, 0, 0)
            grads.lerp_(momentum.lerp_(grads, 1 - MOMENTUM), MOMENTUM)  # Nesterov's look-ahead
            updates = grads.copy_(orthogonalize(grads.to(self._precision)))
            torch._foreach_mul_(matrices, 1 - rate * self._weight_decay)
            torch._foreach_add_(matrices, updates.unbind(), alpha=-rate * 0.2 * max(updates.shape[1:]) ** 0.5)
