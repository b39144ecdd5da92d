"""Choosing the device and the precision, and preparing the process for them."""

import ctypes
import platform
from typing import Literal

import torch

Precision = Literal["auto", "bf16", "fp32"]


def choose_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    _keep_freed_memory()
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


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel, and every step would then fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2**31 - 1)
        libc.mallopt(mmap_max, 0)
