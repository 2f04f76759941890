"""Lends Read the two tools of Write that a listener needs: Find, and correcting a reading."""

from collections.abc import Iterable

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from hwamei.job import Job
from hwamei.ui.read.place import ReadPlace
from hwamei.ui.translation import tr
from hwamei.ui.widgets.command_set import CommandSet, Rule
from hwamei.ui.write.controllers.group import WriteControllers
from hwamei.ui.write.controllers.readings import WordReading, reading_at, reading_of_selection
from hwamei.ui.write.find_bar import FindBar
from hwamei.ui.write.reading_menu import add_readings


class PageAids(CommandSet):
    def __init__(self, page: ReadPlace, window: QWidget, controllers: WriteControllers) -> None:
        super().__init__(page, window)
        self._view = page.view
        self._controllers = controllers
        self.find_bar = find_bar = FindBar(controllers.text, page.view)
        self.finding = [
            self._add(tr("Find…"), find_bar.open, QKeySequence.StandardKey.Find),
            self._add(tr("Find the next"), lambda: find_bar.step(1), "F3"),
            self._add(tr("Find the previous"), lambda: find_bar.step(-1), "Shift+F3"),
        ]
        self.reading = self._add(tr("Correct the reading…"), self._look_up, "Ctrl+I")
        page.add_aids(find_bar, self.finding, self.reading)
        self._apply_rules_on(controllers.text.replaced)

    def _rules(self) -> Iterable[Rule]:
        yield self.actions(), self._controllers.text.current.length

    def _look_up(self) -> None:
        controllers, caret = self._controllers, self._view.caret
        speech, snapshot, voice = (
            controllers.services.studio.speech,
            controllers.text.snapshot(),
            controllers.voices.selected,
        )

        def look_up(_: Job) -> WordReading | None:
            if caret.start < caret.end:
                return reading_of_selection(speech, snapshot, voice, caret)
            return reading_at(speech, snapshot, voice, caret.start)

        def show(reading: WordReading | None) -> None:
            if reading and shiboken6.isValid(self) and snapshot is controllers.text.snapshot():
                menu = QMenu(self._view)
                menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                add_readings(menu, reading, controllers, self._window)
                menu.popup(self._view.caret_point())

        controllers.services.tasks.start(look_up, show)
