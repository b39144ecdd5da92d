"""Handing tensors to the kernels."""

from functools import lru_cache

import numba
import numpy as np
import torch
from torch import Tensor


def view(tensor: Tensor) -> np.ndarray:
    """The tensor's own memory as a matrix; a vector becomes one row."""
    tensor = tensor.detach()
    array = (tensor.view(torch.uint16) if tensor.dtype == torch.bfloat16 else tensor).numpy()
    return array if array.ndim == 2 else array[None]


def scratch(*shape: int) -> np.ndarray:
    """Uninitialised fp32 memory. torch aligns it to cache lines, which NumPy does not."""
    return torch.empty(shape, dtype=torch.float32).numpy()


def threads() -> int:
    """Give Numba as many threads as torch has, and return that number."""
    return _adopt(torch.get_num_threads())


@lru_cache(maxsize=1)
def _adopt(wanted: int) -> int:
    count = min(wanted, numba.config.NUMBA_NUM_THREADS)
    numba.set_num_threads(count)
    torch.set_num_threads(wanted)  # as Numba starts, it widens the OpenMP pool that the two share
    return count
