"""The lines that were said, on disk where only their owner can read them."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from hwamei.errors import StorageError
from hwamei.system.storage import atomic_path, folder_lock, read_bytes, storage_errors

MAX_LINES = 500

_FORMAT = 1


def with_lines(history: Sequence[str], said: Iterable[str]) -> list[str]:
    """Adds the lines `said`, oldest first, to a history that has the newest first and each only once."""
    return list(dict.fromkeys([*reversed(list(said)), *history]))[:MAX_LINES]


class HistoryFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "history.json"

    def load(self) -> list[str]:
        """Reads the lines. A file that is damaged or newer raises StorageError, and so is not written over."""
        try:
            stored = json.loads(read_bytes(self.path))
            lines = stored["lines"] if stored["format"] == _FORMAT else None
        except (FileNotFoundError, NotADirectoryError):
            return []
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            lines = None
        if not (isinstance(lines, list) and all(isinstance(line, str) for line in lines)):
            raise StorageError(
                "{path} is unreadable or from a newer Hwamei, so no history is saved. Clear the history to start anew.",
                path=self.path,
            )
        return lines

    def add(self, said: Iterable[str]) -> None:
        with folder_lock(self.path.parent):
            content = json.dumps({"format": _FORMAT, "lines": with_lines(self.load(), said)}, ensure_ascii=False)
            with atomic_path(self.path, private=True) as draft:
                draft.touch(0o600)
                draft.write_bytes(content.encode())

    def clear(self) -> None:
        with storage_errors(self.path):
            self.path.unlink(missing_ok=True)
