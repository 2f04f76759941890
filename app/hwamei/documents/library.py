"""Stores documents in a folder. Several processes may use it at once, and any of them may be killed."""

import contextlib
import dataclasses
import hashlib
import os
import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from hwamei.documents import entry as entry_file
from hwamei.documents import recordings
from hwamei.documents.document import Document, Recording
from hwamei.documents.entry import Entry
from hwamei.documents.history import History, Version
from hwamei.documents.legacy_draft import taking_draft
from hwamei.documents.outline import Outline
from hwamei.documents.performances import PerformanceStore
from hwamei.documents.positions import Snapshot
from hwamei.errors import InputError, Message, StorageError
from hwamei.job import Job
from hwamei.system import storage
from hwamei.text.markup import without_markup

MAX_TITLE_CHARACTERS = 200

_ENTRY_FILE, _TEXT_FILE, _NEXT_TEXT_FILE = "document.json", "text.txt", "text.next.txt"
_COVER_FILE, _HEARD_FILE = "cover", "heard.json"
_OPENING = re.compile(r"\w[^\r\n]{0,59}")
_OPENING_CHARACTERS = 4_000
"""Room for a cast before the first words."""
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


class UnknownDocumentError(InputError):
    """No document has that id or title."""


@dataclass(frozen=True)
class Listing:
    entries: tuple[Entry, ...]
    """Newest first, and without their cues."""
    problems: tuple[Message, ...]
    """One for each document that is damaged. Its files are left as they are."""


