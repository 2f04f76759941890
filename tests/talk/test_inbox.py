import contextlib
import json
import os
import stat
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client

import pytest

from hwamei.cli import main
from hwamei.talk.inbox import Inbox, send


@pytest.fixture
def listen(home):
    with contextlib.ExitStack() as stack:

        def listening():
            received = []
            inbox = stack.enter_context(contextlib.closing(Inbox(home, lambda *command: received.append(command))))
            return inbox, received

        yield listening


def test_commands_reach_the_window_in_which_talk_was_opened(listen, monkeypatch):
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    (talking, received), (other, elsewhere) = listen(), listen()
    talking.go_first()
    for words in ([], ["say", "你好 $(x) <b>\nthere"], ["clipboard"], ["stop"]):
        assert main(["talk", *words]) == 0
    assert received == [("show", ""), ("say", "你好 $(x) <b> there"), ("clipboard", ""), ("stop", "")]
    assert (elsewhere, other.is_first) == ([], False)


def test_on_wayland_the_clipboard_is_still_sent_as_the_clipboard(listen, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setattr("hwamei.cli.talk._wayland_clipboard", lambda: b"Copied.")
    _, received = listen()
    assert (main(["talk", "clipboard"]), received) == (0, [("clipboard", "Copied.")])


@pytest.mark.parametrize(("words", "cause"), [(["stop"], "No Hwamei window"), (["say", "a" * 2001], "2001 characters")])
def test_a_command_that_cannot_be_obeyed_says_why(capfd, words, cause):
    assert main(["talk", *words]) == 1
    assert cause in capfd.readouterr().err


def test_only_who_can_read_the_card_is_obeyed(listen, home):
    _, received = listen()
    (card,) = home.glob("talk/windows/*.json")
    if os.name == "posix":
        assert [stat.S_IMODE(path.stat().st_mode) for path in (card, card.parent)] == [0o600, 0o700]
    with pytest.raises(AuthenticationError):
        Client(json.loads(card.read_bytes())["address"], authkey=b"not the secret")
    assert send(home, "stop")
    assert received == [("stop", "")]


def test_the_card_of_a_killed_window_is_passed_over_and_cleared(listen, home):
    _, received = listen()
    (card,) = home.glob("talk/windows/*.json")
    fields = json.loads(card.read_bytes())
    card.with_name("killed.json").write_text(json.dumps({**fields, "address": fields["address"] + "-gone"}))
    assert send(home, "show")
    assert (received, list(card.parent.iterdir())) == ([("show", "")], [card])
