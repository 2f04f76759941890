"""Exports a document as one track, a dubbed track or video, an audiobook or a file per chapter."""

import contextlib
import dataclasses
import functools
from collections.abc import Generator

from hwamei.audio.files.formats import AUDIOBOOK
from hwamei.documents.document import Document
from hwamei.errors import Message
from hwamei.export.audiobook import PARTS_SUFFIX, export_audiobook
from hwamei.export.chapters import export_chapters
from hwamei.export.dubbing import Dub
from hwamei.export.replacing import book_lock, check_targets
from hwamei.export.request import ExportRequest, ExportResult, UnfittedCue
from hwamei.export.targets import TrackFiles, file_format
from hwamei.export.track import ExportProgress, write_track
from hwamei.export.video import check_video
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.speech.run import nothing_to_say
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SpeechOptions


def export(studio: Studio, document: Document, request: ExportRequest, job: Job) -> ExportResult:
    """Writes the files of `request`, dubbing a document with cues. Raises OutputExistsError before any work.

    The stage "Exporting" counts the characters that this call has to speak, so its pace gives the time left.
    """
    if request.finish.video:
        check_video(request.finish.video, request.path)
    elif request.by_chapter and not request.span:
        folder = request.path.with_suffix("")
        with book_lock(folder, job):
            return export_chapters(studio, document, request, folder, job)
    elif file_format(request.path) == AUDIOBOOK and not (document.cues or request.span):
        folder = request.path.with_name(request.path.name + PARTS_SUFFIX)
        with book_lock(folder, job):
            return export_audiobook(studio, document, request, folder, job)
    files = TrackFiles.beside(request.path, request.subtitles, request.word_times)
    check_targets(files.paths, request)
    document = dataclasses.replace(document, cues=()) if request.span else document
    dub = Dub(studio.speech, document, request.speech, job) if document.cues else None
    chunks = dub.chunks() if dub else _speak(studio.speech, document.text, request, job)
    start, end = request.span or (0, len(document.text))
    with contextlib.closing(chunks):
        write_track(ExportProgress(job, end - start).follow(chunks, start, end), files, request.finish, job, document)
    return ExportResult(files.paths, tuple(dub.unfitted) if dub else ())


def check_cues(studio: Studio, document: Document, options: SpeechOptions, job: Job) -> tuple[UnfittedCue, ...]:
    """Finds the cues that a dub would not fit. Its speech stays in the sentence cache for the dub itself."""
    if not document.cues:
        return ()
    dub = Dub(studio.speech, document, options, job)
    with contextlib.closing(dub.chunks()) as chunks:
        for chunk in chunks:
            job.report(Message("Checking the cues"), chunk.start, len(document.text))
    return tuple(dub.unfitted)


def _speak(speech: Speech, text: str, request: ExportRequest, job: Job) -> Generator[Chunk, None, None]:
    if not request.span:
        return speech.speak(text, request.speech, job)
    options = speech.for_text(text, request.speech)
    read = functools.partial(speech.read, text[: request.span.end], options, start=request.span.start)
    if not any(sentence.words for sentence in read()):
        raise nothing_to_say()
    return speech.speak_sentences(read(job), options, job)
