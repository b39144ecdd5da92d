"""Methods as chains of stages. The built-in ones are in `recipes.yaml`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from graftmt.errors import UserError, unknown
from graftmt.section import Section
from graftmt.transfer.grafting import ALIGNED, Rows

# `siblings` are the other children of the same parents; `last_parent` is the second parent if there is one.
Role = Literal["child", "siblings", "parent", "second_parent", "last_parent", "synthetic"]
Phase = Literal[
    "scratch", "parent", "second_parent", "multilingual", "hybrid", "child", "graft", "adapt", "pretraining"
]
Adjustable = Literal["text", "subwords", "model", "training", "adaptation", "backtranslation", "decoding"]
Changes = dict[Adjustable, dict[str, Any]]


class Graft(Section):
    """Learn a vocabulary and fill its rows. As a first stage, it starts a new model."""

    text: list[Role] = Field(min_length=1, description="The corpora to learn from, each oversampled to the largest.")
    side: Literal["both", "new"] = Field("both", description="`new` is the side whose language the parent lacks.")
    rows: Rows = Field("equal", description="What the new pieces inherit.")
    extend: bool = Field(False, description="Keep the parent's pieces too, each language cut its own way.")

    @model_validator(mode="after")
    def _aligned_on_one_side(self) -> Self:
        if self.rows in ALIGNED and self.side != "new":
            raise ValueError(f"rows: {self.rows} needs side: new")
        if self.extend and self.side != "new":
            raise ValueError("extend needs side: new")
        return self


class Train(Section):
    """Train on translation. The last corpus gives the dev set, and the model's languages."""

    corpora: list[Role] = Field(min_length=1, description="Each but `synthetic` is oversampled to the largest.")
    phase: Phase = Field(description="Which part of the `training` settings applies.")
    weights: dict[Role, PositiveFloat] = Field({}, description="A corpus's share of an epoch, times the largest.")
    consistency: PositiveFloat | None = Field(None, description="The weight of ConsistTL's divergence from the parent.")


class Adapt(Section):
    """Train layers on text, by the `adaptation` settings: the grafted side's if there is one, or else the encoder's."""

    text: Literal["child", "parent"] = Field("child", description="The corpus.")
    languages: Literal["both", "shared"] = Field("both", description="With one vocabulary for both sides: which.")
    phase: Phase = Field("adapt", description="Which part of the `training` settings applies.")
    mirror: bool = Field(False, description="Afterwards, start the decoder's layers from the encoder's.")


class Backtranslate(Section):
    """Make the corpus `synthetic` from the parent's target text, by the `backtranslation` settings."""


class Gloss(Section):
    """Make the corpus `synthetic` from the parent's target text, with the phrases of the child's pairs.

    It is empty if the parent has another target language.
    """

    lines: PositiveInt = Field(500_000, description="The most lines to try. One with an unknown word is left out.")


class Shortlist(Section):
    """Learn which target pieces each source piece calls for. Search on a CPU then considers only those."""


class Step(Section):
    """One entry of a recipe: exactly one of these keys."""

    use: str | None = Field(None, description="The steps of another recipe.")
    set: Changes | None = Field(None, description="Settings for all later steps.")
    pretrained: str | None = Field(None, description="Start from a finished model.")
    graft: Graft | None = Field(None, description="A new vocabulary.")
    train: Train | None = Field(None, description="Translation training.")
    adapt: Adapt | None = Field(None, description="Training on text in one language.")
    shortlist: Shortlist | None = Field(None, description="Faster translation on CPUs, as a last step.")
    backtranslate: Backtranslate | None = Field(None, description="A synthetic corpus, from a reverse model.")
    gloss: Gloss | None = Field(None, description="A synthetic corpus, from the child's phrases.")

    @property
    def trains_on(self) -> frozenset[str]:
        return frozenset(self.train.corpora if self.train else [self.adapt.text] if self.adapt else [])

    @classmethod
    def expand(cls, given: Any) -> Any:
        if isinstance(given, str):
            return {given: {}}
        return (
            {key: {} if value is None else value for key, value in given.items()} if isinstance(given, dict) else given
        )

    @model_validator(mode="after")
    def _one_key(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError(f"a step has exactly one of {', '.join(type(self).model_fields)}; start each with '- '")
        return self


@cache
def built_in() -> dict[str, list[Step]]:
    recipes = yaml.safe_load(Path(__file__).with_name("recipes.yaml").read_bytes())
    return {name: [Step.model_validate(step) for step in steps] for name, steps in recipes.items()}


def unfold(name: str, recipes: Mapping[str, Sequence[Step]], inside: tuple[str, ...] = ()) -> Iterator[Step]:
    """A recipe's steps, with each `use` replaced by what it names."""
    if name not in recipes:
        raise UserError(unknown("method", name, recipes))
    if name in inside:
        raise UserError(f"the recipe '{name}' uses itself: {' -> '.join((*inside, name))}")
    for step in recipes[name]:
        yield from unfold(step.use, recipes, (*inside, name)) if step.use else [step]
