"""Tells whether a file has the right hash, without reading hundreds of megabytes at every start."""

import contextlib
import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from hwamei.errors import StorageError
from hwamei.system.storage import write_atomically

FORMAT_VERSION = 1
BLOCK_BYTES = 1 << 20

OnBytes = Callable[[int], None]
"""Told how many bytes of one file are done. It may raise Cancelled."""


def sha256_of(path: Path, on_bytes: OnBytes | None = None) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(BLOCK_BYTES):
            digest.update(block)
            if on_bytes:
                on_bytes(stream.tell())
    return digest.hexdigest()


class HashCache:
    """Remembers each file's hash for as long as its size and times stay the same.

    Any write changes those, so only decay of the disk itself goes unnoticed until `measure` is called.
    """

    # Also in memory, for a models folder that cannot be written.
    _records: ClassVar[dict[Path, dict[str, object]]] = {}

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def sha256(self, path: Path, on_bytes: OnBytes | None = None) -> str | None:
        """Returns the file's hash, or None if it cannot be read."""
        return self.known(path) or self.measure(path, on_bytes)

    def known(self, path: Path) -> str | None:
        """Returns the file's hash if that needs no long read."""
        try:
            if path.stat().st_size <= BLOCK_BYTES:
                return sha256_of(path)
            state = _state(path)
            record = self._records.get(path)
            if record is None or record["state"] != state:
                record = json.loads(self._record_path(path).read_bytes())
            is_current = record["format"] == FORMAT_VERSION and record["state"] == state
            return str(record["sha256"]) if is_current else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def measure(self, path: Path, on_bytes: OnBytes | None = None) -> str | None:
        """Hashes the whole file, whatever is remembered."""
        try:
            state = _state(path)
            sha256 = sha256_of(path, on_bytes)
        except OSError:
            return None
        self._write(path, state, sha256)
        return sha256

    def remember(self, path: Path, sha256: str) -> None:
        self._write(path, _state(path), sha256)

    def _write(self, path: Path, state: list[int], sha256: str) -> None:
        if state[0] > BLOCK_BYTES:
            record = self._records[path] = {"format": FORMAT_VERSION, "state": state, "sha256": sha256}
            with contextlib.suppress(StorageError):
                write_atomically(self._record_path(path), json.dumps(record).encode())

    def _record_path(self, path: Path) -> Path:
        key = hashlib.sha256(bytes(path.absolute())).hexdigest()[:16]
        return self._folder / f"{key}.json"


def _state(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
