"""Speaks a subtitle file: each cue at its time, sped up within reason, and never cut or talked over."""

import contextlib
import dataclasses
import itertools
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence

import numpy as np

from hwamei.documents.document import Document
from hwamei.errors import InputError, Message
from hwamei.export.cue_lines import CueLines, Line
from hwamei.export.request import UnfittedCue
from hwamei.job import Job
from hwamei.studio.speech.run import nothing_to_say
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SPEED_LIMITS, SpeechOptions
from hwamei.text.units import Sentence

MAX_SPEED_UP = 1.4
MAX_EARLY_S = 1.0
MAX_TRACK_HOURS = 12
# About one frame of film: a miss this small is not worth the user's attention.
TOLERANCE_S = 0.04
# Length does not follow speed exactly, so each further attempt aims a little higher.
_AIMS = (1.02, 1.04, 1.08)
_GENTLE_SPEED_UP = 1.15
"""A cue is sped up so far before it starts early, and further only when the free time is used up."""
_BREATH_S = 0.2
"""The silence that a cue which starts early leaves after the one before."""
_LINES_FITTED_BEFORE = 2
"""Before a start in the middle, so many lines are fitted too, since they may delay it or leave it time."""


class Dub:
    """Makes the chunks of a dubbed track. `unfitted` is complete once `chunks` has ended."""

    def __init__(self, speech: Speech, document: Document, options: SpeechOptions, job: Job) -> None:
        self._speech = speech
        self._options = speech.for_text(document.text, options)
        self._job = job.child(on_notice=_telling_once(job))
        self._lines = CueLines(document, joins=not options.performances)
        self._cues = self._lines.cues
        self._last_cue = max(self._cues, key=lambda cue: cue.end_s)
        if max(self._last_cue.end_s, self._cues[-1].start_s) > MAX_TRACK_HOURS * 3600:
            raise InputError(
                "Cue {number} lies beyond {limit} hours, the longest track. Correct its times or split the file.",
                number=self._last_cue.number,
                limit=MAX_TRACK_HOURS,
            )
        self._rate_hz = speech.rate_hz(self._options, job)
        self._samples_made = 0
        self._has_sounded = False
        self._culprit: int | None = None
        """The number of the last cue that was too long, until the track has caught up."""
        self.unfitted: list[UnfittedCue] = []

    def chunks(self, start: int = 0) -> Generator[Chunk, None, None]:
        """Yields the track from 0:00, or else from shortly before the offset `start`, on the same clock."""
        for number, line in enumerate(self._lines.lines(self._read, start, _LINES_FITTED_BEFORE)):
            if start and not number:
                self._samples_made = max(round((line.start_s - MAX_EARLY_S) * self._rate_hz), 0)
            yield from self._spoken(line)
        if not self._has_sounded:
            raise nothing_to_say()
        yield from self._silence_until(self._last_cue.end_s, self._last_cue.end)

    @property
    def _clock_s(self) -> float:
        return self._samples_made / self._rate_hz

    def _read(self, text: str, start: int) -> Iterator[Sentence]:
        return self._speech.read(text, self._options, self._job, start=start)

    def _spoken(self, line: Line) -> Iterator[Chunk]:
        room_s = line.end_s - max(line.start_s, self._clock_s)
        free_s = min(max(line.start_s - self._clock_s - _BREATH_S * self._has_sounded, 0), MAX_EARLY_S)
        # A listener has this much to hear while the line is being fitted.
        yield from self._silence_until(line.start_s - free_s, line.sentences[0].start)
        with contextlib.closing(self._fitted(line.sentences, room_s, free_s)) as chunks:
            opening = _sentences_until(chunks, room_s + free_s)
            early_s = min(max(opening[-1].end_s - room_s, 0), free_s)
            yield from self._silence_until(line.start_s - early_s, line.sentences[0].start)
            late_s = max(self._clock_s - line.start_s, 0)
            yield from self._placed(itertools.chain(opening, chunks))
        self._note_misfit(line, late_s)

    def _fitted(self, sentences: Sequence[Sentence], room_s: float, free_s: float) -> Generator[Chunk, None, None]:
        """Speaks at a speed that fits the room, with as much of the free time before it as is needed."""
        speed = usual = self._options.speed
        fastest, most_s = min(usual * MAX_SPEED_UP, SPEED_LIMITS[1]), room_s + free_s
        for aim in _AIMS:
            if most_s <= 0 or speed >= fastest:
                break
            with contextlib.closing(self._speak(sentences, speed)) as chunks:
                attempt = _sentences_until(chunks, most_s * fastest / speed)
            length_s = attempt[-1].end_s
            if length_s <= (max(room_s, 0) if speed == usual else most_s):
                yield from attempt
                return
            gentle_s = length_s * speed / (usual * _GENTLE_SPEED_UP)
            speed *= aim * length_s / min(max(gentle_s, room_s), most_s)
        yield from self._speak(sentences, fastest)

    def _speak(self, sentences: Sequence[Sentence], speed: float) -> Generator[Chunk, None, None]:
        """Speaks a cue with no pause after it, since the next cue's time decides that."""
        *others, last = sentences
        sentences = [*others, dataclasses.replace(last, pause_after_s=0)]
        return self._speech.speak_sentences(sentences, dataclasses.replace(self._options, speed=speed), self._job)

    def _placed(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        shift_s = self._clock_s
        for chunk in chunks:
            words = tuple(
                dataclasses.replace(word, start_s=word.start_s + shift_s, end_s=word.end_s + shift_s)
                for word in chunk.words
            )
            self._samples_made += len(chunk.samples)
            self._has_sounded = self._has_sounded or not chunk.is_pause
            yield dataclasses.replace(chunk, start_s=chunk.start_s + shift_s, words=words)

    def _silence_until(self, time_s: float, offset: int) -> Iterator[Chunk]:
        while (missing := round(time_s * self._rate_hz) - self._samples_made) > 0:
            self._job.check()
            samples = np.zeros(min(missing, self._rate_hz), np.float32)
            yield from self._placed([Chunk(samples, self._rate_hz, 0, offset, offset, is_pause=True)])

    def _note_misfit(self, line: Line, late_s: float) -> None:
        """Blames a line only for what it would run over if it had not had to wait."""
        if late_s <= TOLERANCE_S or self._culprit is None:
            late_s, self._culprit = 0.0, None
        overrun_s = self._clock_s - late_s - line.end_s
        overrun_s = overrun_s if overrun_s > TOLERANCE_S else 0.0
        if late_s or overrun_s:
            self.unfitted.append(UnfittedCue(line.cue.number, line.cue.start_s, late_s, overrun_s, self._culprit))
        if overrun_s:
            self._culprit = line.cue.number


def _sentences_until(chunks: Iterator[Chunk], time_s: float) -> list[Chunk]:
    """Takes chunks up to the end of the sentence that passes that time. Only a whole sentence is cached."""
    taken = []
    for chunk in chunks:
        taken.append(chunk)
        if chunk.is_pause and chunk.end_s > time_s:
            break
    return taken


def _telling_once(job: Job) -> Callable[[Message], None]:
    """Passes each notice on once, though a cue may be spoken several times."""
    told: set[str] = set()

    def tell(notice: Message) -> None:
        if str(notice) not in told:
            told.add(str(notice))
            job.notify(notice)

    return tell
