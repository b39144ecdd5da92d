"""The settings and limits of search. Needs no torch."""

from collections.abc import Iterator, Sequence

from pydantic import Field, NonNegativeFloat, PositiveInt

from graftmt.model.architecture import MAX_POSITIONS
from graftmt.section import Section


class Decoding(Section):
    """How translations are searched for."""

    beam: PositiveInt = Field(4, description="Hypotheses kept at each step; 1 is greedy search.")
    length_penalty: NonNegativeFloat = Field(1.0, description="Scores are divided by length to this power.")
    search: list[NonNegativeFloat] | None = Field(None, description="Penalties to try instead; dev BLEU picks one.")
    no_repeat: int | None = Field(None, gt=1, description="No run of this many pieces may occur twice.")


def length_limit(source_tokens: int) -> int:
    """The most tokens that a translation may have, so that a loop ends soon."""
    return min(2 * source_tokens + 12, MAX_POSITIONS)


def batches_by_length(sentences: Sequence[Sequence[int]], tokens: int) -> Iterator[list[int]]:
    """Places of sentences, in batches of at most `tokens` with padding. The longest come first, to fail early."""
    order = sorted(range(len(sentences)), key=lambda index: -len(sentences[index]))
    start = 0
    while start < len(order):
        stop = start + max(1, tokens // len(sentences[order[start]]))
        yield order[start:stop]
        start = stop
