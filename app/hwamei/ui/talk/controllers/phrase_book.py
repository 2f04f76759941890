"""Keeps the saved phrases and their recordings on disk, and imports and exports them."""

import contextlib
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.system.storage import atomic_path, check_replaceable, folder_lock, write_atomically
from hwamei.text.decoding import decode, read_limited
from hwamei.ui.talk.controllers import recordings
from hwamei.ui.talk.controllers.phrases import HEADER, Phrase, Phrases, merged, parse, to_text
from hwamei.voices.refinement import read_member

ARCHIVE_SUFFIX = ".zip"

_LIST_FILE = "phrases.txt"
_RECORDINGS_FOLDER = "recordings"
_LARGEST_LIST_BYTES = 10**7
_MOST_IMPORTED_BYTES = 500_000_000
# zipfile has no common base class for the ways in which a damaged file fails.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, OverflowError, OSError)

_ReadRecording = Callable[[str], bytes | None]


class PhraseBook:
    """Keeps the user's phrases in a file. One that cannot be read is reported and never written over."""

    def __init__(self, folder: Path, starters: Callable[[], Phrases] = tuple) -> None:
        self.path = folder / _LIST_FILE
        self.recordings = recordings.Recordings(folder / _RECORDINGS_FOLDER)
        self._starters = starters

    def load(self, job: Job) -> Phrases:
        return _read(self.path, job) if self.path.exists() else self._starters()

    def change(self, change: Callable[[Phrases], Phrases], job: Job, new: Mapping[str, bytes] | None = None) -> Phrases:
        """Changes the file as it is now, so that windows do not undo each other's changes.

        `new` has the files of the recordings that the change adds. Those that no phrase plays any more go to the bin.
        """
        with folder_lock(self.path.parent):
            changed = change(saved := self.load(job))
            kept = {phrase.recording for phrase in changed}
            dropped = {phrase.recording: phrase for phrase in saved if phrase.recording not in {"", *kept}}
            added = {name: flac for name, flac in (new or {}).items() if name in kept}
            for name, flac in added.items():
                self.recordings.write(name, flac)
            for name, phrase in dropped.items():
                self.recordings.copy_to_bin(name, to_text((phrase,)))
            write_atomically(self.path, to_text(changed).encode())
            for name in dropped:
                self.recordings.let_go(name)
            for name in added:
                self.recordings.erase_from_bin(name)
        return changed

    def deleted(self) -> list[Phrase]:
        """Lists the phrases whose recordings are in the bin."""
        found: list[Phrase] = []
        for path in self.recordings.descriptions_in_bin():
            with contextlib.suppress(InputError):
                found += _read(path, Job())
        return found

    def restore(self, phrase: Phrase, job: Job) -> Phrases:
        """Brings a recording back from the bin. Its phrase has its key again unless another has taken it."""

        def restored(saved: Phrases) -> Phrases:
            is_taken = any(other.key == phrase.key for other in saved)
            return merged(saved, [replace(phrase, key="") if is_taken else phrase])

        return self.change(restored, job, {phrase.recording: self.recordings.file(phrase.recording)})

    def erase(self, phrase: Phrase) -> None:
        """Erases a recording in the bin for good."""
        with folder_lock(self.path.parent):
            self.recordings.erase_from_bin(phrase.recording)

    def import_file(self, path: Path, job: Job) -> Phrases:
        """Adds the phrases of a list or an exported archive, whose keys and recordings win over the saved ones."""
        with _opened(path, job) as (imported, read):
            if not imported:
                raise InputError("{path} has no phrases. Write one on each line.", path=path)
            names = {phrase.recording for phrase in imported if phrase.recording}
            files = {name: flac for name in names if (flac := read(name) or self.recordings.read(name))}
        absent = [phrase for phrase in imported if phrase.recording and phrase.recording not in files]
        usable = [replace(phrase, recording="") if phrase in absent else phrase for phrase in imported]
        changed = self.change(lambda saved: merged(saved, usable), job, files)
        if absent:
            job.notify(
                Message(
                    "These came without their recordings, which are missing or damaged: {names}", names=_names(absent)
                )
            )
        return changed

    def export(self, path: Path, job: Job) -> None:
        """Writes an archive with the recordings if the name ends in .zip, and otherwise the list alone."""
        check_replaceable(path, Message("a list of phrases"), _is_export)
        phrases, is_archive = self.load(job), path.suffix.lower() == ARCHIVE_SUFFIX
        names = {phrase.recording for phrase in phrases if phrase.recording and is_archive}
        files = {name: flac for name in sorted(names) if (flac := self.recordings.read(name))}
        with atomic_path(path, private=is_archive) as draft:
            draft.write_bytes(_packed(phrases, files) if is_archive else to_text(phrases).encode())
        if left_out := _names([phrase for phrase in phrases if phrase.recording and phrase.recording not in files]):
            job.notify(
                Message("Saved {path}, but these recordings are missing or damaged: {names}", path=path, names=left_out)
                if is_archive
                else Message(
                    "Saved {path} without the recordings of: {names}. Export to a .zip file to keep them.",
                    path=path,
                    names=left_out,
                )
            )
        else:
            job.notify(Message("Saved {path}", path=path))


