"""Writing a model in CTranslate2's format.

The specification is filled directly. CTranslate2's converter for Marian models assumes one
vocabulary, and is silently wrong for a grafted one.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from graftmt.model.architecture import position_table
from graftmt.model.folder import Model
from graftmt.text.subwords import END

# For each block of a layer: its name in CTranslate2, and its matrices in CTranslate2's order.
_BLOCKS = {
    "attention": ("self_attention", ("qkv", "out")),
    "cross": ("attention", ("query", "key_value", "out")),
    "feedforward": ("ffn", ("up", "out")),
}


@contextmanager
def _without_torch() -> Iterator[None]:
    """The specifications import torch if they can, which would triple the start-up time for nothing."""
    hidden = "torch" not in sys.modules
    if hidden:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        if hidden:
            del sys.modules["torch"]


def write_ctranslate2(model: Model, folder: Path, add_end: bool = False) -> None:
    """Weights stay in fp32; CTranslate2 quantises as it loads. With `add_end`, it ends each source itself."""
    with _without_torch():
        from ctranslate2 import specs
    shape = model.shape
    activation = getattr(specs.Activation, shape.activation.upper())
    layers = shape.encoder_layers, shape.decoder_layers
    spec = specs.TransformerSpec.from_config(layers, shape.heads, pre_norm=False, activation=activation)
    spec.encoder.embeddings[0].weight = model.table("source")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = model.table("target")
    spec.decoder.projection.bias = model.weights["output_bias"]
    spec.decoder.start_from_zero_embedding = True
    spec.config.add_source_eos = add_end
    spec.config.bos_token = spec.config.decoder_start_token = END
    for name in ("encoder", "decoder"):
        stack = getattr(spec, name)
        stack.position_encodings.encodings = position_table(shape.width)
        for index, layer in enumerate(stack.layer):
            _fill_layer(layer, model, f"{name}.{index}")
    spec.register_source_vocabulary(model.source.pieces)
    spec.register_target_vocabulary(model.target.pieces)
    spec.validate()
    spec.optimize()
    spec.save(str(folder))


def _fill_layer(layer: Any, model: Model, prefix: str) -> None:
    for ours, (theirs, matrices) in _BLOCKS.items():
        if f"{prefix}.{ours}.norm.weight" not in model.weights:
            continue
        block = getattr(layer, theirs)
        linears = (block.linear_0, block.linear_1) if theirs == "ffn" else block.linear
        for linear, name in zip(linears, matrices, strict=True):
            linear.weight, linear.bias = (model.weights[f"{prefix}.{ours}.{name}.{x}"] for x in ("weight", "bias"))
        norm = block.layer_norm
        norm.gamma, norm.beta = (model.weights[f"{prefix}.{ours}.norm.{x}"] for x in ("weight", "bias"))
