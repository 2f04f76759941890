"""Exports a book as a file per chapter. A chapter is read only when it is reached, so a long book starts at once."""

import contextlib
import functools
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hwamei.documents.document import Chapter, Document
from hwamei.documents.positions import Span
from hwamei.errors import InputError, Message
from hwamei.export.replacing import check_targets
from hwamei.export.request import ExportRequest, ExportResult, Finish
from hwamei.export.resume import InputDigest, Manifest, finish_digest
from hwamei.export.targets import TrackFiles, chapter_stem, file_format, is_same_file
from hwamei.export.track import ExportProgress, write_track
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.speech.run import nothing_to_say
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.system import paths, storage
from hwamei.text.sentences.reader import check_tags
from hwamei.text.units import Sentence

_HEADING_CHARACTERS = 300


@dataclass(frozen=True)
class BookPart:
    """A chapter, and the files that are to be made of it."""

    chapter: Chapter
    files: TrackFiles
    finish: Finish


def export_chapters(studio: Studio, document: Document, request: ExportRequest, folder: Path, job: Job) -> ExportResult:
    """Makes the missing chapters in `folder`, and deletes those that the book no longer has."""
    if document.cues:
        raise InputError("A subtitle file gives one track, not chapters. Export it as one file.")
    suffix, tags = file_format(request.path), request.finish.tags
    book = Book(studio, document, request.speech, Manifest(folder), job)
    parts = []
    for number, chapter in enumerate(book.chapters, 1):
        path = folder / f"{chapter_stem(number, len(book.chapters), chapter.title)}.{suffix}"
        own_tags = replace(tags, title=chapter.title, album=tags.title or folder.name, track=number)
        files = TrackFiles.beside(path, request.subtitles, request.word_times)
        parts.append(BookPart(chapter, files, replace(request.finish, tags=own_tags)))
    # Skipped chapters are still the book's, so they keep their numbers and any files.
    outdated = book.manifest.outdated([part.files for part in parts])
    parts = [part for part in parts if not part.chapter.is_skipped]
    pending = book.unfinished(parts)
    targets = [path for part in pending for path in part.files.paths]
    # An outdated file that was altered stays in any case. A front end that asks first asks about deleting too.
    check_targets(targets if request.confirmed is None else [*targets, *outdated], request)
    outdated = [path for path in outdated if not (request.source and is_same_file(path, request.source))]
    book.make(pending)
    # Only now, so that a cancelled export leaves the earlier one to listen to.
    for path in book.manifest.discard(outdated) if outdated else ():
        job.notify(
            Message("{path} is no longer part of the book, but it was changed or is in use, so it stays.", path=path)
        )
    return ExportResult(tuple(path for part in parts for path in part.files.paths))


class Book:
    """Finds which of a document's chapters are still to be made, and makes them."""

    def __init__(
        self, studio: Studio, document: Document, options: SpeechOptions, manifest: Manifest, job: Job
    ) -> None:
        self.manifest = manifest
        self._options = options = studio.speech.for_text(document.text, options)
        self._speech = studio.speech
        self._document = document
        self._job = job
        voices = [studio.speech.fingerprint(options, name) for name in (None, *check_tags(document.text))]
        readings = dict(studio.pronunciations.usable().entries)
        delivery = (options.speed, options.seed, options.citations, options.pause_scale)
        choices = (paths.program_stamp(), document.chapters, voices, readings, delivery)
        self._digest = hashlib.sha256(ascii(choices).encode() + document.text.encode(errors="replace")).hexdigest()
        """Changes with anything that could change any chapter's speech."""
        self.chapters = list(filter(self._has_words, document.chapters or [Chapter("", 0, len(document.text))]))
        self._chosen_count = sum(not chapter.is_skipped for chapter in self.chapters)
        if not self._chosen_count:
            raise nothing_to_say()

    def unfinished(self, parts: Sequence[BookPart]) -> list[BookPart]:
        pending = []
        for number, part in enumerate(parts):
            self._job.report(Message("Reading the chapters"), number, len(parts))
            digest = functools.partial(self.input_digest, part)
            if not self.manifest.is_finished(part.files, self._book_digest(part), digest):
                pending.append(part)
        return pending

    def make(self, pending: Sequence[BookPart]) -> None:
        if finished := self._chosen_count - len(pending):
            count = self._chosen_count
            self._job.notify(Message("Chapters already finished: {done} of {count}.", done=finished, count=count))
        progress = ExportProgress(self._job, sum(part.chapter.end - part.chapter.start for part in pending))
        for part in pending:
            with storage.storage_errors(folder := part.files.audio.parent):
                folder.mkdir(exist_ok=True)
            inputs, chapter = self._inputs(part), part.chapter
            chunks = self._speech.speak_sentences(inputs.follow(self._read(chapter)), self._options, self._job)
            with contextlib.closing(chunks):
                # A chapter's own stages stay unreported, or the book's time left would start again with each.
                followed = progress.follow(chunks, [Span(chapter.start, chapter.end)])
                write_track(followed, part.files, part.finish, self._job.child(reports=False), self._document)
            self.manifest.record(part.files, self._book_digest(part), inputs.digest)

    def input_digest(self, part: BookPart) -> str:
        inputs = self._inputs(part)
        for _ in inputs.follow(self._read(part.chapter)):
            pass
        return inputs.digest

    def _book_digest(self, part: BookPart) -> str:
        return hashlib.sha256(f"{self._digest} {finish_digest(part.finish)}".encode()).hexdigest()

    def _read(self, chapter: Chapter) -> Iterator[Sentence]:
        text = self._document.text[: chapter.end]
        for sentence in self._speech.read(text, self._options, self._job, start=chapter.start):
            self._job.check()
            yield sentence

    def _inputs(self, part: BookPart) -> InputDigest:
        return InputDigest(self._speech, self._options, part.finish, with_offsets=bool(part.files.word_times))

    def _has_words(self, chapter: Chapter) -> bool:
        """Tells whether a chapter says anything. One that opens with its title need not be read."""
        text = self._document.text[chapter.start : chapter.end]
        if any(map(str.isalnum, chapter.title)) and chapter.title in text[:_HEADING_CHARACTERS]:
            return True
        self._job.check()
        return any(sentence.words for sentence in self._speech.read(text, self._options))
