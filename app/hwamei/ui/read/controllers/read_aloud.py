"""Reads the open document aloud."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal

from hwamei.documents.changes import with_cues
from hwamei.documents.document import Document
from hwamei.documents.positions import Edit, Snapshot, Span
from hwamei.errors import Message
from hwamei.export.cue_lines import CueLines
from hwamei.export.request import UnfittedCue
from hwamei.job import Job
from hwamei.text.markup import with_reading
from hwamei.text.units import Sentence
from hwamei.ui.core.machine import Event, State
from hwamei.ui.core.places import Place
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.library.controllers.editor_text import EditorText
from hwamei.ui.read.controllers.bookmarks import Bookmarks
from hwamei.ui.read.controllers.contents import Contents
from hwamei.ui.read.controllers.dub_narration import DubNarration
from hwamei.ui.read.controllers.narration import Extent, Narration, Reading, Utterance
from hwamei.ui.read.controllers.places import EarlierPlaces, holds
from hwamei.ui.read.controllers.progress import ListeningProgress
from hwamei.ui.read.controllers.remote_control import RemoteControl
from hwamei.ui.read.controllers.sentences import Sentences
from hwamei.ui.read.controllers.sleep import SleepTimer
from hwamei.ui.read.controllers.timeline import Timeline
from hwamei.ui.voices.controllers.selection import VoiceSelection
from hwamei.voices.voice import Voice

_PREVIEWS = {
    "en": "Hello! This is how I sound when I read to you.",
    "zh": "你好！我为你朗读的时候，就是这个声音。",
}
_RESTART_DELAY_MS = 250
_WIDEST_GAP = 200
"""More characters than this between two sentences were skipped, and say nothing of the voice's pace."""
_SLEEP_MARGIN_S = 0.1
"""So long before a sentence, in the pause, the sleep timer stops. Any later, and its first sound would be heard."""


