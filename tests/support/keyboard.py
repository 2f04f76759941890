"""Key presses that go through the system: by xdotool on a screen of the test's own, or by Windows."""

import ctypes
import os
import shutil
import subprocess
import sys

import pytest

_VIRTUAL_KEYS = {"shift": 0x10, "ctrl": 0x11, "alt": 0x12, "Caps_Lock": 0x14, "Num_Lock": 0x90, "Prior": 0x21}
_VIRTUAL_KEYS |= {"F9": 0x78, "slash": 0xBF, "XF86AudioNext": 0xB0, "XF86AudioStop": 0xB2, "XF86AudioPlay": 0xB3}
_KEY_UP = 2


@pytest.fixture
def screen(monkeypatch):
    if not all(map(shutil.which, ["Xvfb", "xdotool"])):
        pytest.skip("needs Linux with Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x700x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={os.devnull}")
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield
        server.terminate()


def press(*chords):
    """Presses and releases each chord in turn. They are spelled as for xdotool, such as ctrl+alt+k."""
    if sys.platform != "win32":
        subprocess.run(["xdotool", "key", *chords], check=True)
        return
    for chord in chords:
        codes = [_VIRTUAL_KEYS.get(name) or ord(name.upper()) for name in chord.split("+")]
        for code, flags in [*((code, 0) for code in codes), *((code, _KEY_UP) for code in reversed(codes))]:
            ctypes.windll.user32.keybd_event(code, 0, flags, 0)
