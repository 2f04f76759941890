"""Takes Talk's keys from whichever program has the keyboard."""

import os
import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication

from hwamei.errors import DeviceError, InputError
from hwamei.settings import Settings
from hwamei.system.hotkeys.keys import parse
from hwamei.talk.inbox import Command

SETTINGS: dict[Command, str] = {"show": "show_key", "clipboard": "clipboard_key", "stop": "stop_key"}


def are_unavailable() -> bool:
    """Returns whether this is macOS, or Wayland, which forbids global keys even to programs under XWayland."""
    return QGuiApplication.platformName().startswith(("cocoa", "wayland")) or bool(os.environ.get("WAYLAND_DISPLAY"))


class GlobalKeys:
    """Holds the global keys, and calls `deliver` on another thread."""

    def __init__(self, deliver: Callable[[Command], object]) -> None:
        self._deliver = deliver
        self._release: Callable[[], None] | None = None

    def apply(self, settings: Settings) -> None:
        """Takes every key that it can, and then raises the reason for the first that it cannot."""
        self.close()
        if not settings.global_keys or are_unavailable() or QGuiApplication.platformName() not in ("xcb", "windows"):
            return
        if sys.platform == "win32":
            from hwamei.system.hotkeys.windows import Hotkeys
        else:
            from hwamei.system.hotkeys.x11 import Hotkeys

        commands = {keys: command for command, field in SETTINGS.items() if (keys := getattr(settings, field))}
        held = Hotkeys({key: partial(self._deliver, commands[keys]) for keys in commands if (key := parse(keys))})
        self._release = held.close
        for keys in commands:
            if not parse(keys):
                raise InputError(
                    "{keys} cannot be a global key. Choose a function key, or a letter with Ctrl or Alt.", keys=keys
                )
            if parse(keys) in held.refused:
                raise DeviceError(
                    "{keys} is taken by another program or Hwamei window, or is not on this keyboard.", keys=keys
                )

    def close(self) -> None:
        release, self._release = self._release, None
        if release:
            release()
