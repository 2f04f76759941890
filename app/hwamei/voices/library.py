"""The folder of voices. Several processes may use it at once, and any of them may be killed."""

import contextlib
import dataclasses
import functools
import itertools
import secrets
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from hwamei import storage
from hwamei.audio.clip import Clip
from hwamei.errors import InputError, Message, StorageError, UnknownVoiceError
from hwamei.job import Job
from hwamei.voices import archive, cache, contents, metadata, recording, refinement
from hwamei.voices.contents import METADATA_FILE, RECORDING_FILE, Contents
from hwamei.voices.voice import FurtherRecording, StoredRefinement, Voice, VoiceSettings, hue_of

_ID_CANDIDATES = 64

Relearn = Callable[[Voice, str, Callable[[Job], cache.Arrays], Job], cache.Arrays]
"""The text names the cache that the work makes."""


@dataclass(frozen=True)
class Listing:
    voices: tuple[Voice, ...]
    """Oldest first."""
    problems: tuple[Message, ...]
    """One for each voice that is damaged. Its files are left as they are."""


class VoiceLibrary:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.relearn: Relearn = lambda _voice, _key, work, job: work(job)
        """Runs the work that makes a missing cache. The window puts its own way here."""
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

    def damaged_files(self) -> Iterator[tuple[Message, bool]]:
        """What `scan` leaves out, because every file has to be decoded to find it, and whether the voice needs it."""
        for voice in self.scan().voices:
            if voice.kind == "recorded" and (self.folder / voice.id / RECORDING_FILE).is_file():
                try:
                    yield from ((notice, False) for notice in self._contents(voice).left_out)
                except StorageError as error:
                    yield error.message, True

    def revision(self) -> str:
        return storage.folder_revision(self.folder)

    def get(self, voice_id: str) -> Voice:
        with self._reading(voice_id) as folder, (folder / METADATA_FILE).open("rb") as file:
            return metadata.from_json(voice_id, file.read(metadata.MAX_METADATA_BYTES + 1))

    def recording(self, voice_id: str) -> Clip:
        with self._reading(voice_id) as folder:
            return recording.from_flac((folder / RECORDING_FILE).read_bytes())

    def further_recording(self, voice_id: str, item: FurtherRecording) -> Clip:
        with self._reading(voice_id) as folder:
            return contents.read_further(item, functools.partial(_read, folder))

    def refinement(self, voice: Voice, engine_id: str) -> cache.Arrays:
        """Raises InputError with the reason, which the caller puts in context."""
        read = functools.partial(_read, self._folder_of(voice.id))
        arrays = contents.read_refinement(voice.refinements[engine_id], read)
        self.check_refinement(engine_id, arrays)
        return arrays

    def check_refinement(self, engine_id: str, arrays: cache.Arrays) -> None:
        """For a library that knows the engines. Raises InputError with the reason."""

    def free_name(self, name: str, for_id: str = "") -> str:
        """The name as it would be stored. Raises InputError if it is unusable or another voice has it."""
        name = metadata.checked_name(name)
        if any(voice.name == name and voice.id != for_id for voice in self.scan().voices):
            raise InputError("There is already a voice named “{name}”. Choose another name.", name=name)
        return name

    def add(self, voice: Voice, flac: bytes | None = None, caches: Mapping[str, bytes] | None = None) -> Voice:
        """Stores a new voice under an id of its own. `caches` holds .npz content by name."""
        files = {f"{name}.npz": npz for name, npz in (caches or {}).items()} | ({RECORDING_FILE: flac} if flac else {})
        with storage.changing_folder(self.folder):
            return self._create(dataclasses.replace(voice, name=self.free_name(voice.name)), files)

    def rename(self, voice_id: str, name: str) -> Voice:
        with storage.changing_folder(self.folder):
            return self._update(voice_id, name=self.free_name(name, voice_id))

    def set_settings(self, voice_id: str, settings: VoiceSettings) -> Voice:
        with storage.changing_folder(self.folder):
            return self._update(voice_id, settings=metadata.checked_settings(settings))

    def set_transcript(self, voice_id: str, transcript: str, language: str) -> Voice:
        with storage.changing_folder(self.folder):
            return self._update(voice_id, transcript=metadata.checked_transcript(transcript), language=language)

    def add_recording(self, voice_id: str, clip: Clip, language: str, script: str = "") -> Voice:
        """One that the voice has already is only written again, which mends its file."""
        flac = recording.to_flac(clip.resampled(min(clip.rate_hz, recording.MAX_FURTHER_RATE_HZ)))
        item = FurtherRecording(contents.digest_of(flac), round(clip.duration_s, 2), language, script)
        with self._changing_files(voice_id) as voice:
            self._write(self.folder / voice_id / item.file_name, flac)
            if item.file_name in contents.later_files(voice):
                return voice
            return self._update(voice_id, further_recordings=(*voice.further_recordings, item))

    def set_heard(self, voice_id: str, digest: str, transcript: str, language: str) -> Voice:
        """Stores what the recogniser made of a further recording."""
        with storage.changing_folder(self.folder):
            further = tuple(
                FurtherRecording(digest, item.duration_s, language, transcript, True) if item.digest == digest else item
                for item in self.get(voice_id).further_recordings
            )
            return self._update(voice_id, further_recordings=further)

    def remove_recordings(self, voice_id: str, digests: Sequence[str]) -> Voice:
        with self._changing_files(voice_id) as voice:
            kept = tuple(item for item in voice.further_recordings if item.digest not in digests)
            return self._update(voice_id, further_recordings=kept)

    def set_refinement(self, voice_id: str, engine_id: str, arrays: cache.Arrays, learnt_from: Sequence[str]) -> Voice:
        """Takes the place of that engine's last one, and is put to use. Raises InputError if it could not be read."""
        npz = refinement.to_npz(arrays)
        self.check_refinement(engine_id, refinement.from_npz(npz))
        stored = StoredRefinement(contents.digest_of(npz), tuple(learnt_from))
        with self._changing_files(voice_id) as voice:
            self._write(self.folder / voice_id / stored.file_name, npz)
            return self._update(voice_id, refinements={**voice.refinements, engine_id: stored}, refined=True)

    def set_refined(self, voice_id: str, refined: bool) -> Voice:
        """Goes back to the instant voice, or forward again. The refinement is kept."""
        with storage.changing_folder(self.folder):
            if refined:
                metadata.check_was_refined(self.get(voice_id))
            return self._update(voice_id, refined=refined)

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

    def export(self, voice_id: str, path: Path, job: Job | None = None) -> None:
        storage.check_replaceable(path, Message("an exported voice"), archive.is_archive)
        found = self._contents(self.get(voice_id))
        with storage.atomic_path(path) as draft:
            draft.write_bytes(archive.pack(found))
        _tell_left_out(found, job or Job())

    def import_file(self, path: Path, job: Job | None = None) -> Voice:
        """Never replaces a voice: a name that is taken gets a number."""
        found = archive.read_archive(path, self.check_refinement)
        with storage.changing_folder(self.folder):
            name = _numbered(found.voice.name, self._names())
            voice = self._create(dataclasses.replace(found.voice, name=name), found.files)
        _tell_left_out(found, job or Job())
        return voice

    def read_cache(self, voice_id: str, name: str, stamp: str) -> cache.Arrays | None:
        return cache.read_cache(self._folder_of(voice_id) / f"{name}.npz", stamp)

    def write_cache(self, voice_id: str, name: str, content: bytes) -> None:
        with storage.folder_lock(self.folder):
            self._write(self._folder_of(voice_id) / f"{name}.npz", content)

    def _contents(self, voice: Voice) -> Contents:
        with self._reading(voice.id) as folder:
            return contents.gather(voice, functools.partial(_read, folder), self.check_refinement)

    @contextlib.contextmanager
    def _changing_files(self, voice_id: str) -> Iterator[Voice]:
        """Afterwards it removes what the description does not name: what was replaced, or left by a failure or kill."""
        with storage.changing_folder(self.folder):
            voice = self.get(voice_id)
            try:
                yield voice
            finally:
                named = contents.later_files(self.get(voice_id))
                for path in (self.folder / voice_id).iterdir():
                    if contents.LATER_FILE.fullmatch(path.name) and path.name not in named:
                        storage.remove(path)

    def _create(self, voice: Voice, files: Mapping[str, bytes]) -> Voice:
        created = voice.created or datetime.now(UTC).isoformat(timespec="milliseconds")
        voice = dataclasses.replace(voice, id=self._new_id(), created=created)
        content = _checked_json(voice)
        with storage.atomic_path(self.folder / voice.id) as draft:
            draft.mkdir()
            for name, data in {METADATA_FILE: content, **files}.items():
                (draft / name).write_bytes(data)
        return voice

    def _new_id(self) -> str:
        """Of many at random, the one whose colour is furthest from those of the other voices."""
        hues = [hue_of(folder.name) for folder in storage.subfolders(self.folder)]
        return max(
            (secrets.token_hex(6) for _ in range(_ID_CANDIDATES)),
            key=lambda voice_id: min((abs((hue_of(voice_id) - hue + 0.5) % 1 - 0.5) for hue in hues), default=0),
        )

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


def _read(folder: Path, name: str, limit_bytes: int) -> bytes:
    """A file that is too large comes back cut short, and so fails its check."""
    try:
        with (folder / name).open("rb") as file:
            return file.read(limit_bytes + 1)
    except OSError as error:
        raise InputError("{name} is missing or cannot be read.", name=name) from error


def _tell_left_out(found: Contents, job: Job) -> None:
    for notice in found.left_out:
        job.notify(notice)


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
