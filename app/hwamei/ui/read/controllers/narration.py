"""Speaks a text for reading aloud, on a worker thread, and finds sentences in it."""

import contextlib
import dataclasses
from collections import deque
from collections.abc import Generator
from dataclasses import dataclass

from hwamei.job import Job
from hwamei.studio.speech.run import nothing_to_say
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.sentences.directions import safe_start
from hwamei.text.units import Sentence
from hwamei.ui.read.controllers.timeline import Trace
from hwamei.voices.voice import Voice


@dataclass(frozen=True)
class Extent:
    """The part of a text to read: from the offset `start` to its end."""

    text: str
    start: int = 0
    whole_sentence: bool = False
    """Begin with all of the sentence that `start` is in."""
    skip_s: float = 0.0
    """How far into the first sentence the sound begins."""


@dataclass(frozen=True, eq=False)
class Utterance:
    """A sentence that has begun to be made: its offsets, its time and its waveform."""

    start: int
    end: int
    start_s: float
    """On the player's clock, and so negative for a sentence whose beginning is skipped."""
    trace: Trace


class Narration:
    """Speaks an extent as a sound source, and notes when each sentence begins."""

    def __init__(self, speech: Speech, extent: Extent, options: SpeechOptions) -> None:
        self.begun: deque[Utterance] = deque()
        """Each sentence as its first sound is made. Another thread takes them."""
        self._speech = speech
        self._extent = extent
        self._options = options

    def rate_hz(self, job: Job) -> int:
        return self._speech.rate_hz(self._options, job)

    def chunks(self, job: Job) -> Generator[Chunk, None, None]:
        text, start, clock_s = self._extent.text, self._extent.start, -self._extent.skip_s
        if self._extent.whole_sentence and (found := find_sentence(self._speech, text, self._options.voice, start)):
            start = found.start
        sentences = self._speech.read(text, self._options, job, start=start)
        chunks = self._speech.speak_sentences(sentences, self._options, job)
        trace, has_sound = None, False
        with contextlib.closing(chunks):
            for chunk in chunks:
                if trace is None:
                    trace = Trace()
                    self.begun.append(Utterance(chunk.start, chunk.end, clock_s, trace))
                trace.add(chunk.samples, chunk.rate_hz)
                skipped = max(0, round(-clock_s * chunk.rate_hz))
                yield dataclasses.replace(chunk, samples=chunk.samples[skipped:], start_s=max(clock_s, 0), words=())
                clock_s += chunk.duration_s
                has_sound = has_sound or not chunk.is_pause
                if chunk.is_pause:
                    trace = None
        if not has_sound:
            raise nothing_to_say()


def find_sentence(speech: Speech, text: str, voice: Voice | None, offset: int, steps: int = 0) -> Sentence | None:
    """Finds the sentence at `offset`, or so many after or before it. At either end of the text it goes no further."""
    found = _sentence_at(speech, text, voice, offset)
    for _ in range(abs(steps)):
        if found and steps > 0:
            found = next(speech.read(text, SpeechOptions(voice), start=found.end), found)
        elif found:
            found = _sentence_before(speech, text, voice, found.start) or found
    return found


def _sentence_at(speech: Speech, text: str, voice: Voice | None, offset: int) -> Sentence | None:
    last = None
    for last in speech.read(text, SpeechOptions(voice), start=safe_start(text, offset)):
        if last.end > offset:
            break
    return last


def _sentence_before(speech: Speech, text: str, voice: Voice | None, offset: int) -> Sentence | None:
    before, start = None, offset
    while before is None and start > 0:
        start = safe_start(text, max(0, start - 3))
        for sentence in speech.read(text, SpeechOptions(voice), start=start):
            if sentence.start >= offset:
                break
            before = sentence
    return before
