"""Talk's place in the real window: a conversation from start to finish, the box, completions and recordings."""

import threading

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QGuiApplication, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from hwamei.audio.devices import routing
from hwamei.audio.loudness import loudness_lufs
from hwamei.errors import DeviceError
from hwamei.talk.completion import Vocabulary
from hwamei.ui.core.machine import State
from hwamei.ui.talk.controllers.global_keys import GlobalKeys
from hwamei.ui.talk.controllers.phrases import Phrase
from hwamei.ui.talk.controllers.recordings import SPEECH_LUFS
from hwamei.ui.talk.external_control import ExternalControl
from support.fake_device import RATE_HZ
from support.window import click, fire_timers, let_pass, wait


@pytest.fixture
def view(app):
    view = app.go("talk").view
    app.settle()
    app.press("End", view.line)
    return view


def keys(view, text):
    QTest.keyClicks(view.line, text)


def labels(view):
    return [each.label for each in view.line.completions.offered]


def heard(app, devices):
    """Returns what is played until Talk is silent."""
    wait(lambda: not app.session.talker.queue)
    samples, devices.played = devices.heard, []
    return samples


def test_a_conversation_with_a_completed_line_and_a_recorded_laugh(app, view, fake_devices, tone_engine, open_window):
    tone_engine.sentences.clear()
    keys(view, "See you tom")
    app.press("Right")
    keys(view, ".\r")
    assert (view.caption.text, view.line.text()) == ("See you tomorrow.", "")
    loud = heard(app, fake_devices)
    view.sound.volume.set_value(0.5)
    app.click("Say again")
    assert np.abs(heard(app, fake_devices)).max() == pytest.approx(np.abs(loud).max() / 2)
    view.sound.volume.set_value(1)

    app.click("Edit phrases…")
    dialog = app.dialog()
    QTest.keyClicks(dialog.text, "My laugh")
    dialog.key.setCurrentText("Alt+1")
    app.click("Record it")
    assert app.state is State.RECORDING
    wait(lambda: app.session.talker.recorder.microphone.duration_s > 2)
    app.click("Stop and keep")
    wait(dialog.listen.isVisible)
    dialog.text.setText("Ha!")
    app.click("Change")
    app.click("Close")
    app.services.preferences.change(talk_output="Headset")
    app.settle()
    fake_devices.played = []
    app.press("Alt+1", view.line)
    assert app.session.talker.queue[0].is_whole
    laugh = heard(app, fake_devices)
    assert loudness_lufs([laugh], RATE_HZ) == pytest.approx(SPEECH_LUFS, abs=1)
    assert (fake_devices.opened[-1], view.line.text(), app.place) == (("output", "Headset"), "", "talk")
    app.press("F12")
    assert np.array_equal(heard(app, fake_devices), laugh)
    assert [sentence.text for sentence in tone_engine.sentences] == ["See you tomorrow."] * 2
    assert app.session.talker.history.lines == ["See you tomorrow."]

    assert app.close()
    app = open_window()
    app.click("Ha!")
    assert np.array_equal(heard(app, fake_devices), laugh)


def test_a_recording_from_a_file_is_exported_removed_and_restored(app, view, speech, tmp_path):
    phrases = app.session.talker.phrases
    soundfile.write(tmp_path / "小雨.ogg", np.tile(speech.samples[: 2 * speech.rate_hz, None], 2), speech.rate_hz)
    app.press("Ctrl+S")
    dialog = app.dialog()
    app.click("Use a sound file…")
    app.choose_file(tmp_path / "小雨.ogg")
    wait(dialog.listen.isVisible)
    app.click("Move up")
    name = phrases.all[-2]
    assert (name.text, name.group, bool(name.recording)) == ("小雨", "Everyday", True)
    app.click("Export…")
    app.choose_file(tmp_path / "mine")
    app.told("mine.zip")
    app.click("Remove the recording")
    assert phrases.all[-2] == Phrase("小雨", "Everyday")
    app.click("Undo")
    assert phrases.all[-2] == name
    dialog.table.setCurrentItem(dialog.table.topLevelItem(5))
    app.click("Remove")
    app.click("Removed recordings…")
    app.click("Restore")
    assert (phrases.all[-1], dialog.bin.isVisible()) == (name, False)


def test_talk_is_silent_during_a_recording_which_closing_the_dialog_keeps(app, view, fake_devices):
    talker = app.session.talker
    app.press("Ctrl+S")
    app.click("Record it")
    talker.say("Later.")
    wait(lambda: talker.recorder.microphone.duration_s > 1)
    assert not talker.is_speaking
    app.click("Close")
    wait(lambda: talker.phrases.all[-1].recording and not talker.queue)
    assert (talker.phrases.all[-1].text, app.state) == ("My recording", State.READY)

    fake_devices.connected = False
    talker.recorder.record(Phrase("Nothing"))
    app.settle()
    assert (len(talker.phrases.all), talker.recorder.microphone) == (7, None)


def test_a_recording_plays_while_no_voice_can_speak(app, view, fake_devices, recording):
    talker = app.session.talker
    talker.recorder.take_file(Phrase("Hello"), recording)
    app.settle()
    talker.voice.is_ready = False
    talker.say_phrase(talker.phrases.all[-1])
    assert len(heard(app, fake_devices)) > 10 * RATE_HZ


