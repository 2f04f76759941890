"""Counts the characters of the open text or its selection, and estimates how long it lasts."""

import contextlib
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from hwamei.documents.positions import Snapshot, Span
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.text.markdown import shown_text
from hwamei.text.markup import TAG, pause_seconds, without_markup
from hwamei.text.sentences.directions import spans_between
from hwamei.ui.core.services import Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.library.controllers.editor_text import EditorText
from hwamei.ui.read.controllers.pace import UsualTimes
from hwamei.ui.read.controllers.progress import ListeningProgress

_DELAY_MS = 400
_FOLLOWED_CHARACTERS = 50_000
"""Up to here the directions are followed. In a book they would be slow to follow, and make little difference."""
_PIECE_CHARACTERS = 65_536
"""Short enough that typing does not wait for one."""


class Count(NamedTuple):
    span: Span
    """What was counted, in positions."""
    is_selection: bool
    characters: int
    """Those that are read out, with punctuation but without spaces."""
    directed_ratio: float = 1.0
    """How speeds and unspoken labels change the length."""
    timed_pauses_s: float = 0.0


class TextLength(QObject):
    """Counts in the background, shortly after each change, for as long as its parent shows the result."""

    changed = Signal()

    def __init__(self, services: Services, text: EditorText, progress: ListeningProgress, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = services.tasks
        self.count: Count | None = None
        self.selection: Span | None = None
        self._text = text
        self._progress = progress
        self._counting = Job()
        self._timer = make_timer(self, _DELAY_MS, self._count)
        text.edited.connect(self._count_soon)
        text.replaced.connect(self._on_replaced)
        progress.changed.connect(self.changed)
        self._count_soon()

    @property
    def duration_s(self) -> float | None:
        """The expected length with the chosen voice and speed. That of subtitles is set by their last cue."""
        if not (count := self.count):
            return None
        if (cues := self._text.current.outline.cues.items) and not count.is_selection:
            return cues[-1].end_s
        undirected_s = self._progress.duration_s(count.span)
        return None if undirected_s is None else undirected_s * count.directed_ratio + count.timed_pauses_s

    def select(self, selection: Span | None) -> None:
        if selection != self.selection:
            self.selection = selection
            self._count_soon()

    def _on_replaced(self) -> None:
        self.selection = None
        self._show(None)
        self._count_soon()

    def _count_soon(self) -> None:
        self._counting.cancel()
        self._timer.start()

    def _count(self) -> None:
        if not (length := self._text.current.length):
            self._show(None)
            return
        work = partial(count_of, self._text.snapshot(), self.selection or Span(0, length))
        self._counting = self._tasks.start(work, self._show)

    def _show(self, count: Count | None) -> None:
        self.count = count
        self.changed.emit()


def count_of(snapshot: Snapshot, span: Span, job: Job) -> Count:
    text, (start, end) = snapshot.text, map(snapshot.offset, span)
    is_selection = end - start < len(text)
    if end - start <= _FOLLOWED_CHARACTERS:
        with contextlib.suppress(InputError):  # A faulty tag has its mark.
            return Count(span, is_selection, *_followed(text, start, end, job))
    characters = 0
    for first in range(start, end, _PIECE_CHARACTERS):
        job.check()
        characters += _visible(without_markup(text[first : min(first + _PIECE_CHARACTERS, end)]))
    return Count(span, is_selection, characters)


def _followed(text: str, start: int, end: int, job: Job) -> tuple[int, float, float]:
    """Returns the characters, the ratio and the pauses of a Count."""
    part = Snapshot(text[start:end])
    times = UsualTimes(part, job)

    def usual_s(first: int, last: int) -> float:
        return times.between_s(*part.span(*(min(max(each - start, 0), end - start) for each in (first, last))))

    characters, added_s, pauses_s, natural_s = 0, 0.0, 0.0, 0.0
    for span in spans_between(text, start, end):
        job.check()
        if span.kind == "speech":
            characters += _visible(shown_text(text[max(span.start, start) : min(span.end, end)]))
            lasts = [*(offset for offset, _ in span.directions[1:]), span.end]
            for (first, direction), last in zip(span.directions, lasts, strict=True):
                added_s += usual_s(first, last) * (1 / direction.speed - 1)
            natural_s = span.pause_after_s
        elif span.kind == "pause" and (tag := TAG.match(text, span.start)):
            pauses_s, natural_s = pauses_s + pause_seconds(tag) - natural_s, 0.0
        elif span.kind != "direction":
            added_s -= usual_s(span.start, span.end)
            pauses_s += span.pause_after_s
    whole_s = usual_s(start, end)
    return characters, 1 + added_s / whole_s if whole_s else 1.0, pauses_s


def _visible(text: str) -> int:
    return sum(map(len, text.split()))
