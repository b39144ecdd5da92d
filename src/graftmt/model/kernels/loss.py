"""Label-smoothed cross-entropy whose gradient overwrites the logits, the largest tensor of a step."""

from typing import Any

import numpy as np
import torch
from numba import prange
from numpy import ndarray
from torch import Tensor

from graftmt.model.kernels.arrays import threads, view
from graftmt.model.kernels.lanes import (
    LANES,
    accumulate,
    exp,
    first,
    full,
    inner,
    kernel,
    largest,
    load,
    maximum,
    share,
    store,
    total,
)


@inner
def _part(
    rows: range, logits: ndarray, bias: ndarray, labels: ndarray, size: int, smoothing: float, weight: float,
    dbias: ndarray, row: ndarray,
) -> float:  # fmt: skip
    loss = 0.0
    for i in rows:
        if labels[i] < 0:
            for j in range(0, size, LANES):
                store(logits, i, j, full(0))
            continue
        peaks, sums, masses = full(-np.inf), full(0), full(0)
        for j in range(0, size, LANES):
            values = load(logits, i, j) + load(bias, 0, j)
            store(row, 0, j, values)
            peaks = maximum(peaks, first(size - j, values, -np.inf))
            sums += first(size - j, values, 0)
        peak, right = largest(peaks), row[0, labels[i]]
        for j in range(0, size, LANES):
            values = first(size - j, exp(load(row, 0, j) - peak), 0)
            store(row, 0, j, values)
            masses += values
        mass = total(masses)
        loss += peak + np.log(mass) - (1 - smoothing) * right - smoothing * total(sums) / size
        row[0, labels[i]] -= (1 - smoothing) * mass
        scale, spread = weight / mass, weight * smoothing / size
        for j in range(0, size, LANES):
            values = first(size - j, load(row, 0, j) * scale - spread, 0)
            store(logits, i, j, values)
            accumulate(dbias, 0, j, values)
    return loss * weight


@kernel
def _loss(
    logits: ndarray, bias: ndarray, labels: ndarray, size: int, smoothing: float, weight: float,
    losses: ndarray, dbias: ndarray, scratch: ndarray,
) -> None:  # fmt: skip
    for part in prange(len(losses)):
        rows = share(len(logits), part, len(losses))
        losses[part] = _part(rows, logits, bias, labels, size, smoothing, weight, dbias[part], scratch[part])


class ProjectedLoss(torch.autograd.Function):
    """Mean cross-entropy of `states @ table.T + bias`, over the rows whose label is not negative."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, table: Tensor, bias: Tensor, labels: Tensor, smoothing: float) -> Tensor:
        size, parts = len(table), threads()
        rounded = (size + LANES - 1) // LANES * LANES
        rows, offsets = states.new_empty(rounded, table.shape[1]), torch.zeros(rounded)
        rows[:size], rows[size:], offsets[:size] = table, 0, bias
        logits = states @ rows.T
        losses, (dbias, scratch) = np.empty(parts), torch.zeros(2, parts, 1, rounded).numpy()
        weight = 1 / max(1, int((labels >= 0).sum()))
        _loss(view(logits), view(offsets), labels.numpy(), size, smoothing, weight, losses, dbias, scratch)
        ctx.save_for_backward(logits, states, rows, torch.from_numpy(dbias.sum(0)[0, :size]))
        return torch.tensor(losses.sum(), dtype=torch.float32)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        dlogits, states, rows, dbias = ctx.saved_tensors
        dtable = (dlogits.T @ (states * grad))[: len(dbias)] if ctx.needs_input_grad[1] else None
        return (dlogits @ rows).mul_(grad), dtable, dbias * grad, None, None
