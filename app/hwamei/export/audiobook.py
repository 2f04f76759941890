"""Exports a book as one M4B file, by making a file for each chapter and joining them without encoding again."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hwamei.audio.files.decode import read_container
from hwamei.audio.files.encode import MediaFile, Tags, set_chapters, tag_text
from hwamei.audio.files.formats import AUDIOBOOK, FILE_FORMATS
from hwamei.documents.document import Document
from hwamei.errors import Message, StorageError
from hwamei.export.chapters import Book, BookPart
from hwamei.export.drafts import drafts_of
from hwamei.export.replacing import check_targets, is_replaceable
from hwamei.export.request import ExportRequest, ExportResult, Finish
from hwamei.export.resume import Manifest
from hwamei.export.targets import TrackFiles
from hwamei.export.track import timed_texts
from hwamei.export.word_times import read_word_times
from hwamei.job import Job
from hwamei.studio.core import Studio

if TYPE_CHECKING:
    from av import Packet
    from av.container import InputContainer
    from av.container.core import Chapter

PARTS_SUFFIX = ".unfinished"

# An AAC encoder opens with one packet of silence, which a player skips. Between chapters it lengthens the pause.
_PACKET_SAMPLES = 1024
_PACKETS_AT_ONCE = 2_000
# The finished book is its own manifest: this tag has each chapter's digest and its number of packets.
_DIGESTS_TAG, _DIGESTS_MARK = "keywords", "hwamei-1"
_DIGEST_DIGITS = 16
_DIGEST = re.compile(rf"([0-9a-f]{{{_DIGEST_DIGITS}}}):(\d{{1,9}})")


@dataclass(frozen=True)
class _Sound:
    """Where the packets of a chapter lie."""

    path: Path
    first: int
    count: int
    digest: str


def export_audiobook(
    studio: Studio, document: Document, request: ExportRequest, folder: Path, job: Job
) -> ExportResult:
    """Makes the missing chapters in `folder`, and joins them with those that an earlier export still has right."""
    files = TrackFiles.beside(request.path, request.subtitles, request.word_times)
    check_targets(files.paths, request)
    is_timed = len(files.paths) > 1
    book = Book(studio, document, request.speech, Manifest(folder), job)
    finish = Finish(loudness_lufs=request.finish.loudness_lufs)
    parts = [
        BookPart(chapter, TrackFiles.beside(folder / f"{number:03}.{AUDIOBOOK}", None, is_timed), finish)
        for number, chapter in enumerate(book.chapters, 1)
        if not chapter.is_skipped
    ]
    title = request.finish.tags.title or request.path.stem
    pending = book.unfinished(parts)
    if altered := [
        path for part in pending for path in part.files.paths if part.files.states[path] and not is_replaceable(path)
    ]:
        check_targets([*files.paths, *altered], request)
    with drafts_of(files) as drafts:
        # An earlier book has the chapters' sound, but not the times of their words.
        kept = {} if is_timed else _unchanged(book, pending, request.path, job)
        try:
            book.make([part for part in pending if part not in kept])
        finally:
            with contextlib.suppress(OSError):
                folder.rmdir()  # If no chapter got finished.
        sounds = [kept.get(part) or _whole(part, book.manifest) for part in parts]
        titles = [part.chapter.title or title for part in parts]
        starts_s = _join(
            sounds, titles, replace(request.finish.tags, title=title, album=title), drafts[files.audio], job
        )
        with timed_texts(files, drafts, document.text, request.finish) as write:
            for part, start_s in zip(parts, starts_s, strict=True):
                for sentence in read_word_times(part.files.word_times, start_s) if part.files.word_times else ():
                    job.check()
                    write(sentence)
    book.manifest.remove()
    return ExportResult(files.paths)


def _unchanged(book: Book, parts: Sequence[BookPart], earlier: Path, job: Job) -> dict[BookPart, _Sound]:
    sounds, kept = {sound.digest: sound for sound in _sounds_in(earlier)}, {}
    for number, part in enumerate(parts if sounds else ()):
        job.report(Message("Reading the chapters"), number, len(parts))
        if sound := sounds.get(book.input_digest(part)[:_DIGEST_DIGITS]):
            kept[part] = sound
    return kept


def _sounds_in(path: Path) -> list[_Sound]:
    """Lists the chapters of a book of ours, unless its sound has been cut or made longer since."""
    with contextlib.suppress(StorageError), _opened(path) as container:
        mark, _, listed = container.metadata.get(_DIGESTS_TAG, "").partition(" ")
        sounds, first = [], 0
        for digest, count in _DIGEST.findall(listed):
            sounds.append(_Sound(path, first, int(count), digest))
            first += int(count)
        if mark == _DIGESTS_MARK and first == container.streams.audio[0].frames:
            return sounds
    return []


def _whole(part: BookPart, manifest: Manifest) -> _Sound:
    with _opened(part.files.audio) as container:
        count = container.streams.audio[0].frames
    return _Sound(part.files.audio, 0, count, manifest.input_digest(part.files)[:_DIGEST_DIGITS])


def _join(sounds: Sequence[_Sound], titles: Sequence[str], tags: Tags, path: Path, job: Job) -> list[float]:
    """Writes the book, and gives the time at which each chapter starts."""
    edges = [0, *itertools.accumulate(sound.count * _PACKET_SAMPLES for sound in sounds)]
    edges[-1] -= _PACKET_SAMPLES
    with MediaFile(path, FILE_FORMATS[AUDIOBOOK], tags) as book:
        with _opened(sounds[0].path) as first:
            stream = book.container.add_stream_from_template(first.streams.audio[0])
            tick = Fraction(1, first.streams.audio[0].codec_context.sample_rate)
        digests = (f"{sound.digest}:{sound.count}" for sound in sounds)
        book.container.metadata.update({"media_type": "2", _DIGESTS_TAG: " ".join([_DIGESTS_MARK, *digests])})
        marks: list[Chapter] = [
            {"id": index, "start": start, "end": end, "time_base": tick, "metadata": {"title": tag_text(title)}}
            for index, (title, (start, end)) in enumerate(zip(titles, itertools.pairwise(edges), strict=True))
        ]
        set_chapters(book.container, marks)
        position = -_PACKET_SAMPLES
        for sound in sounds:
            for packets in _packets(sound):
                job.report(Message("Joining the chapters"), max(position, 0), edges[-1])
                for packet in packets:
                    packet.stream, packet.time_base, packet.duration = stream, tick, _PACKET_SAMPLES
                    packet.pts = packet.dts = position
                    position += _PACKET_SAMPLES
                book.mux(packets)
    return [float(edge * tick) for edge in edges[:-1]]


def _packets(sound: _Sound) -> Iterator[list["Packet[Any]"]]:
    import av

    with _opened(sound.path) as container:
        stream, missing = container.streams.audio[0], sound.count
        start = (sound.first - 1) * _PACKET_SAMPLES
        if sound.first:
            container.seek(start - _PACKET_SAMPLES, stream=stream)
        # Copies, without the notes of samples to skip that would be true only at a file's ends.
        stored = (packet for packet in container.demux(stream) if packet.pts is not None and packet.pts >= start)
        wanted: Iterator[Packet[Any]] = (av.Packet(bytes(packet)) for packet in stored)
        while missing:
            if not (packets := list(itertools.islice(wanted, min(missing, _PACKETS_AT_ONCE)))):
                raise _damaged(sound.path)
            missing -= len(packets)
            yield packets


@contextlib.contextmanager
def _opened(path: Path) -> Iterator["InputContainer"]:
    import av

    try:
        with path.open("rb") as file, read_container(file) as container:
            if not container.streams.audio:
                raise _damaged(path)
            yield container
    except (OSError, av.FFmpegError) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> StorageError:
    return StorageError("{path} is damaged or cannot be read. Delete it and save the book again.", path=path)
