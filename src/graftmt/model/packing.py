"""A batch of sentences laid end to end, so that matrix products never run on padding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

# Matrix libraries prepare a routine for each new shape. Rounding the rows up keeps shapes few.
ROW_MULTIPLE = 32


@dataclass(frozen=True)
class Packed:
    tokens: Tensor  # [rows]; -1 in the filler rows after the last sentence
    positions: Tensor  # [rows]
    offsets: np.ndarray  # [sentences + 1]: the row where each sentence starts
    grid: Tensor  # [sentences, longest]: the row of each token, for operations that need a rectangle
    mask: Tensor  # [sentences, longest]: where the grid holds a token
    cells: Tensor  # [rows]: each row's place in the flattened grid

    def spread(self, rows: Tensor) -> Tensor:
        """[rows, width] -> [sentences, longest, width]."""
        return rows.index_select(0, self.grid.flatten()).unflatten(0, self.grid.shape)

    def gather(self, rectangle: Tensor) -> Tensor:
        """[sentences, longest, width] -> [rows, width]."""
        return rectangle.flatten(0, 1).index_select(0, self.cells)


def _rounded(size: int, coarse: bool, multiple: int = 1) -> int:
    """Coarse sizes come four to an octave, so they waste under a fifth."""
    if coarse:
        multiple = max(multiple, 8, 2 ** (size.bit_length() - 3))
    return size + -size % multiple


def pack(tokens: np.ndarray, lengths: np.ndarray, device: torch.device, coarse: bool = False) -> Packed:
    """Lay out sentences, given as their concatenated token ids and their lengths.

    `coarse` keeps to a few shapes, each of which a CUDA graph then has to record only once.
    """
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    count, longest = int(offsets[-1]), _rounded(int(lengths.max()), coarse)
    spare = ((0, _rounded(len(lengths), coarse) - len(lengths)), (0, 0))
    mask = np.arange(longest) < lengths[:, None]
    rows = np.zeros((3, _rounded(count, coarse, ROW_MULTIPLE)), np.int64)
    rows[0, :count], rows[0, count:] = tokens, -1
    rows[2, :count] = np.flatnonzero(mask)
    rows[1] = rows[2] % longest
    grid = np.pad((offsets[:-1, None] + np.arange(longest)) * mask, spare)
    ids, positions, cells = _send(rows, device)
    return Packed(ids, positions, offsets, _send(grid, device), _send(np.pad(mask, spare, "edge"), device), cells)


def pack_lists(sentences: Sequence[Sequence[int]], device: torch.device) -> Packed:
    return pack(np.concatenate(sentences), np.array([len(ids) for ids in sentences]), device)


def _send(array: np.ndarray, device: torch.device) -> Tensor:
    tensor = torch.from_numpy(array)
    # A copy from pinned memory does not make the host wait for the GPU.
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)
