"""Giving a model a new vocabulary, and deciding which of the parent's rows each new piece inherits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy import ndarray

from graftmt.model.architecture import Architecture, Weights, random_layers, random_rows
from graftmt.model.folder import SIDES, Model
from graftmt.text.languages import same_language
from graftmt.text.subwords import END, UNKNOWN, Side, Vocabulary
from graftmt.transfer.stems import similar_pieces

Rows = Literal["random", "rank", "equal", "spelling", "stem", "top1-pc", "mean-pc", "pivot"]
ALIGNED = ("top1-pc", "mean-pc", "pivot")  # these need the child's pairs
ORIGINS = ("random", "inherited", "averaged")
Report = dict[str, dict[str, float]]


def _frequency_bias(words: Vocabulary) -> ndarray:
    """Starting from the pieces' frequencies spares the first steps from learning them."""
    bias = np.log(np.array(words.counts, np.float32) + 1)
    return bias - bias.mean()


def fresh_model(shape: Architecture, source: Vocabulary, target: Vocabulary, seed: int) -> Model:
    """An untrained model whose two sides share one table."""
    random = np.random.default_rng(seed)
    tables = {"target_embedding": random_rows(len(target), shape.width, random), "output_bias": _frequency_bias(target)}
    return Model(shape, random_layers(shape, random) | tables, source, target)


def inherit(old: Vocabulary, new: Vocabulary, rows: Rows) -> ndarray:
    """For each new piece, the parent's row that it takes, or -1."""
    special = (END, UNKNOWN)
    by_name = special if rows in ("random", "rank") else old.ids
    taken = np.array([old.ids[piece] if piece in by_name else -1 for piece in new.pieces])
    if rows == "rank":
        ranked = (
            [
                index
                for index in np.argsort(np.negative(words.counts), kind="stable")
                if words.pieces[index] not in special
            ]
            for words in (new, old)
        )
        for index, row in zip(*ranked, strict=False):
            taken[index] = row
    elif rows == "stem":
        for index, row in similar_pieces(old, new):
            taken[index] = row if taken[index] < 0 else taken[index]
    return taken


def spell(piece: str, old: Vocabulary) -> list[int]:
    """The parent's pieces that spell a new one, longest first from the left, passing over letters that it lacks."""
    parts, start = [], 0
    while start < len(piece):
        stop = next((stop for stop in range(len(piece), start, -1) if piece[start:stop] in old.ids), start + 1)
        parts += [old.ids[part]] if (part := piece[start:stop]) in old.ids and part != "▁" else []
        start = stop
    return parts


def graft(
    parent: Model, new: Mapping[Side, Vocabulary], rows: Rows, seed: int, pairs: Sequence[Sequence[str]] = (),
    parent_pairs: Sequence[Sequence[str]] = (),
) -> tuple[Model, Report]:  # fmt: skip
    """Replace one side's vocabulary, or both with one that they share.

    `pairs` are the child's [sources, targets], and `pivot` aligns the parent's as well. The report gives,
    for each origin of a row, the number of pieces and their share of the new text.
    """
    side: Side = "target" if "target" in new else "source"
    words, old_table = new[side], parent.table(side)
    table = np.random.default_rng(seed).standard_normal((len(words), parent.shape.width), np.float32)
    table *= old_table.std()
    origins = np.zeros(len(words), int)
    means = {}
    if rows in ("top1-pc", "mean-pc"):
        means = _aligned_rows(parent, side, words, pairs, rows == "top1-pc")
    elif rows == "pivot":
        from graftmt.transfer.pivot import pivot_rows  # planning must not import the compiler

        means = pivot_rows(parent, side, words, pairs, parent_pairs)
    elif rows == "spelling":
        spelt = (spell(piece, parent.vocabulary(side)) for piece in words.pieces)
        means = {index: old_table[parts].mean(0) for index, parts in enumerate(spelt) if parts}
    for piece, row in means.items():
        table[piece], origins[piece] = row, ORIGINS.index("averaged")
    weights = parent.weights | {"source_embedding": parent.table("source")}
    for origin in (name for name in SIDES if name in new):  # in a shared table, the target's row wins
        taken = inherit(parent.vocabulary(origin), new[origin], rows)
        table[taken >= 0], origins[taken >= 0] = parent.table(origin)[taken[taken >= 0]], ORIGINS.index("inherited")
        if origin == "target":
            kept = (taken >= 0) & same_language(words.lang, parent.target.lang)
            weights["output_bias"] = np.where(kept, parent.weights["output_bias"][taken], _frequency_bias(words))
    weights[f"{side}_embedding"] = table
    if len(new) == 2:
        del weights["source_embedding"]
    counts = np.sum([vocabulary.counts for vocabulary in new.values()], 0)
    report = {
        name: {"pieces": int((origins == i).sum()), "share": float(counts[origins == i].sum() / max(1, counts.sum()))}
        for i, name in enumerate(ORIGINS)
    }
    source, target = (new.get(name, parent.vocabulary(name)) for name in SIDES)
    return replace(parent, weights=weights, source=source, target=target), report


def mirror_encoder(weights: Weights) -> Weights:
    """Start each decoder layer from the encoder layer of its depth, as XLM does. Cross-attention stays as it was."""
    copies = {name.replace("encoder.", "decoder.", 1): array for name, array in weights.items() if "encoder." in name}
    return {name: copies.get(name, array) for name, array in weights.items()}


def _aligned_rows(
    parent: Model, side: Side, words: Vocabulary, pairs: Sequence[Sequence[str]], top_only: bool
) -> dict[int, ndarray]:
    from graftmt.transfer.lexicon import find_words, linked_rows  # only this needs the compiler

    here = SIDES.index(side)
    other = SIDES[1 - here]
    new, old = find_words(pairs[here], words), find_words(pairs[1 - here], parent.vocabulary(other))
    return linked_rows(new, old, parent.table(other), top_only)
