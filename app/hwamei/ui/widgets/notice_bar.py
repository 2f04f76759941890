"""Shows one notice at a time, and has a screen reader say each."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QWidget

from hwamei.ui import theme
from hwamei.ui.core.notices import Notice, Notices, Scope
from hwamei.ui.core.places import Place
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import button, label, sign, tool_button
from hwamei.ui.widgets.layouts import column, discard, framed, row, set_shown

_LONGEST_SHOWN = 600
_GLANCE_MS, _CHARACTER_MS, _OFFER_MS = 5_000, 60, 10_000
"""A success stays for a glance, for reading each character, and longer if it has a button."""


class NoticeBar(QWidget):
    """Shows the main window's notices, or those of `place`. With `only_new`, as in a dialog, it shows all new ones."""

    def __init__(self, notices: Notices, place: Place | None = None, *, only_new: bool = False) -> None:
        super().__init__()
        self._notices = notices
        self._place = place
        self._only_new = only_new
        self._passing: Notice | None = None
        self._timer = make_timer(self, 0, self._expire)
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
        kept = self._kept()
        self._passing = kept[age] if kept and kept[age].is_passing else None
        self._wait()
        focused = self.window().focusWidget()
        old, self._frame = self._frame, self._frame_of(kept, age) if kept else None
        set_shown(self, bool(kept))
        if self._frame:
            self._layout.addWidget(self._frame)
            if old and focused and old.isAncestorOf(focused):
                self._frame.setFocus()
        if old:
            discard(old)

    def _kept(self) -> list[Notice]:
        """Lists the notices to show, newest first."""
        notices = self._notices
        listed = (
            notices.shown if self._only_new else notices.seen_in(Scope(self._place) if self._place else notices.view)
        )
        return [notice for notice in reversed(listed) if not any(notice is old for old in self._skipped)]

    def _wait(self) -> None:
        self._timer.stop()
        if notice := self._passing:
            reading_ms = _CHARACTER_MS * min(len(translated(notice.message)), _LONGEST_SHOWN)
            self._timer.start(_GLANCE_MS + reading_ms + _OFFER_MS * bool(notice.offer))

    def _expire(self) -> None:
        """Dismisses a success, unless the user is in another window or about to use it."""
        focused = self.window().focusWidget()
        if not self.isActiveWindow() or self.underMouse() or (focused and self.isAncestorOf(focused)):
            self._wait()
        elif self._passing:
            self._notices.dismiss(self._passing)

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
            turn = tool_button(tr("Next notice"), "right", partial(self._show, (age + 1) % len(kept)))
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
