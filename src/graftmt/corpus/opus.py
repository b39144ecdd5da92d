"""The two sides of an OPUS archive in Moses format."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from graftmt.errors import UserError


def members(archive: Path, langs: Sequence[str]) -> list[zipfile.Path]:
    """Members are found by their last extension, since the rest of the name varies between releases."""
    try:
        names = zipfile.ZipFile(archive).namelist()
    except zipfile.BadZipFile:
        raise UserError(f"{archive} is not a whole zip archive: delete its folder and run again") from None
    found = []
    for lang in langs:
        fitting = [name for name in names if name.endswith(f".{lang}")]
        if len(fitting) != 1:
            raise UserError(f"{archive} must hold one file that ends in .{lang}, but holds: {', '.join(names)}")
        found.append(zipfile.Path(archive, fitting[0]))
    return found
