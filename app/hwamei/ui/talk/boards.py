"""Shows Talk's phrases as large buttons, and its history."""

import math

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QListWidget, QPushButton, QScrollArea, QSizePolicy, QTabWidget, QWidget

from hwamei.ui import theme
from hwamei.ui.talk.controllers.phrases import Phrase, grouped
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import literal
from hwamei.ui.widgets.layouts import SPACER, column, discard

_BUTTON_WIDTH_LINES, _BUTTON_HEIGHT_LINES = 8.5, 3.4
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_GAP = 8
_LEAST_ROWS = 2
_MOST_OF_WINDOW = 0.36


class Boards(QTabWidget):
    """A tab for each group of phrases, and one for the history."""

    def __init__(self, talker: Talker, edit: QPushButton) -> None:
        super().__init__()
        self._talker = talker
        self.setCornerWidget(edit)
        self.tabBar().setAccessibleName(tr("Phrases and history"))
        self.history = HistoryList(talker)
        self.addTab(self.history, tr("History"))
        talker.phrases.changed.connect(self._show_phrases)
        self._show_phrases()

    @property
    def group(self) -> str:
        """The group that is on show, or else the first."""
        groups = list(grouped(self._talker.phrases.all))
        return next(iter(groups[self.currentIndex() :] or groups), "")

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.tabBar().sizeHint().height() + 60)

    def sizeHint(self) -> QSize:
        """Asks for the room of the largest group, on every tab, so that nothing jumps."""
        line_height = self.history.fontMetrics().height()
        most = max(map(len, grouped(self._talker.phrases.all).values()), default=0)
        rows = max(_LEAST_ROWS, math.ceil(most / _column_count(self.width(), line_height)))
        rows_height = rows * (round(_BUTTON_HEIGHT_LINES * line_height) + _GAP) + _GAP
        return QSize(
            1, self.tabBar().sizeHint().height() + min(rows_height, round(_MOST_OF_WINDOW * self.window().height()))
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def _show_phrases(self) -> None:
        shown = self.tabText(self.currentIndex()) if self.count() > 1 else None
        while self.count() > 1 and (old := self.widget(0)):
            self.removeTab(0)
            discard(old)
        for index, (group, phrases) in enumerate(grouped(self._talker.phrases.all).items()):
            self.insertTab(index, PhraseGrid(self._talker, phrases), literal(group) or tr("Phrases"))
        self.setCurrentIndex(next((index for index in range(self.count()) if self.tabText(index) == shown), 0))
        self.updateGeometry()


def _column_count(width: int, line_height: int) -> int:
    """Returns how many phrases stand side by side. In large type two narrow ones are better than one."""
    columns = width / (_BUTTON_WIDTH_LINES * line_height)
    return 2 if 1.5 < columns < 2 else max(1, int(columns))


class PhraseGrid(QScrollArea):
    def __init__(self, talker: Talker, phrases: list[Phrase]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._column_count = 0
        self._grid = QGridLayout()
        self._grid.setSpacing(_GAP)
        page = QWidget()
        page.setLayout(column(self._grid, SPACER, spacing=0))
        page.setContentsMargins(0, 10, 0, 0)
        self.buttons = [PhraseButton(phrase, page) for phrase in phrases]
        for each in self.buttons:
            each.clicked.connect(lambda *_, phrase=each.phrase: talker.say_phrase(phrase))
        self.setWidget(page)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        count = _column_count(self.width(), self.fontMetrics().height())
        if count != self._column_count:
            for index in range(max(count, self._column_count)):
                self._grid.setColumnStretch(index, int(index < count))
            self._column_count = count
            for each in self.buttons:
                self._grid.removeWidget(each)
            for index, each in enumerate(self.buttons):
                self._grid.addWidget(each, *divmod(index, count))


class PhraseButton(QPushButton):
    """A button for a phrase. It draws the text itself, so that the text wraps."""

    def __init__(self, phrase: Phrase, parent: QWidget) -> None:
        super().__init__(parent)
        self.phrase = phrase
        self.setAccessibleName(phrase.text)
        self.setAccessibleDescription(f"{phrase.key} {tr('My recording') if phrase.recording else ''}".strip())
        self._sign = theme.icon("microphone", theme.colours().accent) if phrase.recording else None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keyboard in the line.
        self.setAutoDefault(True)  # Enter presses it, as Space does.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(1, round(_BUTTON_HEIGHT_LINES * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        room, metrics = self.rect().adjusted(8, 3, -8, -3), self.fontMetrics()
        text = metrics.elidedText(self.phrase.text, Qt.TextElideMode.ElideRight, round(1.7 * room.width()))
        with QPainter(self) as painter:
            painter.setPen(theme.colours().text)
            painter.drawText(room.adjusted(0, metrics.height() // 2 * bool(self.phrase.key), 0, 0), _CENTRED, text)
            small = self.font()
            small.setPointSizeF(self.fontInfo().pointSizeF() * 0.75)
            painter.setFont(small)
            painter.setPen(theme.colours().muted)
            painter.drawText(room, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft, self.phrase.key)
            if self._sign:
                side = painter.fontMetrics().height()
                self._sign.paint(painter, QRect(room.right() - side + 3, room.top() + 2, side, side))


class HistoryList(QListWidget):
    def __init__(self, talker: Talker) -> None:
        super().__init__()
        self._talker = talker
        self.setProperty("role", "history")
        self.setAccessibleName(tr("History"))
        self.setAccessibleDescription(tr("Enter says the line again."))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.itemDoubleClicked.connect(self._repeat)
        talker.history.changed.connect(self._on_changed)
        self._fill()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._repeat()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            is_on = self._talker.services.preferences.values.talk_history
            advice = tr("Your lines are kept here, on this computer only.") if is_on else tr("The history is off.")
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colours().muted)
                painter.drawText(self.viewport().rect(), _CENTRED, advice)

    def _repeat(self) -> None:
        if item := self.currentItem():
            self._talker.say(item.text())

    def _on_changed(self) -> None:
        """Refills the list, unless only its order changed under the focus: a screen reader would talk over it."""
        shown = {self.item(row).text() for row in range(self.count())}
        if not (self.hasFocus() and shown == set(self._talker.history.lines)):
            self._fill()

    def _fill(self) -> None:
        self.clear()
        self.addItems(self._talker.history.lines)
