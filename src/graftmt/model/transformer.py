"""Marian's Transformer: post-norm layers, sinusoid positions, an output layer tied to the target table.

There is no padding token. The decoder starts from a zero vector, which is what Marian's `<pad>`
row holds, so that row cannot drift in training or be chosen in search.
"""

import copy
from collections.abc import Callable, Iterable
from functools import partial

import torch
from torch import Tensor, nn

from graftmt.model import operations
from graftmt.model.architecture import Architecture, Weights, position_table
from graftmt.model.packing import Packed

# Layers leave the mixing of positions to a function, so training and cached search share them.
Attend = Callable[..., Tensor]


class _Linear(nn.Linear):
    def reset_parameters(self) -> None:
        """Skip the random start: weights are always loaded."""


class Block(nn.Module):
    """A sub-layer: its input projections, then `out` and `norm`."""

    def __init__(self, width: int, inner: int, **projections: int) -> None:
        super().__init__()
        for name, size in projections.items():
            self.add_module(name, _Linear(width, size))
        self.out = _Linear(inner, width)
        self.norm = nn.LayerNorm(width)

    def project(self, name: str, x: Tensor, activation: str | None = None) -> Tensor:
        return operations.linear(x, getattr(self, name), activation)

    def finish(self, x: Tensor, residual: Tensor, dropout: float) -> Tensor:
        return operations.add_norm(x, self.out, residual, self.norm, dropout)


class Layer(nn.Module):
    def __init__(self, shape: Architecture, decoder: bool) -> None:
        super().__init__()
        width, self.activation = shape.width, shape.activation
        self.attention = Block(width, width, qkv=3 * width)
        if decoder:
            self.cross = Block(width, width, query=width, key_value=2 * width)
        self.feedforward = Block(width, shape.feedforward, up=shape.feedforward)

    def forward(self, x: Tensor, attend: Attend, consult: Attend | None = None, dropout: float = 0) -> Tensor:
        """`attend(q, k, v)` mixes this side's positions; `consult(q)` reads the source."""
        x = self.attention.finish(attend(*self.attention.project("qkv", x).chunk(3, 1)), x, dropout)
        if consult:
            x = self.cross.finish(consult(self.cross.project("query", x)), x, dropout)
        return self.feedforward.finish(self.feedforward.project("up", x, self.activation), x, dropout)

    def keys_and_values(self, memory: Tensor) -> tuple[Tensor, ...]:
        return self.cross.project("key_value", memory).chunk(2, 1)


class Transformer(nn.Module):
    """Without a `source_embedding` among the weights, both sides share `target_embedding`."""

    sinusoids: Tensor

    def __init__(self, shape: Architecture, weights: Weights, precision: torch.dtype = torch.float32) -> None:
        super().__init__()
        self.shape, self.precision, self.dropout, self.word_dropout = shape, precision, 0.0, 0.0
        self.target_embedding = nn.Parameter(torch.empty(weights["target_embedding"].shape))
        own = weights.get("source_embedding")
        self.source_embedding = None if own is None else nn.Parameter(torch.empty(own.shape))
        self.output_bias = nn.Parameter(torch.empty(len(self.target_embedding)))
        self.encoder = nn.ModuleList(Layer(shape, decoder=False) for _ in range(shape.encoder_layers))
        self.decoder = nn.ModuleList(Layer(shape, decoder=True) for _ in range(shape.decoder_layers))
        self.register_buffer("sinusoids", torch.from_numpy(position_table(shape.width)), persistent=False)
        self.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})

    @property
    def source_table(self) -> Tensor:
        return self.target_embedding if self.source_embedding is None else self.source_embedding

    @property
    def device(self) -> torch.device:
        return self.target_embedding.device

    @property
    def _rate(self) -> float:
        return self.dropout if self.training else 0.0

    def weights(self) -> Weights:
        return {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}

    def for_search(self, device: torch.device) -> "Transformer":
        """A copy with its weights cast once, since search uses each of them at every position."""
        return copy.deepcopy(self).to(device, self.precision).eval()

    def embed(self, table: Tensor, tokens: Tensor, positions: Tensor) -> Tensor:
        """A token of -1 stands for the zero vector."""
        if self.training and self.word_dropout:
            tokens = tokens.masked_fill(torch.rand(tokens.shape, device=tokens.device) < self.word_dropout, -1)
        scale = (tokens >= 0)[:, None] * self.shape.width**0.5
        x = self.sinusoids.index_select(0, positions).addcmul(table.index_select(0, tokens.clamp(0)), scale)
        return operations.dropout(x.to(self.precision), self._rate)

    def read(self, layers: Iterable[nn.Module], table: Tensor, text: Packed) -> Tensor:
        """Run one language through some layers, with every token seeing its whole sentence."""
        attend = partial(operations.attention, queries=text, keys=text, heads=self.shape.heads, causal=False)
        x = self.embed(table, text.tokens, text.positions)
        for layer in layers:
            x = layer(x, attend, None, self._rate)
        return x

    def encode(self, source: Packed) -> Tensor:
        return self.read(self.encoder, self.source_table, source)

    def forward(self, source: Packed, target: Packed, table: Tensor | None = None) -> Tensor:
        """The decoder's last states, [target rows, width]. Each row predicts its own token of `target`.

        An auto-encoder gives one `table` for both sides.
        """
        memory = self.encode(source) if table is None else self.read(self.encoder, table, source)
        previous = target.tokens.roll(1).masked_fill(target.positions == 0, -1)
        x = self.embed(self.target_embedding if table is None else table, previous, target.positions)
        attention = partial(operations.attention, queries=target, heads=self.shape.heads)
        for layer in self.decoder:
            assert isinstance(layer, Layer)
            k, v = layer.keys_and_values(memory)
            consult = partial(attention, k=k, v=v, keys=source, causal=False)
            x = layer(x, partial(attention, keys=target, causal=True), consult, self._rate)
        return x

    def logits(self, states: Tensor) -> Tensor:
        return operations.logits(states, self.target_embedding, self.output_bias)

    def loss(self, source: Packed, target: Packed, smoothing: float = 0) -> Tensor:
        states = self(source, target)
        return operations.cross_entropy(states, self.target_embedding, self.output_bias, target.tokens, smoothing)
