"""Turns a document's choices into an export, and remembers them so that it can be repeated."""

import os
from dataclasses import replace
from pathlib import Path
from typing import cast

from hwamei.audio.files.cover import cover_of
from hwamei.audio.files.encode import NO_TAGS, Tags
from hwamei.audio.files.formats import AUDIOBOOK, SUBTITLE_FORMATS
from hwamei.documents.entry import ExportChoices
from hwamei.documents.positions import Span
from hwamei.documents.recordings import located
from hwamei.errors import InputError
from hwamei.export import DEFAULT_CAPTION_COLUMNS
from hwamei.export.request import ExportRequest, Finish, SubtitleFormat
from hwamei.job import Job
from hwamei.text.plain import plain_text
from hwamei.text.sentences.buffer import TextBuffer
from hwamei.text.sentences.directions import spans
from hwamei.ui.core.places import Place
from hwamei.ui.library.controllers.documents import Documents


def own_choices(documents: Documents) -> ExportChoices | None:
    """Returns the choices of the open document's last export, if it has had one."""
    entry, settings = documents.entry, documents.services.preferences.values
    own = documents.exports.choices_of(entry)
    if own or not (entry.id and entry.id == settings.export_document):
        return own if own and own.name else None
    # Release 0.1.0 kept the choices of one document, in the settings.
    usual = usual_choices(documents)
    kind = "video" if settings.export_video else usual.kind if settings.export_audiobook else "audio"
    suffixes = {
        "video": Path(settings.export_video_file).suffix[1:],
        "audiobook": "" if usual.by_chapter else AUDIOBOOK,
    }
    suffix = suffixes.get(kind) or usual.format or "wav"
    return replace(usual, kind=kind, name=settings.export_name, format=suffix, video=settings.export_video_file)


def usual_choices(documents: Documents) -> ExportChoices:
    """Returns what a first export starts from: the user's habits, and the kind of file that suits the document."""
    settings, is_book = documents.services.preferences.values, len(documents.text.current.outline.chapters) > 1
    if recording := documents.text.current.recording:
        kind, suffix = "video" if recording.has_picture else "audio", recording.path.suffix[1:].lower()
        return ExportChoices(kind, settings.export_folder, format=suffix, at_normal_speed=True)
    return ExportChoices(
        kind="audiobook" if is_book else "audio",
        folder=settings.export_folder,
        format=settings.export_format,
        by_chapter=settings.export_by_chapter and is_book,
        lowers_original=settings.export_lowers_original,
        at_normal_speed=settings.export_at_normal_speed,
        loudness_lufs=settings.export_loudness_lufs,
        subtitles=settings.export_subtitles,
        caption_columns=settings.export_caption_columns,
        drops_punctuation=settings.export_drops_punctuation,
        word_times=settings.export_word_times,
        citations=settings.read_citations and documents.opens_in is Place.READ,
    )


def remember_video(documents: Documents, video: Path) -> None:
    """Stores the video that the document is a dub of. Before its first export, the other choices stay empty."""
    choices = own_choices(documents) or ExportChoices()
    documents.exports.remember(documents.entry.id, replace(choices, video=str(video)))


def has_citations(text: str, span: Span | None, job: Job) -> bool:
    """Tells whether the text, or the offsets `span`, has citations or references that are said only on request."""
    start, end = span or (0, len(text))
    for part in spans(TextBuffer(text[:end]), start, citations=False):
        job.check()
        if part.kind == "citation" or "citation" in plain_text(text, part.start, part.end).omissions:
            return True
    return False


def start_export(documents: Documents, choices: ExportChoices, tags: Tags, span: Span | None = None) -> None:
    """Exports the open document, or the offsets `span`, and remembers the choices. Raises InputError for a bad one."""
    request = _request(documents, choices, tags, span)
    _remember_habits(documents, choices)
    if not span:
        documents.exports.remember(documents.entry.id, choices)
    documents.exports.start(
        documents.text.current.as_document(), request, document_id="" if span else documents.entry.id
    )


def export_again(documents: Documents, choices: ExportChoices) -> None:
    """Repeats an export. It replaces its earlier files without asking, unless they have changed since."""
    entry, stored_cover = documents.entry, documents.services.studio.documents.cover(documents.entry.id)
    try:
        cover = cover_of(stored_cover) if stored_cover else None
    except InputError:
        cover = None  # The dialog has said so, and exported without it.
    request = _request(documents, choices, Tags(entry.title, entry.author, cover=cover), None)
    others = filter(None, (documents.exports.choices_of(other) for other in documents.all if other.id != entry.id))
    is_own = choices.is_finished and all(other.path != choices.path for other in others)
    documents.exports.remember(entry.id, choices)
    documents.exports.start(documents.text.current.as_document(), request, document_id=entry.id, replaces_own=is_own)


def _request(documents: Documents, choices: ExportChoices, tags: Tags, span: Span | None) -> ExportRequest:
    folder, is_video = choices.path.parent, choices.kind == "video"
    if not (folder.is_absolute() and os.path.isdir(folder)):  # noqa: PTH112 (Path.is_dir can raise)
        raise InputError("There is no folder {path}. Choose another.", path=folder)
    if is_video and (recording := documents.text.current.recording):
        choices = replace(choices, video=str(located(recording).path))
    video = _checked_video(choices) if is_video else None
    documents.save()  # This gives a new text the id under which its speech and its choices are kept.
    entry, services = documents.entry, documents.services
    speed = 1.0 if choices.at_normal_speed else services.preferences.values.speed
    options = services.speech_options(documents.voices.selected, entry.id, speed)
    return ExportRequest(
        choices.path,
        replace(options, citations=choices.citations),
        subtitles=cast(SubtitleFormat, choices.subtitles) if choices.subtitles in SUBTITLE_FORMATS else None,
        word_times=choices.word_times,
        by_chapter=choices.kind == "audiobook" and choices.by_chapter,
        source=Path(entry.source) if entry.source else None,
        span=span,
        finish=Finish(
            NO_TAGS if span or is_video else tags,
            choices.loudness_lufs or None,
            choices.caption_columns or DEFAULT_CAPTION_COLUMNS,
            video,
            lowers_original=is_video and choices.lowers_original,
            drops_punctuation=choices.drops_punctuation,
        ),
    )


def _checked_video(choices: ExportChoices) -> Path:
    from hwamei.export.video import check_video

    if not choices.video:
        raise InputError("Choose the video that gives the picture.")
    check_video(Path(choices.video), choices.path)
    return Path(choices.video)


def _remember_habits(documents: Documents, choices: ExportChoices) -> None:
    """Stores the choices that another document's first export starts from."""
    preferences = documents.services.preferences
    has_usual_format = choices.kind == "audio" or (choices.kind == "audiobook" and choices.by_chapter)
    preferences.change(
        export_folder=choices.folder,
        export_format=choices.format if has_usual_format else preferences.values.export_format,
        export_by_chapter=choices.by_chapter if choices.kind == "audiobook" else preferences.values.export_by_chapter,
        export_lowers_original=choices.lowers_original,
        export_at_normal_speed=choices.at_normal_speed,
        export_loudness_lufs=choices.loudness_lufs,
        export_subtitles=choices.subtitles,
        export_caption_columns=choices.caption_columns,
        export_drops_punctuation=choices.drops_punctuation,
        export_word_times=choices.word_times,
    )
