"""Our weights under the names of transformers' `MarianMTModel`, and back.

Marian has one more row in each table, `<pad>`, which is zero and comes last in the target's.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np
from safetensors import SafetensorError

from graftmt.errors import UserError
from graftmt.model.architecture import MAX_POSITIONS, Architecture, Weights
from graftmt.model.folder import Model
from graftmt.text.subwords import Vocabulary
from graftmt.text.words import TextRules

PAD = "<pad>"
FILES = ("config.json", "vocab.json", "source.spm", "target.spm")
WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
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


def with_pad(pieces: Sequence[str], pad: int) -> list[str]:
    """Source pieces in Marian's order. It has one pad id for both sides, which the target's size decides."""
    return [*pieces[:pad], *(f"<unused{index}>" for index in range(len(pieces), pad)), PAD, *pieces[pad:]]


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
        source = np.insert(np.pad(source, ((0, max(0, pad - len(source))), (0, 0))), pad, 0, axis=0)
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


def read_marian(files: Sequence[Path], langs: Sequence[str]) -> Model:
    """A checkpoint in OPUS-MT's layout. `files` are those of FILES, in that order, and then the weights."""
    config_file, vocabulary_file, *cutters, weights_file = files
    try:
        config, ids = (json.loads(file.read_bytes()) for file in (config_file, vocabulary_file))
        pieces, tensors = sorted(ids, key=ids.get)[:-1], _read_tensors(weights_file)
        table = tensors[
            "model.shared.weight" if "model.shared.weight" in tensors else "model.encoder.embed_tokens.weight"
        ]
        _check_supported(config, ids, table)
        shape = Architecture(
            encoder_layers=config["encoder_layers"],
            decoder_layers=config["decoder_layers"],
            width=config["d_model"],
            heads=config["encoder_attention_heads"],
            feedforward=config["encoder_ffn_dim"],
            activation=config["activation_function"].replace("silu", "swish"),
        )
        weights = {ours: np.concatenate([tensors[name] for name in theirs]) for ours, theirs in _layer_names(shape)}
        weights |= {"target_embedding": table[:-1], "output_bias": tensors["final_logits_bias"][0, :-1]}
    except (ValueError, KeyError, RuntimeError, EOFError, UnpicklingError, SafetensorError) as error:
        reason = str(error).partition("\n")[0]
        raise UserError(f"{weights_file.parent} is not a Marian checkpoint that graftmt can use: {reason}") from None
    source, target = (
        Vocabulary(lang, TextRules(), file.read_bytes(), pieces, [0] * len(pieces))
        for lang, file in zip(langs, cutters, strict=True)
    )
    return Model(shape, weights, source, target, [{"stage": "pretrained", "shared": True, "seconds": 0}])


def _read_tensors(file: Path) -> dict[Any, Any]:
    import torch
    from safetensors.torch import load_file

    tensors = load_file(file) if file.suffix == ".safetensors" else torch.load(file, "cpu", weights_only=True)
    return {name: tensor.float().numpy() for name, tensor in tensors.items()}


def _check_supported(config: dict[str, Any], ids: dict[str, int], table: np.ndarray) -> None:
    if config.get("model_type") != "marian":
        raise ValueError("its model type is not marian")
    needs = {
        "one table for both sides and the output layer": config.get("share_encoder_decoder_embeddings", True)
        and config.get("tie_word_embeddings", True),
        "scaled embeddings": config.get("scale_embedding"),
        "as many heads in the decoder as in the encoder": config["encoder_attention_heads"]
        == config["decoder_attention_heads"],
        "one feed-forward size": config["encoder_ffn_dim"] == config["decoder_ffn_dim"],
        "one row for each entry of vocab.json": sorted(ids.values()) == list(range(len(table))),
        "<pad> as its last entry": ids.get(PAD) == config["decoder_start_token_id"] == len(table) - 1,
        "a <pad> row of zeros, which fine-tuning in transformers does not keep": not table[-1].any(),
    }
    if unmet := [need for need, met in needs.items() if not met]:
        raise ValueError(f"it must have {unmet[0]}")
