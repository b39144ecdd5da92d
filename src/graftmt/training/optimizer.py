"""One update of all trainable weights, with clipping, and no wait for the device.

torch's optimiser classes import its compiler, which takes over a second in every job. So AdamW is used as a function.
"""

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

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
        decayed = tables if muon else tables + matrices
        self._groups = [(decayed, settings.weight_decay), (vectors, 0.0)]
        self._moments = {
            weight: {
                "exp_avg": torch.zeros_like(weight),
                "exp_avg_sq": torch.zeros_like(weight),
                "step": torch.zeros((), device=weight.device),
            }
            for weight in (*decayed, *vectors)
        }
        self._muon = Muon(matrices if muon else [], settings.weight_decay, precision)
        self._boost = _BOOST if muon else 1
        self._weights, self._clip_norm = list(trained.values()), settings.clip_norm

    @torch.no_grad()
    def step(self, rate: float) -> Tensor:
        """Apply and clear the gradients. Returns 1 if they were not finite, and were ignored, or else 0."""
        norm = nn.utils.get_total_norm([weight.grad for weight in self._weights if weight.grad is not None])
        broken, excess = (~norm.isfinite()).float(), (norm / self._clip_norm).clamp(min=1)
        for weights, decay in self._groups:
            grads = {weight: weight.grad for weight in weights if weight.grad is not None}
            means, squares, steps = (
                [self._moments[weight][name] for weight in grads] for name in ("exp_avg", "exp_avg_sq", "step")
            )
            # The fused step divides by `grad_scale` as it goes, so clipping costs no pass.
            adamw(
                list(grads), list(grads.values()), means, squares, [], steps,
                fused=True, grad_scale=excess, found_inf=broken, amsgrad=False, maximize=False,
                beta1=0.9, beta2=0.98, eps=1e-8, lr=rate * self._boost, weight_decay=decay,
            )  # fmt: skip
        self._muon.step(rate, excess)
        for weight in self._weights:
            weight.grad = None
        return broken

    def state_dict(self) -> dict[str, Tensor]:
        adam = enumerate(self._moments.values())
        state = {f"0.{index}.{name}": tensor for index, moments in adam for name, tensor in moments.items()}
        return state | {f"1.{index}.momentum": tensor for index, tensor in self._muon.momenta.items()}

    def load_state_dict(self, tensors: dict[str, Tensor]) -> None:
        own = self.state_dict()
        for name, tensor in tensors.items():
            own[name].copy_(tensor)
