"""Lays out the editor, with a row of tools and the search above it and the cast at its side."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import action_button, relabel, show_caption, tool_button
from hwamei.ui.widgets.layouts import SPACER, column, row, set_shown
from hwamei.ui.write.cast import CastPanel
from hwamei.ui.write.commands import WriteCommands
from hwamei.ui.write.controllers.group import WriteControllers
from hwamei.ui.write.editor import Editor
from hwamei.ui.write.find_bar import FindBar


class Desk(QWidget):
    def __init__(self, controllers: WriteControllers, commands: WriteCommands, editor: Editor) -> None:
        super().__init__()
        self.tools = Tools(controllers, commands)
        self.find_bar = find_bar = FindBar(controllers.text, editor)
        self.cast = CastPanel(controllers.directing)
        commands.find.triggered.connect(lambda: find_bar.open())
        commands.replace.triggered.connect(lambda: find_bar.open(is_replacing=True))
        commands.find_next.triggered.connect(lambda: find_bar.step(1))
        commands.find_previous.triggered.connect(lambda: find_bar.step(-1))
        commands.cast.triggered.connect(self.cast.toggle)
        self.cast.leave.clicked.connect(editor.setFocus)
        page = row(editor, self.cast, grow=editor)
        self.setLayout(column(self.tools, self.find_bar, page, spacing=4, grow=page))


class Tools(QWidget):
    """Shows the directing commands as a row of buttons."""

    def __init__(self, controllers: WriteControllers, commands: WriteCommands) -> None:
        super().__init__()
        self._controllers = controllers
        self._buttons: list[QPushButton] = []
        for menu, text, icon in (
            (commands.voice, tr("Voice"), "person"),
            (commands.delivery, tr("Delivery"), "gauge"),
            (commands.pause, tr("Add a pause"), "gap"),
        ):
            self._add(action_button(menu.menuAction(), text, icon)).setMenu(menu)
        self._add(action_button(commands.take, tr("Another take"), "refresh"))
        self.cues = self._add(action_button(commands.check_cues, tr("Check the cues"), "cues"))
        self._add(action_button(commands.next_doubt, tr("Check readings"), "spelling"))
        self.cast = self._add(action_button(commands.cast, tr("Cast"), "people"))
        find = tool_button(tr("Find…"), "search", commands.find)
        self.setLayout(row(*self._buttons[:4], SPACER, *self._buttons[4:], find, spacing=0))
        for signal in (controllers.directing.roles_changed, controllers.cue_fits.changed, controllers.text.edited):
            signal.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        return QSize(len(self._buttons) * 2 * self.sizeHint().height(), self.sizeHint().height()).boundedTo(
            self.sizeHint()
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fold()

    def _add(self, widget: QPushButton) -> QPushButton:
        widget.setProperty("role", "tool")
        self._buttons.append(widget)
        return widget

    def _refresh(self) -> None:
        speakers, unfitted = len(self._controllers.directing.speakers), self._controllers.cue_fits.count
        relabel(self.cast, tr("Cast ({count})", count=speakers) if speakers else tr("Cast"), "people")
        relabel(self.cues, tr("Too long: {count}", count=unfitted) if unfitted else tr("Check the cues"), "cues")
        set_shown(self.cues, bool(self._controllers.text.current.outline.cues))
        self._fold()

    def _fold(self) -> None:
        """Hides the first buttons' captions where the row is narrow."""
        for widget in self._buttons:
            show_caption(widget, True)
        for widget in self._buttons:
            if (
                sum(each.sizeHint().width() for each in self._buttons if not each.isHidden()) + self.height()
                > self.width()
            ):
                show_caption(widget, False)
