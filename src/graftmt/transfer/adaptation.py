"""Objectives by which layers learn a language from its text alone.

In BATL (section 3.2) they are the first layers, T1: only these and the new side's embeddings move,
and the other layers, T2, run frozen. XLM, RE-LM and denoising train all layers.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional

from graftmt.model import operations
from graftmt.model.packing import Packed, pack
from graftmt.model.transformer import Transformer
from graftmt.text.subwords import Side
from graftmt.training.batches import Batches
from graftmt.transfer.noise import add_noise
from graftmt.transfer.settings import Adaptation

_DISCRIMINATOR_WIDTH = 128
_SLOPE_PENALTY = 10.0


@dataclass(frozen=True)
class Stack:
    """One side of a network read as an encoder. A decoder's layers then skip their cross-attention."""

    network: Transformer
    side: Side

    @property
    def layers(self) -> nn.ModuleList:
        return self.network.encoder if self.side == "source" else self.network.decoder

    @property
    def table(self) -> Tensor:
        return self.network.source_table if self.side == "source" else self.network.target_embedding

    def read(self, text: Packed, depth: int | None = None) -> Tensor:
        return self.network.read(list(self.layers)[:depth], self.table, text)


def sentence_means(states: Tensor, text: Packed) -> Tensor:
    weights = text.mask / text.mask.sum(1, keepdim=True)
    return (weights[:, None] @ text.spread(states).float())[:, 0]


class Adapter(nn.Module):
    """The objective of the `adapt` stage. The discriminator and the prediction head are not kept."""

    def __init__(
        self, child: Stack, parent: Stack | None, batches: Mapping[str, Batches], settings: Adaptation,
        mask_id: int, seed: int,
    ) -> None:  # fmt: skip
        """`batches` has the language's `text`; for GAN the `parent`'s too, and for TLM joined `pairs`."""
        super().__init__()
        self.network, self._child, self._parent = child.network, child, parent
        self._batches, self._settings, self._mask_id = batches, settings, mask_id
        self.precision, self.steps_per_epoch = child.network.precision, batches["text"].per_epoch
        self._turns = [name for name in settings.objectives for _ in range(settings.turn * (1 + (name == "mlm")))]
        self._depth = len(child.layers) if settings.layers == "all" else settings.layers
        if parent:
            parent.network.requires_grad_(False).eval()
        self.network.requires_grad_(False)
        both = "dae" in settings.objectives
        for layers in (self.network.encoder, self.network.decoder) if both else (child.layers,):
            layers[: None if settings.layers == "all" else self._depth].requires_grad_(True)
        child.table.requires_grad_(True)
        torch.manual_seed(seed)
        width, hidden = child.network.shape.width, _DISCRIMINATOR_WIDTH
        self.discriminator = nn.Sequential(
            nn.Linear(width, hidden),
            nn.LeakyReLU(0.2),
            nn.Linear(hidden, hidden),
            nn.LeakyReLU(0.2),
            nn.Linear(hidden, 1),
        )
        self.head = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.LayerNorm(width))
        self.head_bias = nn.Parameter(torch.zeros(len(child.table)))
        self.to(child.network.device)

    @property
    def module(self) -> nn.Module:
        return self

    def loss(self, step: int) -> Tensor:
        objective = self._turns[step % len(self._turns)]
        (text,) = self._batches["pairs" if objective == "tlm" else "text"].packed(step)
        if objective == "gan":
            return self.adversarial_loss(text, self._batches["parent"].packed(step)[0])
        return self.denoising_loss(text, step) if objective == "dae" else self.masked_loss(text)

    def denoising_loss(self, text: Packed, step: int) -> Tensor:
        """The whole network restores a noisy sentence, reading and writing with this language's table."""
        ((tokens, lengths),), table = self._batches["text"].arrays(step), self._child.table
        noisy = add_noise(tokens, lengths, self._mask_id, np.random.default_rng(torch.initial_seed()))
        states = self.network(pack(*noisy, self.network.device), text, table)
        return operations.cross_entropy(states, table, self.head_bias, text.tokens, 0)

    def masked_loss(self, text: Packed) -> Tensor:
        """Forward adaptation: predict the tokens that were replaced by the unknown token."""
        rows = len(text.tokens)
        # A fixed number of rows is chosen, so the host need not wait to learn how many there are.
        draws = torch.rand(rows, device=text.tokens.device) + (text.tokens < 0)
        chosen = draws.topk(max(1, round(rows * self._settings.mask_rate)), largest=False).indices
        states = self._child.read(replace(text, tokens=text.tokens.index_fill(0, chosen, self._mask_id)))
        guesses = self.head(states.index_select(0, chosen).float()).to(self.precision)
        return operations.cross_entropy(guesses, self._child.table, self.head_bias, text.tokens[chosen], 0)

    def representations(self, child_text: Packed, parent_text: Packed) -> tuple[Tensor, Tensor]:
        """T1's sentence vectors: the child's from the moving layers, the parent's from the parent's own."""
        assert self._parent
        return (
            sentence_means(self._child.read(child_text, self._depth), child_text),
            sentence_means(self._parent.read(parent_text, self._depth), parent_text),
        )

    def adversarial_loss(self, child_text: Packed, parent_text: Packed) -> Tensor:
        """Backward adaptation. One pass trains both players, since each loss reaches only its own."""
        forged, real = self.representations(child_text, parent_text)
        samples = torch.cat([forged.detach(), real]).requires_grad_()
        verdicts = self.discriminator(samples)
        on_forged, on_real = verdicts.split([len(forged), len(real)])
        detection = functional.softplus(on_forged).mean() + functional.softplus(-on_real).mean()
        # Without a penalty on the discriminator's slope the two players circle each other for ever
        # (Mescheder, Geiger and Nowozin 2018).
        (slopes,) = torch.autograd.grad(verdicts.sum(), samples, create_graph=True)
        detection = detection + _SLOPE_PENALTY * slopes.square().sum(1).mean()
        fixed = {name: weight.detach() for name, weight in self.discriminator.named_parameters()}
        forgery = functional.softplus(-functional_call(self.discriminator, fixed, (forged,))).mean()
        return detection / 2 + self._settings.adversarial_weight * forgery

    def measure(self, child_text: Packed, parent_text: Packed | None = None) -> dict[str, float]:
        """The masked-LM loss, always under one mask, and the discriminator's balanced accuracy."""
        measures = {}
        if "mlm" in self._turns:
            torch.manual_seed(0)
            measures["dev_mlm_loss"] = float(self.masked_loss(child_text))
        if parent_text:
            forged, real = map(self.discriminator, self.representations(child_text, parent_text))
            measures["discriminator_accuracy"] = float((forged < 0).float().mean() + (real > 0).float().mean()) / 2
        return measures
