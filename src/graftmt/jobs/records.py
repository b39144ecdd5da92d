"""The small JSON file in which a job tells later ones what it found."""

import json
from pathlib import Path
from typing import Any

_NAME = "record.json"


def write_record(folder: Path, **fields: Any) -> None:
    (folder / _NAME).write_text(json.dumps(fields, indent=1, ensure_ascii=False), "utf-8")


def read_record(folder: Path) -> dict[str, Any]:
    return json.loads((folder / _NAME).read_bytes())


def located(path: Path) -> Path:
    """A user's own file, or the one in a download's folder."""
    return path / read_record(path)["name"] if path.is_dir() else path
