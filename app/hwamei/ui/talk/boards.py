"""Shows Talk's phrases as large buttons, its history, and the last line in very large type."""

import bisect

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QListWidget, QPushButton, QScrollArea, QSizePolicy, QTabWidget, QWidget

from hwamei.ui import theme
from hwamei.ui.talk.controllers.phrases import Phrase, grouped
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import literal
from hwamei.ui.widgets.layouts import SPACER, column, discard

_BUTTON_WIDTH_LINES, _BUTTON_HEIGHT_LINES = 9.5, 3.8
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_LARGE_PIXELS = range(8, 400)


class Boards(QTabWidget):
    """A tab for each group of phrases, and one for the history."""

    def __init__(self, talker: Talker) -> None:
        super().__init__()
        self._talker = talker
        self.tabBar().setAccessibleName(tr("Phrases and history"))
        self.history = HistoryList(talker)
        self.addTab(self.history, tr("History"))
        talker.phrases.changed.connect(self._show_phrases)
        self._show_phrases()

    def _show_phrases(self) -> None:
        shown = self.tabText(self.currentIndex()) if self.count() > 1 else None
        while self.count() > 1 and (old := self.widget(0)):
            self.removeTab(0)
            discard(old)
        for index, (group, phrases) in enumerate(grouped(self._talker.phrases.all).items()):
            self.insertTab(index, PhraseGrid(self._talker, phrases), literal(group) or tr("Phrases"))
        self.setCurrentIndex(next((index for index in range(self.count()) if self.tabText(index) == shown), 0))


class PhraseGrid(QScrollArea):
    def __init__(self, talker: Talker, phrases: list[Phrase]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._column_count = 0
        self._grid = QGridLayout()
        self._grid.setSpacing(8)
        page = QWidget()
        page.setLayout(column(self._grid, SPACER))
        page.setContentsMargins(0, 10, 0, 0)
        self.buttons = [PhraseButton(phrase, page) for phrase in phrases]
        for each in self.buttons:
            each.clicked.connect(lambda *_, text=each.phrase.text: talker.say(text))
        self.setWidget(page)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        count = max(1, int(self.width() / (_BUTTON_WIDTH_LINES * self.fontMetrics().height())))
        if count != self._column_count:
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
        self.setAccessibleDescription(phrase.key)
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


class LargeLine(QWidget):
    """Shows a line as large as will fit, for the person opposite."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.setMinimumHeight(80)

    def show_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self.update()

    def fitting_font(self) -> QFont:
        room = self._room()

        def overflows(pixels: int) -> bool:
            needed = QFontMetrics(self._font(pixels)).boundingRect(room, _CENTRED, self.text)
            return needed.width() > room.width() or needed.height() > room.height()

        return self._font(_LARGE_PIXELS[max(0, bisect.bisect_left(_LARGE_PIXELS, True, key=overflows) - 1)])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(self.fitting_font())
            painter.setPen(theme.colours().text)
            painter.drawText(self._room(), _CENTRED, self.text)

    def _room(self) -> QRect:
        return self.rect().adjusted(8, 4, -8, -4)

    def _font(self, pixels: int) -> QFont:
        font = self.font()
        font.setPixelSize(pixels)
        font.setWeight(QFont.Weight.DemiBold)
        return font