class DocumentLibrary:
    """Stores documents, with their earlier texts and a bin. `on_deleted` gets the id of each that is deleted.

    A new text is written beside the old one. Writing document.json, which has its digest, then makes it the text.
    """

    def __init__(self, home: Path, on_deleted: Callable[[str], None] = lambda _: None) -> None:
        self._on_deleted = on_deleted
        self.folder = home / "documents"
        self.performances = PerformanceStore(self.folder)
        self._bin = storage.Bin(self.folder)
        self._listed: dict[Path, tuple[object, Entry]] = {}

    def revision(self) -> str:
        return storage.folder_revision(self.folder)

    def scan(self, *, deleted: bool = False) -> Listing:
        storage.clear_leftovers(self.folder)
        self._bin.expire()
        self.performances.expire()
        entries, problems = [], []
        try:
            self._take_draft()
        except StorageError as error:
            problems.append(error.message)
        for folder in storage.subfolders(self._bin.folder if deleted else self.folder):
            try:
                entries.append(self._listed_entry(folder))
            except UnknownDocumentError:
                continue  # Another process has just deleted it.
            except StorageError as error:
                problems.append(error.message)
        entries.sort(key=lambda entry: (entry.created, entry.id), reverse=True)
        return Listing(tuple(entries), tuple(problems))

    def find(self, id_or_title: str, *, deleted: bool = False) -> str:
        """Returns the document's id. A damaged document is found by its id alone."""
        with contextlib.suppress(UnknownDocumentError):
            return self._folder_of(id_or_title, deleted).name
        found = [entry.id for entry in self.scan(deleted=deleted).entries if id_or_title in (entry.id, entry.name)]
        if len(found) > 1:
            raise UnknownDocumentError(
                "Several documents are named “{name}”. Choose one by its id: {ids}.",
                name=id_or_title,
                ids=", ".join(found),
            )
        if not found:
            raise _unknown(id_or_title)
        return found[0]

    def load(self, document_id: str) -> tuple[Entry, Document]:
        """Reads a document. The entry's revision is that of the text as it is, even if another program changed it."""
        folder = self._folder_of(document_id)
        entry, document = _load(folder)
        if not entry.medium:
            return entry, document
        with _reading(folder):
            words = recordings.words_from_json((folder / _HEARD_FILE).read_bytes())
        recording = Recording(
            Path(entry.source), entry.source_digest, entry.medium == "video", words, entry.keeps_sound
        )
        return entry, dataclasses.replace(document, recording=recording)

    def add(self, document: Document, **fields: Any) -> Entry:
        if document.recording:
            fields |= _recording_fields(document.recording)
        entry, content = _with_text(Entry(**{"id": secrets.token_hex(6), **fields}), document)
        created = datetime.now(UTC).isoformat(timespec="microseconds")
        entry = dataclasses.replace(entry, title=_one_line(entry.title), created=created, origin=entry.revision)
        with storage.changing_folder(self.folder):
            self._write_folder(self.folder / entry.id, entry, content, document.cover, document.recording)
            self.performances.claim(self.folder / entry.id, document.text)
        return entry

    def add_file(
        self,
        path: Path,
        job: Job,
        *,
        encoding: str | None = None,
        language: str | None = None,
        example_titles: Sequence[str] = (),
        reuse: bool = False,
    ) -> Entry:
        """Adds a file as a document. With `reuse`, one that was added before, unchanged, gives that document."""
        from hwamei.documents.formats import read_document
        from hwamei.documents.formats.chapters import with_chapters_like

        source = str(path.absolute())
        if reuse and (earlier := [entry for entry in self.scan().entries if entry.source == source]):
            digest = _file_digest(path)
            if same := [entry for entry in earlier if digest and entry.source_digest == digest]:
                return same[0]
        document = read_document(path, encoding=encoding, language=language, job=job)
        document = with_chapters_like(document, example_titles)
        job.check()
        return self.add(
            document,
            title=document.title or path.stem,
            author=document.author,
            source=source,
            source_digest=_file_digest(path),
            # With an encoding, the window offers the others, which damaged characters may call for.
            encoding=encoding or document.encoding or ("utf-8" if "\ufffd" in document.text else ""),
            languages=document.languages,
        )

    def save_text(
        self, document_id: str, revision: str, document: Document, *, keeps_old: bool = False, **fields: Any
    ) -> Entry | None:
        """Replaces the text. The old one joins the history if much of it is lost, or with `keeps_old`.

        Returns None, with nothing written, if the document is gone or damaged, or its text is no longer at `revision`.
        """
        with contextlib.suppress(UnknownDocumentError), storage.changing_folder(self.folder):
            folder = self._folder_of(document_id)
            try:
                stored = _read_entry(folder)
                old_content, old_revision = _read_text(folder, stored)
            except (FileNotFoundError, *entry_file.DAMAGE):
                return None
            if old_revision != revision:
                return None
            if (folder / _NEXT_TEXT_FILE).exists():
                # A save was cut short, and that file may be the only copy of the text.
                self._write(folder / _TEXT_FILE, old_content)
            entry, content = _with_text(dataclasses.replace(stored, **fields), document)
            if [(cue.start_s, cue.end_s) for cue in entry.cues] != [(cue.start_s, cue.end_s) for cue in stored.cues]:
                entry = dataclasses.replace(entry, origin="")  # It is edited, even if its text is as it was added.
            history = History(folder)
            if kept := history.folder_for(old_content, content, always=keeps_old):
                history.folder.mkdir(exist_ok=True)
                self._write_folder(kept, stored, old_content)
                history.trim()
            self.performances.claim(folder, document.text)
            self._write(folder / _NEXT_TEXT_FILE, content)
            self._write(folder / _ENTRY_FILE, entry_file.to_json(entry))
            # It is saved already, and is read from where it is if this fails.
            with contextlib.suppress(OSError):
                storage.rename(folder / _NEXT_TEXT_FILE, folder / _TEXT_FILE)
            return entry
        return None

    def versions(self, document_id: str) -> list[Version]:
        """Lists the document's earlier texts, newest first."""
        return History(self._folder_of(document_id)).versions()

    def earlier_text(self, version: Version) -> Document:
        """Reads an earlier text, with its chapters and cues."""
        return _load(version.folder)[1]

    def restore_text(self, document_id: str, version: Version) -> None:
        """Makes an earlier text the document's again. The present one joins the history."""
        then, document = _load(version.folder)
        places = {name: getattr(then, name) for name in ("place", "earlier_places", "bookmarks", "is_finished")}
        while not self.save_text(document_id, self.load(document_id)[0].revision, document, keeps_old=True, **places):
            pass  # Another process saved between the two calls.

    def update(self, document_id: str, **fields: Any) -> None:
        """Changes only what is named, so that processes do not undo each other's changes."""
        with storage.changing_folder(self.folder):
            folder = self._folder_of(document_id)
            with _reading(folder):
                entry = dataclasses.replace(_read_entry(folder), **fields)
            self._write(folder / _ENTRY_FILE, entry_file.to_json(entry))

    def set_recording(self, document_id: str, recording: Recording) -> None:
        """Stores where the document's recording is, what it says, and whether its sound is kept."""
        with storage.changing_folder(self.folder):
            self._write(self._folder_of(document_id) / _HEARD_FILE, recordings.words_to_json(recording.words))
        self.update(document_id, **_recording_fields(recording))

    def transcript_of(self, path: Path) -> Entry | None:
        """Returns the newest document that was made from this recording, wherever the file was then."""
        fingerprint = recordings.fingerprint_of(path)
        return next((each for each in self.scan().entries if each.medium and each.source_digest == fingerprint), None)

    def rename(self, document_id: str, title: str) -> None:
        if not _one_line(title) or len(title) > MAX_TITLE_CHARACTERS:
            raise InputError("A title needs from 1 to {limit} characters.", limit=MAX_TITLE_CHARACTERS)
        self.update(document_id, title=_one_line(title))

    def cover(self, document_id: str) -> bytes:
        """Returns the cover picture, or no bytes if there is none."""
        with contextlib.suppress(OSError, UnknownDocumentError):
            return storage.read_bytes(self._folder_of(document_id) / _COVER_FILE)
        return b""

    def set_cover(self, document_id: str, picture: bytes) -> None:
        with storage.changing_folder(self.folder):
            self._write(self._folder_of(document_id) / _COVER_FILE, picture)

    def delete(self, document_id: str, *, forever: bool = False) -> None:
        """Moves it to the bin. With `forever` it is erased, also if it is in the bin already."""
        with storage.changing_folder(self.folder):
            if forever:
                self._bin.erase(self._folder_of(document_id, deleted=not (self.folder / document_id).is_dir()))
            else:
                self._bin.put(self._folder_of(document_id))
        self._on_deleted(document_id)

    def restore(self, document_id: str) -> None:
        with storage.changing_folder(self.folder):
            self._bin.restore(self._folder_of(document_id, deleted=True).name)

    def _take_draft(self) -> None:
        with taking_draft(self.folder.parent) as draft:
            if draft and not (self.folder / draft[1]["id"]).exists():
                self.add(draft[0], **draft[1])

    def _listed_entry(self, folder: Path) -> Entry:
        with _reading(folder):
            state = (folder / _ENTRY_FILE).stat()
            stamp = state.st_ino, state.st_mtime_ns, state.st_size
            listed = self._listed.get(folder)
            if not listed or listed[0] != stamp:
                listed = self._listed[folder] = stamp, dataclasses.replace(_read_entry(folder), cues=())
        return listed[1]

    def _write_folder(
        self, target: Path, entry: Entry, content: bytes, cover: bytes = b"", recording: Recording | None = None
    ) -> None:
        with storage.atomic_path(target, draft_folder=self.folder, private=True) as draft:
            draft.mkdir()
            (draft / _TEXT_FILE).write_bytes(content)
            if cover:
                (draft / _COVER_FILE).write_bytes(cover)
            if recording:
                (draft / _HEARD_FILE).write_bytes(recordings.words_to_json(recording.words))
            (draft / _ENTRY_FILE).write_bytes(entry_file.to_json(entry))

    def _write(self, target: Path, content: bytes) -> None:
        # Drafts lie in the library's own folder, where every scan clears what a killed process left.
        with storage.atomic_path(target, draft_folder=self.folder, private=True) as draft:
            draft.write_bytes(content)

    def _folder_of(self, document_id: str, deleted: bool = False) -> Path:
        if folder := storage.subfolder(self._bin.folder if deleted else self.folder, document_id):
            return folder
        raise _unknown(document_id)


