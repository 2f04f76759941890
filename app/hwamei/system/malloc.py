"""Sets how much freed memory the process holds on to. Most of this works only with glibc."""

import ctypes
import linecache
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_KEPT_FREE_BYTES, _LARGEST_HEAP_BLOCK_BYTES = 48 << 20, 8 << 20


def share_one_heap() -> None:
    """Makes all threads share a heap, or each keeps its longest sentence's memory. Call it before any starts."""
    _call("mallopt", _M_ARENA_MAX, 1)
    # Giving a sentence's working memory back after each step, and faulting it in again, takes a tenth of its time.
    _call("mallopt", _M_TRIM_THRESHOLD, _KEPT_FREE_BYTES)
    _call("mallopt", _M_MMAP_THRESHOLD, _LARGEST_HEAP_BLOCK_BYTES)


def release_memory() -> None:
    """Returns freed memory to the system. Call it after loading or dropping a graph."""
    # Qt's binding reads the source of every module that is imported after it, which Python would keep: 10 MB.
    linecache.clearcache()
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
