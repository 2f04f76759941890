"""Knows which chapters of a book are finished, so that an export can go on where it stopped."""

import dataclasses
import hashlib
import json
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path

from hwamei import storage
from hwamei.export.narrator import Narrator
from hwamei.export.targets import TrackFiles
from hwamei.text.units import Sentence

LEDGER_NAME = ".hwamei-chapters.json"
FORMAT = 1


class Ledger:
    """For each audio file: a digest of all that went into it, and the hashes of the files that came out."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / LEDGER_NAME
        self._entries = self._load()

    def is_finished(self, files: TrackFiles, recipe: str) -> bool:
        entry = self._entries.get(files.audio.name)
        if not isinstance(entry, dict) or entry.get("recipe") != recipe:
            return False
        try:
            return entry.get("files") == _hashes(files)
        except OSError:
            return False

    def record(self, files: TrackFiles, recipe: str) -> None:
        with storage.storage_errors(files.audio):
            self._entries[files.audio.name] = {"recipe": recipe, "files": _hashes(files)}
        storage.write_atomically(self._path, json.dumps({"format": FORMAT, "chapters": self._entries}).encode())

    def _load(self) -> dict[str, object]:
        """A ledger that cannot be understood only means that the chapters are made again."""
        try:
            stored = json.loads(self._path.read_bytes())
            return dict(stored["chapters"]) if stored["format"] == FORMAT else {}
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            return {}


def recipe_of(narrator: Narrator, sentences: Iterable[Sentence], title: str, *, with_offsets: bool) -> str:
    """Changes with anything that changes a chapter's files. Sentences hold their readings, so the list counts too."""
    digest = hashlib.sha256()
    for ingredient in _ingredients(narrator, sentences, title, with_offsets):
        digest.update(json.dumps(ingredient, sort_keys=True).encode())
    return digest.hexdigest()


def _ingredients(narrator: Narrator, sentences: Iterable[Sentence], title: str, with_offsets: bool) -> Iterator[object]:
    yield [version("hwamei"), title, float(narrator.speed), narrator.seed]
    voices_seen = set()
    for sentence in sentences:
        if sentence.voice not in voices_seen:
            voices_seen.add(sentence.voice)
            yield narrator.fingerprint(sentence.voice)
        # An edit to an earlier chapter moves this one's offsets but leaves its sound alone.
        yield _fields(sentence, origin=0 if with_offsets else sentence.start)


def _fields(sentence: Sentence, origin: int) -> dict[str, object]:
    fields = dataclasses.asdict(sentence)
    for span in (fields, *fields["words"]):
        span["start"] -= origin
        span["end"] -= origin
    return fields


def _hashes(files: TrackFiles) -> dict[str, str]:
    return {path.name: _hash(path) for path in files.paths}


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
