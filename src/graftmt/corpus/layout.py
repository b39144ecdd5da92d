"""What a study says about a single file. Planning needs this, and none of the readers."""

from typing import Literal

from graftmt.section import Section

Format = Literal["tsv", "csv", "xlsx", "jsonl", "tmx", "po"]


class Layout(Section):
    """How a single file holds its pairs."""

    format: Format
    columns: tuple[int, int] | tuple[str, str] | None = None
