"""The settings of one training. Needs no torch."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from graftmt.section import Section


class Training(Section):
    """The rate warms up, holds, and cools down to zero. The best weights on dev are the ones kept.

    If a phase is given neither `epochs` nor `steps`, the amount of its text decides its steps.
    """

    optimizer: Literal["muon", "adamw"] = Field("muon", description="Muon leaves tables and vectors to AdamW.")
    learning_rate: PositiveFloat = Field(3e-3, description="The peak rate.")
    search: list[PositiveFloat] | None = Field(None, description="Peak rates to try instead; the best on dev is kept.")
    warmup: NonNegativeInt = Field(50, description="Steps to reach the peak.")
    decay: Literal["none", "inverse-sqrt"] = Field("none", description="What the rate does until the cool-down.")
    cooldown: float = Field(0.5, ge=0, lt=1, description="The last share of the steps, in which the rate falls.")
    epochs: PositiveFloat = Field(100, description="The most passes over the oversampled text.")
    steps: PositiveInt | None = Field(None, description="The most steps.")
    patience: PositiveInt = Field(4, description="Validations without a gain that start the cool-down early.")
    validate_every: PositiveInt | None = Field(None, description="Steps. By default an epoch, within 50 to 2,000.")
    select: Literal["chrf", "bleu", "loss"] = Field("chrf", description="The dev measure, with greedy search.")
    batch_tokens: PositiveInt = Field(1024, description="Target tokens in a batch.")
    max_tokens: int = Field(256, gt=1, le=512, description="Pairs with a longer side are skipped and counted.")
    dropout: float = Field(0.1, ge=0, lt=1, description="On embeddings and on each sub-layer's output.")
    split_rate: float | None = Field(None, gt=0, lt=1, description="The chance that a source piece is split in two.")
    word_dropout: float | None = Field(
        None, gt=0, lt=1, description="The chance that a piece is blanked, on each side."
    )
    label_smoothing: float = Field(0.1, ge=0, lt=1, description="Probability spread over the vocabulary.")
    weight_decay: NonNegativeFloat = Field(0.1, description="Decoupled decay of matrices and tables.")
    clip_norm: PositiveFloat = Field(1.0, description="The largest norm of a step's gradient.")
    checkpoint_seconds: NonNegativeFloat = Field(60, description="Time between checkpoints.")
    compile: bool = Field(False, description="Run the network through torch.compile, with CUDA graphs on a GPU.")
    precision: Literal["auto", "bf16", "fp32"] = Field("auto", description="`auto` is bf16 where hardware has it.")
