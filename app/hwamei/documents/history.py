"""Keeps a document's earlier texts, and erases some when there are too many."""

import re
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from hwamei.documents.positions import common_length
from hwamei.system import storage

MAX_VERSIONS = 30
MAX_BYTES = 50_000_000

_NAME = re.compile(r"(\d{1,19})-(\d{1,9})")
_LARGE_LOSS_CHARACTERS = 40
_INTERVAL_S = 600
_PROTECTED_NEWEST = 10


@dataclass(frozen=True)
class Version:
    """An earlier text. Its folder holds the same files as a document's, and is named by the other two fields."""

    folder: Path
    replaced_ns: int
    lost_characters: int
    """How much of it the next text lacked."""

    @property
    def replaced(self) -> datetime:
        return datetime.fromtimestamp(self.replaced_ns // 10**9, UTC).astimezone()


def is_large_loss(lost_characters: int, lost_share: float) -> bool:
    """Tells whether so much of a text was removed that it must be kept, however recently another was."""
    return lost_characters >= _LARGE_LOSS_CHARACTERS or lost_share > 0.5


class History:
    """The earlier texts of one document. Callers that change it hold the library's lock."""

    def __init__(self, document_folder: Path) -> None:
        self.folder = document_folder / "history"

    def versions(self) -> list[Version]:
        """Lists them, newest first."""
        named = ((path, _NAME.fullmatch(path.name)) for path in storage.subfolders(self.folder))
        versions = [Version(path, int(name[1]), int(name[2])) for path, name in named if name]
        return sorted(versions, key=lambda version: -version.replaced_ns)

    def folder_for(self, old: bytes, new: bytes, *, always: bool = False) -> Path | None:
        """Gives the folder in which to keep the UTF-8 text `old` as `new` replaces it, or None.

        A large loss is always kept, and small corrections every few minutes.
        """
        lost = _lost_part(old, new)
        if not (lost or (always and old != new)) or not old or old.isspace():
            return None
        now_ns, newest_ns = time.time_ns(), next((version.replaced_ns for version in self.versions()), 0)
        characters = len(lost.decode(errors="replace"))
        is_large = is_large_loss(characters, len(lost) / len(old))
        if always or is_large or abs(now_ns - newest_ns) > _INTERVAL_S * 10**9:
            return self.folder / f"{max(now_ns, newest_ns + 1)}-{characters}"
        return None

    def trim(self) -> None:
        """Erases what is past the limits. Of the older texts, those of which the least was lost go first."""
        versions = self.versions()
        older = sorted(versions[_PROTECTED_NEWEST:], key=lambda version: -version.lost_characters)
        ranked = [*versions[:_PROTECTED_NEWEST], *older]
        room_bytes = MAX_BYTES
        for rank, version in enumerate(ranked):
            size_bytes = sum(file.stat().st_size for file in version.folder.iterdir())
            if rank < MAX_VERSIONS and (size_bytes <= room_bytes or not rank):
                room_bytes -= size_bytes
            else:
                storage.remove(version.folder)


def _lost_part(old: bytes, new: bytes) -> bytes:
    """Gives `old` from its first changed byte to its last. Decoding a whole book would hold up the typing."""
    first, second = np.frombuffer(old, np.uint8), np.frombuffer(new, np.uint8)
    before = common_length(first, second)
    return old[before : len(old) - common_length(first[before:][::-1], second[before:][::-1])]
