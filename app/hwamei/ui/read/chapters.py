"""The dialog that lists the open document's chapters with their lengths, goes to one, and chooses among them."""

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QHeaderView, QTableView, QWidget

from hwamei.ui import theme
from hwamei.ui.core.wording import duration_text
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import button, label, line_edit
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import row

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_NUMBER, _TITLE, _TIME = _COLUMNS = range(3)
_ROOT = QModelIndex()


class ChaptersDialog(Dialog):
    def __init__(self, parent: QWidget, read_aloud: ReadAloud) -> None:
        super().__init__(parent, tr("Chapters"), 36)
        self._read_aloud = read_aloud
        self._rows = _Chapters(read_aloud, self)
        self.search = line_edit(tr("Search by title or number"), hint=tr("Search by title or number"))
        self.search.textChanged.connect(self._filter)
        self.list = QTableView(showGrid=False, wordWrap=False)
        self.list.setTabKeyNavigation(False)
        self.list.setMinimumHeight(360)
        self.list.setAccessibleName(tr("Chapters"))
        self.list.setModel(self._rows)
        self.list.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.list.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.list.setCursor(Qt.CursorShape.PointingHandCursor)
        self.list.clicked.connect(self._on_click)
        self.list.installEventFilter(self)
        self._size_cells()
        self.go = button(tr("Go there"), self._go, primary=True)
        self._count = label(role="muted", wraps=False)
        self.all = QCheckBox(tr("All"))
        self.all.clicked.connect(self._rows.tick_or_untick_all)
        self._rows.ticked.connect(self._show_count)
        explanation = label(tr("Only ticked chapters are read aloud and exported."), "muted")
        foot = row(self.all, self._count, self.buttons(self.go, leave_text=tr("Done")), grow=self._count)
        self.lay_out(self.search, self.list, explanation, foot, grow=self.list)
        read_aloud.text.replaced.connect(self._abandon)
        self._filter()

    def done(self, result: int) -> None:
        """Keeps the choice. With nothing ticked there would be nothing to hear, so that means everything."""
        if self.isVisible():
            self._read_aloud.contents.skip(self._rows.skipped if self._rows.ticked_count else ())
        super().done(result)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_space = (
            event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        )
        if is_space and self.list.currentIndex().isValid():
            self._rows.toggle(self.list.currentIndex().row())
        return is_space

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.list.scrollTo(self.list.currentIndex(), QTableView.ScrollHint.PositionAtCenter)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The list can be walked from the search box."""
        if self.search.hasFocus() and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.setFocus()
            QApplication.sendEvent(self.list, event)
        else:
            super().keyPressEvent(event)

    def _size_cells(self) -> None:
        """Gives the cells fixed sizes, since sizing to the contents would visit thousands of rows."""
        columns, rows, metrics = self.list.horizontalHeader(), self.list.verticalHeader(), self.fontMetrics()
        columns.hide()
        rows.hide()
        rows.setDefaultSectionSize(metrics.height() + 16)
        columns.resizeSection(_NUMBER, metrics.horizontalAdvance(f"{len(self._rows.titles)}0") + 44)
        columns.setSectionResizeMode(_TITLE, QHeaderView.ResizeMode.Stretch)
        columns.resizeSection(_TIME, metrics.horizontalAdvance(_time_text(0, is_left=True)) + 24)

    def _filter(self) -> None:
        shown, current = self._rows.filter(self.search.text()), self._read_aloud.progress.chapter_index
        is_searching = bool(self.search.text().strip())
        self.list.setCurrentIndex(self._rows.index(0 if is_searching else current or 0, _TITLE))
        self.go.setEnabled(bool(shown))
        self._show_count()

    def _show_count(self) -> None:
        rows = self._rows
        self.all.setChecked(rows.skipped.isdisjoint(rows.shown))
        chosen = tr("{chosen} of {count} chosen", chosen=rows.ticked_count, count=len(rows.titles))
        self._count.setText(chosen if rows.ticked_count else tr("With none ticked, all are read."))

    def _on_click(self, index: QModelIndex) -> None:
        if index.column() == _NUMBER:
            self._rows.toggle(index.row())
        else:
            self._go()

    def _abandon(self) -> None:
        self.hide()
        self.reject()

    def _go(self) -> None:
        if (index := self.list.currentIndex()).isValid():
            self.accept()
            self._read_aloud.leap_to_chapter(self._rows.shown[index.row()])


class _Chapters(QAbstractTableModel):
    """Supplies the chapters' rows only as they are drawn, since a web novel has thousands."""

    ticked = Signal()

    def __init__(self, read_aloud: ReadAloud, parent: QWidget) -> None:
        super().__init__(parent)
        self._progress = read_aloud.progress
        self._contents = read_aloud.contents
        self.titles = [chapter.title for chapter in self._contents.chapters]
        self.skipped = {index for index, chapter in enumerate(self._contents.chapters) if chapter.is_skipped}
        self.shown: list[int] = []
        self._progress.changed.connect(self._on_progress)

    @property
    def ticked_count(self) -> int:
        return len(self.titles) - len(self.skipped)

    def toggle(self, row: int) -> None:
        self.skipped ^= {self.shown[row]}
        self.dataChanged.emit(self.index(row, _NUMBER), self.index(row, _TIME))
        self.ticked.emit()

    def tick_or_untick_all(self, is_ticked: bool) -> None:
        """Applies to the chapters that the search shows."""
        self.skipped = self.skipped.difference(self.shown) if is_ticked else self.skipped.union(self.shown)
        self._on_progress()
        self.ticked.emit()

    def filter(self, search: str) -> list[int]:
        words = search.casefold().split()
        self.beginResetModel()
        self.shown = [
            chapter
            for chapter, title in enumerate(map(str.casefold, self.titles))
            if all(word in title or word == str(chapter + 1) for word in words)
        ]
        self.endResetModel()
        return self.shown

    def rowCount(self, parent: _Index = _ROOT) -> int:  # noqa: N802
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: _Index = _ROOT) -> int:  # noqa: N802
        return len(_COLUMNS)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        chapter, is_title = self.shown[index.row()], index.column() == _TITLE
        if role == _Role.DisplayRole:
            return self._text(chapter, index.column())
        if role == _Role.AccessibleTextRole:
            state = [tr("skipped")] if chapter in self.skipped else []
            return ", ".join([self._text(chapter, _TITLE), self._text(chapter, _TIME), *state])
        if role == _Role.CheckStateRole and index.column() == _NUMBER:
            return Qt.CheckState.Unchecked if chapter in self.skipped else Qt.CheckState.Checked
        if role == _Role.ForegroundRole and (not is_title or chapter in self.skipped):
            return QColor(theme.colours().muted)
        if role == _Role.TextAlignmentRole and not is_title:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.FontRole and is_title and chapter == self._progress.chapter_index:
            font = QFont()
            font.setWeight(QFont.Weight.DemiBold)
            return font
        return None

    def _text(self, chapter: int, column: int) -> str:
        if column != _TIME:
            return self.titles[chapter] if column == _TITLE else str(chapter + 1)
        if chapter == self._progress.chapter_index:
            return _time_text(self._progress.of_chapter(chapter).left_s, is_left=True)
        return _time_text(self._progress.duration_s(self._contents.chapter_span(chapter)), is_left=False)

    def _on_progress(self) -> None:
        if self.shown:
            self.dataChanged.emit(self.index(0, _NUMBER), self.index(len(self.shown) - 1, _TIME))


def _time_text(time_s: float | None, *, is_left: bool) -> str:
    if time_s is None:
        return ""
    return tr("{time} left", time=duration_text(time_s)) if is_left else duration_text(time_s)
