"""Keeps the folder of voices. Several processes may use it at once, and any of them may be killed."""

import contextlib
import dataclasses
import functools
import itertools
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from hwamei.audio.clip import Clip
from hwamei.errors import InputError, Message, StorageError, UnknownVoiceError
from hwamei.job import Job
from hwamei.system import storage
from hwamei.voices import archive, cache, contents, metadata, recording, refinement
from hwamei.voices.bin import RemovedRecording, VoiceBin
from hwamei.voices.contents import METADATA_FILE, RECORDING_FILE, Contents
from hwamei.voices.voice import FurtherRecording, StoredRefinement, Voice, VoiceSettings, hue_of

_ID_CANDIDATES = 64


@dataclass(frozen=True)
class VoiceListing:
    """The voices that could be read, and the problems with the others."""

    voices: tuple[Voice, ...]
    problems: tuple[Message, ...]
    """One for each voice that is damaged. Its files are left as they are."""


class VoiceLibrary:
    """Adds, changes, deletes, imports and exports the voices in one folder. Each change is atomic."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._bin = VoiceBin(folder)

    def scan(self) -> VoiceListing:
        """Lists the voices, oldest first."""
        storage.clear_leftovers(self.folder)
        self._bin.expire()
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
        return VoiceListing(tuple(sorted(voices, key=lambda voice: (voice.created, voice.id))), tuple(problems))

    def ids(self, *, with_deleted: bool = False) -> set[str]:
        """Returns the ids of the voices, damaged ones too."""
        folders = [*storage.subfolders(self.folder), *(self._bin.voice_folders() if with_deleted else ())]
        return {folder.name for folder in folders}

    def deleted(self) -> VoiceListing:
        """Lists the voices in the bin, the last deleted first."""
        self._bin.expire()
        voices, problems = [], []
        for folder in self._bin.voice_folders():
            try:
                voices.append(_described_in(folder))
            except UnknownVoiceError:
                continue  # Another process has just restored it.
            except StorageError as error:
                problems.append(error.message)
        return VoiceListing(tuple(voices), tuple(problems))

    def removed_recordings(self, voice: Voice) -> list[RemovedRecording]:
        """Lists the voice's recordings that are in the bin, the last removed first."""
        held = {item.digest for item in voice.further_recordings}
        return [removed for removed in self._bin.recordings(voice.id) if removed.recording.digest not in held]

    def damaged_files(self) -> Iterator[tuple[Message, bool]]:
        """Decodes every file, and yields each fault that `scan` cannot see, and whether it silences the voice."""
        for voice in self.scan().voices:
            if voice.kind == "recorded" and (self.folder / voice.id / RECORDING_FILE).is_file():
                try:
                    yield from ((notice, False) for notice in self._contents(voice).left_out)
                except StorageError as error:
                    yield error.message, True

    def revision(self) -> str:
        """Returns a value that changes whenever any process changes the library."""
        return storage.folder_revision(self.folder)

    def get(self, voice_id: str) -> Voice:
        return _described_in(self._folder_of(voice_id))

    def recording(self, voice_id: str) -> Clip:
        """Returns the first recording, from which the instant voice is made."""
        with _reading(self._folder_of(voice_id)) as folder:
            return recording.from_flac((folder / RECORDING_FILE).read_bytes())

    def further_recording(self, voice_id: str, item: FurtherRecording) -> Clip:
        with _reading(self._folder_of(voice_id)) as folder:
            return contents.read_further(item, functools.partial(_read, folder))

    def refinement(self, voice: Voice, engine_id: str) -> cache.Arrays:
        """Loads the refinement that `voice` has chosen. Raises InputError with the reason if it cannot be used.

        It cannot if the voice has been refined again since that snapshot, so that its holder moves on to the new one.
        """
        now = self.get(voice.id)
        if now.refinement_history != voice.refinement_history and now.refinements != voice.refinements:
            raise InputError("“{name}” has been refined again.", name=now.name)
        read = functools.partial(_read, self._folder_of(voice.id))
        arrays = contents.read_refinement(voice.refinements[engine_id], read)
        self.check_refinement(engine_id, arrays)
        return arrays

    def check_refinement(self, engine_id: str, arrays: cache.Arrays) -> None:
        """Raises InputError if the engine could not use the arrays. A subclass that knows the engines does this."""

    def free_name(self, name: str, for_id: str = "") -> str:
        """Returns the name as it would be stored. Raises InputError if it is unusable or another voice has it."""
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
        """Stores a further recording. One that the voice has already is only written again, which mends its file."""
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

    def remove_recordings(self, voice_id: str, digests: Sequence[str], *, forever: bool = False) -> Voice:
        """Moves further recordings to the bin. `forever` erases them, also those that are in the bin already."""
        with self._changing_files(voice_id) as voice:
            for digest in digests if forever else ():
                self._bin.erase_recording(voice_id, digest)
            for position, item in enumerate(voice.further_recordings):
                if item.digest in digests and not forever:
                    with contextlib.suppress(FileNotFoundError):  # Then there is nothing to keep.
                        flac = (self.folder / voice_id / item.file_name).read_bytes()
                        self._bin.put_recording(RemovedRecording(voice_id, item, position), flac)
            kept = tuple(item for item in voice.further_recordings if item.digest not in digests)
            return self._update(voice_id, further_recordings=kept)

    def restore_recording(self, removed: RemovedRecording) -> Voice:
        """Puts a removed recording back in its place. Raises InputError if the voice has no room for it."""
        item = removed.recording
        with self._changing_files(removed.voice_id) as voice:
            if item.file_name not in contents.later_files(voice):
                folder = self._bin.recording_folder(voice.id, item.digest)
                flac = _read(folder, item.file_name, recording.most_further_bytes(item.duration_s))
                self._write(self.folder / voice.id / item.file_name, flac)
                before, after = (
                    voice.further_recordings[: removed.position],
                    voice.further_recordings[removed.position :],
                )
                voice = self._update(voice.id, further_recordings=(*before, item, *after))
            self._bin.erase_recording(voice.id, item.digest)
            return voice

    def set_refinement(self, voice_id: str, engine_id: str, arrays: cache.Arrays, learnt_from: Sequence[str]) -> Voice:
        """Stores a refinement and puts it to use. Raises InputError if it could not be read again.

        The engine's earlier ones are kept. Past their limit, the oldest goes that was not the chosen one.
        """
        npz = cache.packed(arrays)
        self.check_refinement(engine_id, refinement.from_npz(npz))
        stored = StoredRefinement(contents.digest_of(npz), tuple(learnt_from))
        with self._changing_files(voice_id) as voice:
            self._write(self.folder / voice_id / stored.file_name, npz)
            earlier = [other for other in voice.refinement_history.get(engine_id, ()) if other != stored]
            if len(earlier) == metadata.MAX_REFINEMENT_HISTORY:
                earlier.remove(next(other for other in earlier if other != voice.refinements[engine_id]))
            history = {**voice.refinement_history, engine_id: (*earlier, stored)}
            refinements = {**voice.refinements, engine_id: stored}
            return self._update(voice_id, refinements=refinements, refinement_history=history, refined=True)

    def use_refinement(self, voice_id: str, engine_id: str, stored: StoredRefinement) -> Voice:
        """Puts one of the voice's kept refinements to use. The others stay."""
        with storage.changing_folder(self.folder):
            voice = self.get(voice_id)
            if stored not in voice.refinement_history.get(engine_id, ()):
                raise InputError("“{name}” no longer has that refinement.", name=voice.name)
            chosen = voice.with_refinement(engine_id, stored)
            try:
                self.refinement(chosen, engine_id)
            except InputError as error:
                raise InputError("That refinement cannot be used. {reason}", reason=error.message) from error
            return self._update(voice_id, refinements=chosen.refinements, refined=True)

    def set_refined(self, voice_id: str, refined: bool) -> Voice:
        """Switches between the instant voice and the refined one. The refinements are kept."""
        with storage.changing_folder(self.folder):
            if refined:
                metadata.check_was_refined(self.get(voice_id))
            return self._update(voice_id, refined=refined)

    def delete(self, voice_id: str, *, forever: bool = False) -> None:
        """Moves a voice to the bin. `forever` erases it, also if it is in the bin already."""
        with storage.changing_folder(self.folder):
            if forever:
                self._bin.erase_voice(storage.subfolder(self.folder, voice_id) or self._deleted_folder_of(voice_id))
                return
            folder = self._folder_of(voice_id)
            if (self._bin.folder / voice_id).exists():
                self._move_aside_in_bin(voice_id)
            self._bin.put(folder)

    def restore(self, voice_id: str, job: Job | None = None) -> Voice:
        """Brings a voice back from the bin. If its name has been taken meanwhile, it gets a number, with a notice."""
        with storage.changing_folder(self.folder):
            voice = _described_in(self._deleted_folder_of(voice_id))
            name = _numbered(voice.name, self._names())
            if (self.folder / voice_id).exists():
                voice_id = self._move_aside_in_bin(voice_id)
            if name != voice.name:
                # Renamed while still in the bin, so that a kill cannot leave two voices of one name.
                renamed = _checked_json(dataclasses.replace(voice, name=name))
                self._write(self._bin.folder / voice_id / METADATA_FILE, renamed)
            self._bin.restore(voice_id)
        if job and name != voice.name:
            job.notify(
                Message("Another voice is named “{name}”, so this one is now “{new}”.", name=voice.name, new=name)
            )
        return self.get(voice_id)

    def export(self, voice_id: str, path: Path, job: Job | None = None) -> None:
        """Writes a voice as one file. Damaged parts are left out, with a notice."""
        storage.check_replaceable(path, Message("an exported voice"), archive.is_archive)
        found = self._contents(self.get(voice_id))
        with storage.atomic_path(path, private=True) as draft:
            draft.write_bytes(archive.pack(found))
        _tell_left_out(found, job or Job())

    def import_file(self, path: Path, job: Job | None = None) -> Voice:
        """Adds the voice in an exported file. It never replaces one: a name that is taken gets a number."""
        found = archive.read_archive(path, self.check_refinement)
        with storage.changing_folder(self.folder):
            name = _numbered(found.voice.name, self._names())
            voice = self._create(dataclasses.replace(found.voice, name=name), found.files)
        _tell_left_out(found, job or Job())
        return voice

    def read_cache(self, voice_id: str, name: str, stamp: str | None) -> cache.Arrays | None:
        return cache.read_cache(self._folder_of(voice_id) / f"{name}.npz", stamp)

    def write_cache(self, voice_id: str, name: str, content: bytes) -> None:
        with storage.folder_lock(self.folder):
            self._write(self._folder_of(voice_id) / f"{name}.npz", content)

    def _contents(self, voice: Voice) -> Contents:
        with _reading(self._folder_of(voice.id)) as folder:
            return contents.gather(voice, functools.partial(_read, folder), self.check_refinement)

    @contextlib.contextmanager
    def _changing_files(self, voice_id: str) -> Iterator[Voice]:
        """Locks a voice for a change, and afterwards removes the files that its description does not name."""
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
        with storage.atomic_path(self.folder / voice.id, private=True) as draft:
            draft.mkdir()
            for name, data in {METADATA_FILE: content, **files}.items():
                (draft / name).write_bytes(data)
        return voice

    def _new_id(self) -> str:
        """Returns a random id whose colour is far from those of the other voices."""
        hues = [hue_of(folder.name) for folder in storage.subfolders(self.folder)]
        return max(
            (secrets.token_hex(6) for _ in range(_ID_CANDIDATES)),
            key=lambda voice_id: min((abs((hue_of(voice_id) - hue + 0.5) % 1 - 0.5) for hue in hues), default=0),
        )

    def _move_aside_in_bin(self, voice_id: str) -> str:
        """Gives a deleted voice a new id, for when a copy of its folder has been put back from a backup."""
        new_id = self._new_id()
        storage.rename(self._bin.folder / voice_id, self._bin.folder / new_id)
        return new_id

    def _update(self, voice_id: str, **changes: Any) -> Voice:
        voice = dataclasses.replace(self.get(voice_id), **changes)
        self._write(self.folder / voice_id / METADATA_FILE, _checked_json(voice))
        return voice

    def _write(self, target: Path, content: bytes) -> None:
        # Drafts lie in the library's own folder, where every scan clears what a killed process left.
        with storage.atomic_path(target, draft_folder=self.folder, private=True) as draft:
            draft.write_bytes(content)

    def _folder_of(self, voice_id: str) -> Path:
        if folder := storage.subfolder(self.folder, voice_id):
            return folder
        raise _unknown(voice_id)

    def _deleted_folder_of(self, voice_id: str) -> Path:
        if folder := storage.subfolder(self._bin.folder, voice_id):
            return folder
        raise UnknownVoiceError("No deleted voice is named “{name}”.", name=voice_id)

    def _names(self) -> set[str]:
        return {voice.name for voice in self.scan().voices}


