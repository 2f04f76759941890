"""Listening to the open document: where to begin, which sentence is being heard, and moving about."""

from collections import deque
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, QTimer, Signal

from hwamei.documents.positions import Edit, Snapshot, Span
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.speech.options import SpeechOptions
from hwamei.text.markup import with_reading
from hwamei.text.units import Sentence
from hwamei.ui.logic.editing.editor_text import EditorText
from hwamei.ui.logic.listening.narration import Narration, Passage, Utterance, find_sentence
from hwamei.ui.logic.listening.playback import Playback
from hwamei.ui.logic.listening.timeline import Timeline
from hwamei.ui.logic.machine import Event, Machine, State
from hwamei.ui.logic.notices import Notices
from hwamei.ui.logic.preferences import Preferences
from hwamei.ui.logic.tasks import Tasks
from hwamei.ui.logic.voices.selection import Voices
from hwamei.voices.voice import Voice

_PREVIEWS = {
    "en": "Hello! This is how I sound when I read to you.",
    "zh": "你好！我为你朗读的时候，就是这个声音。",
}
_RESTART_DELAY_MS = 250


@dataclass
class _Reading:
    """The text goes on being editable while a snapshot of it is read."""

    narration: Narration
    snapshot: Snapshot
    selection: Span | None
    """If only that is being read, which leaves the place in the text alone."""
    edits: list[Edit] = field(default_factory=list)
    queued: deque[Utterance] = field(default_factory=deque)

    def span_now(self, utterance: Utterance, *, unchanged: bool = False) -> Span | None:
        span: Span | None = self.snapshot.span(utterance.start, utterance.end)
        for edit in self.edits:
            span = None if span is None or (unchanged and edit.touches(span)) else edit.moved(span)
        return span


