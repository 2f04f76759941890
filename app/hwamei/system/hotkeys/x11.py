"""Hot keys under X11, by grabbing them on the root window. The libraries are two that Qt needs anyway."""

import contextlib
import ctypes
import os
import socket
import struct
import threading
from collections.abc import Callable, Mapping
from ctypes import POINTER, c_int, c_uint8, c_uint32, c_void_p

from hwamei.errors import DeviceError
from hwamei.system.hotkeys.keys import NAMED_KEYS, Hotkey

_MODIFIERS = {"Shift": 1, "Ctrl": 4, "Alt": 8, "Meta": 64}
_LOCKS = (0, 2, 16, 2 | 16)
"""To X11, a key is another while Caps Lock or Num Lock is on."""
_ANY_KEY, _ANY_MODIFIER, _ASYNCHRONOUS = 0, 0x8000, 1
_UNICODE_KEYSYMS = 0x1000000
_KEY_PRESS, _KEY_RELEASE = 2, 3
_KEY_EVENT = struct.Struct("=BB2xI20xH")
"""Its kind, key code, time and modifiers."""
_PATIENCE_S = 2.0


class _Pointer(c_void_p):
    """ctypes turns a plain c_void_p into a number, and would pass that on cut to 32 bits."""


class _Screens(ctypes.Structure):
    _fields_ = (("root", POINTER(c_uint32)), ("remaining", c_int), ("index", c_int))


_xcb, _keysyms, _libc = ctypes.CDLL("libxcb.so.1"), ctypes.CDLL("libxcb-keysyms.so.1"), ctypes.CDLL(None)
for _function in (_xcb.xcb_connect, _xcb.xcb_get_setup, _xcb.xcb_request_check, _xcb.xcb_wait_for_event):
    _function.restype = _Pointer
_xcb.xcb_setup_roots_iterator.restype = _Screens
_keysyms.xcb_key_symbols_alloc.restype = _Pointer
_keysyms.xcb_key_symbols_get_keycode.restype = POINTER(c_uint8)


class Hotkeys:
    """Holds the keys until `close`, and runs their actions on a thread of its own."""

    def __init__(self, actions: Mapping[Hotkey, Callable[[], object]]) -> None:
        self._connection = _xcb.xcb_connect(None, None)
        if _xcb.xcb_connection_has_error(self._connection):
            _xcb.xcb_disconnect(self._connection)
            raise DeviceError("The X11 desktop refused a connection for global keys.")
        self._root = _xcb.xcb_setup_roots_iterator(_xcb.xcb_get_setup(self._connection)).root[0]
        self._socket = socket.socket(fileno=os.dup(_xcb.xcb_get_file_descriptor(self._connection)))
        self._actions: dict[tuple[int, int], Callable[[], object]] = {}
        self.refused = [key for key, action in actions.items() if not self._grab(key, action)]
        """Another program has these, or the keyboard lacks them."""
        self._thread = threading.Thread(target=self._listen, name="hwamei-hotkeys", daemon=True)
        self._thread.start()

    def close(self) -> None:
        # Hanging up frees the keys too, but perhaps not before they are asked for again.
        self._succeeds(_xcb.xcb_ungrab_key_checked(self._connection, _ANY_KEY, self._root, _ANY_MODIFIER))
        with self._socket, contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # Wakes the thread.
        self._thread.join(_PATIENCE_S)
        if not self._thread.is_alive():
            _xcb.xcb_disconnect(self._connection)

    def _grab(self, key: Hotkey, action: Callable[[], object]) -> bool:
        code, shift = self._place_of(key.name)
        for mask in (key.mask(_MODIFIERS) | shift | lock for lock in _LOCKS):
            arguments = self._root, mask, code, _ASYNCHRONOUS, _ASYNCHRONOUS
            if not code or not self._succeeds(_xcb.xcb_grab_key_checked(self._connection, False, *arguments)):
                return False
            self._actions[code, mask] = action
        return True

    def _place_of(self, name: str) -> tuple[int, int]:
        """Returns the key's code or 0, and Shift's bit if the layout needs that for the character."""
        if name in NAMED_KEYS:
            keysym = NAMED_KEYS[name].keysym
        elif (keysym := ord(name.lower())) > 0xFF:
            keysym += _UNICODE_KEYSYMS
        layout = _keysyms.xcb_key_symbols_alloc(self._connection)
        codes = _keysyms.xcb_key_symbols_get_keycode(layout, keysym)
        code = codes[0] if codes else 0
        plain, shifted = (_keysyms.xcb_key_symbols_get_keysym(layout, code, column) for column in (0, 1))
        _libc.free(codes)
        _keysyms.xcb_key_symbols_free(layout)
        return code, _MODIFIERS["Shift"] if plain != keysym == shifted else 0

    def _succeeds(self, request: int) -> bool:
        error = _xcb.xcb_request_check(self._connection, request)
        _libc.free(error)
        return not error

    def _listen(self) -> None:
        released = None
        while event := _xcb.xcb_wait_for_event(self._connection):
            kind, code, time_ms, mask = _KEY_EVENT.unpack(ctypes.string_at(event, _KEY_EVENT.size))
            _libc.free(event)
            if kind == _KEY_RELEASE:
                released = code, time_ms
            # A key that is held down repeats, as a release and a press at one time. The high byte is the mouse's.
            elif kind == _KEY_PRESS and released != (code, time_ms):
                self._actions.get((code, mask & 0xFF), lambda: None)()
