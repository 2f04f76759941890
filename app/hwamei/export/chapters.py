"""A book as a file per chapter. A chapter is read only when its turn comes, so a long book starts at once."""

import contextlib
import functools
import hashlib
from collections.abc import Iterator

from hwamei import paths, storage
from hwamei.documents.document import Chapter, Document
from hwamei.errors import InputError, Message
from hwamei.export.request import ExportRequest, ExportResult
from hwamei.export.resume import Ledger, Recipe
from hwamei.export.targets import TrackFiles, audio_format, chapter_stem, check_targets
from hwamei.export.track import Meter, write_track
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.speech.run import nothing_to_say
from hwamei.text.sentences.reader import check_tags
from hwamei.text.units import Sentence

_HEADING_CHARACTERS = 300


def export_chapters(studio: Studio, document: Document, request: ExportRequest, job: Job) -> ExportResult:
    if document.cues:
        raise InputError("A subtitle file gives one track, not chapters. Export it as one file.")
    book = _Book(studio, document, request, job)
    plans, folder = book.files_by_chapter(), request.path.with_suffix("")
    ledger, pending = Ledger(folder), {}
    for number, (chapter, files) in enumerate(plans.items()):
        job.report(Message("Reading the chapters"), number, len(plans))
        if not ledger.is_finished(files, book.digest, functools.partial(book.recipe_digest, chapter)):
            pending[chapter] = files
    outdated = ledger.outdated(plans.values())
    targets = [path for files in pending.values() for path in files.paths]
    check_targets([*targets, *outdated], overwrite=request.overwrite, source=request.source)
    if finished := len(plans) - len(pending):
        job.notify(Message("Chapters already finished: {done} of {count}.", done=finished, count=len(plans)))

    with storage.storage_errors(folder):
        folder.mkdir(exist_ok=True)
    meter = Meter(job, sum(chapter.end - chapter.start for chapter in pending))
    for chapter, files in pending.items():
        recipe = book.recipe(chapter)
        chunks = studio.speech.speak_sentences(recipe.follow(book.read(chapter)), book.options, job)
        with contextlib.closing(chunks):
            write_track(meter.follow(chunks, chapter.start, chapter.end), files, document.text, chapter.title)
        ledger.record(files, book.digest, recipe.digest)
    # Only now, so that a cancelled export leaves the earlier one to listen to.
    for path in ledger.discard(outdated) if outdated else ():
        job.notify(
            Message("{path} is no longer part of the book, but it was changed or is in use, so it stays.", path=path)
        )
    return ExportResult(tuple(path for files in plans.values() for path in files.paths))


class _Book:
    def __init__(self, studio: Studio, document: Document, request: ExportRequest, job: Job) -> None:
        self.options = options = studio.speech.for_text(document.text, request.speech)
        self._speech = studio.speech
        self._document = document
        self._request = request
        self._job = job
        voices = [studio.speech.fingerprint(options, name) for name in (None, *check_tags(document.text))]
        readings = dict(studio.pronunciations.usable().entries)
        choices = (paths.program_stamp(), document.chapters, voices, readings, options.speed, options.seed)
        self.digest = hashlib.sha256(ascii(choices).encode() + document.text.encode(errors="replace")).hexdigest()
        """Changes with anything that could change any chapter."""

    def files_by_chapter(self) -> dict[Chapter, TrackFiles]:
        request, suffix = self._request, audio_format(self._request.path)
        chapters = list(filter(self._has_words, self._document.chapters or [Chapter("", 0, len(self._document.text))]))
        if not chapters:
            raise nothing_to_say()
        return {
            chapter: TrackFiles.beside(
                request.path.with_suffix("") / f"{chapter_stem(number, len(chapters), chapter.title)}.{suffix}",
                request.subtitles,
                request.word_times,
            )
            for number, chapter in enumerate(chapters, 1)
        }

    def read(self, chapter: Chapter) -> Iterator[Sentence]:
        text = self._document.text[: chapter.end]
        for sentence in self._speech.read(text, self.options, self._job, start=chapter.start):
            self._job.check()
            yield sentence

    def recipe(self, chapter: Chapter) -> Recipe:
        return Recipe(self._speech, self.options, chapter.title, with_offsets=self._request.word_times)

    def recipe_digest(self, chapter: Chapter) -> str:
        recipe = self.recipe(chapter)
        for _ in recipe.follow(self.read(chapter)):
            pass
        return recipe.digest

    def _has_words(self, chapter: Chapter) -> bool:
        """A chapter that opens with its title need not be read, and others are read without what precedes them."""
        text = self._document.text[chapter.start : chapter.end]
        if any(map(str.isalnum, chapter.title)) and chapter.title in text[:_HEADING_CHARACTERS]:
            return True
        self._job.check()
        return any(sentence.words for sentence in self._speech.read(text, self.options))
