"""Take a finished model. The copy is checked, and later jobs no longer depend on the original's place."""

from pathlib import Path

from graftmt.model.folder import Model


def run(output: Path, folder: Path) -> None:
    Model.load(folder).save(output)
