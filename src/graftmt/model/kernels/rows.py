"""Row-wise steps between the matrix products, each fused into one pass over memory.

Every kernel adds the preceding product's bias and overwrites that product, which nothing else
reads. Each thread sums the gradients of biases and gains in a row of its own.
"""

from typing import Any

import numpy as np
import torch
from numba import prange
from numpy import ndarray
from torch import Tensor

from graftmt.model.kernels.arrays import scratch, threads, view
from graftmt.model.kernels.lanes import (
    LANES,
    accumulate,
    full,
    inner,
    kernel,
    load,
    maximum,
    share,
    store,
    total,
    uniform,
    where_positive,
)

EPSILON = 1e-5  # as in torch and Marian


def _noise(rate: float) -> tuple[float, int]:
    """A dropout rate, with a seed from torch's generator."""
    return rate, int(torch.randint(2**31, ())) if rate else 0


def _sums(count: int, like: Tensor) -> Tensor:
    """Zeroed rows for each thread, far enough apart that no thread prefetches another's."""
    return torch.zeros(threads(), count + 4, like.shape[1])[:, :count]


@inner
def _dropped(values: Any, position: int, noise: tuple[float, int]) -> Any:
    rate, seed = noise
    if rate == 0:
        return values
    return where_positive(uniform(seed, position) - rate, values * (1 / (1 - rate)))


@kernel
def _dropout(parts: int, x: ndarray, out: ndarray, noise: tuple[float, int]) -> None:
    for part in prange(parts):
        for i in share(len(x), part, parts):
            for j in range(0, x.shape[1], LANES):
                store(out, i, j, _dropped(load(x, i, j), i * x.shape[1] + j, noise))


class Dropout(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, rate: float) -> Tensor:
        ctx.noise = _noise(rate)
        return Dropout.backward(ctx, x)[0]  # the same mask scales values and gradients

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        out = grad.new_empty(grad.shape)
        _dropout(threads(), view(grad.contiguous()), view(out), ctx.noise)
        return out, None


@kernel
def _bias(parts: int, x: ndarray, bias: ndarray, floor: float) -> None:
    for part in prange(parts):
        for i in share(len(x), part, parts):
            for j in range(0, x.shape[1], LANES):
                store(x, i, j, maximum(floor, load(x, i, j) + load(bias, 0, j)))


@kernel
def _bias_backward(grad: ndarray, out: ndarray, dx: ndarray, dbias: ndarray, relu: bool) -> None:
    for part in prange(len(dbias)):
        for i in share(len(grad), part, len(dbias)):
            for j in range(0, grad.shape[1], LANES):
                values = load(grad, i, j)
                if relu:
                    values = where_positive(load(out, i, j), values)
                    store(dx, i, j, values)
                accumulate(dbias, part, j, values)


class Bias(torch.autograd.Function):
    """x + bias, with or without ReLU."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, bias: Tensor, relu: bool) -> Tensor:
        _bias(threads(), view(x), view(bias.float()), 0.0 if relu else -np.inf)
        ctx.mark_dirty(x)
        ctx.save_for_backward(x if relu else None)
        return x

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None]:
        grad, (out,) = grad.contiguous(), ctx.saved_tensors
        relu = out is not None
        dx, dbias = torch.empty_like(grad) if relu else grad, _sums(1, grad)[:, 0]
        _bias_backward(view(grad), view(out if relu else grad), view(dx), view(dbias), relu)
        return dx, dbias.sum(0), None


@inner
def _add_norm_part(
    rows: range, x: ndarray, residual: ndarray, vectors: ndarray, out: ndarray, scales: ndarray,
    noise: tuple[float, int], row: ndarray,
) -> None:  # fmt: skip
    width = x.shape[1]
    for i in rows:
        sums, squares = full(0), full(0)
        for j in range(0, width, LANES):
            values = _dropped(load(x, i, j) + load(vectors, 0, j), i * width + j, noise) + load(residual, i, j)
            store(row, 0, j, values)
            sums += values
        mean = total(sums) / width
        for j in range(0, width, LANES):
            values = load(row, 0, j) - mean
            squares += values * values
        scales[i] = scale = 1 / np.sqrt(total(squares) / width + EPSILON)
        for j in range(0, width, LANES):
            values = (load(row, 0, j) - mean) * scale
            store(x, i, j, values)
            store(out, i, j, values * load(vectors, 1, j) + load(vectors, 2, j))


@inner
def _add_norm_backward_part(
    rows: range, grad: ndarray, normed: ndarray, vectors: ndarray, scales: ndarray, noise: tuple[float, int],
    dx: ndarray, dresidual: ndarray, dvectors: ndarray,
) -> None:  # fmt: skip
    width = grad.shape[1]
    for i in rows:
        sums, products = full(0), full(0)
        for j in range(0, width, LANES):
            values = load(grad, i, j)
            accumulate(dvectors, 1, j, values * load(normed, i, j))
            accumulate(dvectors, 2, j, values)
            values = values * load(vectors, 1, j)
            sums += values
            products += values * load(normed, i, j)
        mean, slope = total(sums) / width, total(products) / width
        for j in range(0, width, LANES):
            values = (load(grad, i, j) * load(vectors, 1, j) - mean - load(normed, i, j) * slope) * scales[i]
            store(dresidual, i, j, values)
            values = _dropped(values, i * width + j, noise)
            store(dx, i, j, values)
            accumulate(dvectors, 0, j, values)


@kernel
def _add_norm(
    x: ndarray, residual: ndarray, vectors: ndarray, out: ndarray, scales: ndarray,
    noise: tuple[float, int], rows: ndarray,
) -> None:  # fmt: skip
    for part in prange(len(rows)):
        _add_norm_part(share(len(x), part, len(rows)), x, residual, vectors, out, scales, noise, rows[part])


@kernel
def _add_norm_backward(
    grad: ndarray, normed: ndarray, vectors: ndarray, scales: ndarray, noise: tuple[float, int],
    dx: ndarray, dresidual: ndarray, dvectors: ndarray,
) -> None:  # fmt: skip
    for part in prange(len(dvectors)):
        rows = share(len(grad), part, len(dvectors))
        _add_norm_backward_part(rows, grad, normed, vectors, scales, noise, dx, dresidual, dvectors[part])


class AddNorm(torch.autograd.Function):
    """layer_norm(residual + dropout(x + bias)) * gain + shift."""

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, residual: Tensor, bias: Tensor, gain: Tensor, shift: Tensor, rate: float
    ) -> Tensor:
        vectors = view(torch.stack([bias, gain, shift]).float())
        out, scales, noise = torch.empty_like(x), scratch(len(x)), _noise(rate)
        rows = scratch(threads(), 1, x.shape[1] + 1024)  # the margin keeps threads off each other's pages
        _add_norm(view(x), view(residual.contiguous()), vectors, view(out), scales, noise, rows)
        ctx.save_for_backward(x)
        ctx.extra = vectors, scales, noise
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        (normed,) = ctx.saved_tensors
        dx, dresidual = torch.empty_like(normed), torch.empty_like(normed)
        dvectors = _sums(3, grad)
        outputs = view(dx), view(dresidual), dvectors.numpy()
        _add_norm_backward(view(grad.contiguous()), view(normed), *ctx.extra, *outputs)
        return dx, dresidual, *dvectors.sum(0), None
