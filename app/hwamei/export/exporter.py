"""Exports a document as one track, a dubbed track or a file per chapter."""

import contextlib
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from hwamei import storage
from hwamei.documents.document import Chapter, Document
from hwamei.errors import InputError, Message
from hwamei.export.dubbing import Dub
from hwamei.export.narrator import Narrator
from hwamei.export.request import ExportRequest, ExportResult, OutputExistsError, UnfittedCue
from hwamei.export.resume import Ledger, recipe_of
from hwamei.export.samples import nothing_to_say
from hwamei.export.targets import TrackFiles, audio_format, chapter_stem, check_targets
from hwamei.export.track import write_track
from hwamei.job import Job
from hwamei.studio.chunk import Chunk
from hwamei.studio.core import Studio

__all__ = ["ExportRequest", "ExportResult", "OutputExistsError", "UnfittedCue", "export"]


def export(studio: Studio, document: Document, request: ExportRequest, job: Job) -> ExportResult:
    """A document with cues is dubbed. Raises OutputExistsError, before any work, if it may not replace a file.

    The stage "Exporting" counts the characters that this call has to speak, so its pace gives the time left.
    """
    voice = request.voice or studio.default_voice(document.text, request.engine)
    narrator = Narrator(studio, voice, job, request.speed, request.seed, request.engine, request.options)
    if request.by_chapter:
        return _export_chapters(narrator, document, request)

    files = TrackFiles.beside(request.path, request.subtitles, request.word_times)
    check_targets(files.paths, overwrite=request.overwrite, source=request.source)
    dub = Dub(narrator, document) if document.cues else None
    chunks = dub.chunks() if dub else narrator.speak(document.text)
    with contextlib.closing(chunks):
        write_track(_Meter(job, len(document.text)).follow(chunks, 0, len(document.text)), files, document.text)
    return ExportResult(files.paths, tuple(dub.unfitted) if dub else ())


@dataclass(frozen=True)
class _ChapterPlan:
    chapter: Chapter
    files: TrackFiles
    recipe: str


def _export_chapters(narrator: Narrator, document: Document, request: ExportRequest) -> ExportResult:
    if document.cues:
        raise InputError("A subtitle file gives one track, not chapters. Export it as one file.")
    plans = _plan_chapters(narrator, document, request)
    folder = plans[0].files.audio.parent
    ledger = Ledger(folder)
    pending = [plan for plan in plans if not ledger.is_finished(plan.files, plan.recipe)]
    targets = [path for plan in pending for path in plan.files.paths]
    outdated = ledger.outdated([plan.files for plan in plans])
    check_targets([*targets, *outdated], overwrite=request.overwrite, source=request.source)
    if finished := len(plans) - len(pending):
        narrator.job.notify(Message("Chapters already finished: {done} of {count}.", done=finished, count=len(plans)))

    with storage.storage_errors(folder):
        folder.mkdir(exist_ok=True)
    meter = _Meter(narrator.job, sum(plan.chapter.end - plan.chapter.start for plan in pending))
    for plan in pending:
        start, end = plan.chapter.start, plan.chapter.end
        chunks = narrator.speak_sentences(narrator.read(document.text, start, end), narrator.speed)
        with contextlib.closing(chunks):
            write_track(meter.follow(chunks, start, end), plan.files, document.text, plan.chapter.title)
        ledger.record(plan.files, plan.recipe)
    # Only now, so that a cancelled export leaves the earlier one to listen to.
    for path in ledger.discard(outdated) if outdated else ():
        narrator.job.notify(
            Message("{path} is no longer part of the book, but it was changed or is in use, so it stays.", path=path)
        )
    return ExportResult(tuple(path for plan in plans for path in plan.files.paths))


def _plan_chapters(narrator: Narrator, document: Document, request: ExportRequest) -> list[_ChapterPlan]:
    suffix = audio_format(request.path)
    chapters = [
        chapter
        for chapter in document.chapters or [Chapter("", 0, len(document.text))]
        if any(sentence.words for sentence in narrator.read(document.text, chapter.start, chapter.end))
    ]
    if not chapters:
        raise nothing_to_say()
    plans = []
    for number, chapter in enumerate(chapters, 1):
        narrator.job.report(Message("Reading the chapters"), number - 1, len(chapters))
        audio = request.path.with_suffix("") / f"{chapter_stem(number, len(chapters), chapter.title)}.{suffix}"
        sentences = narrator.read(document.text, chapter.start, chapter.end)
        recipe = recipe_of(narrator, sentences, chapter.title, with_offsets=request.word_times)
        plans.append(_ChapterPlan(chapter, TrackFiles.beside(audio, request.subtitles, request.word_times), recipe))
    return plans


class _Meter:
    """Reports the characters spoken so far. It starts with the first sound, so loading a model does not count."""

    def __init__(self, job: Job, total_characters: int) -> None:
        self._job = job
        self._total = total_characters
        self._done = 0

    def follow(self, chunks: Generator[Chunk, None, None], start: int, end: int) -> Iterator[Chunk]:
        before = self._done
        for chunk in chunks:
            self._advance(before + (chunk.end if chunk.is_pause else chunk.start) - start)
            yield chunk
        self._advance(before + end - start)

    def _advance(self, done: int) -> None:
        self._done = max(self._done, done)
        self._job.report(Message("Exporting"), self._done, self._total)
