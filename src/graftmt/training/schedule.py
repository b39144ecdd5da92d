"""Where a training stands: its step, its learning rate, and when it ends."""

import math
from dataclasses import dataclass, field
from typing import Self

from graftmt.training.settings import Training


@dataclass
class Progress:
    cooldown_start: int
    end: int
    step: int = 0
    best_step: int | None = None
    best_score: float = -math.inf
    stale: int = 0  # validations since the best one
    seconds: float = 0
    curve: list[dict[str, float]] = field(default_factory=list)

    @classmethod
    def start(cls, settings: Training, steps_per_epoch: int) -> Self:
        end = math.ceil(min(settings.epochs * steps_per_epoch, settings.steps or math.inf))
        return cls(end - int(end * settings.cooldown), end)

    def rate(self, settings: Training) -> float:
        """The learning rate of the coming step."""
        warmed = (self.step + 1) / max(1, min(settings.warmup, self.cooldown_start))
        factor = min(warmed, warmed**-0.5 if settings.decay == "inverse-sqrt" else 1)
        if self.step >= self.cooldown_start:
            factor *= (self.end - self.step) / (self.end - self.cooldown_start + 1)
        return settings.learning_rate * factor

    def record(self, score: float, settings: Training) -> bool:
        """Note a dev score and say whether it is the best so far. A plateau brings the end forward."""
        improved = score > self.best_score
        if improved:
            self.best_step, self.best_score, self.stale = self.step, score, 0
        elif self.step > settings.warmup:
            self.stale += 1
        if self.stale >= settings.patience and self.step < self.cooldown_start:
            self.cooldown_start, self.end = self.step, min(self.end, round(self.step / (1 - settings.cooldown)))
        return improved
