"""Rows of plain text under a header."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem


class TextTable(QTreeWidget):
    def __init__(self, name: str, headings: Sequence[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderLabels(headings)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.ensurePolished()  # The height of the rows is taken once, and needs the style sheet.
        self.setAllColumnsShowFocus(True)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    @property
    def current_row(self) -> int | None:
        return self.currentIndex().row() if self.currentIndex().isValid() else None

    def fill(self, rows: Iterable[Sequence[str]], current_row: int | None = None) -> None:
        self.clear()
        items = []
        for cells in rows:
            items.append(QTreeWidgetItem(list(cells)))
            # A screen reader says only the first cell of a row.
            items[-1].setData(0, Qt.ItemDataRole.AccessibleTextRole, ", ".join(cells))
        self.addTopLevelItems(items)
        if items and current_row is not None:
            self.setCurrentItem(items[min(current_row, len(items) - 1)])
