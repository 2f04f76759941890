"""Large read-only dictionaries and arrays that open in milliseconds and take little more memory than their text."""

import gzip
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.errors import StorageError
from hwamei.system.paths import RESOURCES

TABLES = RESOURCES / "pronunciation"


class Table:
    """A gzipped file of sorted lines: a key, then its fields, separated by tabs."""

    def __init__(self, name: str) -> None:
        path = TABLES / name
        try:
            self._text = gzip.decompress(path.read_bytes())
        except (OSError, EOFError, zlib.error) as error:
            raise damaged(path) from error
        line_ends = np.flatnonzero(np.frombuffer(self._text, np.uint8) == ord("\n"))
        self._line_starts = np.concatenate([[0], line_ends[:-1] + 1]).astype(np.uint32).data

    def get(self, key: str) -> list[str] | None:
        start = self._find(key + "\t")
        return None if start is None else self._fields_at(start)[1:]

    def has_prefix(self, prefix: str) -> bool:
        return self._find(prefix) is not None

    def rows(self) -> Iterator[list[str]]:
        return map(self._fields_at, self._line_starts)

    def _fields_at(self, start: int) -> list[str]:
        return self._text[start : self._text.index(b"\n", start)].decode().split("\t")

    def _find(self, prefix: str) -> int | None:
        wanted = prefix.encode(errors="surrogatepass")
        text, length = self._text, len(wanted)
        line = bisect_left(self._line_starts, wanted, key=lambda start: text[start : start + length])
        if line < len(self._line_starts) and text.startswith(wanted, self._line_starts[line]):
            return self._line_starts[line]
        return None


@cache
def rule_file(name: str) -> tuple[str, ...]:
    """Reads the lines of a file of rules, without comments and blank lines."""
    path = TABLES / name
    try:
        lines = path.read_text(encoding="utf-8").splitlines()
    except (OSError, UnicodeError) as error:
        raise damaged(path) from error
    return tuple(line for line in lines if line and not line.startswith("#"))


def damaged(path: Path) -> StorageError:
    return StorageError("The dictionary {path} is missing or damaged. Install Hwamei again.", path=path)


def load_arrays(name: str) -> dict[str, NDArray[Any]]:
    """Maps a file of arrays into memory. It is one record, with a field for each array."""
    path = TABLES / name
    try:
        record = np.asarray(np.load(path, mmap_mode="r"))
    except (OSError, ValueError, EOFError) as error:
        raise damaged(path) from error
    return {field: record[field][0] for field in record.dtype.names or ()}
