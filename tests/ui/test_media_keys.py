"""Media keys in the window, and MPRIS on a bus of the test's own."""

import shutil
import subprocess
import sys
import tempfile
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from hwamei.system.hotkeys.keys import parse
from hwamei.ui.core.machine import State
from hwamei.ui.read.controllers import remote_control
from support.keyboard import press
from support.page import chapters_file
from support.window import let_pass, wait

NAME, PATH = "org.mpris.MediaPlayer2.hwamei", "/org/mpris/MediaPlayer2"
PLAYER = "org.mpris.MediaPlayer2.Player"
needs_dbus = pytest.mark.skipif(
    sys.platform != "linux" or not all(map(shutil.which, ("dbus-daemon", "dbus-send"))), reason="needs D-Bus"
)


@pytest.fixture
def bus(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        command = ["dbus-daemon", "--session", "--nofork", "--print-address", f"--address=unix:path={folder}/bus"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as daemon:
            monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
            yield
            daemon.terminate()


@pytest.fixture
def book(app, fake_devices, tmp_path):
    app.open(chapters_file(tmp_path, lines=9), "read")
    app.settle()
    fake_devices.speed = 0.02
    return app


def run(*command):
    """Runs a client while the window goes on answering."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as client:
        wait(lambda: client.poll() is not None)
        return client.stdout.read().strip()


def call(method, *arguments):
    return run("dbus-send", "--session", "--print-reply", f"--dest={NAME}", PATH, method, *arguments)


def published():
    return "".join(call("org.freedesktop.DBus.Properties.GetAll", f"string:{name}") for name in (PLAYER, PLAYER[:-7]))


def test_media_keys_work_while_the_window_has_the_focus(book):
    book.press("Shift", book.editor)
    for key, state, marked in (
        (Qt.Key.Key_MediaPlay, State.PLAYING, "Chapter 1"),
        (Qt.Key.Key_MediaNext, State.PLAYING, "Part 1 line 0 one."),
        (Qt.Key.Key_MediaPrevious, State.PLAYING, "Chapter 1"),
        (Qt.Key.Key_MediaPause, State.PAUSED, "Chapter 1"),
        (Qt.Key.Key_MediaTogglePlayPause, State.PLAYING, "Chapter 1"),
        (Qt.Key.Key_MediaStop, State.READY, "Chapter 1"),
    ):
        QTest.sendKeyEvent(QTest.KeyAction.Click, book.editor, key, "", Qt.KeyboardModifier.NoModifier)
        wait(lambda expected=(state, marked): (book.state, book.marked) == expected)


@pytest.mark.skipif(sys.platform != "win32", reason="registers keys with Windows")
def test_on_windows_they_work_from_any_program_until_the_reading_stops(book, monkeypatch):
    from hwamei.system.hotkeys.windows import Hotkeys

    def are_free():
        other = Hotkeys({parse("Media Play"): print})
        other.close()
        return not other.refused

    monkeypatch.setattr(remote_control, "QGuiApplication", SimpleNamespace(platformName=lambda: "windows"))
    assert are_free()
    book.session.read_aloud.speak_or_pause()
    for key, state, marked in (
        ("XF86AudioNext", State.PLAYING, "Part 1 line 0 one."),
        ("XF86AudioPlay", State.PAUSED, "Part 1 line 0 one."),
        ("XF86AudioStop", State.READY, "Part 1 line 0 one."),
    ):
        wait(lambda: not are_free())
        press(key)
        wait(lambda expected=(state, marked): (book.state, book.marked) == expected)
    wait(are_free)


@needs_dbus
def test_the_desktop_controls_the_reading_and_learns_nothing_of_the_book(bus, book):
    wait(lambda: '"Stopped"' in published())
    for method, state, status, marked in (
        ("Play", State.PLAYING, "Playing", "Chapter 1"),
        ("Play", State.PLAYING, "Playing", "Chapter 1"),
        ("Next", State.PLAYING, "Playing", "Part 1 line 0 one."),
        ("Pause", State.PAUSED, "Paused", "Part 1 line 0 one."),
        ("Pause", State.PAUSED, "Paused", "Part 1 line 0 one."),
        ("PlayPause", State.PLAYING, "Playing", "Part 1 line 0 one."),
        ("Previous", State.PLAYING, "Playing", "Chapter 1"),
        ("Stop", State.READY, "Stopped", "Chapter 1"),
    ):
        assert call(f"{PLAYER}.{method}").startswith("method return")
        wait(lambda expected=(state, marked): (book.state, book.marked) == expected)
        assert f'"{status}"' in (told := published())
        assert "Reading aloud" in told and not any(word in told for word in ("Mill", "Chapter", "Part"))
    for name, value in (("Volume", 0.5), ("Rate", 9)):
        call("org.freedesktop.DBus.Properties.Set", f"string:{PLAYER}", f"string:{name}", f"variant:double:{value}")
    assert (book.transport.volume.value, book.transport.speed.value) == (0.5, 4)
    book.go("talk")
    assert "ServiceUnknown" in call(f"{PLAYER}.Play")
    book.go("read")
    wait(lambda: '"Stopped"' in published())


@needs_dbus
@pytest.mark.skipif(not shutil.which("playerctl"), reason="needs playerctl")
def test_playerctl_is_told_of_each_change(bus, book, tmp_path):
    log = tmp_path / "statuses"
    with log.open("w") as file, subprocess.Popen(["playerctl", "--follow", "status"], stdout=file) as follower:
        try:
            wait(lambda: "Stopped" in log.read_text())
            for status, state in (("Playing", State.PLAYING), ("Paused", State.PAUSED)):
                run("playerctl", "play-pause")
                wait(lambda status=status, state=state: status in log.read_text() and book.state is state)
        finally:
            follower.terminate()
    assert run("playerctl", "metadata", "title") == "Reading aloud"


@needs_dbus
def test_write_leaves_the_keys_to_other_players_until_it_speaks(bus, app, fake_devices):
    app.type("One two three.")
    let_pass(0.01)
    assert "ServiceUnknown" in published()
    fake_devices.speed = 0.02
    app.speak()
    wait(lambda: '"Playing"' in published())
