"""The narrow rail at the side of the window, which switches between the places."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from hwamei.ui import theme
from hwamei.ui.core.notices import Notices
from hwamei.ui.core.places import Place, Places
from hwamei.ui.shell.commands import Commands
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import tool_button
from hwamei.ui.widgets.layouts import SPACER, column, row

_ICONS = {Place.VOICES: "microphone", Place.WRITE: "write", Place.READ: "book", Place.TALK: "talk"}


class Rail(QFrame):
    def __init__(self, places: Places, notices: Notices, commands: Commands) -> None:
        super().__init__()
        self._places = places
        self._notices = notices
        self._dots: dict[Place, QFrame] = {}
        self.setProperty("role", "rail")
        self.buttons = {place: tool_button(go.text(), _ICONS[place], go) for place, go in commands.go.items()}
        settings = tool_button(tr("Settings"), "settings", commands.settings)
        for place, button in self.buttons.items():
            button.setCheckable(True)
            dot = self._dots[place] = QFrame(button)
            dot.setProperty("role", "dot")
            dot.setFixedSize(8, 8)
            corner = row(SPACER, column(dot, SPACER))
            corner.setContentsMargins(0, 6, 12, 0)
            button.setLayout(corner)
            button.clicked.connect(self._refresh)
        for button in (*self.buttons.values(), settings):
            button.setProperty("role", "place")
            button.setText(button.accessibleName())
            button.setIconSize(QSize(22, 22))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = column(*self.buttons.values(), SPACER, settings, spacing=4)
        layout.setContentsMargins(6, 8, 6, 10)
        self.setLayout(layout)
        places.changed.connect(self._refresh)
        notices.changed.connect(self._show_dots)
        self._show_dots()
        self._refresh()

    def _show_dots(self) -> None:
        for place, dot in self._dots.items():
            dot.setVisible(place in self._notices.unseen)
            self.buttons[place].setAccessibleDescription(tr("A notice is waiting here.") if not dot.isHidden() else "")

    def _refresh(self) -> None:
        for place, button in self.buttons.items():
            button.setChecked(place is self._places.current)
            button.setIcon(theme.icon(_ICONS[place], theme.colours().accent if button.isChecked() else ""))
