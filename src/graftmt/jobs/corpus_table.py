"""Write the table of corpus statistics."""

from pathlib import Path

from graftmt.evaluation.layout import Grid
from graftmt.jobs.records import read_record


def run(output: Path, caption: str, corpora: dict[str, Path], segmenter: str) -> None:
    records = {name: read_record(folder) for name, folder in corpora.items()}
    rows = [[name, *(f"{count:,}" for count in record.values())] for name, record in records.items()]
    notes = [
        f"Words are Moses tokens, or {segmenter} words for Chinese, in the training text.",
        "Dropped pairs failed cleaning, matched a dev or test line, or were over the corpus's limit.",
    ]
    Grid(caption, ["Corpus", *next(iter(records.values()))], rows, notes).write(output)
