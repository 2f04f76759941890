"""Commands from other programs to the running window.

Each window listens on a local socket or named pipe, and leaves a card with its address and a secret in a folder that
only the user can read. Both ends prove that they know the secret before any text is sent. Nothing is unpickled.
"""

import contextlib
import ctypes
import json
import os
import secrets
import sys
import threading
from collections.abc import Callable
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Literal, get_args

Command = Literal["show", "say", "clipboard", "stop"]

_LARGEST_BYTES = 100_000
_PATIENCE_S = 2.0
_ASFW_ANY = -1
_FAILURES = (OSError, EOFError, ValueError, LookupError, TypeError, AuthenticationError)


def send(home: Path, command: Command, text: str = "") -> bool:
    """Sends a command to the window in which Talk was last opened. Returns False if no window is running."""
    if sys.platform == "win32":
        # Windows lets a window take the keyboard only if the program that the user has just used allows it.
        ctypes.windll.user32.AllowSetForegroundWindow(_ASFW_ANY)
    for card in _cards(home):
        with contextlib.suppress(*_FAILURES):
            fields = json.loads(card.read_bytes())
            try:
                connection = Client(fields["address"], authkey=bytes.fromhex(fields["secret"]))
            except (FileNotFoundError, ConnectionRefusedError):
                card.unlink()  # Its window was killed.
                continue
            with connection:
                connection.send_bytes(json.dumps([command, text]).encode())
                return bool(connection.recv_bytes(_LARGEST_BYTES))
    return False


class Inbox:
    """Listens for commands, and calls `deliver` on its own thread. Raises OSError if the system allows no listening."""

    def __init__(self, home: Path, deliver: Callable[[Command, str], object]) -> None:
        self._home = home
        self._deliver = deliver
        self._is_closed = False
        self._card = _folder(home) / f"{os.getpid()}-{secrets.token_hex(4)}.json"
        self._card.parent.mkdir(0o700, parents=True, exist_ok=True)
        secret = secrets.token_bytes(32)
        self._listener = Listener(backlog=16, authkey=secret)
        self._card.touch(0o600)
        self._card.write_text(json.dumps({"address": self._listener.address, "secret": secret.hex()}), "ascii")
        os.utime(self._card, (0, 0))
        self._thread = threading.Thread(target=self._listen, name="hwamei-inbox", daemon=True)
        self._thread.start()

    @property
    def is_first(self) -> bool:
        return _cards(self._home)[:1] in ([], [self._card])

    def go_first(self) -> None:
        with contextlib.suppress(OSError):
            os.utime(self._card)

    def close(self) -> None:
        self._is_closed = True
        with contextlib.suppress(OSError):
            self._card.unlink()
        # Closing a listener does not wake the thread that waits on it, but a caller does.
        with contextlib.suppress(OSError):
            Client(self._listener.address).close()
        self._thread.join(_PATIENCE_S)
        with contextlib.suppress(OSError):
            self._listener.close()

    def _listen(self) -> None:
        while not self._is_closed:
            with contextlib.suppress(*_FAILURES), self._listener.accept() as connection:
                if connection.poll(_PATIENCE_S):
                    command, text = json.loads(connection.recv_bytes(_LARGEST_BYTES))
                    if command in get_args(Command) and isinstance(text, str):
                        self._deliver(command, text)
                        connection.send_bytes(b"taken")


def _folder(home: Path) -> Path:
    return home / "talk" / "windows"


def _cards(home: Path) -> list[Path]:
    dated = []
    for card in _folder(home).glob("*.json"):
        with contextlib.suppress(OSError):
            dated.append((card.stat().st_mtime_ns, card))
    return [card for _, card in sorted(dated, reverse=True)]
