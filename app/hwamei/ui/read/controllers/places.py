"""Remembers, with the document, the places that the listener has jumped away from."""

from PySide6.QtCore import QObject, Signal

from hwamei.documents.positions import Span
from hwamei.ui.library.controllers.editor_text import EditorText

_MOST_KEPT = 5
_SETTLED_S = 15.0
"""Until this much has been heard after a leap, the listener is only looking about."""
_MOVED_ON_S = 300.0
"""After this much, a leap ahead was meant."""


class EarlierPlaces(QObject):
    changed = Signal()

    def __init__(self, text: EditorText, parent: QObject) -> None:
        super().__init__(parent)
        self._text = text
        self._heard_s = _SETTLED_S
        text.replaced.connect(self._on_replaced)

    @property
    def all(self) -> list[Span]:
        """The places to go back to, with the one that was left last at the end."""
        return [place for place in self._text.current.earlier_places if place != self._text.place]

    def leave(self, place: Span | None, position: int) -> None:
        """Notes a jump from that place to that position."""
        if place and holds(place, position):
            return
        if place and place.start and (self._heard_s >= _SETTLED_S or not self._text.current.earlier_places):
            self._keep([*(other for other in self._text.current.earlier_places if other != place), place])
        self._heard_s = 0

    def pop_latest(self) -> Span | None:
        """Removes and returns the latest place. The present one, if it was listened at, is kept as the earliest."""
        if not (kept := self.all):
            return None
        latest, place = kept.pop(), self._text.place
        self._keep([place, *kept] if place and place.start and self._heard_s >= _SETTLED_S else kept)
        self._heard_s = _SETTLED_S
        return latest

    def hear(self, sentence: Span, duration_s: float) -> None:
        """Counts listening time, and forgets a place once listening has reached it again or long gone past it."""
        self._heard_s += duration_s
        passed = Span(0, sentence.end) if self._heard_s > _MOVED_ON_S else sentence
        self._keep([place for place in self._text.current.earlier_places if not holds(passed, place.start)])

    def _keep(self, places: list[Span]) -> None:
        if len(places) > _MOST_KEPT:  # The furthest is the hardest to find again.
            places.remove(next(place for place in places if place != max(places)))
        if tuple(places) != self._text.current.earlier_places:
            self._text.current.earlier_places = tuple(places)
            self.changed.emit()

    def _on_replaced(self) -> None:
        self._heard_s = _SETTLED_S


def holds(place: Span, position: int) -> bool:
    """Returns whether the position is in the place, which an edit may have left with no length."""
    return position == place.start or place.start < position < place.end
