"""Muon: momentum whose singular values are pushed towards one before it is applied.

torch's own takes five Newton–Schulz steps on one matrix at a time, which costs a third as much as
the rest of a small model's step. This one batches equal shapes and needs two steps.
"""

from collections import defaultdict
from collections.abc import Iterable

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


class Muon(torch.optim.Optimizer):
    """Updates are scaled to the size of AdamW's, so that the two share a learning rate."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, precision: torch.dtype) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        super().__init__([{"params": group} for group in by_shape.values()], {"lr": 0.0, "weight_decay": weight_decay})
        self._precision = precision
        self.grad_scale: Tensor | float = 1.0  # gradients are divided by this, and ignored if it is not finite

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices, rate = group["params"], group["lr"]
            grads = torch.stack([torch.zeros_like(each) if each.grad is None else each.grad for each in matrices])
            grads.div_(self.grad_scale).nan_to_num_(0, 0, 0)
            state = self.state[matrices[0]]  # one stacked momentum for the whole group
            if not state:
                state["momentum"] = torch.zeros_like(grads)
            grads.lerp_(state["momentum"].lerp_(grads, 1 - MOMENTUM), MOMENTUM)  # Nesterov's look-ahead
            updates = grads.copy_(orthogonalize(grads.to(self._precision)))
            torch._foreach_mul_(matrices, 1 - rate * group["weight_decay"])
            torch._foreach_add_(matrices, updates.unbind(), alpha=-rate * 0.2 * max(updates.shape[1:]) ** 0.5)
