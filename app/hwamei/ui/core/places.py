"""The window's four places, and which of them is on show."""

from enum import StrEnum, auto

from PySide6.QtCore import QObject, Signal

from hwamei.settings import Settings


class Place(StrEnum):
    VOICES = auto()
    WRITE = auto()
    READ = auto()
    TALK = auto()

    @property
    def shows_documents(self) -> bool:
        return self in (Place.WRITE, Place.READ)


class Places(QObject):
    """Holds the place on show. The window starts where it was left, and for a newcomer in Voices."""

    left = Signal()
    """The current place is about to change."""
    changed = Signal()

    def __init__(self, values: Settings, parent: QObject) -> None:
        super().__init__(parent)
        usual = Place.WRITE if values.document else Place.VOICES
        self.current = next((place for place in Place if place == values.place), usual)
        self.previous: Place = Place.WRITE if self.current is Place.TALK else self.current

    def go(self, place: Place) -> None:
        if place is not self.current:
            self.left.emit()
            self.previous, self.current = self.current, place
            self.changed.emit()
