"""Has a screen reader say things, but never over the user's own speech."""

import dataclasses

import shiboken6
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget


@dataclasses.dataclass
class _Hush:
    is_on: bool = False
    held: dict[str, QWidget] = dataclasses.field(default_factory=dict)


_hush = _Hush()


def announce(widget: QWidget, text: str, *, can_wait: bool = True) -> None:
    """Has a screen reader say the text, but never over the user's own speech: it then waits, or is dropped."""
    if not _hush.is_on:
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))
    elif can_wait:
        _hush.held[text] = widget


def is_hushed() -> bool:
    return _hush.is_on


def hush_announcements(is_on: bool) -> None:
    _hush.is_on = is_on
    while _hush.held and not is_on:
        text = next(iter(_hush.held))
        if shiboken6.isValid(widget := _hush.held.pop(text)):
            announce(widget, text)
