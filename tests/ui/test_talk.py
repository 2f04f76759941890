"""Talk by keyboard, with the humming engine: a line's sound tells how many words it had."""

import contextlib
import itertools
import os
import threading
import time
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAccessible, QGuiApplication, QInputMethodEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from hwamei.audio.devices import routing
from hwamei.documents.document import Document
from hwamei.export.request import ExportRequest
from hwamei.studio.runtime import scheduler
from hwamei.talk import inbox
from hwamei.ui.core.machine import State
from hwamei.ui.talk.controllers.phrases import Phrase
from hwamei.ui.talk.external_control import ExternalControl
from hwamei.ui.write.editor import Editor
from support.fake_device import RATE_HZ
from support.fake_engine import WORD_S
from support.window import click, wait


class Talk:
    def __init__(self, app, engine, devices):
        self.app, self.engine, self.devices, self.talker = app, engine, devices, app.session.talker
        app.window.show_talk_window()
        self.settle()
        engine.sentences.clear()

    @property
    def view(self):
        return self.app.window.talk_window.view

    @property
    def made(self):
        return [sentence.text for sentence in self.engine.sentences]

    @property
    def words_heard(self):
        return round(len(self.devices.heard) / RATE_HZ / WORD_S)

    def press(self, keys):
        self.app.press(keys, self.view.line)

    def type(self, *lines, end="\r"):
        for line in lines:
            QTest.keyClicks(self.view.line, line + end)

    def compose(self, preedit="", commit=""):
        event = QInputMethodEvent(preedit, [])
        event.setCommitString(commit)
        QApplication.sendEvent(self.view.line, event)

    def sounding_stream(self):
        """Waits for sound. A device that is only just open is closed by its worker, a moment after Stop."""
        wait(lambda: self.devices.played)
        (stream,) = self.devices.streams
        return stream

    def settle(self):
        wait(lambda: not (self.app.services.tasks.count or self.talker.queue))


@pytest.fixture
def talk(app, tone_engine, fake_devices):
    fake_devices.speed = 40
    return Talk(app, tone_engine, fake_devices)


def test_lines_queue_while_typing_goes_on_and_a_failure_costs_only_its_line(talk):
    talk.type("One.", "explode", "Two words.", "Now three words.")
    talk.type("half a li", end="")
    assert (len(talk.talker.queue), talk.view.line.text()) == (4, "half a li")
    talk.settle()
    assert talk.made == ["One.", "explode", "Two words.", "Now three words."]
    assert (talk.words_heard, talk.view.line.text()) == (6, "half a li")
    assert talk.app.told("failed on the sentence “explode”")
    assert talk.app.window.talk_window.windowFlags() & Qt.WindowType.WindowStaysOnTopHint


def test_esc_silences_and_drops_the_queue_and_up_brings_the_lines_back(talk):
    talk.devices.speed = 0.5
    talk.type("forever", "Second.")
    talk.type("draft", end="")
    wait(lambda: talk.devices.played)
    talk.press("Esc")
    assert (talk.devices.streams, talk.talker.queue) == (set(), [])
    talk.settle()
    assert talk.made == ["forever"]
    seen = []
    for key in ("Up", "Up", "Up", "Down", "Down"):
        talk.press(key)
        seen.append(talk.view.line.text())
    assert seen == ["Second.", "forever", "forever", "Second.", "draft"]


def test_the_enter_of_an_input_method_does_not_send(talk):
    talk.compose(commit="我")
    talk.compose(preedit="ni hao")
    talk.type("")
    talk.view.line._confirming.setInterval(60_000)
    talk.compose(commit="你好")
    talk.type("")
    assert (talk.view.line.text(), talk.talker.last_line) == ("我你好", "")
    talk.view.line._confirming.stop()
    talk.type("")
    assert (talk.view.line.text(), talk.talker.last_line) == ("", "我你好")


def test_each_sentence_can_be_spoken_as_it_is_completed(talk):
    talk.app.services.preferences.change(talk_each_sentence=True)
    talk.type("Ask Dr. Lee. Is it 3.5? ", end="")
    talk.compose(commit="好的。")
    talk.type("And", end="")
    talk.settle()
    assert (talk.made, talk.view.line.text()) == (["Ask Dr. Lee.", "Is it 3.5?", "好的。"], "And")


def test_a_line_that_is_too_long_stays_in_the_field(talk):
    talk.view.line.insertPlainText("word " * 10_000)
    talk.type("")
    assert talk.app.told("49999 characters")
    assert len(talk.view.line.text()) == 50_000


