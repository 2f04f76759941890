"""Lays out the editor, with tools and the search above it, the cues and the cast at its side, and its length below."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from hwamei.errors import clock_text
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import ShortLabel, action_button, relabel, show_caption, tool_button
from hwamei.ui.widgets.layouts import SPACER, column, row, set_shown
from hwamei.ui.write.cast import CastPanel
from hwamei.ui.write.commands import WriteCommands
from hwamei.ui.write.controllers.group import WriteControllers
from hwamei.ui.write.controllers.length import TextLength
from hwamei.ui.write.cue_panel import CuePanel
from hwamei.ui.write.editor import Editor
from hwamei.ui.write.find_bar import FindBar

_PANELS_PER_DESK = 4


class Desk(QWidget):
    def __init__(self, controllers: WriteControllers, commands: WriteCommands, editor: Editor) -> None:
        super().__init__()
        self.tools = Tools(controllers, commands)
        self.foot = Foot(controllers, commands, editor)
        self.find_bar = find_bar = FindBar(controllers.text, editor)
        self.cast = CastPanel(controllers.directing)
        self.cue_panel = CuePanel(controllers, commands, editor)
        commands.find.triggered.connect(lambda: find_bar.open())
        commands.replace.triggered.connect(lambda: find_bar.open(is_replacing=True))
        commands.find_next.triggered.connect(lambda: find_bar.step(1))
        commands.find_previous.triggered.connect(lambda: find_bar.step(-1))
        commands.cast.triggered.connect(self.cast.toggle)
        self.cast.leave.clicked.connect(editor.setFocus)
        self._page = page = row(editor, self.cue_panel, self.cast)
        page.setStretchFactor(editor, 3)
        self.setLayout(column(self.tools, self.find_bar, page, self.foot, spacing=4, grow=page))
        self._text = controllers.text
        for signal in (
            controllers.picture.changed,
            self._text.edited,
            commands.cast.triggered,
            self.cast.leave.clicked,
        ):
            signal.connect(self._share_width)
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def _share_width(self) -> None:
        """Widens the cues' panel for a picture, and puts it away where the cast would leave no room for the text."""
        has_room = self.cast.isHidden() or self.width() > _PANELS_PER_DESK * self.cast.width()
        self.cue_panel.setVisible(bool(self._text.current.outline.cues) and has_room)
        self._page.setStretchFactor(self.cue_panel, 0 if self.cue_panel.screen_view.isHidden() else 2)


class Tools(QWidget):
    """Shows the directing commands as a row of buttons."""

    def __init__(self, controllers: WriteControllers, commands: WriteCommands) -> None:
        super().__init__()
        self._controllers = controllers
        self._buttons: list[QPushButton] = []
        self._add(action_button(commands.stress, tr("Stress"), "stress"))
        for menu, text, icon in (
            (commands.delivery, tr("Delivery"), "sliders"),
            (commands.mood, tr("Mood"), "mood"),
            (commands.pause, tr("Add a pause"), "gap"),
            (commands.voice, tr("Voice"), "person"),
        ):
            self._add(action_button(menu.menuAction(), text, icon)).setMenu(menu)
        self._add(action_button(commands.take, tr("Another take"), "refresh"))
        self.cast = self._add(action_button(commands.cast, tr("Cast"), "people"))
        find = tool_button(tr("Find…"), "search", commands.find)
        self.setLayout(row(*self._buttons[:-1], SPACER, self.cast, find, spacing=0))
        controllers.directing.roles_changed.connect(self._refresh)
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
        speakers = len(self._controllers.directing.speakers)
        relabel(self.cast, tr("Cast ({count})", count=speakers) if speakers else tr("Cast"), "people")
        self._fold()

    def _fold(self) -> None:
        """Hides captions, from the last tool back, where the row is narrow."""
        for widget in self._buttons:
            show_caption(widget, True)
        for widget in (*self._buttons[-2::-1], self.cast):
            if (
                sum(each.sizeHint().width() for each in self._buttons if not each.isHidden()) + self.height()
                > self.width()
            ):
                show_caption(widget, False)


class Foot(QWidget):
    """Shows how long the text or the selection is, and the checks to make before an export."""

    def __init__(self, controllers: WriteControllers, commands: WriteCommands, editor: Editor) -> None:
        super().__init__()
        self._controllers = controllers
        self._editor = editor
        self._length = TextLength(controllers.services, controllers.text, controllers.read_aloud.progress, self)
        self.length = ShortLabel("muted")
        self.length.setToolTip(tr("Spaces and markup are not counted. The length is an estimate."))
        self.cues = action_button(commands.check_cues, tr("Check the cues"), "cues")
        readings = action_button(commands.next_doubt, tr("Check readings"), "spelling")
        for widget in (self.cues, readings):
            widget.setProperty("role", "tool")
        layout = row(self.length, self.cues, readings, spacing=0, grow=self.length)
        layout.setContentsMargins(8, 0, 0, 0)
        self.setLayout(layout)
        editor.selectionChanged.connect(self._on_selection)
        self._length.changed.connect(self._show_length)
        for signal in (controllers.cue_fits.changed, controllers.text.edited, controllers.text.replaced):
            signal.connect(self._show_cues)
        self._show_cues()

    def _on_selection(self) -> None:
        self._length.select(self._editor.selection)

    def _show_length(self) -> None:
        parts, count, duration_s = [], self._length.count, self._length.duration_s
        if count:
            number = f"{count.characters:,}"
            selected, whole = tr("Selected characters: {count}", count=number), tr("Characters: {count}", count=number)
            parts.append(selected if count.is_selection else whole)
        if duration_s:
            parts.append(tr("about {time}", time=clock_text(max(round(duration_s), 1))))
        self.length.setText("  ·  ".join(parts))

    def _show_cues(self) -> None:
        fits = self._controllers.cue_fits
        counts = [tr("Too long: {count}", count=fits.too_long_count)] if fits.too_long_count else []
        counts += [tr("Late: {count}", count=fits.late_count)] if fits.late_count else []
        relabel(self.cues, "  ·  ".join(counts) or tr("Check the cues"), "cues")
        set_shown(self.cues, bool(self._controllers.text.current.outline.cues))
