"""A model's shape, and the names and first values of its weights. Needs no torch."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator

from graftmt.section import Section

MAX_POSITIONS = 512
Weights = dict[str, np.ndarray]


class Architecture(Section):
    """The shape of a model trained from nothing. A child always has its parent's shape.

    If no key is given, the amount of text decides.
    """

    encoder_layers: PositiveInt = Field(3, description="Layers of the encoder.")
    decoder_layers: PositiveInt = Field(2, description="Layers of the decoder.")
    width: PositiveInt = Field(256, description="Size of embeddings and hidden states.")
    heads: PositiveInt = Field(4, description="Attention heads. A CPU is fastest if `width / heads` divides by 16.")
    feedforward: PositiveInt = Field(1024, description="Inner size of the feed-forward blocks.")
    activation: Literal["relu", "swish", "gelu"] = Field("relu", description="Activation of those blocks.")

    @model_validator(mode="after")
    def _divisible(self) -> Self:
        if self.width % self.heads or self.width % 2:
            raise ValueError(f"width {self.width} must be even and a multiple of the {self.heads} heads")
        return self


def position_table(width: int) -> np.ndarray:
    """Marian's sinusoids: all the sines, then all the cosines."""
    angles = np.arange(MAX_POSITIONS)[:, None] / 10000 ** (np.arange(0, width, 2) / width)
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)


def random_rows(count: int, width: int, random: np.random.Generator) -> np.ndarray:
    """Small embeddings, which the first updates soon outweigh. The model scales them by the root of the width."""
    return random.standard_normal((count, width), np.float32) * np.float32(0.4 * width**-0.5)


def random_layers(shape: Architecture, random: np.random.Generator) -> Weights:
    """Every weight that does not depend on a vocabulary."""
    width, inner = shape.width, shape.feedforward
    blocks = {
        "attention": {"qkv": (3 * width, width), "out": (width, width)},
        "cross": {"query": (width, width), "key_value": (2 * width, width), "out": (width, width)},
        "feedforward": {"up": (inner, width), "out": (width, inner)},
    }
    weights = {}
    for stack, layers in (("encoder", shape.encoder_layers), ("decoder", shape.decoder_layers)):
        for prefix, matrices in (
            (f"{stack}.{layer}.{block}", matrices)
            for layer in range(layers)
            for block, matrices in blocks.items()
            if (stack, block) != ("encoder", "cross")
        ):
            for name, (rows, columns) in matrices.items():
                bound = columns**-0.5
                weights[f"{prefix}.{name}.weight"] = random.uniform(-bound, bound, (rows, columns)).astype("f")
                weights[f"{prefix}.{name}.bias"] = np.zeros(rows, "f")
            weights[f"{prefix}.norm.weight"] = np.ones(width, "f")
            weights[f"{prefix}.norm.bias"] = np.zeros(width, "f")
    _head_start(weights, shape, random)
    return weights


def _head_start(weights: Weights, shape: Architecture, random: np.random.Generator) -> None:
    """Structure that a short training would otherwise spend a good part of its steps finding."""
    width = shape.width
    for layer in range(shape.decoder_layers):
        # Cross-attention starts by looking for like states and passing them on, as in Trockman and Kolter 2023.
        query, key_value, out = (weights[f"decoder.{layer}.cross.{x}.weight"] for x in ("query", "key_value", "out"))
        key_value[:width] *= 1.5
        query[:] = key_value[:width]
        for matrix in (key_value[width:], out):
            matrix += 0.7 * np.eye(width, dtype="f")
    # With tied embeddings, a gain of one would make each step predict the token that it was just given.
    weights[f"decoder.{shape.decoder_layers - 1}.feedforward.norm.weight"] = random.choice([-1, 1], width).astype("f")
