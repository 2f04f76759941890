"""Records which chapters of a book are finished, so that an export can go on where it stopped."""

import contextlib
import dataclasses
import functools
import hashlib
import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from importlib.metadata import version
from pathlib import Path

from hwamei.export.request import Finish
from hwamei.export.targets import TrackFiles, is_same_file
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.system import storage
from hwamei.text.units import Sentence

MANIFEST_NAME = ".hwamei-chapters.json"
FORMAT = 1


class Manifest:
    """Records for each audio file a digest of all that went into it, and the hashes of the files that came out."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / MANIFEST_NAME
        self._entries = self._load()

    def is_finished(self, files: TrackFiles, book: str, digest: Callable[[], str]) -> bool:
        """Tells whether a chapter's files are up to date. Its costly `digest` is needed only if the `book` changed."""
        entry = self._entries.get(files.audio.name)
        try:
            if not isinstance(entry, dict) or entry.get("files") != _hashes(files):
                return False
        except OSError:
            return False
        return entry.get("book") == book or entry.get("recipe") == digest()

    def record(self, files: TrackFiles, book: str, digest: str) -> None:
        with storage.storage_errors(files.audio):
            self._entries[files.audio.name] = {"book": book, "recipe": digest, "files": _hashes(files)}
        self._save()

    def input_digest(self, files: TrackFiles) -> str:
        """Gives the digest recorded for a finished chapter."""
        entry = self._entries[files.audio.name]
        return str(entry.get("recipe")) if isinstance(entry, dict) else ""

    def remove(self) -> None:
        """Deletes the unaltered files that it lists, itself, and its folder unless that holds others."""
        self._delete_unaltered(map(self._path.with_name, self.hashes()))
        with contextlib.suppress(OSError):
            self._path.unlink(missing_ok=True)
            self._path.parent.rmdir()

    def outdated(self, current: Collection[TrackFiles]) -> list[Path]:
        """Lists the files of chapters that the book no longer has under that name, in this format."""
        wanted = [path for files in current for path in files.paths]
        names = {files.audio.name for files in current}
        old = [name for name in self._entries if name not in names and Path(name).suffix == wanted[0].suffix]
        in_use = {path.name for path in wanted}.union(*(self._files_of(name) for name in self._entries.keys() - old))
        paths = (self._path.with_name(file) for name in old for file in self._files_of(name) if file not in in_use)
        # Where names ignore case, an old name may lead to a new file.
        return [path for path in paths if os.path.isfile(path) and not _is_among(path, wanted)]  # noqa: PTH113

    def discard(self, paths: Collection[Path]) -> list[Path]:
        """Deletes those that are still as they were exported, and returns the rest."""
        self._delete_unaltered(paths)
        left = [path for path in paths if path.exists()]
        gone = {path.name for path in paths} - {path.name for path in left}
        self._entries = {name: entry for name, entry in self._entries.items() if name not in gone}
        self._save()
        return left

    def hashes(self) -> dict[str, object]:
        """Gives the hash that each file had when it was exported, by its name."""
        return {file: digest for name in self._entries for file, digest in self._files_of(name).items()}

    def _delete_unaltered(self, paths: Iterable[Path]) -> None:
        hashes = self.hashes()
        for path in paths:
            with contextlib.suppress(OSError):
                if file_hash(path) == hashes[path.name]:
                    path.unlink()

    def _files_of(self, audio_name: str) -> dict[str, object]:
        """Gives a chapter's files and hashes, leaving out any name that leads outside the folder."""
        entry = self._entries[audio_name]
        files = entry.get("files") if isinstance(entry, dict) else None
        listed = files.items() if isinstance(files, dict) else ()
        return {name: digest for name, digest in listed if name and Path(name).name == name}

    def _save(self) -> None:
        storage.write_atomically(self._path, json.dumps({"format": FORMAT, "chapters": self._entries}).encode())

    def _load(self) -> dict[str, object]:
        """Reads the entries. A manifest that cannot be understood has none, so the chapters are made again."""
        try:
            stored = json.loads(self._path.read_bytes())
            return dict(stored["chapters"]) if stored["format"] == FORMAT else {}
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            return {}


class InputDigest:
    """Hashes all that makes a chapter's files. Sentences hold their readings, so the pronunciation list counts too."""

    def __init__(self, speech: Speech, options: SpeechOptions, finish: Finish, *, with_offsets: bool) -> None:
        self._fingerprint = functools.partial(speech.fingerprint, options)
        self._with_offsets = with_offsets
        self._voices_seen: set[str | None] = set()
        self._hash = hashlib.sha256()
        # The first voice's engine sets the rate, even of a chapter in which that voice is silent.
        self._add(
            [version("hwamei"), options.resolved().info.id, finish_digest(finish), float(options.speed), options.seed]
        )
        self._add(float(options.pause_scale))

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def follow(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            if sentence.voice not in self._voices_seen:
                self._voices_seen.add(sentence.voice)
                self._add(self._fingerprint(sentence.voice))
            # An edit to an earlier chapter moves this one's offsets but leaves its sound alone.
            self._add(_fields(sentence, origin=0 if self._with_offsets else sentence.start))
            yield sentence

    def _add(self, value: object) -> None:
        self._hash.update(json.dumps(value, sort_keys=True).encode())


def finish_digest(finish: Finish) -> str:
    cover = finish.tags.cover
    return hashlib.sha256(ascii(finish).encode() + (cover.content if cover else b"")).hexdigest()


def _fields(sentence: Sentence, origin: int) -> dict[str, object]:
    fields = dataclasses.asdict(sentence)
    for span in (fields, *fields["words"]):
        span["start"] -= origin
        span["end"] -= origin
    return fields


def _is_among(path: Path, others: Iterable[Path]) -> bool:
    return any(path.name.casefold() == other.name.casefold() and is_same_file(path, other) for other in others)


def _hashes(files: TrackFiles) -> dict[str, str]:
    return {path.name: file_hash(path) for path in files.paths}


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
