"""The sleep timer. It counts only what is heard, and lets the sentence end."""

import math

from PySide6.QtCore import QObject, Signal


class SleepTimer(QObject):
    changed = Signal()
    """It was set, or ran out, or has a minute less."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.minutes = 0
        """What it was set to."""
        self.ends_with_chapter = False
        self._left_s = 0.0

    @property
    def minutes_left(self) -> int:
        return max(1, math.ceil(self._left_s / 60)) if self.minutes else 0

    def set(self, minutes: int = 0, *, ends_with_chapter: bool = False) -> None:
        """Sets the timer to minutes or to the chapter's end. With neither, it is off."""
        self.minutes, self._left_s, self.ends_with_chapter = minutes, 60.0 * minutes, ends_with_chapter
        self.changed.emit()

    def hear(self, duration_s: float) -> None:
        before = self.minutes_left
        self._left_s -= duration_s
        if self.minutes_left != before:
            self.changed.emit()

    def is_due(self, *, at_end_of_chapter: bool) -> bool:
        return (self.ends_with_chapter and at_end_of_chapter) or (self.minutes > 0 and self._left_s <= 0)
