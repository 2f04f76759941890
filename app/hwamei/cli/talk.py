"""`hwamei talk`: opens the Talk window, or gives the running one a command. It imports little, to be quick."""

import argparse
import os
import shutil
import subprocess
import sys

from hwamei.errors import InputError
from hwamei.system import paths
from hwamei.talk import inbox

_LARGEST_BYTES = 1_000_000


def talk(arguments: argparse.Namespace) -> int:
    command: inbox.Command = arguments.action or "show"
    text = ""
    if command == "say":
        text = _checked(sys.stdin.buffer.read(_LARGEST_BYTES) if arguments.text == "-" else arguments.text)
    elif command == "clipboard" and os.environ.get("WAYLAND_DISPLAY"):
        text = _checked(_wayland_clipboard())
    if inbox.send(paths.home_folder(), command, text):
        return 0
    if command != "show":
        raise InputError("No Hwamei window is running. Open one with: hwamei talk")
    from hwamei.ui.application import main as open_window

    return open_window(talk=True)


def _checked(given: str | bytes) -> str:
    from hwamei.talk.lines import checked_line
    from hwamei.text.decoding import decode

    return checked_line(decode(given).text if given and isinstance(given, bytes) else str(given or ""))


def _wayland_clipboard() -> bytes:
    """Wayland shows the clipboard only to the window that has the keyboard."""
    if not shutil.which("wl-paste"):
        raise InputError("On Wayland, speaking the clipboard needs wl-paste. Install the package wl-clipboard.")
    return subprocess.run(["wl-paste", "--no-newline", "--type", "text"], capture_output=True).stdout
