"""Keeping freed memory for the next tensor.

glibc hands large blocks back to the kernel, so every pass would fault its pages in anew.
"""

import ctypes
import platform

# From malloc.h; see mallopt(3).
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
USUAL_MMAP_MAX = 65536
NEVER = -1


def keep_freed_memory() -> None:
    if libc := _glibc():
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_TRIM_THRESHOLD, NEVER)


def release_freed_memory() -> None:
    if libc := _glibc():
        libc.mallopt(M_MMAP_MAX, USUAL_MMAP_MAX)
        libc.mallopt(M_TRIM_THRESHOLD, 2**26)
        libc.malloc_trim(0)


def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
