"""<engine>.npz: what an engine made of a recording. It can always be made again."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]

_STAMP = "_stamp"


def to_npz(arrays: Arrays, stamp: str) -> bytes:
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **{_STAMP: np.array(stamp), **arrays})
    return content.getvalue()


def read_cache(path: Path, stamp: str) -> Arrays | None:
    """None if it is missing, stale or damaged. The zip's checksums reveal damage."""
    try:
        with np.load(io.BytesIO(path.read_bytes()), allow_pickle=False) as stored:
            if stored[_STAMP].item() != stamp:
                return None
            return {name: stored[name] for name in stored.files if name != _STAMP}
    except Exception:  # numpy passes on whatever zipfile, zlib or its header parser raise.
        return None
