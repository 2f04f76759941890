"""Finds the cues of the open subtitles that do not fit their times."""

from collections.abc import Sequence

from PySide6.QtCore import Signal

from hwamei.documents.document import Document
from hwamei.documents.positions import Span
from hwamei.errors import Message
from hwamei.export.request import UnfittedCue
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.library.controllers.exports import Exports
from hwamei.ui.read.controllers.read_aloud import ReadAloud

_RECHECK_DELAY_MS = 1_000


class CueFits(Controller):
    """Checks the cues when asked, and from then on after every change. Until then it has what listening found."""

    changed = Signal()
    pointed_out = Signal(object)
    """The Span of a cue for the user to look at."""

    def __init__(self, services: Services, read_aloud: ReadAloud, exports: Exports) -> None:
        super().__init__(services)
        self._unfitted: dict[tuple[int, float], UnfittedCue] | None = None
        self._heard: dict[tuple[int, float], UnfittedCue] = {}
        self._read_aloud = read_aloud
        self._text = text = read_aloud.text
        self._voices = voices = read_aloud.voices
        self._exports = exports
        self._is_asked = False
        self._timer = make_timer(self, _RECHECK_DELAY_MS, self._start)
        exports.cues_judged.connect(self._on_judged)
        exports.cues_requested.connect(self._point_out_first)
        read_aloud.advanced.connect(self._on_heard)
        text.replaced.connect(self._forget)
        text.edited.connect(self._on_change)
        voices.selection_changed.connect(self._on_change)
        services.preferences.watch(self._on_change, "speed")

    @property
    def too_long_count(self) -> int:
        return sum(cue.overrun_s > 0 for cue in self._faults.values())

    @property
    def late_count(self) -> int:
        return len(self._faults) - self.too_long_count

    @property
    def _faults(self) -> dict[tuple[int, float], UnfittedCue]:
        return self._heard if self._unfitted is None else self._unfitted

    def fault_of(self, index: int) -> UnfittedCue | None:
        cue = self._text.current.outline.cues.items[index]
        return self._faults.get((cue.number, cue.start_s))

    def span_of(self, index: int) -> Span:
        return self._text.current.outline.cues.span(index, self._text.current.length)

    def check(self) -> None:
        self._is_asked = True
        self._start()

    def point_out_next(self, position: int) -> None:
        """Points out the next cue that is too long. After the last comes the first."""
        cues = self._text.current.outline.cues
        unfitted = [index for index in range(len(cues)) if (fault := self.fault_of(index)) and fault.overrun_s]
        if unfitted:
            index = next((index for index in unfitted if cues.starts[index] > position), unfitted[0])
            self.pointed_out.emit(self.span_of(index))

    def _start(self) -> None:
        if self._voices.selected and not self._voices.missing and self._text.current.outline.cues:
            with self.services.notices.reporting():
                options = self.services.speech_options(self._voices.selected, self._text.current.entry.id)
                self._exports.check_cues(self._text.current.as_document(), options)

    def _on_judged(self, document: Document, unfitted: Sequence[UnfittedCue]) -> None:
        """Keeps a dub's findings, unless the cues were changed or another document was opened meanwhile."""
        if _times(document) != _times(self._text.current.as_document()):
            if self._is_asked:
                self._timer.start()
            return
        self._unfitted = {(cue.number, cue.start_s): cue for cue in unfitted}
        self.changed.emit()
        if document.text != self._text.snapshot().text:
            self._timer.start()
        elif self._is_asked:
            self._is_asked = False
            if not unfitted:
                self.services.notices.tell(Message("Every cue fits its time."))
            self.point_out_next(-1)

    def _point_out_first(self, unfitted: Sequence[UnfittedCue]) -> None:
        self.point_out_next(-1)
        if not self.too_long_count:
            self.services.notices.tell(unfitted[0].message)

    def _on_heard(self) -> None:
        met = {(cue.number, cue.start_s): cue for cue in self._read_aloud.unfitted_cues}
        if not met.keys() <= self._heard.keys():
            self._heard = met | self._heard
            self.changed.emit()

    def _on_change(self) -> None:
        if self._heard:
            self._heard = {}
            self.changed.emit()
        # Elsewhere the selected voice is not this document's.
        if self._unfitted is not None and self.services.places.current.shows_documents:
            self._timer.start()

    def _forget(self) -> None:
        self._timer.stop()
        self._unfitted, self._heard, self._is_asked = None, {}, False
        self.changed.emit()


def _times(document: Document) -> list[tuple[float, float]]:
    return [(cue.start_s, cue.end_s) for cue in document.cues]
