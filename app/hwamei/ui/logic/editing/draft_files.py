"""The draft and the place in it, on disk. They are two files, because the place changes with every sentence."""

import contextlib
import json
import threading
from dataclasses import asdict
from pathlib import Path
from typing import Any

from hwamei import storage
from hwamei.documents.document import Chapter, Cue
from hwamei.documents.outline import Outline
from hwamei.documents.positions import Span
from hwamei.errors import StorageError

_FORMAT = 1
_DAMAGE = (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError)


class DraftFiles:
    """Any thread may save. Saves are numbered, so a slow one never replaces a later one."""

    def __init__(self, home: Path) -> None:
        self._draft = home / "draft.json"
        self._place = home / "place.json"
        self._lock = threading.Lock()
        self._last_saved: dict[Path, int] = {}

    def load_draft(self) -> tuple[str, Outline]:
        """A file that cannot be used is moved aside, where no later save will replace it."""
        try:
            stored = _read(self._draft)
            chapters = (Chapter(str(part["title"]), int(part["start"]), 0) for part in stored["chapters"])
            cues = (
                Cue(int(part["number"]), float(part["start_s"]), float(part["end_s"]), int(part["start"]), 0)
                for part in stored["cues"]
            )
            return "" + stored["text"], Outline(str(stored["source"]), tuple(chapters), tuple(cues))
        except (FileNotFoundError, NotADirectoryError):
            return "", Outline()
        except _DAMAGE as error:
            with storage.storage_errors(self._draft):
                aside = self._draft.with_name(f"draft-{self._draft.stat().st_mtime_ns}.json")
                storage.rename(self._draft, aside)
            raise StorageError(
                "The last draft is damaged or from a newer Hwamei. It is kept as {path}.", path=aside
            ) from error

    def load_place(self) -> Span | None:
        with contextlib.suppress(*_DAMAGE):
            start, end = _read(self._place)["place"]
            return Span(int(start), int(end))
        return None

    def save_draft(self, number: int, text: str, outline: Outline) -> None:
        fields = asdict(outline)
        for part in (*fields["chapters"], *fields["cues"]):
            del part["end"]
        self._write(self._draft, number, {**fields, "text": text})

    def save_place(self, number: int, place: Span | None) -> None:
        self._write(self._place, number, {"place": place})

    def _write(self, path: Path, number: int, fields: dict[str, Any]) -> None:
        content = json.dumps({"format": _FORMAT, **fields}, ensure_ascii=False).encode("utf-8", "surrogatepass")
        with self._lock:
            if number > self._last_saved.get(path, -1):
                storage.write_atomically(path, content)
                self._last_saved[path] = number


def _read(path: Path) -> Any:
    stored = json.loads(path.read_bytes())
    if stored["format"] != _FORMAT:
        raise ValueError("format")
    return stored
