"""The places that the listener has leapt away from, so that no leap loses one."""

from PySide6.QtCore import QObject, Signal

from hwamei.documents.positions import Edit, Span
from hwamei.ui.logic.editing.editor_text import EditorText

_MOST_KEPT = 5
_SETTLED_S = 15.0
"""Until this much has been heard after a leap, the listener is only looking about."""


class EarlierPlaces(QObject):
    changed = Signal()

    def __init__(self, text: EditorText, parent: QObject) -> None:
        super().__init__(parent)
        self._text = text
        self._kept: tuple[Span, ...] = ()
        self._heard_s = _SETTLED_S
        text.edited.connect(self._on_edit)
        text.replaced.connect(self._on_replaced)

    @property
    def latest(self) -> Span | None:
        return self._kept[-1] if self._kept else None

    def leave_for(self, position: int) -> None:
        """Call it before the place moves."""
        place = self._text.place
        if place and place.start <= position < max(place.end, place.start + 1):
            return
        if place and place.start and (self._heard_s >= _SETTLED_S or not self._kept):
            kept = [*(other for other in self._kept if other != place), place]
            if len(kept) > _MOST_KEPT:  # The furthest is the hardest to find again.
                kept.remove(next(other for other in kept if other != max(kept)))
            self._keep(*kept)
        self._heard_s = 0

    def take_latest(self) -> Span | None:
        """A place that was listened at goes to the end of the line, so that going back loses nothing either."""
        if latest := self.latest:
            place = self._text.place
            is_worth_keeping = place and place.start and self._heard_s >= _SETTLED_S
            self._keep(*([place] if place and is_worth_keeping else []), *self._kept[:-1])
            self._heard_s = _SETTLED_S
        return latest

    def hear(self, sentence: Span, duration_s: float) -> None:
        """A place is forgotten once listening has come to it again."""
        self._heard_s += duration_s
        self._keep(*(place for place in self._kept if not sentence.start <= place.start < sentence.end))

    def _keep(self, *places: Span) -> None:
        if places != self._kept:
            self._kept = places
            self.changed.emit()

    def _on_edit(self, edit: Edit) -> None:
        self._keep(*filter(None, map(edit.moved, self._kept)))

    def _on_replaced(self) -> None:
        self._heard_s = _SETTLED_S
        self._keep()
