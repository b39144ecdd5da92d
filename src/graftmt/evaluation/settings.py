"""What a study says about its tables."""

from typing import Literal

from pydantic import Field, PositiveInt

from graftmt.section import Section


class Mark(Section):
    """A sign beside each score that is significantly better than a baseline's."""

    symbol: str = Field(description="The sign. Against one baseline, only the strictest that applies is shown.")
    against: str = Field(description="The baseline's method.")
    p: float = Field(0.05, gt=0, lt=1, description="The level.")


class Selection(Section):
    """Some of a study's systems."""

    methods: list[str] | None = Field(None, description="Only these methods, in this order. Floors are methods here.")
    children: list[str] | None = Field(None, description="Only these children.")
    parents: list[str] | None = Field(None, description="Only these parents, and systems without one.")


class Table(Selection):
    """A table builds only the systems that it shows or compares with."""

    kind: Literal["scores", "examples", "corpora"] = Field("scores", description="What it shows.")
    caption: str = Field("BLEU and chrF on the test sets.", description="The text above it.")
    also: list[Selection] = Field([], description="Further rows.")
    marks: list[Mark] | None = Field(None, description="By default `+` for beating `scratch` at p < 0.05.")
    holm: bool = Field(True, description="Correct p-values for all of the table's comparisons with a baseline.")
    quoted: dict[str, dict[str, float]] = Field({}, description="A paper's BLEU, by child and `METHOD [PARENT]`.")
    plot: str | None = Field(None, description="Also draw NAME.png, with this label under the methods.")
    examples: PositiveInt = Field(3, description="How many sentences an `examples` table shows.")
