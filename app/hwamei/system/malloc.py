"""Keeps glibc from holding on to freed memory. With any other C library this does nothing."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Makes all threads share a heap, or each keeps its longest sentence's memory. Call it before any starts."""
    _call("mallopt", _M_ARENA_MAX, 1)


def release_memory() -> None:
    """Returns freed memory to the system. Call it after dropping a graph or ending a request."""
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
