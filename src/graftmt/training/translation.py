"""The translation objective: label-smoothed cross-entropy (HTL eq. 13, BATL eq. 3)."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from graftmt.model.packing import pack
from graftmt.model.transformer import Transformer
from graftmt.training import team
from graftmt.training.batches import Batches
from graftmt.training.resplitting import Resplitter
from graftmt.training.settings import Training


class Translation:
    def __init__(self, network: Transformer, batches: Batches, settings: Training, pieces: Sequence[str] = ()) -> None:
        """`pieces` are the source's, which `split_rate` needs."""
        self.module: nn.Module = network
        self.precision, self.steps_per_epoch = network.precision, batches.per_epoch
        self._batches, self._settings, self._device = batches, settings, network.device
        self._resplit = Resplitter(pieces, settings.split_rate) if settings.split_rate else None
        loss = torch.compile(network.loss, dynamic=True, mode="reduce-overhead") if settings.compile else network.loss
        self._loss = team.shared(network, loss)

    def loss(self, step: int) -> Tensor:
        sides, share = self._batches.part(step, team.rank(), team.size())
        if self._resplit:
            sides[0] = self._resplit(*sides[0], np.random.default_rng(torch.initial_seed()))
        source, target = (pack(*side, self._device, coarse=self._settings.compile) for side in sides)
        return self._loss(source, target, self._settings.label_smoothing) * (share * team.size())