def test_the_history_repeats_and_completes_and_can_leave_no_trace(talk, home):
    sounds = set(home.glob("speech-cache/*"))
    talk.type("Secret medication.", "Two.")
    talk.press("Ctrl+H")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(QApplication.focusWidget(), key)
    talk.press("F12")
    talk.type("My med", end="")
    talk.press("Right")
    assert talk.view.line.text() == "My medication "
    talk.settle()
    assert talk.made == ["Secret medication.", "Two.", "Secret medication.", "Secret medication."]
    saved = home / "talk" / "history.json"
    wait(saved.exists)
    assert os.name != "posix" or not saved.stat().st_mode & 0o077

    talk.press("Ctrl+O")
    click(talk.app.dialog().history)
    talk.app.click("Clear the history")
    talk.app.click("Close")
    talk.type("is secret")
    talk.settle()
    assert (talk.view.boards.history.count(), talk.talker.recalled()) == (0, ["My medication is secret"])
    talk.app.close()
    assert [path for path in home.rglob("*") if path.is_file() and b"ecret" in path.read_bytes()] == []
    assert set(home.glob("speech-cache/*")) == sounds


def test_a_saved_phrase_is_made_ahead_and_again_for_another_speed(talk):
    talk.type("Open <b>the</b> R&D window.", end="")
    talk.press("Ctrl+S")
    dialog = talk.app.dialog()
    dialog.group.setCurrentText("At home")
    dialog.key.setCurrentText("Ctrl+1")
    click(dialog.add)
    talk.app.click("Close")
    assert talk.talker.phrases.all[-1] == Phrase("Open <b>the</b> R&D window.", "At home", "Ctrl+1")
    talk.view.sound.speed.set_value(0.5)
    talk.settle()
    talk.engine.sentences.clear()
    talk.press("F3")
    QApplication.sendEvent(talk.view.line, QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_F3, Qt.NoModifier, "", True))
    talk.settle()
    assert talk.words_heard == 4
    talk.press("Ctrl+1")
    click(talk.view.boards.currentWidget().buttons[0])
    assert [line.text for line in talk.talker.queue] == ["Open <b>the</b> R&D window.", "Yes."]
    talk.settle()
    assert talk.made == []


def test_keys_and_typing_work_wherever_the_focus_is(talk):
    talk.app.press("F2", talk.view.sound.voice)
    talk.app.press("A", talk.view.boards.currentWidget().buttons[0])
    assert (talk.talker.last_line, talk.view.line.text(), talk.view.line.hasFocus()) == ("No.", "a", True)


def test_the_main_window_has_the_view_and_its_keys_go_first(talk):
    app = talk.app
    app.window.talk_window.close()
    app.type("My document.")
    app.press("Ctrl+T")
    view = wait(lambda: app.page.view)
    QTest.keyClicks(view.line, "unsent")
    app.press("F1")
    app.press("F5")
    assert [line.text for line in app.session.talker.queue] == ["Yes.", "Could you say that again?"]
    assert not (app.dialogs or app.window.findChildren(Editor))
    app.services.preferences.change(interface_language="zh", theme="contrast")
    wait(lambda: app.page.view is not view and app.window.menuBar().isVisible())
    assert app.page.view.line.text() == "unsent"
    app.press("Ctrl+T")
    wait(lambda: app.window.findChildren(Editor))
    assert (app.text, app.place) == ("My document.", "write")


def test_the_last_line_is_shown_as_large_as_fits(talk):
    talk.press("F11")
    sizes = []
    for line in ("Yes.", "A much longer line has to be smaller. " * 4):
        talk.talker.say(line)
        talk.settle()
        assert talk.view.caption.text == line.strip()
        sizes.append(talk.view.caption.fitting_font().pixelSize())
    assert sizes[0] > 2 * sizes[1] > 2 * talk.view.line.fontInfo().pixelSize()
    assert talk.view.line.hasFocus()


def test_a_lost_output_pauses_until_the_user_continues(talk):
    talk.app.services.preferences.change(talk_output="Headset", talk_monitor="Desk")
    talk.devices.speed = 0.5
    talk.type("Two words.")
    wait(lambda: talk.devices.played)
    talk.devices.connected = False
    talk.app.told("Talk is paused")
    talk.devices.connected, talk.devices.played, talk.devices.speed = True, [], 40
    talk.type("More.")
    wait(lambda: not talk.app.services.tasks.count)
    assert (len(talk.talker.queue), talk.devices.played) == (2, [])
    talk.press("Ctrl+Return")
    talk.settle()
    assert talk.words_heard == 2 * 3
    assert talk.devices.opened == [("output", "Headset"), ("output", "Desk")] * 3


