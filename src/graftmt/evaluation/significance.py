"""Whether a difference in BLEU could be chance.

A system is its sentence statistics, [seeds, sentences, 10], and its score is the mean over seeds.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy import ndarray

from graftmt.evaluation.metrics import bleu_of

TRIALS = 10_000
RESAMPLES = 1_000
_SEED = 12345
_CELLS = 2**22  # the most random draws held at a time


def mean_bleu(system: ndarray) -> float:
    return float(bleu_of(system.sum(1)).mean())


def _chunks(count: int, sentences: int) -> Iterator[int]:
    size = max(1, _CELLS // sentences)
    return (min(size, count - start) for start in range(0, count, size))


def randomization_test(baseline: ndarray, systems: Sequence[ndarray], trials: int = TRIALS) -> list[float]:
    """Two-sided p-values by paired approximate randomisation.

    A trial swaps each sentence between the two systems with probability one half, in all seeds alike.
    Trials that tie with the observed difference count, so identical outputs get p = 1.
    """
    if not systems:
        return []
    pairs = np.stack(np.broadcast_arrays(baseline, *systems))  # [1 + systems, seeds, sentences, 10]
    sentences, totals = pairs.shape[2], pairs.sum(2)
    moves = (pairs[1:] - pairs[0]).transpose(2, 0, 1, 3).reshape(sentences, -1).astype(np.float32)
    observed = np.abs((bleu_of(totals[1:]) - bleu_of(totals[0])).mean(-1))
    random, extreme = np.random.default_rng(_SEED), np.zeros(len(systems))
    for size in _chunks(trials, max(sentences, moves.shape[1])):
        swaps = np.unpackbits(random.integers(256, size=(size, sentences // 8 + 1), dtype=np.uint8), 1, sentences)
        moved = (swaps.astype(np.float32) @ moves).reshape(size, *totals[1:].shape)
        differences = (bleu_of(totals[1:] - moved) - bleu_of(totals[0] + moved)).mean(-1)
        extreme += (np.abs(differences) >= observed - 1e-9).sum(0)
    return ((extreme + 1) / (trials + 1)).tolist()


def compare_systems(system: ndarray, baseline: ndarray) -> tuple[float, float]:
    """The p-value, and the system's lead. With unequal numbers of seeds, each seed meets each of the other's."""
    if len(system) != len(baseline):
        system, baseline = np.repeat(system, len(baseline), 0), np.tile(baseline, (len(system), 1, 1))
    return randomization_test(baseline, [system])[0], mean_bleu(system) - mean_bleu(baseline)


def confidence_interval(system: ndarray, resamples: int = RESAMPLES) -> tuple[float, float]:
    """The 95% percentile interval of BLEU, from resampling the test sentences."""
    sentences, random, scores = system.shape[1], np.random.default_rng(_SEED), []
    for size in _chunks(resamples, sentences):
        drawn = random.integers(sentences, size=(size, sentences)) + sentences * np.arange(size)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        scores.append(bleu_of(counts.astype(float) @ system.astype(float)).mean(0))
    low, high = np.percentile(np.concatenate(scores), [2.5, 97.5])
    return float(low), float(high)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust a family of p-values so that the chance of any false claim stays at the chosen level."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(p_values), 0, -1))
    return adjusted.clip(max=1).tolist()
