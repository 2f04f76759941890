"""Records the user's own delivery of a sentence, and writes its tag into the text."""

import itertools
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal

from hwamei.audio.clip import Clip
from hwamei.audio.contour import FRAME_S, contour_of
from hwamei.audio.devices import tones
from hwamei.audio.devices.microphone import Microphone
from hwamei.documents.positions import Snapshot, Span
from hwamei.errors import Message
from hwamei.job import Job, Progress
from hwamei.settings import Settings
from hwamei.studio.core import Studio
from hwamei.studio.speech.performances import NamedPerformances
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.markup import kind_of, tags_between, without_markup
from hwamei.text.performance import LONGEST_PERFORMANCE_S
from hwamei.text.sentences.directions import safe_start
from hwamei.ui.core.machine import Event
from hwamei.ui.core.services import Controller
from hwamei.ui.write.controllers.directing import Directing
from hwamei.ui.write.controllers.marks import Mark, MarkStyle

_POLLS_PER_LOOK = 8
_CLOSING_SILENCE_S = 2.0
_OPENING_SILENCE_S = 8.0


@dataclass(frozen=True, eq=False)
class Line:
    """The sentence that is to be performed."""

    snapshot: Snapshot
    caret: Span
    start: int
    end: int
    options: SpeechOptions

    @property
    def words(self) -> str:
        return " ".join(without_markup(self.snapshot.text[self.start : self.end]).split())


class Performer(Controller):
    """Records a line, has its words checked and its delivery measured, and then has the voice say it."""

    changed = Signal()
    performed = Signal()

    def __init__(self, directing: Directing) -> None:
        super().__init__(directing.services)
        self.microphone: Microphone | None = None
        """Only while it records."""
        self.stage: Message | None = None
        """What is being done with the recording."""
        self._directing = directing
        self._job = Job()
        self._enough = threading.Event()

    def line_at(self, at: Span) -> Line | None:
        """Returns the sentence where a selection begins, or None, with a notice, if it cannot be performed."""
        directing, caret = self._directing, Span(at.start, at.start)
        if part := directing.part(caret):
            sentence = part.sentences[0]
            voice = directing.voice_named(sentence.voice or "") if sentence.voice else None
            with self.services.notices.reporting():
                options = SpeechOptions(voice or directing.voices.selected)
                self.services.studio.performing.check(options)
                return Line(directing.text.snapshot(), caret, sentence.start, sentence.end, options)
        return None

    def record(self, line: Line) -> None:
        self.cancel()
        self.services.playback.stop()
        if not self.services.machine.send(Event.RECORD):
            return
        settings, self._enough = self.services.preferences.values, threading.Event()
        self.microphone = Microphone(settings.microphone)
        work = partial(_record, self.microphone, settings, self._enough)
        self._job = self.services.tasks.start(work, partial(self._measure, line), on_failure=self._on_failed)
        self.changed.emit()

    def stop_recording(self) -> None:
        self._enough.set()

    def cancel(self) -> None:
        self._job.cancel()
        self._enter(None)

    def _measure(self, line: Line, recording: Clip) -> None:
        tasks, settings = self.services.tasks, self.services.preferences.values
        self._enter(Message("Recognising the words"))
        tasks.start(partial(tones.play_tone, tones.STOP_HZ, settings.speaker, settings.volume))
        work = partial(_stored, self.services.studio, line, recording)
        self._job = tasks.start(
            work, partial(self._write, line), on_failure=self._on_failed, on_progress=self._on_progress
        )

    def _write(self, line: Line, name: str) -> None:
        self._enter(None)
        self.performed.emit()
        if line.snapshot is self._directing.text.snapshot():
            self._directing.set_performance(line.caret, name)
        else:
            self.services.notices.tell(Message("The text changed during the performance. Perform it again."))

    def _on_progress(self, progress: Progress) -> None:
        self._enter(progress.stage)

    def _on_failed(self, error: Exception) -> None:
        self._enter(None)
        self.services.notices.report(error)

    def _enter(self, stage: Message | None) -> None:
        was_recording, self.microphone, self.stage = self.microphone is not None, None, stage
        if was_recording:
            self.services.machine.send(Event.FINISH)
        self.changed.emit()


def stale_performances(studio: Studio, text: str, within: Span) -> Iterator[Mark]:
    """Yields a fault for each tag between the offsets whose performance no longer applies."""
    tags = [tag for tag in tags_between(text, *within) if kind_of(tag) == "performance"]
    performances = NamedPerformances(studio.documents.performances)
    for sentence in studio.speech.read(text, SpeechOptions(), start=safe_start(text, tags[0].start())) if tags else ():
        earlier = [tag for tag in tags if tag.end() <= sentence.start and sentence.performance_name]
        if earlier and isinstance(fault := performances.find(sentence), Message):
            yield Mark(*earlier[-1].span(), MarkStyle.FAULT, fault=fault)
        if sentence.end >= within.end:
            return


def _record(microphone: Microphone, settings: Settings, enough: threading.Event, job: Job) -> Clip:
    polls = itertools.count(1)

    def is_done() -> bool:
        return enough.is_set() or (next(polls) % _POLLS_PER_LOOK == 0 and _is_over(microphone.recorded()))

    recording = tones.record_after_tone(microphone, settings.speaker, settings.volume, is_done, job)
    return recording.between(0, LONGEST_PERFORMANCE_S)


def _is_over(recording: Clip) -> bool:
    """Tells whether the person has stopped speaking, has never begun, or has run out of time."""
    speech = contour_of(tones.after_start_tone(recording)).speech()
    if not speech.any():
        return recording.duration_s >= _OPENING_SILENCE_S
    return not speech[-round(_CLOSING_SILENCE_S / FRAME_S) :].any() or recording.duration_s >= LONGEST_PERFORMANCE_S


def _stored(studio: Studio, line: Line, recording: Clip, job: Job) -> str:
    sentences = studio.speech.read(line.snapshot.text, line.options, start=line.start)
    own = itertools.takewhile(lambda sentence: sentence.start < line.end, sentences)
    return studio.documents.performances.add(studio.performing.measure(recording, own, line.options, job))
