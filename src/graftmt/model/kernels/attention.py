"""Attention over packed sentences: no padding, no masks and no reshaped copies.

Query, key and value are [rows, width] matrices, and `offsets` says where each sentence starts.
Scores are held as [keys, queries], so a softmax runs down the lanes and needs no sum across them.
They are kept for the backward pass.
"""

from typing import Any

import numba
import numpy as np
import torch
from numba import prange
from numpy import ndarray
from torch import Tensor

from graftmt.model.kernels.arrays import scratch, threads, view
from graftmt.model.kernels.lanes import (
    LANES,
    exp,
    first,
    full,
    inner,
    kernel,
    load,
    maximum,
    store,
    transpose,
)


@inner
def _multiply(left: ndarray, right: ndarray, out: ndarray) -> None:
    """out = left @ right, four rows at a time. Past the last row, that row is computed again."""
    last = left.shape[0] - 1
    for i0 in range(0, last + 1, 4):
        i1, i2, i3 = min(i0 + 1, last), min(i0 + 2, last), min(i0 + 3, last)
        for column in range(0, out.shape[1], LANES):
            sum0 = sum1 = sum2 = sum3 = full(0)
            for k in range(left.shape[1]):
                values, at = load(right, k, column), np.uintp(k)
                sum0 += left[np.uintp(i0), at] * values
                sum1 += left[np.uintp(i1), at] * values
                sum2 += left[np.uintp(i2), at] * values
                sum3 += left[np.uintp(i3), at] * values
            store(out, i0, column, sum0)
            store(out, i1, column, sum1)
            store(out, i2, column, sum2)
            store(out, i3, column, sum3)


@inner
def _compare(keys: ndarray, queries: ndarray, out: ndarray, rows: ndarray, columns: ndarray) -> None:
    """out = keys @ queries.T, through two fp32 scratch matrices. Spare columns repeat the last query."""
    for column in range(0, keys.shape[1], LANES):
        for row in range(len(keys)):
            store(rows, row, column, load(keys, row, column))
        for start in range(0, len(queries), LANES):
            for row in range(LANES):
                store(columns, column + row, start, load(queries, min(start + row, len(queries) - 1), column))
            transpose(columns, column, start)
    _multiply(rows[: len(keys)], columns, out)


@inner
def _softmax(scores: ndarray, scale: float, causal: bool) -> None:
    for column in range(0, scores.shape[1], LANES):
        peaks, sums = full(-np.inf), full(0)
        for key in range(len(scores)):
            hidden = key - column if causal else 0  # the queries that come before this key
            peaks = maximum(peaks, first(hidden, -np.inf, load(scores, key, column)))
        for key in range(len(scores)):
            weights = first(key - column if causal else 0, 0, exp((load(scores, key, column) - peaks) * scale))
            store(scores, key, column, weights)
            sums += weights
        inverses = 1 / sums
        for key in range(len(scores)):
            store(scores, key, column, load(scores, key, column) * inverses)


@inner
def _softmax_backward(weights: ndarray, grads: ndarray, scale: float) -> None:
    for column in range(0, weights.shape[1], LANES):
        means = full(0)
        for key in range(len(weights)):
            means += load(weights, key, column) * load(grads, key, column)
        for key in range(len(weights)):
            store(grads, key, column, load(weights, key, column) * (load(grads, key, column) - means) * scale)


@inner
def _locate(task: int, heads: int, size: int, offsets: ndarray) -> tuple[slice, slice, slice, int, int]:
    """The query rows, key rows and columns of one head of one sentence, its queries, and those rounded up."""
    sentence, head = divmod(task, heads)
    queries = slice(offsets[0, sentence], offsets[0, sentence + 1])
    keys = slice(offsets[1, sentence], offsets[1, sentence + 1])
    count = queries.stop - queries.start
    return queries, keys, slice(head * size, (head + 1) * size), count, (count + LANES - 1) // LANES * LANES


@kernel
def _forward(
    bounds: ndarray, q: ndarray, k: ndarray, v: ndarray, out: ndarray, kept: ndarray,
    offsets: ndarray, causal: bool, rows: ndarray, columns: ndarray,
) -> None:  # fmt: skip
    heads, size = len(kept), rows.shape[2]
    for part in prange(len(rows)):
        for task in range(bounds[part], bounds[part + 1]):
            queries, keys, head, count, rounded = _locate(task, heads, size, offsets)
            weights = kept[task % heads, keys, :rounded]
            _compare(k[keys, head], q[queries, head], weights, rows[part], columns[part])
            _softmax(weights, size**-0.5, causal)
            _multiply(weights[:, :count].T, v[keys, head], out[queries, head])


@kernel
def _backward(
    bounds: ndarray, q: ndarray, k: ndarray, v: ndarray, grad: ndarray, kept: ndarray, offsets: ndarray,
    dq: ndarray, dk: ndarray, dv: ndarray, rows: ndarray, columns: ndarray, square: ndarray,
) -> None:  # fmt: skip
    heads, size = len(kept), rows.shape[2]
    for part in prange(len(rows)):
        for task in range(bounds[part], bounds[part + 1]):
            queries, keys, head, count, rounded = _locate(task, heads, size, offsets)
            weights = kept[task % heads, keys, :rounded]
            scores = square[part, : len(weights), :rounded]
            _multiply(weights[:, :count], grad[queries, head], dv[keys, head])
            _compare(v[keys, head], grad[queries, head], scores, rows[part], columns[part])
            _softmax_backward(weights, scores, size**-0.5)
            _multiply(scores[:, :count].T, k[keys, head], dq[queries, head])
            _multiply(scores[:, :count], q[queries, head], dk[keys, head])


@numba.njit(cache=True)
def _divide(offsets: ndarray, heads: int, parts: int) -> tuple[ndarray, int]:
    """Where each thread's tasks start, so that all have equal work, and the longest sentence, rounded up."""
    lengths = offsets[:, 1:] - offsets[:, :-1]
    work = np.cumsum((lengths[0] + LANES) * (lengths[1] + 4))
    bounds = np.searchsorted(work, np.arange(parts + 1) * work[-1] // parts, side="right")
    return bounds * heads, (lengths.max() + LANES - 1) // LANES * LANES


class Attention(torch.autograd.Function):
    """`offsets` is [2, sentences + 1]: where each sentence's queries start, and where its keys do."""

    @staticmethod
    def forward(ctx: Any, q: Tensor, k: Tensor, v: Tensor, offsets: ndarray, heads: int, causal: bool) -> Tensor:
        parts, size = threads(), q.shape[1] // heads
        bounds, longest = _divide(offsets, heads, parts)
        rows, columns = scratch(parts, longest, size), scratch(parts, size, longest)
        kept, out = scratch(heads, len(k), longest), q.new_empty(q.shape)
        out[offsets[0, -1] :] = 0
        _forward(bounds, view(q), view(k), view(v), view(out), kept, offsets, causal, rows, columns)
        ctx.save_for_backward(q, k, v)
        ctx.extra = bounds, kept, offsets, rows, columns
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        bounds, kept, offsets, rows, columns = ctx.extra
        grads = [x.new_empty(x.shape) for x in ctx.saved_tensors]
        for x, end in zip(grads, offsets[[0, 1, 1], -1], strict=True):
            x[end:] = 0
        square = scratch(len(rows), rows.shape[1], rows.shape[1])
        inputs = (*map(view, ctx.saved_tensors), view(grad.contiguous()), kept, offsets)
        _backward(bounds, *inputs, *map(view, grads), rows, columns, square)
        return *grads, None, None, None
