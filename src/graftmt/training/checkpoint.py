"""The state from which an interrupted training goes on: one file, replaced in one step."""

import json
import os
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from graftmt.errors import UserError
from graftmt.training.schedule import Progress

Parts = Mapping[str, Mapping[str, Tensor]]


def _checksum(tensors: Mapping[str, Tensor], progress: str) -> str:
    value = zlib.crc32(progress.encode())
    for name in sorted(tensors):
        value = zlib.crc32(tensors[name].flatten().view(torch.uint8).numpy().data, value)
    return str(value)


def save(path: Path, progress: Progress, parts: Parts) -> None:
    tensors = {f"{part}/{name}": tensor.cpu() for part, named in parts.items() for name, tensor in named.items()}
    partial, state = path.with_suffix(".partial"), json.dumps(asdict(progress))
    try:
        save_file(tensors, partial, {"progress": state, "checksum": _checksum(tensors, state)})
    except SafetensorError as error:
        partial.unlink(missing_ok=True)
        raise UserError(f"cannot write {path}: {error}. The last checkpoint is kept: make room and run again") from None
    with partial.open("rb+") as stream:
        os.fsync(stream.fileno())
    partial.replace(path)


def load(path: Path) -> tuple[Progress, dict[str, dict[str, Tensor]]]:
    try:
        with safe_open(path, "pt") as file:
            metadata, tensors = file.metadata(), {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        if metadata["checksum"] != _checksum(tensors, metadata["progress"]):
            raise ValueError("its checksum is wrong")
    except (SafetensorError, ValueError, KeyError) as error:
        raise UserError(f"the checkpoint {path} is damaged ({error}): delete it to start this stage again") from None
    parts: dict[str, dict[str, Tensor]] = {}
    for key, tensor in tensors.items():
        part, name = key.split("/")
        parts.setdefault(part, {})[name] = tensor
    return Progress(**json.loads(metadata["progress"])), parts
