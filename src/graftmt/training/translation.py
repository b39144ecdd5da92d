"""The translation objective: label-smoothed cross-entropy (HTL eq. 13, BATL eq. 3)."""

import torch
from torch import Tensor, nn

from graftmt.model.transformer import Transformer
from graftmt.training.batches import Batches
from graftmt.training.settings import Training


class Translation:
    def __init__(self, network: Transformer, batches: Batches, settings: Training) -> None:
        self.module: nn.Module = network
        self.precision, self.steps_per_epoch = network.precision, batches.per_epoch
        self._batches, self._settings = batches, settings
        self._loss = (
            torch.compile(network.loss, dynamic=True, mode="reduce-overhead") if settings.compile else network.loss
        )

    def loss(self, step: int) -> Tensor:
        source, target = self._batches.packed(step, coarse=self._settings.compile)
        return self._loss(source, target, self._settings.label_smoothing)
