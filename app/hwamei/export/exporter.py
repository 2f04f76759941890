"""Exports a document as one track, a dubbed track or video, an audiobook or a file per chapter."""

import contextlib
import dataclasses

from hwamei.audio.files.formats import AUDIOBOOK, SUBTITLE_FORMATS
from hwamei.documents.changes import with_cues
from hwamei.documents.chosen_chapters import chosen_passages
from hwamei.documents.document import Document
from hwamei.documents.recordings import located
from hwamei.errors import Message
from hwamei.export.audiobook import PARTS_SUFFIX, export_audiobook
from hwamei.export.chapters import export_chapters
from hwamei.export.dubbing import Dub
from hwamei.export.mending import Mending
from hwamei.export.recordings import export_mended, export_subtitles
from hwamei.export.replacing import book_lock, check_targets
from hwamei.export.request import ExportRequest, ExportResult, UnfittedCue
from hwamei.export.revoicing import Revoicing
from hwamei.export.targets import TrackFiles, file_format
from hwamei.export.track import ExportProgress, write_track
from hwamei.export.video import check_video
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.speech.passages import speak_passages
from hwamei.studio.synthesis.options import SpeechOptions


def export(studio: Studio, document: Document, request: ExportRequest, job: Job) -> ExportResult:
    """Writes the files of `request`, dubbing a document with cues. Raises OutputExistsError before any work.

    The stage "Exporting" counts the characters that this call has to speak, so its pace gives the time left.
    """
    if document.recording and not request.span:
        if request.path.suffix[1:].lower() in SUBTITLE_FORMATS:
            return export_subtitles(document, request)
        if document.recording.keeps_sound:
            return export_mended(studio, document, request, job)
        source = located(document.recording).path
        video = request.finish.video and source
        document = with_cues(document)
        request = dataclasses.replace(request, source=source, finish=dataclasses.replace(request.finish, video=video))
    if not request.span and (skipped := sum(chapter.is_skipped for chapter in document.chapters)):
        counts = {"chosen": len(document.chapters) - skipped, "count": len(document.chapters)}
        job.notify(Message("Only the chosen chapters are exported: {chosen} of {count}.", **counts))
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
    dub = dub_of(studio, document, request.speech, job) if document.cues else None
    passages = [request.span] if request.span else chosen_passages(document)
    chunks = dub.chunks() if dub else speak_passages(studio.speech, document.text, passages, request.speech, job)
    progress = ExportProgress(job, sum(end - start for start, end in passages))
    with contextlib.closing(chunks):
        write_track(progress.follow(chunks, passages), files, request.finish, job, document)
    return ExportResult(files.paths, tuple(dub.unfitted) if dub else ())


def dub_of(studio: Studio, document: Document, options: SpeechOptions, job: Job) -> Dub | Mending:
    """Gives what plays a document with cues at their times: subtitles, or the transcript of a recording."""
    if not document.recording:
        return Dub(studio.speech, document, options, job)
    return (Mending if document.recording.keeps_sound else Revoicing)(studio, document, options, job)


def check_cues(studio: Studio, document: Document, options: SpeechOptions, job: Job) -> tuple[UnfittedCue, ...]:
    """Finds the cues that a dub would not fit. Its speech stays in the sentence cache for the dub itself."""
    if not document.cues:
        return ()
    dub = dub_of(studio, document, options, job)
    with contextlib.closing(dub.chunks()) as chunks:
        for chunk in chunks:
            job.report(Message("Checking the cues"), chunk.start, len(document.text))
    return tuple(dub.unfitted)
