"""Global keys, registered with the real X11 or Windows and pressed through it."""

import contextlib
import queue
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QKeySequence

from hwamei.errors import DeviceError, InputError
from hwamei.settings import Settings
from hwamei.system.hotkeys.keys import NAMED_KEYS, Hotkey, parse
from hwamei.talk.inbox import Inbox
from hwamei.ui.talk.controllers import global_keys
from hwamei.ui.talk.controllers.global_keys import GlobalKeys
from hwamei.ui.talk.external_control import ExternalControl
from support.keyboard import press, screen  # noqa: F401

_PATIENCE_S = 60


@pytest.fixture
def desktop(qapp, request, monkeypatch):
    """Qt stays off the screen, and the keys go to the system all the same."""
    if sys.platform != "win32":
        request.getfixturevalue("screen")
    name = "windows" if sys.platform == "win32" else "xcb"
    monkeypatch.setattr(global_keys, "QGuiApplication", SimpleNamespace(platformName=lambda: name))


@pytest.fixture
def heard():
    return queue.SimpleQueue()


@pytest.fixture
def keys(desktop, heard):
    with contextlib.closing(GlobalKeys(heard.put)) as keys:
        yield keys


def until_stop(heard):
    """Presses the stop key, and returns the commands that came before it."""
    press("ctrl+alt+k")
    return list(iter(lambda: heard.get(timeout=_PATIENCE_S), "stop"))


def test_only_the_whole_chord_counts_whatever_is_locked(keys, heard):
    keys.apply(Settings())
    press("ctrl+alt+h", "j", "ctrl+j", "ctrl+alt+shift+j")
    press("Caps_Lock", "Num_Lock", "ctrl+alt+j", "Caps_Lock", "Num_Lock")
    assert until_stop(heard) == ["show", "clipboard"]


def test_changed_keys_replace_the_old(keys, heard):
    keys.apply(Settings())
    keys.apply(Settings(show_key="F9", clipboard_key="Ctrl+?"))
    press("ctrl+alt+h", "F9", "ctrl+slash", "ctrl+shift+slash")
    assert until_stop(heard) == ["show", "clipboard"]


@pytest.mark.skipif(sys.platform != "linux", reason="Windows leaves out the repeats itself")
def test_a_key_that_is_held_down_counts_once(keys, heard):
    keys.apply(Settings(show_key="F9"))
    subprocess.run(["xdotool", "keydown", "F9"], check=True)
    time.sleep(1)  # Xvfb repeats a key after 0.66 s.
    subprocess.run(["xdotool", "keyup", "F9"], check=True)
    assert until_stop(heard) == ["show"]


def test_a_key_of_ordinary_typing_is_refused_and_the_others_work(keys, heard):
    with pytest.raises(InputError, match=r"Shift\+J cannot be"):
        keys.apply(Settings(clipboard_key="Shift+J", show_key="Alt+PgUp"))
    press("shift+j", "alt+Prior")
    assert until_stop(heard) == ["show"]


def test_a_key_that_another_program_holds_is_named_and_free_once_that_lets_go(keys, heard):
    with contextlib.closing(GlobalKeys(print)) as other:
        other.apply(Settings(show_key="", stop_key=""))
        with pytest.raises(DeviceError, match=r"Ctrl\+Alt\+J is taken"):
            keys.apply(Settings())
        other.apply(Settings(global_keys=False))
        keys.apply(Settings())
    press("ctrl+alt+j")
    assert until_stop(heard) == ["clipboard"]


def test_a_key_goes_to_the_window_in_which_talk_was_opened_last(desktop, app, home, heard):
    with contextlib.closing(ExternalControl(app.session.talker, print, print)):
        app.go("talk")
        with contextlib.closing(Inbox(home, lambda command, _: heard.put(command))) as later:
            while not later.is_first:  # File times are coarse.
                later.go_first()
            press("ctrl+alt+j")
            assert until_stop(heard) == ["clipboard"]


def test_every_name_is_spelled_as_qt_stores_it(qapp):
    for name in NAMED_KEYS:
        assert QKeySequence(f"Ctrl+{name}").toString() == f"Ctrl+{name}"
    assert parse("Meta+Ctrl++") == Hotkey(frozenset({"Ctrl", "Meta"}), "+")


@given(st.lists(st.sampled_from(["Ctrl+", "Shift+", "Alt+", "F1", "+"]) | st.text(max_size=2), max_size=4))
def test_any_stored_text_is_a_key_that_the_systems_can_look_up_or_none(parts):
    if key := parse("".join(parts)):
        assert key.name in NAMED_KEYS or (len(key.name.lower()) == 1 and key.modifiers - {"Shift"})