def test_a_default_that_changed_by_unplugging_is_not_followed_unasked(talk, monkeypatch):
    sinks = [routing.Output("headset", "Headset", is_default=True), routing.Output("loud", "Loudspeaker")]
    monkeypatch.setattr(routing, "sinks", lambda: sinks)
    talk.type("One.")
    talk.settle()
    sinks[:] = [routing.Output("loud", "Loudspeaker", is_default=True)]
    talk.type("Private.")
    talk.app.told("Talk is paused")
    assert talk.devices.opened == [("output", "headset")]
    click(talk.view.speak)
    talk.settle()
    assert talk.devices.opened[1:] == [("output", "loud")]


def test_nor_is_it_followed_without_a_sound_server(talk, monkeypatch):
    talk.type("One.")
    talk.settle()
    monkeypatch.setattr(routing, "speakers", lambda: [routing.Output("Loud", "Loud", is_default=True)])
    talk.type("Private.")
    talk.app.told("Talk is paused")
    assert talk.devices.opened == [("output", "Desk")]


@pytest.mark.parametrize("setting", ["talk_output", "talk_monitor"])
def test_headphones_pulled_from_the_loudspeakers_own_device_pause_talk(talk, monkeypatch, setting):
    sinks = [routing.Output("card", "Built in", port="headphones")]
    monkeypatch.setattr(routing, "sinks", lambda: sinks)
    talk.app.services.preferences.change(**{setting: "card"})
    talk.type("One.")
    talk.settle()
    sinks[:] = [routing.Output("card", "Built in", port="speaker", unplugged_ports=frozenset({"headphones"}))]
    talk.type("Private.")
    talk.app.told("Talk is paused")
    assert talk.devices.opened.count(("output", "card")) == 1


def test_a_recording_stops_talk_and_no_line_is_heard_in_it_or_lost(talk):
    session, talk.devices.speed = talk.app.session, 0.01
    talk.type("Two words.", "Waiting.")
    stream = talk.sounding_stream()
    session.voice_controllers.cloner.record("")
    assert stream not in talk.devices.streams
    talk.type("Now three words.")
    assert (talk.talker.is_speaking, len(talk.talker.queue)) == (False, 1)
    assert "until the recording ends" in talk.view.status.text()
    session.voice_controllers.cloner.cancel()
    assert talk.talker.is_speaking
    talk.devices.speed = 40
    talk.settle()
    talk.devices.played = []
    session.services.notices.accept(
        next(each for each in session.services.notices.shown if "not finished: 2" in str(each.message))
    )
    talk.settle()
    assert talk.words_heard == 3


def test_reading_and_talk_each_silence_the_other(talk):
    talk.devices.speed = 0.01
    talk.app.type("A book.")
    talk.type("A line.")
    line = talk.sounding_stream()
    talk.app.commands.read.from_start.trigger()
    assert (line in talk.devices.streams, talk.talker.queue) == (False, [])
    talk.app.reach(State.PLAYING)
    (book,) = talk.devices.streams
    talk.type("Another.")
    assert (book in talk.devices.streams, talk.app.state, talk.talker.is_speaking) == (False, State.READY, True)


def test_talk_goes_on_while_a_voice_is_made_and_esc_spares_that_work(talk, recording, monkeypatch):
    cloner = talk.app.session.voice_controllers.cloner
    monkeypatch.setattr(talk.app.studio.cloning, "clone", lambda *_, job, **__: job.sleep(60))
    cloner.import_file(recording)
    wait(lambda: cloner.recording)
    cloner.create("Me", consent=True, fetch_recogniser=False)
    talk.type("Two words.")
    wait(lambda: not talk.talker.queue)
    talk.press("Esc")
    assert (talk.words_heard, talk.app.state) == (2, State.EXTRACTING)


def test_talk_keeps_its_own_voice_and_speed_and_says_when_the_voice_is_gone(talk, recording):
    session = talk.app.session
    me = talk.app.clone(recording)
    session.voices.want("tone_zh")  # As opening a book does.
    session.services.preferences.change(speed=2.0)
    talk.settle()
    talk.devices.played = []
    talk.type("Now four more words.")
    talk.settle()
    assert (talk.talker.voice.current, talk.view.sound.voice.currentText(), talk.words_heard) == (me, "Me", 4)

    session.voices.delete(me)
    talk.app.told("Talk's voice is deleted or unusable, so Talk speaks as “Hum”")
    session.voices.undo_delete()
    wait(lambda: talk.view.sound.voice.currentText() == "Me")
    talk.view.sound.voice.setCurrentText("Hum")
    talk.view.sound.voice.activated.emit(talk.view.sound.voice.currentIndex())
    assert talk.app.studio.settings.load().talk_voice == "tone_en"
    assert session.voices.selected.id != "tone_en"


