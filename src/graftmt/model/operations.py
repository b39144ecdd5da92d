"""The Transformer's operations on packed rows: a fused kernel where one fits, plain torch elsewhere.

Weights stay in fp32 and are cast to the precision of the activations where they are used.
The kernels take no float64, so a model in that precision is the reference that tests hold them to.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from graftmt.model import kernels
from graftmt.model.kernels import fits
from graftmt.model.packing import Packed

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": functional.relu,
    "swish": functional.silu,
    "gelu": functional.gelu,
}


def linear(x: Tensor, layer: nn.Linear, activation: str | None = None) -> Tensor:
    weight = layer.weight.to(x.dtype)
    if fits(x, len(weight)):
        x = kernels.Bias.apply(x @ weight.T, layer.bias, activation == "relu")
        if activation == "relu":
            return x
    else:
        x = functional.linear(x, weight, layer.bias.to(x.dtype))
    return ACTIVATIONS[activation](x) if activation else x


def dropout(x: Tensor, rate: float) -> Tensor:
    return kernels.Dropout.apply(x, rate) if rate and fits(x, x.shape[1]) else functional.dropout(x, rate)


def add_norm(x: Tensor, layer: nn.Linear, residual: Tensor, norm: nn.LayerNorm, rate: float) -> Tensor:
    """The end of every sub-layer: norm(residual + dropout(layer(x)))."""
    if fits(x, residual.shape[1]):
        return kernels.AddNorm.apply(x @ layer.weight.to(x.dtype).T, residual, layer.bias, norm.weight, norm.bias, rate)
    x = residual + functional.dropout(linear(x, layer), rate)
    return functional.layer_norm(x, x.shape[1:], norm.weight.to(x.dtype), norm.bias.to(x.dtype))


def split_heads(rectangle: Tensor, heads: int) -> Tensor:
    """[sentences, length, width] -> [sentences, heads, length, width / heads]."""
    return rectangle.unflatten(2, (heads, -1)).transpose(1, 2)


def attention(q: Tensor, k: Tensor, v: Tensor, queries: Packed, keys: Packed, heads: int, causal: bool) -> Tensor:
    if fits(q, q.shape[1] // heads):
        return kernels.Attention.apply(q, k, v, np.stack([queries.offsets, keys.offsets]), heads, causal)
    mixed = functional.scaled_dot_product_attention(
        split_heads(queries.spread(q), heads),
        split_heads(keys.spread(k), heads),
        split_heads(keys.spread(v), heads),
        attn_mask=None if causal else keys.mask[:, None, None],  # padding lies after all that a causal row sees
        is_causal=causal,
    )
    return queries.gather(mixed.transpose(1, 2).flatten(2))


def logits(states: Tensor, table: Tensor, bias: Tensor) -> Tensor:
    scores = functional.linear(states, table.to(states.dtype), bias.to(states.dtype))
    return scores.to(torch.promote_types(scores.dtype, torch.float32))


def cross_entropy(states: Tensor, table: Tensor, bias: Tensor, labels: Tensor, smoothing: float) -> Tensor:
    """Mean loss of the output layer, in fp32, over the rows whose label is not -1."""
    if fits(states, 0):
        return kernels.ProjectedLoss.apply(states, table, bias, labels, smoothing)
    return functional.cross_entropy(logits(states, table, bias), labels, ignore_index=-1, label_smoothing=smoothing)
