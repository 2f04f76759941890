"""Speaks a text for reading aloud on a worker thread, and records when each sentence and word is heard."""

import contextlib
import dataclasses
from collections import deque
from collections.abc import Generator
from dataclasses import dataclass, field

from hwamei.documents.positions import Edit, Snapshot, Span
from hwamei.engines.protocol import WordTime
from hwamei.job import Job
from hwamei.studio.speech.run import nothing_to_say
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.units import Sentence
from hwamei.ui.read.controllers.sentences import Sentences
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
    skipped: tuple[Span, ...] = ()
    is_selection: bool = False


@dataclass(frozen=True, eq=False)
class Utterance:
    """A sentence that has begun to be made: its offsets, its time and its waveform."""

    start: int
    end: int
    start_s: float
    """On the player's clock, and so negative for a sentence whose beginning is skipped."""
    trace: Trace
    words: list[WordTime] = field(default_factory=list)
    """On the player's clock, where the engine knows their times."""

    def word_at(self, time_s: float) -> WordTime | None:
        """Returns the last word that has begun, so that the mark does not blink between words."""
        return next((word for word in reversed(self.words) if word.start_s <= time_s), None)


class Narration:
    """Speaks an extent as a sound source, and notes when each sentence begins."""

    def __init__(self, speech: Speech, extent: Extent, options: SpeechOptions) -> None:
        self.begun: deque[Utterance] = deque()
        """Each sentence as its first sound is made. Another thread takes them."""
        self.origin_s: float | None = None
        """The time in the film at which the sound begins, if it goes with one. The worker sets it."""
        self._speech = speech
        self._extent = extent
        self._options = options

    def rate_hz(self, job: Job) -> int:
        return self._speech.rate_hz(self._options, job)

    def chunks(self, job: Job) -> Generator[Chunk, None, None]:
        clock_s, has_sound, has_ended = -self._extent.skip_s, False, True
        utterance = Utterance(0, 0, clock_s, Trace())  # It takes any gap before the first sentence.
        with contextlib.closing(self._spoken(job)) as chunks:
            for chunk in chunks:
                if has_ended and not chunk.is_gap:
                    utterance = Utterance(chunk.start, chunk.end, clock_s, Trace())
                    self.begun.append(utterance)
                utterance.trace.add(chunk.samples, chunk.rate_hz)
                shift_s = clock_s - chunk.start_s
                utterance.words.extend(
                    WordTime(word.start, word.end, word.start_s + shift_s, word.end_s + shift_s) for word in chunk.words
                )
                skipped = max(0, round(-clock_s * chunk.rate_hz))
                yield dataclasses.replace(chunk, samples=chunk.samples[skipped:], start_s=max(clock_s, 0), words=())
                clock_s += chunk.duration_s
                has_sound = has_sound or not chunk.is_pause
                has_ended = chunk.is_pause
        if not has_sound:
            raise nothing_to_say()

    def _spoken(self, job: Job) -> Generator[Chunk, None, None]:
        start = self._extent.start
        sentences = Sentences(self._speech, self._extent.text, self._options, self._extent.skipped)
        if self._extent.whole_sentence and (found := sentences.find(start)):
            start = found.start
        return self._speech.speak_sentences(sentences.read_from(start, job), self._options, job)


@dataclass
class Reading:
    """One reading in progress, of a snapshot, so that the text stays editable."""

    narration: Narration
    snapshot: Snapshot
    here: Span
    """The sentence being heard, and until there is one, where reading begins."""
    selection: Span | None
    """If only that is being read, which leaves the place in the text alone."""
    is_aside: bool
    """The snapshot is not of the document, and all of it is the selection."""
    voice: Voice | None
    """If it is not to follow the selected one."""
    heard_s: float = 0.0
    edits: list[Edit] = field(default_factory=list)
    queued: deque[Utterance] = field(default_factory=deque)

    def span_now(self, utterance: Utterance | WordTime, *, unchanged: bool = False) -> Span | None:
        span: Span | None = self.snapshot.span(utterance.start, utterance.end)
        for edit in self.edits:
            span = None if span is None or (unchanged and edit.touches(span)) else edit.moved(span)
        return span


def find_sentence(speech: Speech, text: str, voice: Voice | None, offset: int) -> Sentence | None:
    """Finds the sentence at `offset` as Write reads it, where citations are always skipped."""
    return Sentences(speech, text, SpeechOptions(voice)).find(offset)
