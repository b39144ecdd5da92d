"""A model's size and a training's length, for studies that state neither. Both follow from the amount of text."""

from collections.abc import Sequence

from graftmt.model.architecture import Architecture
from graftmt.training.settings import Training

# The most pairs for each shape. More get the defaults of `Architecture`.
_SHAPES = {20_000: (2, 128, 384), 200_000: (3, 192, 768)}
# A phase's length, against what its text alone would take. The others are for the last corpus, the child's.
_ON_ALL_TEXT = {"parent": 0.5, "second_parent": 0.25, "multilingual": 1.0, "pretraining": 1.0}
_ON_THE_CHILD = {"scratch": 1.5, "hybrid": 2.0, "child": 0.5, "graft": 2.5, "adapt": 0.5}
_FEWEST_STEPS = 200


def shape_for(pairs: int) -> Architecture:
    for most, (layers, width, inner) in _SHAPES.items():
        if pairs <= most:
            return Architecture(encoder_layers=layers, width=width, feedforward=inner)
    return Architecture()


def with_length(settings: Training, phase: str, tokens: Sequence[int]) -> Training:
    """`tokens` are each corpus's. A text of 50,000 takes 20 passes, and one ten times as large takes half as many."""
    text = sum(tokens) if phase in _ON_ALL_TEXT else tokens[-1]
    passes = 20 * (text / 50_000) ** -0.3 * (_ON_ALL_TEXT | _ON_THE_CHILD)[phase]
    steps = max(_FEWEST_STEPS, round(text * passes / settings.batch_tokens))
    return settings.model_copy(
        update={"steps": steps, "validate_every": settings.validate_every or max(50, steps // 12)}
    )
