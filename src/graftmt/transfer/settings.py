"""The settings of the `adapt` and `backtranslate` stages. Needs no torch."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from graftmt.section import Section


class Adaptation(Section):
    """What `adapt` stages train, and on which objectives."""

    objectives: list[Literal["gan", "mlm", "tlm", "dae"]] = Field(
        ["gan", "mlm"], min_length=1, description="Taken in turn."
    )
    layers: PositiveInt | Literal["all"] = Field(1, description="How many of the first layers form T1.")
    turn: PositiveInt = Field(8, description="Steps in a turn. MLM takes twice as many, as in the paper.")
    mask_rate: float = Field(0.1, gt=0, lt=1, description="The share of tokens that MLM hides.")
    adversarial_weight: PositiveFloat = Field(1.0, description="The weight of T1's loss against the discriminator.")


class Backtranslation(Section):
    """How synthetic text is made."""

    reverse: str = Field("scratch", description="The recipe of the reverse model, run with all sides swapped.")
    lines: PositiveInt = Field(2_000_000, description="The most lines to translate.")