@pytest.mark.parametrize("is_small", [False, True])
def test_tab_leaves_the_box_and_reaches_every_button(app, view, is_small):
    if is_small:
        app.window.show_talk_window()
        view = app.window.talk_window.view
        app.press("End", view.line)
    app.session.talker.say("forever")
    reached = []
    while (focused := QApplication.focusWidget()) not in reached:
        reached.append(focused)
        app.press("Tab", focused)
    assert reached[:5] == [view.line, view.speak, view.stop, view.again, view.enlarge]
    sound, phrases = view.sound, view.boards.currentWidget().buttons
    assert {view.output, view.boards.cornerWidget(), sound.voice, sound.volume.slider, *phrases} <= set(reached)
    assert view.line.text() == ""


def test_the_box_grows_and_shrinks_and_the_phrases_stay_where_they_are(app, view):
    app.window.resize(680, 700)
    for _ in range(4):  # Each nested layout settles in a turn of its own.
        let_pass()
    height, phrases = view.line.height(), view.boards.geometry()
    view.line.insertPlainText("Several words to fill the box. " * 3)
    wait(lambda: view.line.height() > 1.5 * height)
    wait(lambda: view.line.verticalScrollBar().maximum() == 0)
    wait(lambda: view.boards.geometry() == phrases)
    app.session.talker.say("Earlier.")
    app.press("Up")
    assert view.line.text().startswith("Several")  # It moved a row up.
    keys(view, "\r")
    wait(lambda: view.line.height() == height)


def test_completions_are_taken_by_key_or_click_and_never_by_enter(app, view, monkeypatch):
    said = []
    monkeypatch.setattr(QAccessible, "isActive", lambda: True)
    monkeypatch.setattr(QAccessible, "updateAccessibility", lambda event: said.append(event.message()))
    keys(view, "My fri")
    first, second, *_ = labels(view)
    fire_timers(view.line)
    app.press("Down")
    app.press("Right")
    assert (view.line.text(), said) == (f"My {second} ", [first, second, f"My {second} "])
    app.press("Ctrl+Z")
    app.press("End")
    app.press("Left")
    assert (view.line.text(), labels(view)) == ("My fri", [])
    app.press("Right")
    click(view.line.completions.buttons[0])
    keys(view, "hel\r")
    assert app.session.talker.last_line == f"My {first} hel"


def test_an_input_method_keeps_its_keys_and_its_text_is_completed(app, view):
    def compose(preedit, commit):
        event = QInputMethodEvent(preedit, [])
        event.setCommitString(commit)
        QApplication.sendEvent(view.line, event)

    compose("", "去医")
    assert labels(view)[0] == "医院"
    compose("sheng", "")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(view.line, key)
    assert (view.line.text(), labels(view), app.session.talker.last_line) == ("去医", [], "")


def test_nothing_is_learnt_from_a_pasted_line_or_without_a_history(app, view):
    def is_known(word):
        view.line.set_text(f"a {word[:3]}")
        found = word in labels(view)
        view.line.set_text("")
        return found

    QGuiApplication.clipboard().setText("xqzpassword")
    app.press("Ctrl+V")
    keys(view, "\rzyxtyped\r")
    assert (is_known("xqzpassword"), is_known("zyxtyped")) == (False, True)
    app.services.preferences.change(talk_history=False)
    keys(view, "qqqunkept\r")
    assert (is_known("qqqunkept"), is_known("zyxtyped"), is_known("because")) == (False, False, True)
    app.press("Ctrl+V")
    keys(view, "\r")
    wait(lambda: not app.session.talker.queue)
    assert "password" not in view.caption.text


def test_the_words_are_loaded_once_and_off_the_windows_thread(app, monkeypatch):
    threads = []
    monkeypatch.setattr(Vocabulary, "load", lambda: threads.append(threading.current_thread()) or Vocabulary({}))
    app.go("talk")
    app.window.show_talk_window()
    app.settle()
    assert len(threads) == 1
    assert threads[0] is not threading.main_thread()


def test_both_windows_show_the_voice_speed_and_volume_and_every_button_has_a_label(app, view):
    app.window.show_talk_window()
    small = app.window.talk_window.view
    small.sound.volume.set_value(0)
    assert (view.sound.volume.value, app.services.preferences.values.volume) == (0, 1)
    for each in (view, small):
        assert all(part.isVisible() for part in (each.sound.voice, each.sound.speed, each.sound.volume, each.output))
        assert "volume is at zero" in each.status.text()
        phrases = each.boards.currentWidget().buttons
        assert all(b.text().strip() for b in each.findChildren(QPushButton) if b.isVisible() and b not in phrases)


def test_the_first_opening_is_calm_with_no_model_speaker_or_keys(fake_devices, open_window, monkeypatch, home):
    def refuse(*_):
        raise DeviceError("Ctrl+Alt+H is taken")

    monkeypatch.setenv("HWAMEI_MODELS", str(home / "no models"))
    monkeypatch.setattr(GlobalKeys, "apply", refuse)
    monkeypatch.setattr(routing, "remove_microphone", lambda: None)
    fake_devices.connected = False
    app = open_window()
    control = ExternalControl(app.session.talker, print, print)
    try:
        view = app.go("talk").view
        app.settle()
        assert [notice for notice in app.services.notices.shown if notice.is_problem] == []
        assert view.caption.text.startswith("Download the voice first")
        assert view.status.text() == "No speaker is connected. Connect one to be heard."
        assert "is taken" in str(app.session.talker.global_keys_fault)
    finally:
        control.close()