def _described_in(folder: Path) -> Voice:
    with _reading(folder), storage.open_to_read(folder / METADATA_FILE) as file:
        return metadata.from_json(folder.name, file.read(metadata.MAX_METADATA_BYTES + 1))


@contextlib.contextmanager
def _reading(folder: Path) -> Iterator[Path]:
    """Turns a failure to read a voice's folder into an error that names the folder."""
    try:
        yield folder
    except InputError as error:
        raise _unusable(folder, error.message) from error
    except OSError as error:
        if not folder.is_dir():
            raise _unknown(folder.name) from error
        name = Path(error.filename or folder).name
        raise _unusable(folder, Message("{name} is missing or cannot be read.", name=name)) from error


def _read(folder: Path, name: str, limit_bytes: int) -> bytes:
    """Reads a voice's file. One that is too large comes back cut short, and so fails its check."""
    try:
        with storage.open_to_read(folder / name) as file:
            return file.read(limit_bytes + 1)
    except OSError as error:
        raise InputError("{name} is missing or cannot be read.", name=name) from error


def _tell_left_out(found: Contents, job: Job) -> None:
    for notice in found.left_out:
        job.notify(notice)


def _checked_json(voice: Voice) -> bytes:
    """Returns the voice's description, after checking that it can be read again."""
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
