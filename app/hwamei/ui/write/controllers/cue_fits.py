"""Finds the cues of the open subtitles that do not fit their times."""

from collections.abc import Sequence

from PySide6.QtCore import Signal

from hwamei.documents.document import Document
from hwamei.documents.positions import Span
from hwamei.errors import Message
from hwamei.export.request import UnfittedCue
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.library.controllers.editor_text import EditorText
from hwamei.ui.library.controllers.exports import Exports
from hwamei.ui.voices.controllers.selection import VoiceSelection

_RECHECK_DELAY_MS = 1_000


class CueFits(Controller):
    """Checks the cues when asked, and from then on after every change."""

    changed = Signal()
    pointed_out = Signal(object)
    """The Span of a cue for the user to look at."""

    def __init__(self, services: Services, text: EditorText, voices: VoiceSelection, exports: Exports) -> None:
        super().__init__(services)
        self._unfitted: dict[tuple[int, float], UnfittedCue] | None = None
        self._text = text
        self._voices = voices
        self._exports = exports
        self._is_asked = False
        self._timer = make_timer(self, _RECHECK_DELAY_MS, self._start)
        exports.cues_judged.connect(self._on_judged)
        exports.cues_requested.connect(self._point_out_first)
        text.replaced.connect(self._forget)
        text.edited.connect(self._on_change)
        voices.selection_changed.connect(self._on_change)
        services.preferences.watch(self._on_change, "speed")

    @property
    def count(self) -> int:
        return len(self._unfitted or ())

    def fault_of(self, index: int) -> UnfittedCue | None:
        cue = self._text.current.outline.cues.items[index]
        return (self._unfitted or {}).get((cue.number, cue.start_s))

    def span_of(self, index: int) -> Span:
        current = self._text.current
        starts = current.outline.cues.starts
        return Span(int(starts[index]), int(starts[index + 1]) if index + 1 < len(starts) else current.length)

    def check(self) -> None:
        self._is_asked = True
        self._start()

    def point_out_next(self, position: int) -> None:
        """Points out the next cue that does not fit. After the last comes the first."""
        cues = self._text.current.outline.cues
        unfitted = [index for index in range(len(cues)) if self.fault_of(index)]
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
        is_same_text = document.text == self._text.snapshot().text
        if not (is_same_text or _times(document) == _times(self._text.current.as_document())):
            return
        self._unfitted = {(cue.number, cue.start_s): cue for cue in unfitted}
        self.changed.emit()
        if not is_same_text:
            self._timer.start()
        elif self._is_asked:
            self._is_asked = False
            if not unfitted:
                self.services.notices.tell(Message("Every cue fits its time."))
            self.point_out_next(-1)

    def _point_out_first(self, unfitted: Sequence[UnfittedCue]) -> None:
        self.point_out_next(-1)
        if not self.count:
            self.services.notices.tell(unfitted[0].message)

    def _on_change(self) -> None:
        # Elsewhere the selected voice is not this document's.
        if self._unfitted is not None and self.services.places.current.shows_documents:
            self._timer.start()

    def _forget(self) -> None:
        self._timer.stop()
        self._unfitted, self._is_asked = None, False
        self.changed.emit()


def _times(document: Document) -> list[tuple[float, float]]:
    return [(cue.start_s, cue.end_s) for cue in document.cues]
