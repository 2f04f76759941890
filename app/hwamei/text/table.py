"""Large read-only dictionaries and arrays that open in milliseconds and take no more memory than their files."""

import zlib
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.errors import StorageError
from hwamei.system.paths import RESOURCES

TABLES = RESOURCES / "pronunciation"
_GZIP_HEADER_BYTES, _GZIP_WBITS = 10, 31
_KEPT_BLOCKS = 256


class Table:
    """Sorted lines: a key, then its fields, separated by tabs.

    The file is a series of small gzip members with one header, and a look-up unpacks only the one that it needs.
    """

    def __init__(self, name: str) -> None:
        self._path = TABLES / name
        try:
            packed = self._path.read_bytes()
            self._header = packed[:_GZIP_HEADER_BYTES]
            self._members = packed.split(self._header)[1:]
        except (OSError, ValueError) as error:
            raise damaged(self._path) from error
        self._numbers = range(len(self._members))
        self._block, self._first_line = lru_cache(_KEPT_BLOCKS)(self._unpacked), cache(self._read_first_line)
        self._block(self._numbers[-1])  # Fails if the file was cut short.

    def get(self, key: str) -> list[str] | None:
        line = self._find(key + "\t")
        return None if line is None else line.decode().split("\t")[1:]

    def has_prefix(self, prefix: str) -> bool:
        return self._find(prefix) is not None

    def rows(self) -> Iterator[list[str]]:
        for number in self._numbers:
            yield from (line.split("\t") for line in self._unpacked(number).decode().split("\n")[1:-1])

    def _find(self, prefix: str) -> bytes | None:
        """Returns the first line that begins with `prefix`."""
        wanted = prefix.encode(errors="surrogatepass")
        after = bisect_left(self._numbers, wanted, key=self._first_line)
        if after and (start := (block := self._block(after - 1)).find(b"\n" + wanted) + 1):
            return block[start : block.index(b"\n", start)]
        line = self._first_line(after) if after in self._numbers else b""
        return line if line.startswith(wanted) else None

    def _read_first_line(self, number: int) -> bytes:
        return self._unpacked(number).split(b"\n", 2)[1]

    def _unpacked(self, number: int) -> bytes:
        """Returns a member's lines, with a line break before the first too."""
        try:
            return b"\n" + zlib.decompress(self._header + self._members[number], _GZIP_WBITS)
        except zlib.error as error:
            raise damaged(self._path) from error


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