class ReadAloud(Controller):
    """Reads the open document aloud, follows the sentence being heard, and moves about in it."""

    spoken_changed = Signal()
    word_changed = Signal()
    moved = Signal(object)
    """The Span that the user stepped to, while nothing was playing."""
    advanced = Signal()
    """The timeline or the play head changed."""

    def __init__(self, services: Services, text: EditorText, voices: VoiceSelection) -> None:
        super().__init__(services)
        self.timeline = Timeline()
        self.contents = Contents(services, text)
        self.bookmarks = Bookmarks(text, self._find_at, self)
        self.progress = ListeningProgress(services, self.contents, voices)
        self.earlier_places = EarlierPlaces(text, self)
        self.sleep_timer = SleepTimer(self)
        self.spoken: Span | None = None
        self.word: Span | None = None
        """The one being spoken, where the engine knows."""
        self.head_s: float | None = None
        self.text = text
        self.voices = voices
        self._reading: Reading | None = None
        self._is_outdated = False
        self._voice_choices: object = None
        self._stepping = Job()
        self._steps = 0
        self._restart_timer = make_timer(self, _RESTART_DELAY_MS, self._restart)
        services.playback.ticked.connect(self._follow)
        services.playback.completed.connect(self._on_completed)
        services.machine.changed.connect(self._on_state)
        text.edited.connect(self._on_edit)
        text.replaced.connect(self._on_replaced)
        voices.selection_changed.connect(self._on_voice_changed)
        self.contents.changed.connect(self._on_chapters_changed)
        sound = "speed", "seed", "speaker", "read_pause_scale", "read_citations"
        services.preferences.watch(self._on_sound_changed, *sound)
        self.remote_control = RemoteControl(self)

    @property
    def can_step(self) -> bool:
        """Whether there are sentences to step through, which a recording lacks."""
        return bool(self._reading) if self.services.machine.audible else self.text.current.length > 0

    @property
    def film_s(self) -> float | None:
        """The time in the film that is being heard, while a dub plays."""
        origin_s = self._reading.narration.origin_s if self._reading else None
        return None if origin_s is None else origin_s + self.services.playback.position_s

    @property
    def unfitted_cues(self) -> Sequence[UnfittedCue]:
        """Those that the dub being played has met, unless its text or sound has been changed since."""
        reading = self._reading
        if reading and isinstance(reading.narration, DubNarration) and not (reading.edits or self._is_outdated):
            return tuple(reading.narration.unfitted)
        return ()

    def _subtitles(self) -> Document | None:
        """Returns the open document if it is heard as a dub. In Read it is a text like any other."""
        current = self.text.current
        is_dub = (current.outline.cues or current.recording) and self.services.places.current is Place.WRITE
        return document if is_dub and (document := with_cues(current.as_document())).cues else None

    @property
    def _position(self) -> int:
        return self.text.place.start if self.text.place else self.contents.first_position()

    def speak_or_pause(self, selection: Span | None = None) -> None:
        """Pauses, continues from the place if there is one, or else reads the selection or everything."""
        if self.services.machine.audible:
            self.toggle_pause()
        else:
            self.speak(None if self.text.place else selection)

    def speak(self, selection: Span | None = None) -> None:
        """Reads the selection, or else from the place where listening stopped, or else from the beginning."""
        if selection:
            self._read(selection.start, selection=selection)
        else:
            self.speak_from(self._position)

    def speak_from_start(self) -> None:
        self.speak_from(self.contents.first_position(past_front_matter=False))

    def speak_from(self, position: int) -> None:
        if self._read(position, whole_sentence=position > 0):
            self.earlier_places.leave(self.text.place, position)

    def speak_aside(self, text: str, voice: Voice | None = None) -> None:
        """Reads text that is not the document's, and keeps nothing of it."""
        snapshot = Snapshot(text)
        self._read(0, selection=snapshot.span(0, len(text)), aside=snapshot, voice=voice)

    def speak_reading(self, written: str, reading: str) -> None:
        with self.services.notices.reporting():
            self.speak_aside(with_reading(written, reading))

    def preview(self, voice: Voice | None = None) -> None:
        if voice := voice or self.voices.selected:
            self.speak_aside(_PREVIEWS.get(voice.language, _PREVIEWS["en"]), voice)

    def seek(self, time_s: float) -> None:
        if found := self.timeline.at(time_s):
            place = self.text.place
            # The timeline may hold sentences from far apart.
            if self._read(found[0].start, skip_s=found[1]) and place and not self.timeline.joins(place, found[0]):
                self.earlier_places.leave(place, found[0].start)

    def toggle_pause(self) -> None:
        reading = self._reading
        if self.services.machine.state is State.SYNTHESIZING:
            self.services.playback.stop()
            place = self.text.place
            if reading and not reading.selection and not (place and holds(place, reading.here.start)):
                self.text.set_place(reading.here)
        elif self.services.machine.state is State.PAUSED and reading and (self._is_outdated or reading.edits):
            self._read_again(reading, reading.here)
        else:
            self.services.playback.toggle_pause()

    def step(self, steps: int) -> None:
        """Moves by so many sentences in what is being read, or else from the place. Quick presses add up."""
        reading = self._reading
        self._steps += steps
        if reading and reading.selection:
            self._step_within(reading, reading.selection)
        else:
            position = reading.here.start if reading else self._position
            self._find(self.text.snapshot(), position, self._go_to, skipped=self._skipped_from(position))

    def leap(self, position: int) -> None:
        """Jumps to the sentence at that position, and remembers the place that is left."""

        def arrive(span: Span) -> None:
            place = self.text.place
            self._go_to(span)
            self.earlier_places.leave(place, span.start)

        self._find_at(position, arrive)

    def leap_to_chapter(self, index: int) -> None:
        if 0 <= index < len(self.text.current.outline.chapters):
            self.leap(self.contents.chapter_span(index).start)

    def step_chapter(self, step: int) -> None:
        if (index := self.contents.chosen_after(self.progress.chapter_index or 0, step)) is not None:
            self.leap_to_chapter(index)

    def go_back(self) -> None:
        """Returns to the place that was last jumped away from."""
        self._cancel_step()
        if self.services.machine.state is State.PAUSED:
            self.services.playback.stop()  # Stopping later would forget the place that is now kept.
        if place := self.earlier_places.pop_latest():
            self._go_to(place)

    def _step_within(self, reading: Reading, selection: Span) -> None:
        def arrive(span: Span) -> None:
            is_past_end = span.start >= selection.end or (is_forward and span.start <= reading.here.start)
            if reading is self._reading and not is_past_end:
                self._read_again(reading, max(span, Span(selection.start, selection.start)))

        is_forward = self._steps > 0
        whole = reading.snapshot if reading.is_aside else self.text.snapshot()
        part = Snapshot(whole.text[: whole.offset(selection.end)])
        self._find(part, reading.here.start, arrive, reading.voice, is_aside=reading.is_aside)

    def _find(
        self,
        snapshot: Snapshot,
        position: int,
        arrive: Callable[[Span], None],
        voice: Voice | None = None,
        skipped: tuple[Span, ...] = (),
        is_aside: bool = False,
    ) -> None:
        """Takes the steps that are pending. An edit meanwhile cancels it."""
        options = self.services.speech_options(voice or self.voices.selected, None)
        offset, steps, subtitles = snapshot.offset(position), self._steps, None if is_aside else self._subtitles()

        def find(_: Job) -> Sentence | None:
            text = CueLines(subtitles).text[: len(snapshot.text)] if subtitles else snapshot.text
            return Sentences(self.services.studio.speech, text, options, skipped).find(offset, steps)

        def on_found(sentence: Sentence | None) -> None:
            self._steps = 0
            if sentence:
                arrive(snapshot.span(sentence.start, sentence.end))

        def on_failure(error: Exception) -> None:
            self._steps = 0
            self.services.notices.report(error)

        self._stepping.cancel()
        self._stepping = self.services.tasks.start(find, on_found, on_failure=on_failure)

    def _find_at(self, position: int, arrive: Callable[[Span], None]) -> None:
        self._steps = 0
        self._find(self.text.snapshot(), position, arrive)

    def _skipped_from(self, position: int) -> tuple[Span, ...]:
        """Returns the offsets of the chapters that a reading from that position leaves out."""
        offset = self.text.snapshot().offset
        return tuple(Span(offset(start), offset(end)) for start, end in self.contents.skipped_spans(position))

    def _cancel_step(self) -> None:
        self._stepping.cancel()
        self._steps = 0

    def _go_to(self, span: Span) -> None:
        if self._reading and not self._reading.is_aside and self.services.machine.state is not State.PAUSED:
            if self._read(span.start):
                self._set_spoken(span)
        else:
            self.services.playback.stop()
            self.moved.emit(span)
        self.text.set_place(span)

    def _read(
        self,
        position: int,
        *,
        selection: Span | None = None,
        whole_sentence: bool = False,
        skip_s: float = 0,
        aside: Snapshot | None = None,
        voice: Voice | None = None,
    ) -> bool:
        snapshot = aside or self.text.snapshot()
        text = snapshot.text[: snapshot.offset(selection.end)] if selection else snapshot.text
        skipped = () if selection else self._skipped_from(position)
        extent = Extent(text, snapshot.offset(position), whole_sentence, skip_s, skipped, selection is not None)
        if not (narration := self._narration(extent, voice, None if aside else self.text.current.entry.id)):
            return False
        self._set_spoken(None)
        self.head_s = None
        self._reading = Reading(narration, snapshot, Span(position, position), selection, aside is not None, voice)
        self._is_outdated = False
        self._cancel_step()
        return self.services.playback.start(Event.SPEAK, narration)

    def _narration(self, extent: Extent, voice: Voice | None, document_id: str | None) -> Narration | None:
        voice = voice or self.voices.selected
        if voice and self.services.machine.allows(Event.SPEAK):
            with self.services.notices.reporting():
                # The studio would download them, but the user must see their size and licence first.
                if missing := self.services.studio.models.missing(voice):
                    self.services.notices.tell(
                        Message("This voice needs {title}. Download it first.", title=missing[0].title)
                    )
                    return None
                options = self.services.speech_options(voice, document_id)
                if document_id is not None and (subtitles := self._subtitles()):
                    return DubNarration(self.services.studio, extent, options, subtitles)
                return Narration(self.services.studio.speech, extent, options)
        return None

    def _follow(self) -> None:
        if not (reading := self._reading):
            return
        while reading.narration.begun:
            utterance = reading.narration.begun.popleft()
            reading.queued.append(utterance)
            if not (self._is_outdated or reading.is_aside) and (span := reading.span_now(utterance, unchanged=True)):
                self.timeline.add(span, utterance.trace)
        position_s = self.services.playback.position_s
        heard_s, reading.heard_s = position_s - reading.heard_s, position_s
        self.sleep_timer.hear(heard_s)
        while len(reading.queued) > 1:
            current, following = reading.queued[0], reading.queued[1]
            if following.start_s - _SLEEP_MARGIN_S <= position_s and self._falls_asleep(reading, current, following):
                return
            if following.start_s > position_s:
                break
            reading.queued.popleft()
            is_own_pace = not (self._is_outdated or reading.is_aside) and reading.narration.origin_s is None
            if is_own_pace and following.start - current.end < _WIDEST_GAP:
                self.progress.learn(reading.snapshot.text[current.start : following.start], current.trace.duration_s)
        if reading.queued:
            reading.here = reading.span_now(reading.queued[0]) or reading.here
        if reading.queued and not reading.is_aside:
            self._set_spoken(reading.span_now(reading.queued[0]))
            word = reading.queued[0].word_at(position_s)
            self._set_word(reading.span_now(word) if word else None)
            if self.spoken and not reading.selection:
                self.text.set_place(self.spoken)
                self.earlier_places.hear(self.spoken, heard_s)
            start_s = self.timeline.time_of(self.spoken) if self.spoken else None
            self.head_s = None if start_s is None else start_s + max(position_s - reading.queued[0].start_s, 0)
        self.advanced.emit()

    def _falls_asleep(self, reading: Reading, current: Utterance, following: Utterance) -> bool:
        """Stops between the two sentences, if the sleep timer says so."""
        before, after = (reading.span_now(utterance) or reading.here for utterance in (current, following))
        chapter_at = self.text.current.outline.chapters.index_at
        is_new_chapter = not reading.is_aside and chapter_at(before.start) != chapter_at(after.start)
        if not self.sleep_timer.is_due(at_end_of_chapter=is_new_chapter):
            return False
        self.sleep_timer.set()
        self.services.playback.stop()
        if not reading.selection:
            self.text.set_place(after)
        return True

    def _set_spoken(self, span: Span | None) -> None:
        if span != self.spoken:
            self.spoken, self.word = span, None
            self.spoken_changed.emit()

    def _set_word(self, span: Span | None) -> None:
        if span != self.word:
            self.word = span
            self.word_changed.emit()

    def _on_completed(self) -> None:
        if self._reading and not self._reading.selection:
            self.text.set_place(None, is_finished=True)
            self.sleep_timer.set()
        elif self.sleep_timer.is_due(at_end_of_chapter=False):
            self.sleep_timer.set()

    def _on_state(self) -> None:
        if self._reading and self.services.playback.source is not self._reading.narration:
            self._reading = self.head_s = None
            self._set_spoken(None)
            self.advanced.emit()

    def _on_replaced(self) -> None:
        self._cancel_step()
        self.timeline.clear()
        if self.sleep_timer.ends_with_chapter:
            self.sleep_timer.set()
        self.advanced.emit()

    def _on_edit(self, edit: Edit) -> None:
        self.timeline.apply(edit)
        self._cancel_step()
        if (reading := self._reading) and not reading.is_aside:
            reading.edits.append(edit)
            reading.here = edit.moved(reading.here) or Span(edit.position, edit.position)
            reading.selection = reading.selection and (edit.moved(reading.selection) or Span(0, 0))
            self._set_spoken(self.spoken and edit.moved(self.spoken))
        if not (edit.removed or edit.added):
            self._on_sound_changed()
        self.advanced.emit()

    def _on_voice_changed(self) -> None:
        """Restarts the reading in the new voice, unless only a refinement in the background has changed it."""
        before, voice = self._voice_choices, self.voices.selected
        self._voice_choices = voice and (voice.id, voice.transcript, voice.settings)
        if self._voice_choices != before or not self._reading or self.services.machine.state is State.PAUSED:
            self._on_sound_changed()

    def _on_chapters_changed(self) -> None:
        """Goes on to a chosen chapter, if the place is no longer in one."""
        place = self.text.place
        if place and any(holds(span, place.start) for span in self.contents.skipped_spans()):
            self.leap(self.contents.chosen_from(place.start))
        elif self._reading:
            self._on_sound_changed()

    def _on_sound_changed(self) -> None:
        self._is_outdated = True
        self.timeline.clear()
        self.advanced.emit()
        self._restart_timer.start()

    def _restart(self) -> None:
        reading = self._reading
        if reading and not reading.voice and self._is_outdated and self.services.machine.state is not State.PAUSED:
            self._read_again(reading, reading.here)

    def _read_again(self, reading: Reading, sentence: Span) -> None:
        """Restarts from that sentence, with the text, voice and speed as they are now."""
        selection, aside = reading.selection, reading.snapshot if reading.is_aside else None
        self.services.playback.stop()
        self._read(sentence.start, selection=selection, whole_sentence=not selection, aside=aside, voice=reading.voice)
