"""Shows notices, and has a screen reader say them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from hwamei.ui import theme
from hwamei.ui.logic.notices import Notice, Notices
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets.basics import (
    ICON_SIZE,
    announce,
    button,
    column,
    discard,
    framed,
    label,
    row,
    set_shown,
    tool_button,
)

_LONGEST_SHOWN = 600


class NoticeBar(QWidget):
    """In a dialog it leaves out what was on show before the dialog opened."""

    def __init__(self, notices: Notices, *, only_new: bool = False, only_last: bool = False) -> None:
        super().__init__()
        self._notices = notices
        self._only_new = only_new
        self._only_last = only_last
        self._skipped = list(notices.shown) if only_new else []
        self._frames: list[QFrame] = []
        self._layout = column(spacing=6)
        self.setLayout(self._layout)
        notices.changed.connect(self._refresh)
        notices.posted.connect(self._announce)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        """A problem that a dialog showed is over when the dialog is."""
        if self._only_new and not self.window().isVisible():
            self._notices.forget_problems(sparing=self._skipped)

    def _refresh(self) -> None:
        for frame in self._frames:
            discard(frame)
        shown = [notice for notice in self._notices.shown if not any(notice is old for old in self._skipped)]
        self._frames = [self._frame(notice) for notice in (shown[-1:] if self._only_last else shown)]
        for frame in self._frames:
            self._layout.addWidget(frame)
        set_shown(self, bool(shown))

    def _frame(self, notice: Notice) -> QFrame:
        colours = theme.colours()
        icon = theme.icon("problem", colours.danger) if notice.is_problem else theme.icon("info", colours.accent)
        sign = QLabel()
        sign.setPixmap(icon.pixmap(ICON_SIZE, self.devicePixelRatio()))
        words = translated(notice.message)
        text = label(words if len(words) <= _LONGEST_SHOWN else f"{words[:_LONGEST_SHOWN]}…")
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # A long path has no place to wrap, and must not widen the window.
        text.setMinimumWidth(1)
        layout = row(sign, text, spacing=10, grow=text)
        if notice.offer:
            layout.addWidget(button(translated(notice.offer), partial(self._notices.accept, notice)))
        dismiss = tool_button(tr("Dismiss"), "close", partial(self._notices.dismiss, notice))
        dismiss.setAccessibleDescription(words)
        layout.addWidget(dismiss)
        frame = framed(layout, "problem-notice" if notice.is_problem else "notice")
        layout.setContentsMargins(12, 5, 5, 5)
        return frame

    def _announce(self, notice: Notice) -> None:
        if self.isActiveWindow():
            announce(self, translated(notice.message))
