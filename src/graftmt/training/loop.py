"""The training loop of every objective: updates, validation, early stopping and exact resumption."""

import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import torch
from torch import Tensor, nn

from graftmt.errors import UserError
from graftmt.training import checkpoint, team
from graftmt.training.optimizer import Optimizer
from graftmt.training.schedule import Progress
from graftmt.training.settings import Training

_CHECK_EVERY = 20  # steps between looks at the device, which make the host wait for it
log = logging.getLogger(__name__)

# Measures of the model on dev. The one named "score", if any, selects the weights: higher is better.
Validate = Callable[[], dict[str, float]]
Watch = Callable[[dict[str, float]], None]  # is given each point of the learning curve


class Objective(Protocol):
    precision: torch.dtype
    steps_per_epoch: int

    @property
    def module(self) -> nn.Module:
        """What is trained and saved."""

    def loss(self, step: int) -> Tensor:
        """The loss of a step. It may draw on torch's generator, which is seeded for that step."""


def _stopwatch(earlier: float) -> Callable[[], float]:
    """Seconds from now on. Processor time caps them, so that a job on one core is not charged for other load."""
    wall, processor = time.monotonic(), time.process_time()
    return lambda: earlier + min(time.monotonic() - wall, time.process_time() - processor)


class Trainer:
    """With a `resume` file, a restarted training ends on the same weights as an unbroken one."""

    def __init__(self, objective: Objective, settings: Training, seed: int, resume: Path | None = None) -> None:
        self._objective, self._settings, self._seed, self._resume = objective, settings, seed, resume
        self._module = objective.module
        self._optimizer = Optimizer(self._module, settings, objective.precision)
        self._best: dict[str, Tensor] = {}
        # The sum of the finite losses and their number since the last validation, and broken steps in a row.
        self._tally = torch.zeros(3, device=next(self._module.parameters()).device)
        self.progress = Progress.start(settings, objective.steps_per_epoch)
        if resume and resume.exists():
            self._restore(resume)

    def step(self) -> None:
        seed = (self._seed + self.progress.step + team.rank() * 2**24) % 2**32
        torch.default_generator.manual_seed(seed)
        if self._tally.is_cuda:
            torch.cuda.manual_seed(seed)
        loss = self._objective.loss(self.progress.step)
        loss.backward()
        broken = self._optimizer.step(self.progress.rate(self._settings))
        self._tally += torch.stack([team.mean(loss.detach()).nan_to_num(0, 0, 0), 1 - broken, broken])
        self._tally[2] *= broken
        self.progress.step += 1

    def run(self, validate: Validate, validate_first: bool = False, watch: Watch = lambda point: None) -> Progress:
        """Train to the end and leave the best weights in the module. `validate_first` lets the given ones win."""
        progress = self.progress
        every = self._settings.validate_every or min(max(self._objective.steps_per_epoch, 50), 2000)
        elapsed, saved = _stopwatch(progress.seconds), time.monotonic()
        if validate_first and progress.step == 0:
            self._validate(validate)
        for point in progress.curve:
            watch(point)
        self._module.train()
        while progress.step < progress.end:
            self.step()
            progress.seconds = elapsed()
            due = progress.step % every == 0 or progress.step == progress.end
            if not due and progress.step % _CHECK_EVERY:
                continue
            self._check_finite()
            if due:
                self._validate(validate)
                watch(progress.curve[-1])
            late = time.monotonic() - saved >= self._settings.checkpoint_seconds
            if self._resume and late and not team.rank() and not self._tally[2]:
                self._save(self._resume)
                saved = time.monotonic()
        if self._best:
            self._module.load_state_dict(self._best)
        self._module.eval()
        progress.seconds = elapsed()
        return progress

    def _check_finite(self) -> None:
        if self._tally[2] >= min(_CHECK_EVERY // 2, self.progress.step):
            raise UserError(
                f"the loss has not been finite for {int(self._tally[2])} steps, up to step {self.progress.step}. "
                "Lower learning_rate or lengthen warmup. Any checkpoint is from before the fault"
            )

    def _validate(self, validate: Validate) -> None:
        progress = self.progress
        self._module.eval()
        with torch.no_grad():
            measures = team.by_leader(validate)
        self._module.train()
        if "score" in measures and progress.record(measures.pop("score"), self._settings):
            self._best = {name: tensor.clone() for name, tensor in self._module.state_dict().items()}
        if self._tally[1]:
            measures = {"train_loss": float(self._tally[0] / self._tally[1])} | measures
        self._tally[:2] = 0
        progress.curve.append({"step": progress.step, "seconds": round(progress.seconds, 2)} | measures)
        shown = ", ".join(f"{name.replace('_', ' ')} {value:.2f}" for name, value in measures.items())
        log.info("step %d/%d, %.0f s: %s", progress.step, progress.end, progress.seconds, shown)

    def _save(self, path: Path) -> None:
        states = {"weights": self._module.state_dict(), "optimizer": self._optimizer.state_dict()}
        checkpoint.save(path, self.progress, states | {"best": self._best, "loop": {"tally": self._tally}})

    def _restore(self, path: Path) -> None:
        self.progress, parts = checkpoint.load(path)
        self._module.load_state_dict(parts["weights"])
        self._optimizer.load_state_dict(parts["optimizer"])
        self._best = parts.get("best", {})
        self._tally.copy_(parts["loop"]["tally"])
        log.info("resuming at step %d", self.progress.step)
