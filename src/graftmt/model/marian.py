"""Our weights under the names of transformers' `MarianMTModel`, and back.

Marian has one more row in each table, `<pad>`, which comes last and is zero.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from graftmt.model.architecture import MAX_POSITIONS, Architecture, Weights

_LAYER_NAMES = {
    "attention.qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "attention.out": ("self_attn.out_proj",),
    "attention.norm": ("self_attn_layer_norm",),
    "cross.query": ("encoder_attn.q_proj",),
    "cross.key_value": ("encoder_attn.k_proj", "encoder_attn.v_proj"),
    "cross.out": ("encoder_attn.out_proj",),
    "cross.norm": ("encoder_attn_layer_norm",),
    "feedforward.up": ("fc1",),
    "feedforward.out": ("fc2",),
    "feedforward.norm": ("final_layer_norm",),
}


def _layer_names(shape: Architecture) -> Iterator[tuple[str, list[str]]]:
    """Each of our layer weights, with the Marian weights that are stacked in it."""
    for stack, layers in (("encoder", shape.encoder_layers), ("decoder", shape.decoder_layers)):
        for layer in range(layers):
            for ours, theirs in _LAYER_NAMES.items():
                for kind in ("weight", "bias") if stack == "decoder" or not ours.startswith("cross") else ():
                    names = [f"model.{stack}.layers.{layer}.{name}.{kind}" for name in theirs]
                    yield f"{stack}.{layer}.{ours}.{kind}", names


def to_marian(shape: Architecture, weights: Weights) -> tuple[dict[str, Any], Weights]:
    """The arguments of `MarianConfig`, and the weights."""
    shared = "source_embedding" not in weights
    pad = len(weights["target_embedding"])
    target = np.pad(weights["target_embedding"], ((0, 1), (0, 0)))
    # A very low bias keeps <pad> out of the softmax, so that probabilities are ours.
    tensors = {"final_logits_bias": np.append(weights["output_bias"], np.float32(-1e4))[None]}
    if shared:
        source = tensors["model.shared.weight"] = target
    else:
        source = weights["source_embedding"]
        source = np.pad(source, ((0, max(1, pad + 1 - len(source))), (0, 0)))  # the one pad id must exist in both
        tensors |= {"model.encoder.embed_tokens.weight": source, "model.decoder.embed_tokens.weight": target}
    for ours, theirs in _layer_names(shape):
        tensors.update(zip(theirs, np.split(weights[ours], len(theirs)), strict=True))
    config = {
        "vocab_size": len(source),
        "decoder_vocab_size": len(target),
        "share_encoder_decoder_embeddings": shared,
        "d_model": shape.width,
        "activation_function": shape.activation,
        "scale_embedding": True,
        "max_position_embeddings": MAX_POSITIONS,
        "pad_token_id": pad,
        "decoder_start_token_id": pad,
    }
    for stack, layers in (("encoder", shape.encoder_layers), ("decoder", shape.decoder_layers)):
        sizes = {"layers": layers, "attention_heads": shape.heads, "ffn_dim": shape.feedforward}
        config |= {f"{stack}_{name}": size for name, size in sizes.items()}
    return config, tensors
