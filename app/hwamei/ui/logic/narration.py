"""One reading of a text, made on a worker thread from the cache and the studio."""

import contextlib
import dataclasses
from collections import deque
from collections.abc import Generator, Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.studio.chunk import Chunk
from hwamei.studio.core import Studio
from hwamei.text.units import Sentence
from hwamei.ui.logic.speech_cache import SpeechCache, sound_key
from hwamei.ui.logic.timeline import Trace
from hwamei.voices.voice import Voice

# Longer than any sentence, so that one which began before this point has ended by the point of interest.
_LOOK_BACK_CHARACTERS = 1_000


@dataclass(frozen=True)
class Passage:
    """What to read, in offsets. It ends where `text` does."""

    text: str
    start: int = 0
    whole_sentence: bool = False
    """Begin with all of the sentence that `start` is in."""
    skip_s: float = 0.0
    """How far into the first sentence the sound begins."""


@dataclass(frozen=True, eq=False)
class Utterance:
    start: int
    end: int
    start_s: float
    """On the player's clock, and so negative for a sentence whose beginning is skipped."""
    trace: Trace


class Narration:
    def __init__(
        self, studio: Studio, cache: SpeechCache, passage: Passage, voice: Voice, speed: float, seed: int
    ) -> None:
        self.begun: deque[Utterance] = deque()
        """Each sentence as its first sound is made. Another thread takes them."""
        self._studio = studio
        self._cache = cache
        self._passage = passage
        self._voice = voice
        self._speed = speed
        self._seed = seed
        self._asked: deque[tuple[Hashable, Samples | None]] = deque()

    def rate_hz(self, job: Job) -> int:
        return self._studio.rate_hz(self._voice, job=job)

    def chunks(self, job: Job) -> Generator[Chunk, None, None]:
        clock_s = -self._passage.skip_s
        trace = None
        with contextlib.closing(self._cached_and_new(job)) as chunks:
            for chunk in chunks:
                if trace is None:
                    trace = Trace()
                    self.begun.append(Utterance(chunk.start, chunk.end, clock_s, trace))
                trace.add(chunk.samples, chunk.rate_hz)
                skipped = max(0, round(-clock_s * chunk.rate_hz))
                yield dataclasses.replace(chunk, samples=chunk.samples[skipped:], start_s=max(clock_s, 0), words=())
                clock_s += chunk.duration_s
                if chunk.is_pause:
                    trace = None

    def _cached_and_new(self, job: Job) -> Generator[Chunk, None, None]:
        made: list[Samples] = []
        has_sound = False
        spoken = self._studio.speak_sentences(
            self._sentences_to_make(), self._voice, speed=self._speed, seed=self._seed, job=job
        )
        with contextlib.closing(spoken):
            for chunk in spoken:
                if chunk.is_pause:
                    key, cached = self._asked.popleft()
                    if cached is not None:
                        yield dataclasses.replace(chunk, samples=cached, is_pause=False)
                    elif made:
                        self._cache.put(key, np.concatenate(made))
                    has_sound = has_sound or cached is not None or bool(made)
                    made = []
                else:
                    made.append(chunk.samples)
                yield chunk
        if not has_sound:
            raise InputError("There is nothing to say. Type some Chinese or English.")

    def _sentences_to_make(self) -> Iterator[Sentence]:
        """A cached sentence goes without its words, for which the studio gives just the pause."""
        text, start = self._passage.text, self._passage.start
        if self._passage.whole_sentence and (found := find_sentence(self._studio, text, self._voice, start)):
            start = found.start
        recipe = repr(dataclasses.replace(self._voice, name="")), self._speed, self._seed
        for sentence in self._studio.read(text, self._voice, start=start):
            key = recipe, sound_key(sentence), sentence.voice and self._studio.library.revision()
            cached = self._cache.get(key)
            self._asked.append((key, cached))
            yield sentence if cached is None else dataclasses.replace(sentence, words=())


def find_sentence(studio: Studio, text: str, voice: Voice | None, offset: int, steps: int = 0) -> Sentence | None:
    """The sentence at `offset`, or so many after or before it. At either end of the text it goes no further."""
    found = _sentence_at(studio, text, voice, offset)
    for _ in range(abs(steps)):
        if found and steps > 0:
            found = next(studio.read(text, voice, start=found.end), found)
        elif found:
            found = _sentence_before(studio, text, voice, found.start) or found
    return found


def _sentence_at(studio: Studio, text: str, voice: Voice | None, offset: int) -> Sentence | None:
    last = None
    for last in studio.read(text, voice, start=_safe_start(text, offset)):
        if last.end > offset:
            break
    return last


def _sentence_before(studio: Studio, text: str, voice: Voice | None, offset: int) -> Sentence | None:
    before, start = None, offset
    while before is None and start > 0:
        start = _safe_start(text, max(0, start - 3))
        for sentence in studio.read(text, voice, start=start):
            if sentence.start >= offset:
                break
            before = sentence
    return before


def _safe_start(text: str, offset: int) -> int:
    """A point shortly before `offset` from which the text splits as it would from the top."""
    earliest = max(0, offset - _LOOK_BACK_CHARACTERS)
    paragraph = text.rfind("\n\n", earliest, offset)
    if paragraph >= 0 or not earliest:
        return max(paragraph, 0)
    line = text.find("\n", earliest, offset - _LOOK_BACK_CHARACTERS // 2)
    return max(line, earliest)