def _load(folder: Path) -> tuple[Entry, Document]:
    with _reading(folder):
        while True:
            entry = _read_entry(folder)
            content, revision = _read_text(folder, entry)
            # Another process may have saved between the two reads.
            if revision == entry.revision or _read_entry(folder).revision == entry.revision:
                break
        text = content.decode()
    fitted = entry_file.fitted(dataclasses.replace(entry, revision=revision), len(text))
    document = Document(text, fitted.chapters, fitted.cues)
    if revision != entry.revision:
        snapshot = Snapshot(text)
        document = Outline.of(document, snapshot).document(snapshot)
    return fitted, dataclasses.replace(document, title=entry.title, author=entry.author)


def _with_text(entry: Entry, document: Document) -> tuple[Entry, bytes]:
    content, first = (
        document.text.encode(errors="replace"),
        word.start() if (word := _OPENING.search(document.text)) else 0,
    )
    opening = _OPENING.search(without_markup(document.text[max(first - 3, 0) : first + _OPENING_CHARACTERS]))
    return dataclasses.replace(
        entry,
        chapters=document.chapters,
        cues=document.cues,
        opening=_one_line(opening[0]) if opening else "",
        length=len(document.text),
        revision=_digest(content),
    ), content


def _recording_fields(recording: Recording) -> dict[str, Any]:
    return {
        "source": str(recording.path),
        "source_digest": recording.fingerprint,
        "medium": "video" if recording.has_picture else "sound",
        "keeps_sound": recording.keeps_sound,
    }


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=16).hexdigest()


def _file_digest(path: Path) -> str:
    """Empty for a pipe, which can be read only once."""
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "blake2b").hexdigest()[:32]
    return ""


def _read_entry(folder: Path) -> Entry:
    return entry_file.from_json(folder.name, storage.read_bytes(folder / _ENTRY_FILE))


def _read_text(folder: Path, entry: Entry) -> tuple[bytes, str]:
    with contextlib.suppress(FileNotFoundError):
        content = storage.read_bytes(folder / _NEXT_TEXT_FILE)
        if _digest(content) == entry.revision:
            return content, entry.revision
    content = storage.read_bytes(folder / _TEXT_FILE)
    return content, _digest(content)


@contextlib.contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, *entry_file.DAMAGE) as error:
        if not os.path.isdir(folder):  # noqa: PTH112
            raise _unknown(folder.name) from error
        raise StorageError(
            "The document in {path} is damaged or from a newer Hwamei, and is left as it is.", path=folder
        ) from error


def _one_line(title: str) -> str:
    return _UNPRINTABLE.sub(" ", title).strip()[:MAX_TITLE_CHARACTERS]


def _unknown(name: str) -> UnknownDocumentError:
    return UnknownDocumentError("There is no document “{name}”. Choose one from the list of documents.", name=name)
