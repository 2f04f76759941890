"""Measures how far listening has come in the open document and its chapters, and how much time is left."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal

from hwamei.documents.chosen_chapters import passages_between
from hwamei.documents.positions import Span
from hwamei.job import Job
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.read.controllers.contents import Contents
from hwamei.ui.read.controllers.pace import Pace, UsualTimes
from hwamei.ui.voices.controllers.selection import VoiceSelection

_MEASURE_DELAY_MS = 700


class Heard(NamedTuple):
    share: float
    """Of the characters, as in the list of documents."""
    left_s: float | None
    """In the chosen chapters, with this voice at this speed. None for a moment after a document opens."""


class ListeningProgress(Controller):
    changed = Signal()

    def __init__(self, services: Services, contents: Contents, voices: VoiceSelection) -> None:
        super().__init__(services)
        self._contents = contents
        self._text = text = contents.text
        self._voices = voices
        self._paces: defaultdict[str, Pace] = defaultdict(Pace)
        self._times: UsualTimes | None = None
        self._measuring = Job()
        self._timer = make_timer(self, _MEASURE_DELAY_MS, self._measure)
        text.edited.connect(self._on_edit)
        text.replaced.connect(self._on_replaced)
        for signal in (text.place_changed, voices.selection_changed, services.preferences.changed):
            signal.connect(self.changed)

    @property
    def position(self) -> int:
        current = self._text.current
        if current.place or current.is_finished:
            return current.place.start if current.place else current.length
        return self._contents.first_position()

    @property
    def chapter_index(self) -> int | None:
        """The chapter being listened to, or None unless there are several."""
        chapters = self._text.current.outline.chapters
        return chapters.index_at(self.position) if len(chapters) > 1 else None

    def of_whole(self) -> Heard:
        return self._of(Span(0, self._text.current.length))

    def of_chapter(self, index: int) -> Heard:
        return self._of(self._contents.chapter_span(index))

    def duration_s(self, span: Span) -> float | None:
        if self._times is None:
            return None
        ratio = self._paces[self._voices.wanted_id].ratio
        return self._times.between_s(*span) * ratio / self.services.preferences.values.speed

    def learn(self, sentence: str, spoken_s: float) -> None:
        """Notes how long a sentence lasted in the selected voice at the present speed."""
        self._paces[self._voices.wanted_id].learn(sentence, spoken_s * self.services.preferences.values.speed)

    def _of(self, span: Span) -> Heard:
        here = min(max(self.position, span.start), span.end)
        passages = passages_between(self._contents.skipped_spans(self.position), Span(here, span.end))
        left_s = sum(self.duration_s(passage) or 0 for passage in passages) if self._times else None
        return Heard((here - span.start) / max(span.end - span.start, 1), left_s)

    def _on_edit(self) -> None:
        self._timer.start()
        self.changed.emit()

    def _on_replaced(self) -> None:
        self._times = None
        self._measure()

    def _measure(self) -> None:
        self._timer.stop()
        self._measuring.cancel()
        if self._text.current.length:
            self._measuring = self.services.tasks.start(partial(UsualTimes, self._text.snapshot()), self._on_measured)

    def _on_measured(self, times: UsualTimes) -> None:
        self._times = times
        self.changed.emit()
