"""Reads and writes caches of arrays, such as what an engine made of a recording. They can always be made again."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]

_STAMP = "_stamp"


def to_npz(arrays: Arrays, stamp: str) -> bytes:
    """Returns a cache file's bytes. The stamp identifies what the arrays were made from."""
    return packed({_STAMP: np.array(stamp), **arrays})


def packed(arrays: Mapping[str, Any]) -> bytes:
    """Returns the arrays as an .npz file."""
    content = io.BytesIO()
    np.savez(content, **arrays)  # Before NumPy 2.2, `allow_pickle` here would be stored as one more array.
    return content.getvalue()


def read_cache(path: Path, stamp: str | None) -> Arrays | None:
    """Returns a cache's arrays, or None if it is missing, damaged or stale. With no stamp, it is never stale."""
    try:
        with np.load(io.BytesIO(path.read_bytes()), allow_pickle=False) as stored:
            if stamp not in (None, stored[_STAMP].item()):
                return None
            return {name: stored[name] for name in stored.files if name != _STAMP}
    except Exception:  # numpy passes on whatever zipfile, zlib or its header parser raise.
        return None
