"""The frame that every place has: a title with its controls, the body, notices, and a foot."""

from collections.abc import Sequence

from PySide6.QtGui import QAction, QFont
from PySide6.QtWidgets import QWidget

from hwamei.ui.widgets.controls import ShortLabel, enlarge
from hwamei.ui.widgets.layouts import LayoutItem, column, row

Menu = tuple[str, Sequence[Sequence[QAction]]]
"""A title for the menu bar, and its groups of commands."""

_MARGINS = (18, 8, 18, 16)
_HEAD_HEIGHT_EM = 3


class Page(QWidget):
    """The base of a place's widget. It is built when the place is entered, and deleted when it is left."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.menus: list[Menu] = []
        """The place's own menus, which stand between File and Help."""
        self.view_commands: list[QAction] = []
        """What it adds to the View menu."""
        self.title = ShortLabel()
        self.title.setText(title)
        enlarge(self.title, 1.4, QFont.Weight.DemiBold)
        self.title.setMinimumHeight(_HEAD_HEIGHT_EM * self.fontInfo().pixelSize())
        self.head = row(self.title, grow=self.title)
        self.above_body, self.below_body = column(), column()
        """Where the window puts what a voice lacks, and the notices and progress."""

    def lay_out(
        self, body: LayoutItem, main_control: QWidget, controls: Sequence[QWidget] = (), foot: QWidget | None = None
    ) -> None:
        """Puts `controls` beside the title. `main_control` has the keyboard until another is given it."""
        for control in controls:
            self.head.addWidget(control)
        parts = self.head, self.above_body, body, self.below_body, *filter(None, [foot])
        layout = column(*parts, spacing=10, grow=body)
        layout.setContentsMargins(*_MARGINS)
        self.setLayout(layout)
        self.main_control = main_control
