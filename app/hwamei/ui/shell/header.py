"""The top row of the main window: the selected voice, and the buttons for Talk, files and settings."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from hwamei.ui.shell.commands import Commands
from hwamei.ui.shell.session import Session
from hwamei.ui.translation import tr
from hwamei.ui.widgets.avatar import avatar_icon
from hwamei.ui.widgets.controls import ShortLabel, action_button, enlarge, show_caption, tool_button
from hwamei.ui.widgets.layouts import SPACER, row, set_shown

_AVATAR_SIZE = QSize(30, 30)
_LEAST_NAME_CHARACTERS = 12


class Header(QWidget):
    def __init__(self, session: Session, commands: Commands, voice_menu: QMenu, is_talking: bool) -> None:
        super().__init__()
        self._voices = session.voices
        self._name = ShortLabel()
        enlarge(self._name, 1.35, QFont.Weight.DemiBold)
        self._avatar = tool_button(tr("Choose a voice"), "volume", commands.voices.find_voice)
        self._avatar.setProperty("role", "avatar")
        self._avatar.setIconSize(_AVATAR_SIZE)
        more = tool_button(tr("More for this voice"), "more", lambda: None)
        more.setMenu(voice_menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        if is_talking:
            buttons = [
                (commands.talk_window, tr("Small window"), "talk"),
                (commands.talk, tr("Back to the text"), "back"),
            ]
        else:
            buttons = [
                (commands.talk, tr("Talk"), "talk"),
                (commands.library.open, tr("Open…"), "open"),
                (commands.library.export, tr("Save as audio…"), "export"),
            ]
        *self._foldable, last = (action_button(*parts) for parts in buttons)
        self._is_folded = False
        of_the_text = [
            tool_button(tr("Show or hide the sidebar"), "sidebar", commands.sidebar),
            self._avatar,
            self._name,
            tool_button(tr("Preview the voice"), "volume", commands.voices.preview),
            tool_button(tr("Adjust the voice…"), "sliders", commands.voices.adjust),
            more,
        ]
        for widget in of_the_text:
            set_shown(widget, not is_talking)  # Talk has a voice of its own.
        settings = tool_button(tr("Settings…"), "settings", commands.settings)
        layout = row(*of_the_text, SPACER, *self._foldable, last, settings, spacing=6)
        self.setLayout(layout)
        session.voices.selection_changed.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint() - QSize(0 if self._is_folded else self._captions_width(), 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Buttons give up their captions before the voice gives up its name."""
        name_width = _LEAST_NAME_CHARACTERS * self._name.fontMetrics().averageCharWidth()
        self._is_folded = self.width() < self.minimumSizeHint().width() + self._captions_width() + name_width
        for widget in self._foldable:
            show_caption(widget, not self._is_folded)

    def _refresh(self) -> None:
        self._name.setText(f"{self._voices.selected.title} " if self._voices.selected else "")
        if self._voices.selected:
            self._avatar.setIcon(avatar_icon(self._voices.selected, _AVATAR_SIZE.width()))

    def _captions_width(self) -> int:
        return sum(self.fontMetrics().horizontalAdvance(f" {widget.accessibleName()}") for widget in self._foldable)
