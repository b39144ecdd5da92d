"""What a study says about its tables."""

from pydantic import Field

from graftmt.section import Section


class Mark(Section):
    """A sign beside each score that is significantly better than a baseline's."""

    symbol: str = Field(description="The sign. Against one baseline, only the strictest that applies is shown.")
    against: str = Field(description="The baseline's method.")
    p: float = Field(0.05, gt=0, lt=1, description="The level.")


class Table(Section):
    """A table of scores. It builds only the systems that it shows or compares with."""

    caption: str = Field("BLEU and chrF on the test sets.", description="The text above it.")
    methods: list[str] | None = Field(None, description="Its methods, in order. By default the floors and all.")
    children: list[str] | None = Field(None, description="Only these children.")
    parents: list[str] | None = Field(None, description="Only these parents, and systems without one.")
    marks: list[Mark] | None = Field(None, description="By default `+` for beating `scratch` at p < 0.05.")
    holm: bool = Field(True, description="Correct p-values for all of the table's comparisons with a baseline.")
