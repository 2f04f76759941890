"""The choices of the sleep timer."""

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.translation import tr

_MINUTES = (5, 15, 30, 45, 60, 90)


class SleepMenu(QMenu):
    def __init__(self, read_aloud: ReadAloud, parent: QWidget) -> None:
        super().__init__(tr("Sleep timer"), parent)
        self._read_aloud = read_aloud
        timer, group = read_aloud.sleep_timer, QActionGroup(self)
        self._timed = {
            minutes: self.addAction(tr("{minutes} min", minutes=minutes) if minutes else tr("Off"))
            for minutes in (0, *_MINUTES)
        }
        self._chapter = self.addAction(tr("At the end of the chapter"))
        for minutes, action in self._timed.items():
            action.triggered.connect(lambda *_, minutes=minutes: timer.set(minutes))
        self._chapter.triggered.connect(lambda: timer.set(ends_with_chapter=True))
        for action in self.actions():
            group.addAction(action).setCheckable(True)
        self.aboutToShow.connect(self._refresh)

    def _refresh(self) -> None:
        timer = self._read_aloud.sleep_timer
        (self._chapter if timer.ends_with_chapter else self._timed[timer.minutes]).setChecked(True)
        self._chapter.setEnabled(self._read_aloud.progress.chapter_index is not None)
