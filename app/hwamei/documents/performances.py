"""Stores the performances that texts name in their tags, each in the folder of every document that has named it."""

import contextlib
import dataclasses
import hashlib
import itertools
import json
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from hwamei.documents.entry import DAMAGE
from hwamei.errors import StorageError
from hwamei.system import storage
from hwamei.text.markup import has_tags
from hwamei.text.performance import Performance

FORMAT = 1

_FOLDER = "performances"
_NAME_LENGTH = 8
_NAME = re.compile(rf"[0-9a-f]{{{_NAME_LENGTH}}}")
_END_OF_TAG = re.compile(rf"({_NAME.pattern})\s?(?:\]\]|】】)")
_UNCLAIMED_S = 24 * 3600


class PerformanceStore:
    """Keeps a recording's performances under a name that follows from their content, so a file never changes.

    A new one waits beside the documents until a text that names it is saved. From then on it is binned and erased with
    that document. Any text may name any of them.
    """

    def __init__(self, documents_folder: Path) -> None:
        self._documents = documents_folder
        self._waiting = documents_folder / f".{_FOLDER}"

    def add(self, performances: Sequence[Performance]) -> str:
        """Stores the performances of one recording, and returns the name for their tag."""
        stored = {"format": FORMAT, "sentences": [dataclasses.asdict(each) for each in performances]}
        content = json.dumps(stored, separators=(",", ":")).encode()
        name = _name_of(content)
        self._write(self._waiting / f"{name}.json", content)
        return name

    def load(self, name: str) -> tuple[Performance, ...]:
        """Returns none if no document has that name. Raises StorageError if its file is damaged or newer."""
        unusable = None
        for path in self._copies(name):
            try:
                return _parsed(name, path.read_bytes())
            except FileNotFoundError:
                continue
            except (OSError, *DAMAGE):
                unusable = path
        if unusable:
            raise StorageError(
                "The performance in {path} is damaged or from a newer Hwamei, and is left as it is.", path=unusable
            )
        return ()

    def claim(self, document_folder: Path, text: str) -> None:
        """Copies the performances that a text names into its document's folder. They stay for Undo and the history."""
        for name in set(_END_OF_TAG.findall(text)) if has_tags(text) else ():
            target = document_folder / _FOLDER / f"{name}.json"
            if not target.exists() and (source := next(self._copies(name), None)):
                self._write(target, source.read_bytes())
                storage.remove(self._waiting / target.name)

    def expire(self) -> None:
        """Erases those that were replaced or undone before their text was ever saved."""
        for path in self._waiting.glob("*.json"):
            with contextlib.suppress(OSError):
                if time.time() - path.stat().st_mtime > _UNCLAIMED_S:
                    path.unlink()

    def _copies(self, name: str) -> Iterator[Path]:
        """Looks among the waiting ones first, since a claim moves a file from there to a document."""
        folders = (self._waiting.name, f"*/{_FOLDER}", f".deleted/*/{_FOLDER}") if _NAME.fullmatch(name) else ()
        return itertools.chain.from_iterable(self._documents.glob(f"{folder}/{name}.json") for folder in folders)

    def _write(self, target: Path, content: bytes) -> None:
        with storage.atomic_path(target, draft_folder=self._documents, private=True) as draft:
            target.parent.mkdir(0o700, parents=True, exist_ok=True)
            draft.write_bytes(content)


def _name_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_NAME_LENGTH]


def _parsed(name: str, content: bytes) -> tuple[Performance, ...]:
    """The name is the file's checksum, so one that passes is as it was written."""
    if _name_of(content) != name or (stored := json.loads(content))["format"] != FORMAT:
        raise ValueError(name)
    return tuple(
        Performance(
            each["wording"],
            each["phonemes"],
            tuple(each["ends"]),
            tuple(each["semitones"]),
            tuple(each["levels_db"]),
            tuple(map(tuple, each["pauses"])),
            each["pause_after_s"],
        )
        for each in stored["sentences"]
    )
