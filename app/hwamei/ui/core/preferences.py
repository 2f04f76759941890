"""The settings as the window sees them."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from hwamei.errors import Message
from hwamei.settings import SettingsFile
from hwamei.ui.core.desktop import show_folder
from hwamei.ui.core.notices import Notices
from hwamei.ui.core.tasks import make_timer

_SAVE_DELAY_MS = 300


class Preferences(QObject):
    """Holds and saves the settings. A change holds for this run even if it cannot be saved."""

    changed = Signal(object)
    """The set of names that changed."""

    def __init__(self, file: SettingsFile, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.values = file.load()
        if fault := file.fault():
            show = partial(show_folder, file.path.parent)
            notices.offer(fault, Message("Open folder"), show, is_problem=True)
        self._file = file
        self._notices = notices
        self._unsaved: dict[str, Any] = {}
        self._timer = make_timer(self, _SAVE_DELAY_MS, self.save)

    def change(self, *, at_once: bool = True, **changes: Any) -> None:
        """Changes settings. A slider passes `at_once=False`, so that a drag is saved when it rests."""
        changes = {name: value for name, value in changes.items() if getattr(self.values, name) != value}
        if not changes:
            return
        self.values = dataclasses.replace(self.values, **changes)
        self._unsaved |= changes
        if at_once:
            self.save()
        else:
            self._timer.start()
        self.changed.emit(set(changes))

    def watch(self, call: Callable[[], object], *names: str) -> None:
        """Calls back whenever one of the named settings changes, for as long as the window runs."""
        self.changed.connect(lambda changed: call() if changed & set(names) else None)

    def save(self) -> None:
        self._timer.stop()
        if self._unsaved:
            with self._notices.reporting():
                self._file.update(**self._unsaved)
                self._unsaved = {}
