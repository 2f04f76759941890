"""The folder of voices. Several processes may use it at once, and any of them may be killed."""

import contextlib
import dataclasses
import itertools
import secrets
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from hwamei import storage
from hwamei.audio.clip import Clip
from hwamei.errors import InputError, Message, StorageError, UnknownVoiceError
from hwamei.voices import archive, cache, metadata, recording
from hwamei.voices.archive import METADATA_FILE, RECORDING_FILE
from hwamei.voices.voice import Voice, VoiceSettings


@dataclass(frozen=True)
class Listing:
    voices: tuple[Voice, ...]
    """Oldest first."""
    problems: tuple[Message, ...]
    """One for each voice that is damaged. Its files are left as they are."""


class VoiceLibrary:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._deleted: dict[str, Path] = {}
        weakref.finalize(self, _remove_all, self._deleted)

    def scan(self) -> Listing:
        storage.clear_leftovers(self.folder)
        voices, problems = [], []
        for folder in storage.subfolders(self.folder):
            try:
                voice = self.get(folder.name)
            except UnknownVoiceError:
                continue  # Another process has just deleted it.
            except StorageError as error:
                problems.append(error.message)
                continue
            voices.append(voice)
            if voice.kind == "recorded" and not (folder / RECORDING_FILE).is_file() and folder.is_dir():
                problems.append(_unusable(folder, Message("Its recording is missing.")).message)
        return Listing(tuple(sorted(voices, key=lambda voice: (voice.created, voice.id))), tuple(problems))

    def damaged_recordings(self) -> Iterator[Message]:
        """What `scan` leaves out, because every recording has to be decoded to find it."""
        for voice in self.scan().voices:
            if voice.kind == "recorded" and (self.folder / voice.id / RECORDING_FILE).is_file():
                try:
                    self.recording(voice.id)
                except StorageError as error:
                    yield error.message

    def revision(self) -> str:
        return storage.folder_revision(self.folder)

    def get(self, voice_id: str) -> Voice:
        with self._reading(voice_id) as folder, (folder / METADATA_FILE).open("rb") as file:
            return metadata.from_json(voice_id, file.read(metadata.MAX_METADATA_BYTES + 1))

    def recording(self, voice_id: str) -> Clip:
        with self._reading(voice_id) as folder:
            return recording.from_flac((folder / RECORDING_FILE).read_bytes())

    def free_name(self, name: str, for_id: str = "") -> str:
        """The name as it would be stored. Raises InputError if it is unusable or another voice has it."""
        name = metadata.checked_name(name)
        if any(voice.name == name and voice.id != for_id for voice in self.scan().voices):
            raise InputError("There is already a voice named “{name}”. Choose another name.", name=name)
        return name

    def add(self, voice: Voice, flac: bytes | None = None, caches: Mapping[str, bytes] | None = None) -> Voice:
        """Stores a new voice under an id of its own. `caches` holds .npz content by engine."""
        with storage.changing_folder(self.folder):
            return self._create(dataclasses.replace(voice, name=self.free_name(voice.name)), flac, caches or {})

    def rename(self, voice_id: str, name: str) -> Voice:
        with storage.changing_folder(self.folder):
            return self._update(voice_id, name=self.free_name(name, voice_id))

    def set_settings(self, voice_id: str, settings: VoiceSettings) -> Voice:
        with storage.changing_folder(self.folder):
            return self._update(voice_id, settings=metadata.checked_settings(settings))

    def set_transcript(self, voice_id: str, transcript: str, language: str) -> Voice:
        with storage.changing_folder(self.folder):
            return self._update(voice_id, transcript=metadata.checked_transcript(transcript), language=language)

    def delete(self, voice_id: str, *, undoable: bool = False) -> None:
        """An undoable delete keeps the files, hidden, until this process ends."""
        with storage.changing_folder(self.folder):
            hidden = storage.draft_path(self.folder)
            storage.rename(self._folder_of(voice_id), hidden)
        if undoable:
            self._deleted[voice_id] = hidden
        else:
            storage.remove(hidden)

    def undelete(self, voice_id: str) -> Voice:
        with storage.changing_folder(self.folder):
            if voice_id not in self._deleted:
                raise _unknown(voice_id)
            taken = self._names()
            storage.rename(self._deleted[voice_id], self.folder / voice_id)
            del self._deleted[voice_id]
            voice = self.get(voice_id)
            return self._update(voice_id, name=_numbered(voice.name, taken)) if voice.name in taken else voice

    def export(self, voice_id: str, path: Path) -> None:
        storage.check_replaceable(path, Message("an exported voice"), archive.is_archive)
        voice, flac = self.get(voice_id), None
        if voice.kind == "recorded":
            with self._reading(voice_id) as folder:
                flac = (folder / RECORDING_FILE).read_bytes()
                recording.from_flac(flac)
        with storage.atomic_path(path) as draft:
            draft.write_bytes(archive.pack(voice, flac))

    def import_file(self, path: Path) -> Voice:
        """Never replaces a voice: a name that is taken gets a number."""
        voice, flac = archive.read_archive(path)
        with storage.changing_folder(self.folder):
            return self._create(dataclasses.replace(voice, name=_numbered(voice.name, self._names())), flac, {})

    def read_cache(self, voice_id: str, engine_id: str, stamp: str) -> cache.Arrays | None:
        return cache.read_cache(self._folder_of(voice_id) / f"{engine_id}.npz", stamp)

    def write_cache(self, voice_id: str, engine_id: str, content: bytes) -> None:
        with storage.folder_lock(self.folder):
            self._write(self._folder_of(voice_id) / f"{engine_id}.npz", content)

    def _create(self, voice: Voice, flac: bytes | None, caches: Mapping[str, bytes]) -> Voice:
        created = voice.created or datetime.now(UTC).isoformat(timespec="milliseconds")
        voice = dataclasses.replace(voice, id=secrets.token_hex(6), created=created)
        content = _checked_json(voice)
        with storage.atomic_path(self.folder / voice.id) as draft:
            draft.mkdir()
            (draft / METADATA_FILE).write_bytes(content)
            if flac:
                (draft / RECORDING_FILE).write_bytes(flac)
            for engine_id, npz in caches.items():
                (draft / f"{engine_id}.npz").write_bytes(npz)
        return voice

    def _update(self, voice_id: str, **changes: Any) -> Voice:
        voice = dataclasses.replace(self.get(voice_id), **changes)
        self._write(self.folder / voice_id / METADATA_FILE, _checked_json(voice))
        return voice

    def _write(self, target: Path, content: bytes) -> None:
        # Drafts lie in the library's own folder, where every scan clears what a killed process left.
        with storage.atomic_path(target, draft_folder=self.folder) as draft:
            draft.write_bytes(content)

    @contextlib.contextmanager
    def _reading(self, voice_id: str) -> Iterator[Path]:
        folder = self._folder_of(voice_id)
        try:
            yield folder
        except InputError as error:
            raise _unusable(folder, error.message) from error
        except OSError as error:
            if not folder.is_dir():
                raise _unknown(voice_id) from error
            name = Path(error.filename or folder).name
            raise _unusable(folder, Message("{name} is missing or cannot be read.", name=name)) from error

    def _folder_of(self, voice_id: str) -> Path:
        folder = self.folder / voice_id
        with contextlib.suppress(OSError, ValueError):
            if folder.name == voice_id and not voice_id.startswith(".") and folder.is_dir():
                return folder
        raise _unknown(voice_id)

    def _names(self) -> set[str]:
        return {voice.name for voice in self.scan().voices}


def _checked_json(voice: Voice) -> bytes:
    """Nothing is written that could not be read again."""
    content = metadata.to_json(voice)
    metadata.from_json(voice.id, content)
    return content


def _numbered(name: str, taken: set[str]) -> str:
    suffixes = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
    candidates = (name[: metadata.MAX_NAME_CHARACTERS - len(suffix)] + suffix for suffix in suffixes)
    return next(candidate for candidate in candidates if candidate not in taken)


def _unknown(voice_id: str) -> UnknownVoiceError:
    return UnknownVoiceError("The voice “{name}” is not in the library. Choose another voice.", name=voice_id)


def _unusable(folder: Path, reason: Message) -> StorageError:
    return StorageError("The voice in {path} has a fault and is left as it is. {reason}", path=folder, reason=reason)


def _remove_all(deleted: dict[str, Path]) -> None:
    for hidden in deleted.values():
        storage.remove(hidden)
