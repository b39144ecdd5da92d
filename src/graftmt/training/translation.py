"""The translation objective: label-smoothed cross-entropy (HTL eq. 13, BATL eq. 3)."""

from collections.abc import Callable, Sequence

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
    def __init__(
        self, network: Transformer, batches: Batches, settings: Training, pieces: Sequence[str] = (),
        loss: Callable[..., Tensor] | None = None,
    ) -> None:  # fmt: skip
        """`pieces` are the source's, which `split_rate` needs. Another `loss` takes each side, then the smoothing."""
        self.module: nn.Module = network
        self.precision, self.steps_per_epoch = network.precision, batches.per_epoch
        self._batches, self._settings, self._device = batches, settings, network.device
        self._resplit = Resplitter(pieces, settings.split_rate) if settings.split_rate else None
        loss = loss or network.loss
        loss = torch.compile(loss, dynamic=True, mode="reduce-overhead") if settings.compile else loss
        self._loss = team.shared(network, loss)

    def loss(self, step: int) -> Tensor:
        sides, share = self._batches.part(step, team.rank(), team.size())
        if self._resplit:
            sides[0] = self._resplit(*sides[0], np.random.default_rng(torch.initial_seed()))
        packed = (pack(*side, self._device, coarse=self._settings.compile) for side in sides)
        return self._loss(*packed, self._settings.label_smoothing) * (share * team.size())
