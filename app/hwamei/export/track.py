"""Writes chunks to an audio file, with its subtitles and word times, as they are made."""

import contextlib
import itertools
import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TextIO

from hwamei import storage
from hwamei.audio.encode import FileEncoder
from hwamei.errors import Message, StorageError
from hwamei.export.samples import samples_at, with_rate
from hwamei.export.subtitles import SubtitleWriter
from hwamei.export.targets import TrackFiles, audio_format
from hwamei.export.timeline import SentenceTimer
from hwamei.export.word_times import WordTimesWriter
from hwamei.job import Job
from hwamei.studio.speech.chunk import Chunk


def write_track(chunks: Iterable[Chunk], files: TrackFiles, text: str = "", title: str = "") -> None:
    """No file is replaced until all of them are whole. `text` is what the chunks' offsets point into."""
    file_format = audio_format(files.audio)
    with _drafts(files.paths) as drafts, contextlib.ExitStack() as open_files:
        writers: list[SubtitleWriter | WordTimesWriter] = []
        if files.subtitles:
            stream = open_files.enter_context(_open_text(drafts[files.subtitles]))
            writers.append(SubtitleWriter(stream, text, is_vtt=files.subtitles.suffix == ".vtt"))
        if files.word_times:
            writers.append(WordTimesWriter(open_files.enter_context(_open_text(drafts[files.word_times])), text))

        rate_hz, chunks = with_rate(chunks)
        encoder = open_files.enter_context(FileEncoder(drafts[files.audio], file_format, rate_hz, title))
        for samples in samples_at(_captioned(chunks, writers), rate_hz):
            encoder.write(samples)


class Meter:
    """Reports the characters spoken so far. It starts with the first sound, so loading a model does not count."""

    def __init__(self, job: Job, total_characters: int) -> None:
        self._job = job
        self._total = total_characters
        self._done = 0

    def follow(self, chunks: Iterable[Chunk], start: int, end: int) -> Iterator[Chunk]:
        before = self._done
        for chunk in chunks:
            self._advance(before + (chunk.end if chunk.is_pause else chunk.start) - start)
            yield chunk
        self._advance(before + end - start)

    def _advance(self, done: int) -> None:
        self._done = max(self._done, done)
        self._job.report(Message("Exporting"), self._done, self._total)


def _captioned(chunks: Iterable[Chunk], writers: Sequence[SubtitleWriter | WordTimesWriter]) -> Iterator[Chunk]:
    timer = SentenceTimer()
    for chunk in chunks:
        if sentence := timer.add(chunk):
            for writer in writers:
                writer.write(sentence)
        yield chunk
    for writer in writers:
        writer.finish()


@contextlib.contextmanager
def _drafts(paths: Sequence[Path]) -> Iterator[dict[Path, Path]]:
    """Making the drafts at once shows a folder that cannot be written before any speech is made."""
    drafts = {path: storage.draft_path(_past_link(path).parent) for path in paths}
    try:
        for path, draft in drafts.items():
            with storage.storage_errors(path):
                storage.clear_leftovers(draft.parent)
                draft.touch()
            # A file that was private stays private.
            with contextlib.suppress(OSError):
                draft.chmod(path.stat().st_mode | stat.S_IWUSR)
        with storage.storage_errors(paths[0]):
            try:
                yield drafts
            except StorageError as error:
                # The user is to hear of the file that they named, not of its draft.
                if isinstance(error.__cause__, OSError) and error.message.values.get("path") in drafts.values():
                    raise error.__cause__ from None
                raise
            for draft in drafts.values():
                storage.flush_to_disk(draft)
            _put_in_place(drafts)
    finally:
        for draft in drafts.values():
            storage.remove(draft)


def _put_in_place(drafts: Mapping[Path, Path]) -> None:
    """Windows refuses to replace a file that a player has open. What may have taken hours is then kept beside it."""
    waiting = dict(drafts)
    stem = next(iter(drafts)).stem
    for path, draft in drafts.items():
        try:
            storage.rename(draft, _past_link(path))
        except OSError as error:
            raise StorageError(
                "Cannot replace {path}: {reason}. Another program may have it open. The new file is kept as {kept}.",
                path=path,
                reason=error.strerror or error,
                kept=_keep_numbered(waiting, stem),
            ) from error
        del waiting[path]


def _keep_numbered(drafts: Mapping[Path, Path], stem: str) -> Path:
    """All get the same number, so that subtitles stay with their sound. Returns the first one's name."""
    choices = (
        [path.with_name(f"{stem} ({number}){path.name.removeprefix(stem)}") for path in drafts]
        for number in itertools.count(2)
    )
    names = next(names for names in choices if not any(map(os.path.lexists, names)))
    for draft, name in zip(drafts.values(), names, strict=True):
        try:
            storage.rename(draft, name)
        except OSError:
            # It may be the draft that is held open, by a virus scanner.
            shutil.copy(draft, name)
    return names[0]


def _past_link(path: Path) -> Path:
    """Replacing what a link points to keeps the link."""
    return Path(os.path.realpath(path)) if os.path.islink(path) else path  # noqa: PTH114 (Path.is_symlink can raise)


def _open_text(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="replace", newline="\n")
