"""Opens a sound or video file of any length as a document of timed sentences."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import soxr

from hwamei.audio.channels import mono_blocks
from hwamei.audio.clip import Clip
from hwamei.audio.contour import FRAME_S, contour_of
from hwamei.audio.files.decode import LONGEST_RECORDING_S, Sound, open_sound
from hwamei.documents.document import Document, Recording
from hwamei.documents.entry import Entry
from hwamei.documents.library import DocumentLibrary
from hwamei.documents.recordings import fingerprint_of
from hwamei.documents.transcripts import transcript_document
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.studio.runtime.pool import RECOGNISER_MODEL, ModelPool
from hwamei.text.units import TimedWord

if TYPE_CHECKING:
    from hwamei.recognition.transcript import Transcript

_LENGTH_ALLOWANCE_S = 60
_UNHEARD_S, _WORD_MARGIN_S = 0.8, 0.1


class Transcribing:
    """Recognises recordings a window at a time, and lets other work use the models in between."""

    def __init__(self, library: DocumentLibrary, pool: ModelPool) -> None:
        self._library = library
        self._pool = pool

    def add(self, path: Path, job: Job, *, reuse: bool = False) -> Entry:
        """Adds a recording's transcript to the library. With `reuse`, one that was added before gives that document."""
        if reuse and (earlier := self._library.transcript_of(path)):
            self._library.update(earlier.id, source=str(path.absolute()))
            return earlier
        return self._library.add(self.transcribe(path, job), title=path.stem)

    def transcribe(self, path: Path, job: Job) -> Document:
        """Raises InputError if the file is too long, or no speech is heard in it."""
        with open_sound(path, job) as sound:
            _check_length(sound.least_duration_s, path)
            self._pool.fetch(RECOGNISER_MODEL, job)
            words: list[TimedWord] = []
            for start_s, clip in _windows(sound, job):
                _check_length(start_s + clip.duration_s, path)
                total_s = sound.stated_duration_s
                job.report(Message("Recognising the words"), min(start_s, total_s), total_s)
                words += self.words_in(clip, start_s, job)
        if not words:
            raise InputError("No Chinese or English speech was found in {name}.", name=path.name)
        job.check()
        return transcript_document(Recording(path.absolute(), fingerprint_of(path), sound.has_picture, tuple(words)))

    def words_in(self, clip: Clip, start_s: float, job: Job) -> list[TimedWord]:
        """Recognises a part of a recording that begins at `start_s`.

        Whisper may stop at a long pause or pass over a sentence, so whatever sounds between its words is tried again.
        """
        if not (words := _spelt(self._pool.recognise(clip, job.child(reports=False)), start_s)):
            return []
        starts_s = [0.0, *(word.end_s - start_s + _WORD_MARGIN_S for word in words)]
        ends_s = [*(max(word.start_s - start_s - _WORD_MARGIN_S, 0) for word in words), clip.duration_s]
        is_talking = ~contour_of(clip).pauses()
        for index, (first_s, end_s) in reversed(list(enumerate(zip(starts_s, ends_s, strict=True)))):
            if is_talking[round(first_s / FRAME_S) : round(end_s / FRAME_S)].sum() * FRAME_S >= _UNHEARD_S:
                words[index:index] = self.words_in(clip.between(first_s, end_s), start_s + first_s, job)
        return words


def _windows(sound: Sound, job: Job) -> Iterator[tuple[float, Clip]]:
    from hwamei.recognition.features import RATE_HZ
    from hwamei.recognition.recogniser import window_length

    resampler, held, start = soxr.ResampleStream(sound.rate_hz, RATE_HZ, 1), np.zeros(0, np.float32), 0
    for block in mono_blocks(sound.played_blocks(0, job), sound.rate_hz):
        held = np.concatenate([held, resampler.resample_chunk(block)])
        if (length := window_length(held)) < len(held):
            yield start / RATE_HZ, Clip(held[:length], RATE_HZ)
            held, start = held[length:], start + length
    yield start / RATE_HZ, Clip(np.concatenate([held, resampler.resample_chunk(held[:0], last=True)]), RATE_HZ)


def _spelt(transcript: "Transcript", shift_s: float) -> list[TimedWord]:
    """Gives each word the spaces and signs before it, so that the words add up to the text."""
    text, words, position = " " * transcript.text[:1].isascii() + transcript.text, [], 0
    for word in transcript.words:
        end = text.index(word.text, position) + len(word.text)
        words.append(TimedWord(text[position:end], round(word.start_s + shift_s, 3), round(word.end_s + shift_s, 3)))
        position = end
    return words


def _check_length(duration_s: float, path: Path) -> None:
    if duration_s > LONGEST_RECORDING_S + _LENGTH_ALLOWANCE_S:
        raise InputError(
            "{name} is longer than {limit} hours. Split it.", name=path.name, limit=LONGEST_RECORDING_S // 3600
        )
