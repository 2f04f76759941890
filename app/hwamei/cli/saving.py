"""Saves the speech of `hwamei say` to files, as its flags ask."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from hwamei.audio.files.cover import cover_of, read_cover
from hwamei.audio.files.encode import Tags
from hwamei.audio.files.formats import VIDEO_FORMATS
from hwamei.cli import streams
from hwamei.documents.document import Document
from hwamei.errors import InputError, Message
from hwamei.export import CAPTION_PRESETS
from hwamei.export.captions import columns_per_character
from hwamei.export.exporter import export
from hwamei.export.replacing import check_targets
from hwamei.export.request import ExportRequest, Finish
from hwamei.export.targets import TrackFiles
from hwamei.export.track import write_track
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SpeechOptions


def save_document(
    studio: Studio,
    document: Document,
    options: SpeechOptions,
    source: Path | None,
    arguments: argparse.Namespace,
    job: Job,
) -> None:
    request = ExportRequest(
        Path(arguments.output),
        options,
        arguments.subtitles,
        arguments.word_times,
        arguments.chapters,
        arguments.force,
        source=source,
        finish=_finish(document, arguments, job),
    )
    result = export(studio, document, request, job)
    for cue in result.unfitted_cues:
        job.notify(cue.message)
    for path in result.files if request.by_chapter else ():
        streams.show(path)


def save_arriving(chunks: Iterable[Chunk], source: Path | None, arguments: argparse.Namespace, job: Job) -> None:
    """Saves the speech of a text that is still being piped in."""
    output = Path(arguments.output)
    files = TrackFiles(output)
    check_targets(files.paths, ExportRequest(output, overwrite=arguments.force, source=source))
    write_track(chunks, files, Finish(), job)


def _finish(document: Document, arguments: argparse.Namespace, job: Job) -> Finish:
    cover = read_cover(arguments.cover) if arguments.cover else None
    if document.cover and not cover:
        try:
            cover = cover_of(document.cover)
        except InputError:
            job.notify(Message("The book's cover cannot be read, so it is left out. --cover gives another."))
    video = arguments.video
    if document.recording:
        video = document.recording.path if Path(arguments.output).suffix[1:].lower() in VIDEO_FORMATS else None
    title = document.title if arguments.title is None and not (video or document.recording) else arguments.title
    return Finish(
        Tags(title or "", document.author if arguments.author is None else arguments.author, cover=cover),
        arguments.loudness,
        _caption_columns(document, arguments),
        video,
        lowers_original=arguments.original_sound == "lower",
        drops_punctuation=arguments.drop_punctuation,
    )


def _caption_columns(document: Document, arguments: argparse.Namespace) -> int:
    if arguments.caption_characters:
        return int(arguments.caption_characters) * columns_per_character(document.text)
    return int(arguments.caption_width or CAPTION_PRESETS[arguments.caption_preset or "standard"])
