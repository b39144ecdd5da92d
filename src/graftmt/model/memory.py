"""Getting a fast allocator's behaviour from glibc, without the user's help."""

import ctypes
import platform


def keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel, and every step would then fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2**31 - 1)
        libc.mallopt(mmap_max, 0)
