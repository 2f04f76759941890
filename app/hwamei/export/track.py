"""Writes chunks to an audio or video file, with its subtitles and word times, as they are made."""

import contextlib
import itertools
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TextIO

from hwamei.audio.files.encode import FileEncoder
from hwamei.audio.files.formats import FILE_FORMATS
from hwamei.documents.document import Document
from hwamei.documents.positions import Span
from hwamei.errors import Message
from hwamei.export.drafts import drafts_of
from hwamei.export.levelling import Spool, levelled, reported
from hwamei.export.request import Finish
from hwamei.export.stream import samples_at, with_rate
from hwamei.export.subtitles import SubtitleWriter
from hwamei.export.targets import TrackFiles, file_format
from hwamei.export.timeline import TimedSentence, timed
from hwamei.export.video import RATE_HZ as VIDEO_RATE_HZ
from hwamei.export.video import DubbedVideo
from hwamei.export.word_times import WordTimesWriter
from hwamei.job import Job
from hwamei.studio.synthesis.chunk import Chunk

_NO_TEXT = Document("")


def write_track(
    chunks: Iterable[Chunk], files: TrackFiles, finish: Finish, job: Job, document: Document = _NO_TEXT
) -> None:
    """Writes the files, and replaces none until all are whole. The chunks' offsets point into `document`."""
    video = DubbedVideo(finish.video, files.audio, finish, document.cues, job) if finish.video else None
    audio_format = "" if video else file_format(files.audio)
    with drafts_of(files) as drafts, contextlib.ExitStack() as stack:
        draft = drafts[files.audio]
        listeners = [stack.enter_context(timed_texts(files, drafts, document.text, finish))]
        rate_hz, chunks = with_rate(chunks)
        if video:
            blocks = samples_at(timed(chunks, [*listeners, video.note]), VIDEO_RATE_HZ)
            video.write(Spool(blocks, VIDEO_RATE_HZ, draft.parent, stack), draft)
            return
        blocks = samples_at(timed(chunks, listeners), rate_hz)
        if finish.loudness_lufs is not None:
            spool = Spool(blocks, rate_hz, draft.parent, stack)
            level = levelled(spool.blocks, rate_hz, spool.length, finish.loudness_lufs, FILE_FORMATS[audio_format], job)
            blocks = reported(level, Message("Setting the loudness"), spool.length, job)
        with FileEncoder(draft, audio_format, rate_hz, finish.tags) as encoder:
            for samples in blocks:
                encoder.write(samples)


@contextlib.contextmanager
def timed_texts(
    files: TrackFiles, drafts: Mapping[Path, Path], text: str, finish: Finish
) -> Iterator[Callable[[TimedSentence], None]]:
    """Gives the function that adds a sentence to the subtitles and the word times."""
    with contextlib.ExitStack() as open_files:
        writers: list[SubtitleWriter | WordTimesWriter] = []
        if files.subtitles:
            stream = open_files.enter_context(_open_text(drafts[files.subtitles]))
            writers.append(SubtitleWriter(stream, text, finish, is_vtt=files.subtitles.suffix == ".vtt"))
        if files.word_times:
            writers.append(WordTimesWriter(open_files.enter_context(_open_text(drafts[files.word_times])), text))

        def write(sentence: TimedSentence) -> None:
            for writer in writers:
                writer.write(sentence)

        yield write
        for writer in writers:
            writer.finish()


class ExportProgress:
    """Reports the characters spoken so far. It starts with the first sound, so loading a model does not count."""

    def __init__(self, job: Job, total_characters: int) -> None:
        self._job = job
        self._total = total_characters
        self._done = 0

    def follow(self, chunks: Iterable[Chunk], passages: Sequence[Span]) -> Iterator[Chunk]:
        done_before = list(itertools.accumulate((end - start for start, end in passages), initial=self._done))
        for chunk in chunks:
            index = max(bisect_right(passages, chunk.start, key=lambda passage: passage.start) - 1, 0)
            self._advance(done_before[index] + (chunk.end if chunk.is_pause else chunk.start) - passages[index].start)
            yield chunk
        self._advance(done_before[-1])

    def _advance(self, done: int) -> None:
        self._done = max(self._done, done)
        self._job.report(Message("Exporting"), self._done, self._total)


def _open_text(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="replace", newline="\n")