@pytest.mark.parametrize("way", ["command", "wayland", "main window", "paste", "menu"])
def test_nothing_of_the_clipboard_reaches_the_disk(talk, home, monkeypatch, way):
    def files():
        return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}

    monkeypatch.setattr(routing, "remove_microphone", lambda: None)
    talk.app.services.preferences.save()
    before = files()
    QGuiApplication.clipboard().setText("Secret password." * (way != "wayland"))
    with contextlib.closing(ExternalControl(talk.talker, print, print)):
        {
            "command": lambda: inbox.send(home, "clipboard"),
            "wayland": lambda: inbox.send(home, "clipboard", "Secret password."),
            "main window": talk.app.commands.read.clipboard.trigger,
            "paste": lambda: talk.press("Ctrl+V"),
            "menu": talk.view.line.paste,
        }[way]()
        talk.type("")
        wait(lambda: talk.made == ["Secret password."])
        for key in ("F12", "Up", "Return"):
            talk.press(key)
        talk.settle()
    talk.talker.history.save()
    assert files() == before
    talk.type("Typed.")
    assert talk.talker.history.lines == ["Typed."]


def test_announcements_wait_until_the_speech_is_over(talk, monkeypatch):
    said = []
    monkeypatch.setattr(QAccessible, "updateAccessibility", lambda event: said.append(event.message()))
    talk.devices.speed = 0.01
    talk.type("Some words.")
    talk.press("Up")
    talk.talker.say("")
    assert said == []
    talk.press("Esc")
    assert said == ["There is nothing to say. Type some Chinese or English."]


def test_nothing_is_announced_into_a_recording(talk, monkeypatch):
    said, session = [], talk.app.session
    monkeypatch.setattr(QAccessible, "updateAccessibility", lambda event: said.append(event.message()))
    talk.devices.speed = 0.01
    talk.press("Esc")
    session.voice_controllers.cloner.record("")
    talk.talker.say("")
    assert said == []
    session.voice_controllers.cloner.cancel()
    assert said == ["There is nothing to say. Type some Chinese or English.", "Ready"]


def test_an_export_waits_while_a_line_is_made(talk, tmp_path, monkeypatch):
    typed = threading.Event()
    talk.engine.before_block = lambda: typed.wait(30)
    talk.app.session.documents.exports.start(Document("Export this. " * 20), ExportRequest(tmp_path / "book.wav"))
    wait(lambda: talk.made)
    with monkeypatch.context() as patch:
        # The clock stands still, so that no hold-up of Talk's thread counts as a quiet moment.
        patch.setattr(scheduler, "time", SimpleNamespace(monotonic=itertools.repeat(time.monotonic()).__next__))
        talk.type("One. Two. Three. Four.")
        wait(lambda: talk.app.studio.speech._pool.scheduler.request_count == 2)
        typed.set()
        wait(lambda: not talk.talker.queue)
    talk.settle()
    assert talk.made[1:5] == ["One.", "Two.", "Three.", "Four."]
    assert (tmp_path / "book.wav").exists()


def test_commands_and_the_tray_menu_reach_talk(talk, home, monkeypatch):
    monkeypatch.setattr(routing, "remove_microphone", lambda: None)
    window = talk.app.window
    reach = ExternalControl(talk.talker, window.show_talk_window, window.come_forward)
    try:
        window.talk_window.close()
        assert inbox.send(home, "show")
        wait(window.talk_window.isVisible)
        QGuiApplication.clipboard().setText("Copied\nwords.")
        {action.text(): action for action in reach.tray.contextMenu().actions()}["Speak the clipboard"].trigger()
        assert inbox.send(home, "say", "forever")
        wait(lambda: talk.made == ["Copied words.", "forever"])
        assert inbox.send(home, "stop")
        talk.settle()
    finally:
        reach.close()
    assert not inbox.send(home, "show")


def test_removing_a_phrase_erases_its_sound_and_no_other(talk, home):
    assert (others := set(home.glob("speech-cache/*.npz")))
    talk.talker.phrases.save(secret := Phrase("My code is private."))
    talk.settle()
    assert set(home.glob("speech-cache/*.npz")) > others
    talk.talker.phrases.remove(secret)
    talk.settle()
    assert set(home.glob("speech-cache/*.npz")) == others
