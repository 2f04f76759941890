"""Exports a document as one track, a dubbed track or a file per chapter."""

import contextlib

from hwamei.documents.document import Document
from hwamei.export.chapters import export_chapters
from hwamei.export.dubbing import Dub
from hwamei.export.request import ExportRequest, ExportResult
from hwamei.export.targets import TrackFiles, check_targets
from hwamei.export.track import Meter, write_track
from hwamei.job import Job
from hwamei.studio.core import Studio


def export(studio: Studio, document: Document, request: ExportRequest, job: Job) -> ExportResult:
    """A document with cues is dubbed. Raises OutputExistsError, before any work, if it may not replace a file.

    The stage "Exporting" counts the characters that this call has to speak, so its pace gives the time left.
    """
    if request.by_chapter:
        return export_chapters(studio, document, request, job)
    files = TrackFiles.beside(request.path, request.subtitles, request.word_times)
    check_targets(files.paths, overwrite=request.overwrite, source=request.source)
    dub = Dub(studio.speech, document, request.speech, job) if document.cues else None
    chunks = dub.chunks() if dub else studio.speech.speak(document.text, request.speech, job)
    with contextlib.closing(chunks):
        write_track(Meter(job, len(document.text)).follow(chunks, 0, len(document.text)), files, document.text)
    return ExportResult(files.paths, tuple(dub.unfitted) if dub else ())
