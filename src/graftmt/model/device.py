"""Choosing the device and the precision, and preparing the process for them."""

from typing import Literal

import torch

from graftmt.model.memory import keep_freed_memory

Precision = Literal["auto", "bf16", "fp32"]


def choose_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    keep_freed_memory()
    return torch.device("cpu")


def choose_precision(device: torch.device, wanted: Precision = "auto") -> torch.dtype:
    """bf16 where the hardware has it, since emulation is slower than fp32. fp16 is never used: it overflows."""
    if wanted != "auto":
        return torch.bfloat16 if wanted == "bf16" else torch.float32
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32
