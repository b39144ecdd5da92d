"""One update of all trainable weights, with clipping, and no wait for the device."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn

from graftmt.training.muon import Muon
from graftmt.training.settings import Training

# Beside Muon, tables and vectors learn too slowly at the same rate.
_BOOST = 2


class Optimizer:
    def __init__(self, model: nn.Module, settings: Training, precision: torch.dtype) -> None:
        trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
        vectors = [weight for weight in trained.values() if weight.ndim == 1]
        tables = [weight for name, weight in trained.items() if name.endswith("embedding")]
        matrices = [weight for name, weight in trained.items() if weight.ndim == 2 and name.endswith(".weight")]
        muon = settings.optimizer == "muon"
        groups: list[dict[str, Any]] = [
            {"params": tables if muon else tables + matrices},
            {"params": vectors, "weight_decay": 0.0},
        ]
        adamw = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True)
        self._parts: list[torch.optim.Optimizer] = [adamw]
        if muon:
            for group in adamw.param_groups:
                group["boost"] = _BOOST
            self._parts.append(Muon(matrices, settings.weight_decay, precision))
        self._weights, self._clip_norm = list(trained.values()), settings.clip_norm

    def step(self, rate: float) -> Tensor:
        """Apply and clear the gradients. Returns 1 if they were not finite, and were ignored, or else 0."""
        norm = nn.utils.get_total_norm([weight.grad for weight in self._weights if weight.grad is not None])
        broken, excess = (~norm.isfinite()).float(), (norm / self._clip_norm).clamp(min=1)
        for part in self._parts:
            # AdamW's fused step reads these two, as it does for torch's GradScaler, so clipping costs no pass.
            part.grad_scale, part.found_inf = excess, broken  # type: ignore[attr-defined]
            for group in part.param_groups:
                group["lr"] = rate * group.get("boost", 1)
            part.step()
            part.zero_grad()
        return broken

    def state_dict(self) -> dict[str, Tensor]:
        return {
            f"{number}.{index}.{name}": tensor
            for number, part in enumerate(self._parts)
            for index, state in part.state_dict()["state"].items()
            for name, tensor in state.items()
        }

    def load_state_dict(self, tensors: dict[str, Tensor]) -> None:
        states: list[dict[int, dict[str, Tensor]]] = [defaultdict(dict) for _ in self._parts]
        for key, tensor in tensors.items():
            number, index, name = key.split(".")
            states[int(number)][int(index)][name] = tensor
        for part, state in zip(self._parts, states, strict=True):
            part.load_state_dict(part.state_dict() | {"state": dict(state)})
