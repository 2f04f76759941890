"""Shows one notice at a time, and has a screen reader say each."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QWidget

from hwamei.ui import theme
from hwamei.ui.core.notices import Notice, Notices
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import button, label, sign, tool_button
from hwamei.ui.widgets.layouts import column, discard, framed, row, set_shown

_LONGEST_SHOWN = 600


class NoticeBar(QWidget):
    """Shows the notices. With `only_new`, as in a dialog, it leaves out those that were there before."""

    def __init__(self, notices: Notices, *, only_new: bool = False) -> None:
        super().__init__()
        self._notices = notices
        self._only_new = only_new
        self._skipped = list(notices.shown) if only_new else []
        self._frame: QFrame | None = None
        self._layout = column()
        self.setLayout(self._layout)
        notices.changed.connect(self._refresh)
        notices.posted.connect(self._announce)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        """A problem that a dialog showed is over when the dialog is."""
        if self._only_new and not self.window().isVisible():
            self._notices.forget_problems(sparing=self._skipped)

    def _refresh(self) -> None:
        self._show(0)

    def _show(self, age: int) -> None:
        """Shows the notice that came so many before the newest."""
        kept = [notice for notice in reversed(self._notices.shown) if not any(notice is old for old in self._skipped)]
        focused = self.window().focusWidget()
        old, self._frame = self._frame, self._frame_of(kept, age) if kept else None
        set_shown(self, bool(kept))
        if self._frame:
            self._layout.addWidget(self._frame)
            if old and focused and old.isAncestorOf(focused):
                self._frame.setFocus()
        if old:
            discard(old)

    def _frame_of(self, kept: list[Notice], age: int) -> QFrame:
        notice, colours = kept[age], theme.colours()
        words = translated(notice.message)
        text = label(words if len(words) <= _LONGEST_SHOWN else f"{words[:_LONGEST_SHOWN]}…")
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # A long path has no place to wrap, and must not widen the window.
        text.setMinimumWidth(1)
        picture = sign("problem", colours.danger) if notice.is_problem else sign("info", colours.accent)
        layout = row(picture, text, spacing=10, grow=text)
        if notice.offer:
            offer = button(translated(notice.offer), partial(self._notices.accept, notice))
            offer.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keyboard in the text.
            layout.addWidget(offer)
        dismiss = tool_button(tr("Dismiss"), "close", partial(self._notices.dismiss, notice))
        dismiss.setAccessibleDescription(words)
        frame = framed(layout, "problem-notice" if notice.is_problem else "notice")
        frame.setFocusProxy(dismiss)
        if len(kept) > 1:
            hides_problem = any(other.is_problem for other in kept if other is not notice)
            icon = "problem" if hides_problem else "next"
            turn = tool_button(tr("Next notice"), icon, partial(self._show, (age + 1) % len(kept)))
            turn.setIcon(theme.icon(icon, colours.danger if hides_problem else ""))
            turn.setText(f"{age + 1}/{len(kept)}")
            turn.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            turn.setAccessibleDescription(f"{turn.text()} {words}")
            layout.addWidget(turn)
            frame.setFocusProxy(turn)
        layout.addWidget(dismiss)
        layout.setContentsMargins(12, 5, 5, 5)
        return frame

    def _announce(self, notice: Notice) -> None:
        if self.isActiveWindow():
            announce(self, translated(notice.message))
