"""Keeps glibc from holding on to freed memory. With any other C library this does nothing."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """A heap per thread would stay as large as that thread's longest sentence. Call it before any thread starts."""
    _call("mallopt", _M_ARENA_MAX, 1)


def release_memory() -> None:
    """Call it after dropping a graph or ending a request."""
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
