"""Which sentences make up each step. It depends on the seed and the step alone, so resuming stores no position."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy import ndarray

from graftmt.model.packing import Packed, pack
from graftmt.training.tokens import Sentences

_SORTED_BATCHES = 50  # how many batches' worth of sentences are sorted together


class Batches:
    """Batches of about equal token counts from a mixture of corpora.

    `corpora` gives each corpus's rows in `sides`. An epoch draws as many sentences from each as the
    largest has (HTL, Algorithm 1, lines 9 to 15), or `weights` times that. Tokens are counted on the
    last side. CPU kernels need no padding, so batches are wholly random there; on a GPU, sentences of
    like length are put together, because its attention pads.
    """

    def __init__(
        self, sides: Sequence[Sentences], corpora: Sequence[ndarray], batch_tokens: int, seed: int,
        device: torch.device, weights: Sequence[float] | None = None,
    ) -> None:  # fmt: skip
        self._sides, self._corpora, self._seed, self._device = sides, corpora, seed, device
        self._lengths = sides[-1].lengths
        largest = max(map(len, corpora))
        self._quotas = [max(1, round(largest * weight)) for weight in weights or [1] * len(corpora)]
        tokens = sum(quota * self._lengths[rows].mean() for quota, rows in zip(self._quotas, corpora, strict=True))
        self.per_epoch = min(math.ceil(tokens / batch_tokens), sum(self._quotas))
        self._epoch, self._plan = -1, list[ndarray]()

    def rows(self, step: int) -> ndarray:
        epoch, index = divmod(step, self.per_epoch)
        if epoch != self._epoch:
            self._epoch, self._plan = epoch, self._plan_epoch(np.random.default_rng([self._seed, epoch]))
        return self._plan[index]

    def arrays(self, step: int) -> list[tuple[ndarray, ndarray]]:
        """The step's tokens and sentence lengths, for each side."""
        return self.part(step, 0, 1)[0]

    def part(self, step: int, rank: int, parts: int) -> tuple[list[tuple[ndarray, ndarray]], float]:
        """One process's `arrays`, and its share of the step's tokens. One too many gets a sentence of no weight."""
        rows = self.rows(step)
        own = rows[rank::parts]
        share = self._lengths[own].sum() / self._lengths[rows].sum()
        return [side.take(own if len(own) else rows[:1]) for side in self._sides], float(share)

    def packed(self, step: int) -> list[Packed]:
        """The step's batch, one `Packed` for each side. Its copy to a GPU overlaps the step before."""
        return [pack(tokens, lengths, self._device) for tokens, lengths in self.arrays(step)]

    def _plan_epoch(self, random: np.random.Generator) -> list[ndarray]:
        # Resizing repeats the corpus, so each sentence appears equally often, give or take one.
        drawn = [np.resize(random.permutation(rows), n) for rows, n in zip(self._corpora, self._quotas, strict=True)]
        order = random.permutation(np.concatenate(drawn))
        if self._device.type != "cpu":
            pools = np.arange(len(order)) * self.per_epoch // (len(order) * _SORTED_BATCHES)
            order = order[np.lexsort([*(side.lengths[order] for side in self._sides), pools])]
        ends = np.cumsum(self._lengths[order], dtype=np.int64)
        numbers = np.arange(1, self.per_epoch)
        cuts = np.searchsorted(ends, ends[-1] * numbers // self.per_epoch, side="right")
        # Sentences longer than a batch must not leave one empty.
        cuts = np.maximum.accumulate(np.clip(cuts - numbers, 0, len(order) - self.per_epoch)) + numbers
        batches = np.split(order, cuts)
        return [batches[index] for index in random.permutation(self.per_epoch)]
