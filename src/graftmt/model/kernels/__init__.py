"""Fused CPU kernels, compiled by Numba so that users need no C compiler. A GPU run never imports Numba."""

import importlib
from typing import Any

import torch

LANES = 16
_MODULES = {"Attention": "attention", "ProjectedLoss": "loss", "AddNorm": "rows", "Bias": "rows", "Dropout": "rows"}


def fits(tensor: torch.Tensor, width: int) -> bool:
    """Whether the kernels can take this tensor, in runs of `width` columns."""
    eager = tensor.is_cpu and not torch.compiler.is_compiling()
    return eager and tensor.dtype in (torch.float32, torch.bfloat16) and width % LANES == 0


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
