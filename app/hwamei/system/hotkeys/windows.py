"""Hot keys on Windows, by RegisterHotKey."""

import ctypes
import sys
import threading
from collections.abc import Callable, Mapping
from ctypes import wintypes

from hwamei.system.hotkeys.keys import NAMED_KEYS, Hotkey

assert sys.platform == "win32"

_MODIFIERS = {"Alt": 1, "Ctrl": 2, "Shift": 4, "Meta": 8}
_MOD_NOREPEAT = 0x4000
_WM_QUIT, _WM_HOTKEY = 0x12, 0x312
_PATIENCE_S = 2.0
_user32 = ctypes.WinDLL("user32")
_user32.VkKeyScanW.argtypes, _user32.VkKeyScanW.restype = [wintypes.WORD], wintypes.SHORT


class Hotkeys:
    """Holds the keys until `close`, and runs their actions on a thread of its own."""

    def __init__(self, actions: Mapping[Hotkey, Callable[[], object]]) -> None:
        self.refused: list[Hotkey] = []
        """Another program has these, or the keyboard lacks them."""
        self._actions = list(actions.items())
        self._is_registered = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="hwamei-hotkeys", daemon=True)
        self._thread.start()
        self._is_registered.wait()

    def close(self) -> None:
        _user32.PostThreadMessageW(self._thread.native_id, _WM_QUIT, 0, 0)
        self._thread.join(_PATIENCE_S)

    def _listen(self) -> None:
        """A key belongs to the thread that registered it. On Qt's, any dialog of Windows' own would swallow it."""
        message = ctypes.pointer(wintypes.MSG())
        try:
            _user32.PeekMessageW(message, None, 0, 0, 0)  # Makes the queue to which `close` posts.
            self.refused = [key for number, (key, _) in enumerate(self._actions) if not _register(number, key)]
            self._is_registered.set()
            while _user32.GetMessageW(message, None, 0, 0) > 0:
                if message.contents.message == _WM_HOTKEY:
                    self._actions[message.contents.wParam][1]()
        finally:
            self._is_registered.set()
            for number in range(len(self._actions)):
                _user32.UnregisterHotKey(None, number)


def _register(number: int, key: Hotkey) -> bool:
    if key.name in NAMED_KEYS:
        code = NAMED_KEYS[key.name].virtual_key
    elif key.name.isascii() and key.name.isalnum():
        code = ord(key.name.upper())
    else:
        code = _user32.VkKeyScanW(ord(key.name.lower()))
    # The high byte says what else the layout needs for the character: 1 is Shift, and the others are out of reach.
    shift, virtual_key = divmod(code, 0x100)
    mask = key.mask(_MODIFIERS) | shift * _MODIFIERS["Shift"] | _MOD_NOREPEAT
    return shift in (0, 1) and bool(_user32.RegisterHotKey(None, number, mask, virtual_key))
