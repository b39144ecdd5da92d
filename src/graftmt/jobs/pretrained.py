"""Take a finished model: one of our folders, or the files of a Marian checkpoint."""

from pathlib import Path

from graftmt.jobs.records import located
from graftmt.model.folder import Model
from graftmt.model.marian import read_marian


def run(output: Path, folder: Path | None = None, marian: tuple[Path, ...] = (), langs: tuple[str, ...] = ()) -> None:
    (Model.load(folder) if folder else read_marian(list(map(located, marian)), langs)).save(output)
