"""The noise of a denoising auto-encoder (Lample et al. 2018), on subwords: shuffle, drop, then blank."""

import numpy as np
from numpy import ndarray

SHUFFLE, DROP, BLANK = 3, 0.1, 0.1


def add_noise(tokens: ndarray, lengths: ndarray, blank_id: int, random: np.random.Generator) -> tuple[ndarray, ndarray]:
    """Noisy copies of concatenated sentences. Each keeps its end token, in its place."""
    sentences, ends = np.repeat(np.arange(len(lengths)), lengths), np.zeros(len(tokens), bool)
    ends[np.cumsum(lengths) - 1] = True
    tokens = tokens[np.lexsort([np.arange(len(tokens)) + random.uniform(0, SHUFFLE, len(tokens)), ends, sentences])]
    kept, blanked = (random.random(len(tokens)) >= DROP) | ends, (random.random(len(tokens)) < BLANK) & ~ends
    return np.where(blanked, blank_id, tokens)[kept], np.bincount(sentences[kept], minlength=len(lengths))
