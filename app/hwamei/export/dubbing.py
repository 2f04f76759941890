"""Speaks a subtitle file: each cue at its time, sped up within reason, and never cut or talked over."""

import contextlib
import dataclasses
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence

import numpy as np

from hwamei.documents.document import Cue, Document
from hwamei.errors import InputError, Message
from hwamei.export.request import UnfittedCue
from hwamei.job import Job
from hwamei.studio.speech.run import nothing_to_say
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SPEED_LIMITS, SpeechOptions
from hwamei.text.units import Sentence

MAX_SPEED_UP = 1.4
MAX_TRACK_HOURS = 12
# About one frame of film: a miss this small is not worth the user's attention.
TOLERANCE_S = 0.04
# Length does not follow speed exactly, so each further attempt aims a little higher.
_AIMS = (1.02, 1.04, 1.08)


class Dub:
    """Makes the chunks of a dubbed track. `unfitted` is complete once `chunks` has ended."""

    def __init__(self, speech: Speech, document: Document, options: SpeechOptions, job: Job) -> None:
        self._speech = speech
        self._options = speech.for_text(document.text, options)
        self._job = job.child(on_notice=_telling_once(job))
        self._text = document.text
        self._cues = sorted(document.cues, key=lambda cue: cue.start_s)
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
        self.unfitted: list[UnfittedCue] = []

    def chunks(self) -> Generator[Chunk, None, None]:
        for index, cue in enumerate(self._cues):
            sentences = list(self._speech.read(self._text[: cue.end], self._options, self._job, start=cue.start))
            if not sentences:
                continue
            yield from self._silence_until(cue.start_s, cue.start)
            late_s = self._clock_s - cue.start_s
            yield from self._placed(self._fitted(sentences, self._deadline_s(index) - self._clock_s))
            self._note_misfit(cue, late_s, overrun_s=self._clock_s - cue.end_s)
        if not self._has_sounded:
            raise nothing_to_say()
        yield from self._silence_until(self._last_cue.end_s, self._last_cue.end)

    @property
    def _clock_s(self) -> float:
        return self._samples_made / self._rate_hz

    def _deadline_s(self, index: int) -> float:
        """Gives the time by which a cue should end: its own end, or the start of the next if that is sooner."""
        return min([self._cues[index].end_s, *(cue.start_s for cue in self._cues[index + 1 : index + 2])])

    def _fitted(self, sentences: Sequence[Sentence], room_s: float) -> Iterable[Chunk]:
        speed = self._options.speed
        fastest = min(speed * MAX_SPEED_UP, SPEED_LIMITS[1])
        for aim in _AIMS:
            if room_s <= 0 or speed >= fastest:
                break
            attempt = self._attempt(sentences, speed, give_up_s=room_s * fastest / speed)
            if attempt[-1].end_s <= room_s:
                return attempt
            speed *= aim * attempt[-1].end_s / room_s
        return self._speak(sentences, fastest)

    def _attempt(self, sentences: Sequence[Sentence], speed: float, give_up_s: float) -> list[Chunk]:
        attempt = []
        with contextlib.closing(self._speak(sentences, speed)) as chunks:
            for chunk in chunks:
                attempt.append(chunk)
                if chunk.end_s > give_up_s:
                    break
        return attempt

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

    def _note_misfit(self, cue: Cue, late_s: float, overrun_s: float) -> None:
        late_s, overrun_s = (miss_s if miss_s > TOLERANCE_S else 0.0 for miss_s in (late_s, overrun_s))
        if late_s or overrun_s:
            self.unfitted.append(UnfittedCue(cue.number, cue.start_s, late_s, overrun_s))


def _telling_once(job: Job) -> Callable[[Message], None]:
    """Passes each notice on once, though a cue may be spoken several times."""
    told: set[str] = set()

    def tell(notice: Message) -> None:
        if str(notice) not in told:
            told.add(str(notice))
            job.notify(notice)

    return tell
