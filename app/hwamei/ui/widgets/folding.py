"""A row of controls that gives up its captions when it is short of room."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget


def fold_when_narrow(widget: QWidget, set_folded: Callable[[bool], None], *, spare: int = 0) -> None:
    """Call it once the widget is laid out. Its widths are measured, so any font and language will do."""
    _Folder(widget, set_folded, spare)


class _Folder(QObject):
    def __init__(self, widget: QWidget, set_folded: Callable[[bool], None], spare: int) -> None:
        super().__init__(widget)
        self._widget = widget
        self._set_folded = set_folded
        widget.ensurePolished()
        widget.setMinimumWidth(self._least_width(folded=True))
        self._unfolded_width = self._least_width(folded=False) + spare
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:  # noqa: N802
        if event.type() == QEvent.Type.Resize:
            self._set_folded(self._widget.width() < self._unfolded_width)
        return False

    def _least_width(self, *, folded: bool) -> int:
        self._set_folded(folded)
        layout = self._widget.layout()
        assert layout
        layout.invalidate()
        layout.activate()
        return layout.totalMinimumSize().width()
