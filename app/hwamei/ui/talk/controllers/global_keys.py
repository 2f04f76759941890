"""Listens for keys while another program has the keyboard. That program gets them too."""

import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QGuiApplication

from hwamei.errors import DeviceError, InputError
from hwamei.settings import Settings
from hwamei.talk.inbox import Command

SETTINGS: dict[Command, str] = {"show": "show_key", "clipboard": "clipboard_key", "stop": "stop_key"}

# On macOS Qt calls the Command key Ctrl, and the Control key Meta.
_CTRL, _META = ("cmd", "ctrl") if sys.platform == "darwin" else ("ctrl", "cmd")
_PYNPUT_NAMES = {
    "ctrl": _CTRL,
    "meta": _META,
    "return": "enter",
    "del": "delete",
    "ins": "insert",
    "pgup": "page_up",
    "pgdown": "page_down",
    "scrolllock": "scroll_lock",
}


def are_forbidden() -> bool:
    """Returns whether the desktop forbids global keys, as Wayland does even for programs under XWayland."""
    is_wayland = QGuiApplication.platformName().startswith("wayland") or os.environ.get("WAYLAND_DISPLAY")
    return bool(is_wayland)


class GlobalKeys:
    """Listens for the global keys, and calls `deliver` on pynput's thread."""

    def __init__(self, deliver: Callable[[Command], object]) -> None:
        self._deliver = deliver
        self._listener: Any = None
        self._hotkeys: list[Any] = []

    def apply(self, settings: Settings) -> None:
        self._hotkeys = []
        if (
            not settings.global_keys
            or are_forbidden()
            or QGuiApplication.platformName() not in ("xcb", "windows", "cocoa")
        ):
            self.close()
            return
        try:
            from pynput import keyboard
        except ImportError as error:
            raise DeviceError(
                "Global keys need the Python package pynput, and on Linux an X11 desktop. "
                "Install it, or give a key to the commands of “hwamei talk”."
            ) from error
        if not self._listener:
            self._listener = keyboard.Listener(partial(self._pass_on, "press"), partial(self._pass_on, "release"))
            self._listener.start()
        refused = []
        for command, field in SETTINGS.items():
            if keys := getattr(settings, field):
                try:
                    hotkey = keyboard.HotKey(keyboard.HotKey.parse(_spelled(keys)), partial(self._deliver, command))
                    self._hotkeys.append(hotkey)
                except ValueError:
                    refused.append(keys)
        if refused:
            raise InputError(
                "{keys} cannot be a global key. Choose a function key, or a letter with Ctrl or Alt.", keys=refused[0]
            )

    def close(self) -> None:
        listener, self._listener = self._listener, None
        if listener:
            listener.stop()

    def _pass_on(self, change: str, key: Any, _is_injected: bool = False) -> None:
        """Feeds a key to the hotkeys. pynput's GlobalHotKeys would drop those of an on-screen keyboard."""
        if (listener := self._listener) and key:
            for hotkey in self._hotkeys:
                getattr(hotkey, change)(listener.canonical(key))


def _spelled(keys: str) -> str:
    """Spells Qt's Ctrl+Alt+H as pynput's <ctrl>+<alt>+h. Raises ValueError for a key of ordinary typing."""
    names = [_PYNPUT_NAMES.get(name, name) for name in keys.lower().split("+")]
    is_spare = names[-1] in ("pause", "scroll_lock") or (names[-1][:1] == "f" and names[-1][1:].isdigit())
    if not (is_spare or {"ctrl", "alt", "cmd"} & set(names[:-1])):
        raise ValueError(keys)
    return "+".join(name if len(name) == 1 else f"<{name}>" for name in names)