def _names(phrases: list[Phrase]) -> str:
    return ", ".join(f"“{phrase.text}”" for phrase in phrases)


def _packed(phrases: Phrases, files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(_LIST_FILE, to_text(phrases))
        for name, flac in files.items():
            archive.writestr(f"{_RECORDINGS_FOLDER}/{name}", flac)
    return content.getvalue()


@contextlib.contextmanager
def _opened(path: Path, job: Job) -> Iterator[tuple[Phrases, _ReadRecording]]:
    """Yields the phrases of a list or an archive, and what reads the recordings that came with them."""
    if not (path.suffix.lower() == ARCHIVE_SUFFIX or (path.is_file() and zipfile.is_zipfile(path))):
        yield _read(path, job), recordings.Recordings(path.parent / _RECORDINGS_FOLDER).read
        return
    try:
        with zipfile.ZipFile(path) as archive:
            # The files lie a level down if the user has zipped their folder. No name here ever becomes a path.
            members = {Path(member.filename).name: member for member in archive.infolist()}
            listing, total_bytes = members[_LIST_FILE], sum(member.file_size for member in members.values())
            if listing.file_size > _LARGEST_LIST_BYTES or total_bytes > _MOST_IMPORTED_BYTES:
                raise InputError("{path} is too large to be a list of phrases.", path=path)

            def read(name: str) -> bytes | None:
                with contextlib.suppress(*_ZIP_ERRORS):
                    if members[name].file_size <= recordings.LARGEST_BYTES:
                        return flac if recordings.name_of(flac := read_member(archive, members[name])) == name else None
                return None

            yield _parsed(read_member(archive, listing), path, job), read
    except _ZIP_ERRORS as error:
        raise InputError("{path} is damaged, or is not an export of Hwamei's phrases.", path=path) from error


def _read(path: Path, job: Job) -> Phrases:
    return _parsed(read_limited(path, _LARGEST_LIST_BYTES), path, job)


def _parsed(data: bytes, path: Path, job: Job) -> Phrases:
    try:
        decoded = decode(data)
        phrases = parse(decoded.text)
    except InputError as error:
        raise InputError("{name}: {problem}", name=path, problem=error.message) from error
    if decoded.damage:
        raise InputError("{name}: {problem}", name=path, problem=decoded.damage)
    if decoded.guess:
        job.notify(Message("{path} is not Unicode. If its phrases look wrong, save it as UTF-8.", path=path))
    return phrases


def _is_export(path: Path) -> bool:
    try:
        if not zipfile.is_zipfile(path):
            return HEADER.match(decode(read_limited(path, _LARGEST_LIST_BYTES)).text) is not None
        with zipfile.ZipFile(path) as archive:
            return [name for name in archive.namelist() if not recordings.NAME.fullmatch(Path(name).name)] == [
                _LIST_FILE
            ]
    except (InputError, *_ZIP_ERRORS):
        return False
