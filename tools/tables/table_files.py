"""Writes the dictionaries and arrays that hwamei.text.table reads."""

import gzip
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.text.table import TABLES

BLOCK_LINES = 200


def write_table(name: str, rows: Mapping[str, Sequence[str]]) -> None:
    lines = sorted(("\t".join([key, *fields]) + "\n").encode() for key, fields in rows.items())
    blocks = (b"".join(lines[start : start + BLOCK_LINES]) for start in range(0, len(lines), BLOCK_LINES))
    (TABLES / name).write_bytes(b"".join(gzip.compress(block, mtime=0) for block in blocks))


def write_arrays(name: str, **arrays: NDArray[Any]) -> None:
    fields = np.dtype([(field, array.dtype, array.shape) for field, array in arrays.items()], align=True)
    # Not over the old file, which this process may have mapped.
    (TABLES / name).unlink(missing_ok=True)
    np.save(TABLES / name, np.array([tuple(arrays.values())], fields))