class ReadAloud(QObject):
    spoken_changed = Signal()
    moved = Signal(object)
    """The Span that the user stepped to, while nothing was playing."""
    advanced = Signal()
    """The timeline or the play head changed."""

    def __init__(
        self,
        studio: Studio,
        machine: Machine,
        tasks: Tasks,
        notices: Notices,
        preferences: Preferences,
        text: EditorText,
        voices: Voices,
        playback: Playback,
    ) -> None:
        super().__init__(playback)
        self.timeline = Timeline()
        self.spoken: Span | None = None
        self.head_s: float | None = None
        self._studio = studio
        self._machine = machine
        self._tasks = tasks
        self._notices = notices
        self._preferences = preferences
        self._text = text
        self._voices = voices
        self._playback = playback
        self._reading: _Reading | None = None
        self._is_outdated = False
        self._voice_choices: object = None
        self._stepping = Job()
        self._steps = 0
        self._restart_timer = QTimer(self, singleShot=True, interval=_RESTART_DELAY_MS)
        self._restart_timer.timeout.connect(self._restart)
        playback.ticked.connect(self._follow)
        playback.completed.connect(self._on_completed)
        machine.changed.connect(self._on_state)
        text.edited.connect(self._on_edit)
        text.replaced.connect(self._on_replaced)
        voices.selection_changed.connect(self._on_voice_changed)
        preferences.changed.connect(self._on_preferences)

    def speak(self, selection: Span | None = None) -> None:
        """The selection, or else from the place where listening stopped, or else everything."""
        if selection:
            self._read(selection.start, selection=selection)
        else:
            self.speak_from(self._text.place.start if self._text.place else 0)

    def speak_from(self, position: int) -> None:
        self._read(position, whole_sentence=position > 0)

    def speak_aside(self, text: str, voice: Voice | None = None) -> None:
        """Text that is not the document's."""
        if narration := self._narration(Passage(text), voice):
            self._playback.start(Event.SPEAK, narration)

    def speak_reading(self, written: str, reading: str) -> None:
        with self._notices.reporting():
            self.speak_aside(with_reading(written, reading))

    def preview(self, voice: Voice | None = None) -> None:
        if voice := voice or self._voices.selected:
            self.speak_aside(_PREVIEWS.get(voice.language, _PREVIEWS["en"]), voice)

    def seek(self, time_s: float) -> None:
        if found := self.timeline.at(time_s):
            self._read(found[0].start, skip_s=found[1])

    def toggle_pause(self) -> None:
        if self._machine.state is State.SYNTHESIZING:
            self._playback.stop()
        elif self._machine.state is State.PAUSED and self._reading and (self._is_outdated or self._reading.edits):
            self._read_again()
        else:
            self._playback.toggle_pause()

    def step(self, steps: int, position: int | None = None) -> None:
        """So many sentences on from the position, or else from the current sentence. Presses in a hurry add up."""
        snapshot, voice = self._text.snapshot(), self._voices.selected
        here = self.spoken or self._text.place
        offset = snapshot.offset(position if position is not None else here.start if here else 0)
        self._stepping.cancel()
        self._steps = total = steps and self._steps + steps

        def arrive(sentence: Sentence | None) -> None:
            self._steps = 0
            if sentence and snapshot is self._text.snapshot():
                self._go_to(snapshot.span(sentence.start, sentence.end))

        self._stepping = self._tasks.start(
            lambda _: find_sentence(self._studio.speech, snapshot.text, voice, offset, total), arrive
        )

    def _go_to(self, span: Span) -> None:
        if self._reading and self._machine.state is not State.PAUSED:
            self._read(span.start)
            self._set_spoken(span)
        else:
            self._playback.stop()
            self.moved.emit(span)
        self._text.set_place(span)

    def _read(
        self, position: int, *, selection: Span | None = None, whole_sentence: bool = False, skip_s: float = 0
    ) -> None:
        snapshot = self._text.snapshot()
        text = snapshot.text[: snapshot.offset(selection.end)] if selection else snapshot.text
        narration = self._narration(Passage(text, snapshot.offset(position), whole_sentence, skip_s))
        if narration and self._playback.start(Event.SPEAK, narration):
            self._reading = _Reading(narration, snapshot, selection)
            self._is_outdated = False

    def _narration(self, passage: Passage, voice: Voice | None = None) -> Narration | None:
        voice = voice or self._voices.selected
        if voice and self._machine.allows(Event.SPEAK):
            with self._notices.reporting():
                # The studio would download them, but the user must see their size and licence first.
                if missing := self._studio.models.missing(voice):
                    self._notices.tell(Message("This voice needs {title}. Download it first.", title=missing[0].title))
                    return None
                settings = self._preferences.values
                return Narration(self._studio.speech, passage, SpeechOptions(voice, settings.speed, settings.seed))
        return None

    def _follow(self) -> None:
        if not (reading := self._reading):
            return
        while reading.narration.begun:
            utterance = reading.narration.begun.popleft()
            reading.queued.append(utterance)
            if not self._is_outdated and (span := reading.span_now(utterance, unchanged=True)):
                self.timeline.add(span, utterance.trace)
        position_s = self._playback.position_s
        while len(reading.queued) > 1 and reading.queued[1].start_s <= position_s:
            reading.queued.popleft()
        if reading.queued:
            self._set_spoken(reading.span_now(reading.queued[0]))
            if self.spoken and not reading.selection:
                self._text.set_place(self.spoken)
            start_s = self.timeline.time_of(self.spoken) if self.spoken else None
            self.head_s = None if start_s is None else start_s + position_s - reading.queued[0].start_s
        self.advanced.emit()

    def _set_spoken(self, span: Span | None) -> None:
        if span != self.spoken:
            self.spoken = span
            self.spoken_changed.emit()

    def _on_completed(self) -> None:
        if self._reading and not self._reading.selection:
            self._text.set_place(None, is_finished=True)

    def _on_state(self) -> None:
        if self._reading and self._playback.source is not self._reading.narration:
            self._reading = self.head_s = None
            self._set_spoken(None)
            self.advanced.emit()

    def _on_replaced(self) -> None:
        self._stepping.cancel()
        self._steps = 0
        self.timeline.clear()
        self.advanced.emit()

    def _on_edit(self, edit: Edit) -> None:
        self.timeline.apply(edit)
        self._stepping.cancel()
        self._steps = 0
        if reading := self._reading:
            reading.edits.append(edit)
            reading.selection = reading.selection and (edit.moved(reading.selection) or Span(0, 0))
            self._set_spoken(self.spoken and edit.moved(self.spoken))
        self.advanced.emit()

    def _on_preferences(self, names: set[str]) -> None:
        if names & {"speed", "seed", "speaker"}:
            self._on_sound_changed()

    def _on_voice_changed(self) -> None:
        """Refining changes a voice in the background, which must not break into what is being read."""
        before, voice = self._voice_choices, self._voices.selected
        self._voice_choices = voice and (voice.id, voice.transcript, voice.settings)
        if self._voice_choices != before or not self._reading or self._machine.state is State.PAUSED:
            self._on_sound_changed()

    def _on_sound_changed(self) -> None:
        self._is_outdated = True
        self.timeline.clear()
        self.advanced.emit()
        self._restart_timer.start()

    def _restart(self) -> None:
        if self._reading and self._is_outdated and self._machine.state is not State.PAUSED:
            self._read_again()

    def _read_again(self) -> None:
        """From the sentence being heard, with the text, voice and speed as they are now."""
        assert self._reading
        selection = self._reading.selection
        here = self.spoken or selection or self._text.place
        self._playback.stop()
        self._read(here.start if here else 0, selection=selection, whole_sentence=not selection)
