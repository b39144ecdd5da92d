"""Invented languages that translate word for word, and tiny models to go with them."""

import random

import numpy as np
import torch

from graftmt.model.architecture import Architecture, random_layers, random_rows
from graftmt.model.packing import pack_lists
from graftmt.model.transformer import Transformer
from graftmt.text.subwords import Subwords, Vocabulary, flatten, learn
from graftmt.text.words import TextRules

CPU = torch.device("cpu")
SHAPE = Architecture(encoder_layers=2, decoder_layers=2, width=32, heads=2, feedforward=48)
WORDS = 40


def lexicon(lang):
    """Word i of every language means the same."""
    draw = random.Random(lang)
    words = set()
    while len(words) < WORDS:
        words.add("".join(draw.choice("bcdfghjklmnprstvz") + draw.choice("aeiou") for _ in range(draw.randint(2, 3))))
    return draw.sample(sorted(words), WORDS)


def parallel(count, *langs, seed=0, lengths=(3, 7)):
    """One list of sentences for each language."""
    draw = random.Random(seed)
    meanings = [draw.sample(range(WORDS), draw.randint(*lengths)) for _ in range(count)]
    return [[" ".join(words[i] for i in meaning) for meaning in meanings] for words in map(lexicon, langs)]


def write(path, lines):
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())
    return path


def write_pair(folder, name, sides):
    return [write(folder / f"{name}.{index}", lines) for index, lines in enumerate(sides)]


def vocabularies(sides, langs, size=600):
    """One vocabulary for each list of lines, all with the same pieces."""
    model = learn([(lines, 1) for lines in sides], Subwords(size=size))
    result = []
    for lines, lang in zip(sides, langs, strict=True):
        words = Vocabulary.of(model, lang, TextRules())
        words.counts[:] = np.bincount(flatten(words.encode(lines))[0], minlength=len(words)).tolist()
        result.append(words)
    return result


def random_weights(size, source_size=None, shape=SHAPE, seed=0):
    """No weight is zero or one, so a misplaced bias or gain shows."""
    draw = np.random.default_rng(seed)
    weights = random_layers(shape, draw) | {"target_embedding": random_rows(size, shape.width, draw)}
    weights["output_bias"] = np.zeros(size, "f")
    if source_size:
        weights["source_embedding"] = random_rows(source_size, shape.width, draw)
    return {name: array + draw.normal(0, 0.1, array.shape).astype("f") for name, array in weights.items()}


def random_network(size, precision=torch.float32, **options):
    network = Transformer(options.get("shape", SHAPE), random_weights(size, **options), precision)
    return network.double() if precision == torch.float64 else network


def random_ids(count, size, longest=12, seed=0):
    """Sentences that end in token 0."""
    draw = random.Random(seed)
    return [[*(draw.randrange(1, size) for _ in range(draw.randint(0, longest))), 0] for _ in range(count)]


def packed(sentences):
    return pack_lists(sentences, CPU)
