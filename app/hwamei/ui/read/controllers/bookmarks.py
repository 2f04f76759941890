"""Keeps the sentences that the listener has marked in the open document."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from hwamei.documents.positions import Span
from hwamei.text.markdown import shown_text
from hwamei.ui.library.controllers.editor_text import EditorText
from hwamei.ui.read.controllers.places import holds

_EXCERPT_POSITIONS = 300


class Bookmarks(QObject):
    """`find_sentence` gives the sentence at a position to a function, a moment later."""

    changed = Signal()
    toggled = Signal(bool)
    """Whether the user has added one, and not removed it."""

    def __init__(
        self, text: EditorText, find_sentence: Callable[[int, Callable[[Span], None]], None], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._text = text
        self._find_sentence = find_sentence

    @property
    def all(self) -> tuple[Span, ...]:
        """In the order of the text."""
        return self._text.current.bookmarks

    def at(self, position: int) -> Span | None:
        return next((bookmark for bookmark in self.all if holds(bookmark, position)), None)

    def toggle(self, position: int) -> None:
        """Marks the sentence at that position, or removes its mark."""
        place = self._text.place
        if known := self.at(position) or (place if place and holds(place, position) else None):
            self._toggle(known)
        else:
            self._find_sentence(position, self._toggle)

    def words_at(self, bookmark: Span) -> str:
        """Returns the marked sentence or, if an edit has removed it, what stands there now."""
        end = min(
            bookmark.end if bookmark.end > bookmark.start else self._text.current.length,
            bookmark.start + _EXCERPT_POSITIONS,
        )
        return shown_text(self._text.cursor_over(Span(bookmark.start, end)).selectedText().replace("\u2029", "\n"))

    def _toggle(self, sentence: Span) -> None:
        others = [bookmark for bookmark in self.all if not holds(sentence, bookmark.start)]
        is_new = len(others) == len(self.all)
        self._text.current.bookmarks = tuple(sorted([*others, sentence] if is_new else others))
        self.changed.emit()
        self.toggled.emit(is_new)
        self._text.place_changed.emit()  # This has the document saved.
