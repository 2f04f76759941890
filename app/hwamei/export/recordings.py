"""Writes a mended recording to a sound file or under its picture, and a transcript as subtitles."""

import contextlib
from dataclasses import replace
from pathlib import Path

from hwamei.audio.clip import resampled_blocks
from hwamei.audio.files.encode import MediaFile, SoundTrack
from hwamei.audio.files.formats import FILE_FORMATS, VIDEO_FORMATS, Encoding
from hwamei.audio.files.tape import Tape, open_tape
from hwamei.documents.document import Document
from hwamei.errors import InputError, Message
from hwamei.export.drafts import drafts_of
from hwamei.export.levelling import Spool, levelled, reported
from hwamei.export.mending import MendedText, Mending
from hwamei.export.replacing import check_targets
from hwamei.export.request import ExportRequest, ExportResult
from hwamei.export.targets import TrackFiles, file_format
from hwamei.export.track import timed_texts
from hwamei.export.video import RATE_HZ as VIDEO_RATE_HZ
from hwamei.export.video import DubbedVideo, check_video
from hwamei.job import Job
from hwamei.studio.core import Studio

_MOST_CHANNELS = 8


def export_mended(studio: Studio, document: Document, request: ExportRequest, job: Job) -> ExportResult:
    """Writes a document's recording with its changes, at its own rate and with its own channels."""
    mending, finish = Mending(studio, document, request.speech, job), request.finish
    recording = mending.recording
    files = TrackFiles.beside(request.path, request.subtitles, request.word_times)
    check_targets(files.paths, request)
    check_targets(files.paths, replace(request, source=recording.path))
    is_video = recording.has_picture and request.path.suffix[1:].lower() in VIDEO_FORMATS
    if is_video:
        check_video(recording.path, request.path)
    formats = VIDEO_FORMATS if is_video else FILE_FORMATS
    encoding = formats[file_format(request.path, formats)]

    with drafts_of(files) as drafts, open_tape(recording.path, job) as tape, contextlib.ExitStack() as stack:
        _check_channels(tape.channel_count, encoding, request)
        draft, rate_hz = drafts[files.audio], VIDEO_RATE_HZ if is_video else tape.rate_hz
        pieces = stack.enter_context(contextlib.closing(mending.pieces(tape)))
        blocks = resampled_blocks((piece.samples for piece in pieces), tape.rate_hz, rate_hz)
        if not is_video or finish.loudness_lufs is not None:
            blocks = reported(blocks, Message("Exporting"), round(tape.sound.stated_duration_s * rate_hz), job)
        if finish.loudness_lufs is not None:
            mono_or_stereo = (block if tape.channel_count > 1 else block[:, 0] for block in blocks)
            spool = Spool(mono_or_stereo, rate_hz, draft.parent, stack)
            level = levelled(spool.blocks, rate_hz, spool.length, finish.loudness_lufs, encoding, job)
            blocks = reported(level, Message("Setting the loudness"), spool.length, job)
        layout = f"{tape.channel_count}c"
        if is_video:
            DubbedVideo(recording.path, request.path, finish, (), job).write_with(lambda *_: blocks, draft, layout)
        else:
            with MediaFile(draft, encoding := _like_source(encoding, tape), finish.tags) as out:
                track = SoundTrack(out.container, encoding, rate_hz, layout)
                for samples in blocks:
                    out.mux(track.encode(samples))
                out.mux(track.finish())
        _write_texts(mending.text, files, drafts, request)
    return ExportResult(files.paths, tuple(mending.unfitted))


def export_subtitles(document: Document, request: ExportRequest) -> ExportResult:
    """Writes a recording's transcript, as it is typed now, at the recording's own times. It needs no model."""
    files = TrackFiles(request.path, request.path)
    check_targets([request.path], request)
    with drafts_of(files) as drafts:
        _write_texts(MendedText(document), files, drafts, request)
    return ExportResult((request.path,))


def _write_texts(text: MendedText, files: TrackFiles, drafts: dict[Path, Path], request: ExportRequest) -> None:
    with timed_texts(files, drafts, text.document.text, request.finish) as write:
        for sentence in text.sentences():
            write(sentence)


def _like_source(encoding: Encoding, tape: Tape) -> Encoding:
    """Gives each channel the bits that speech gets, and a lossless file all the bits of a lossless recording."""
    if encoding.bits_per_s or not tape.sound.is_high_resolution:
        return replace(encoding, bits_per_s=encoding.bits_per_s * tape.channel_count)
    return replace(encoding, codec=encoding.codec.replace("s16", "s24"), is_24_bit=True)


def _check_channels(count: int, encoding: Encoding, request: ExportRequest) -> None:
    is_stereo_at_most = encoding.container == "mp3" or request.finish.loudness_lufs is not None
    if count > (2 if is_stereo_at_most else _MOST_CHANNELS):
        raise InputError(
            "The recording has {count} channels. Hwamei writes up to {limit}, and two in an MP3 or at a set loudness.",
            count=count,
            limit=_MOST_CHANNELS,
        )
