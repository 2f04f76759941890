import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from hwamei.ui.core.machine import State
from support.fake_device import RATE_HZ
from support.fake_engine import WORD_S
from support.window import click, wait

SENTENCES = [
    "One red fish swims 😀 by.",
    "Two blue birds fly away.",
    "𠮷三只小猫在睡觉。",
    "Four green frogs sit still.",
]
TEXT = " ".join(SENTENCES)


def made(engine):
    return [sentence.text for sentence in engine.sentences]


def record_marks(app):
    marks = []
    app.session.read_aloud.spoken_changed.connect(lambda: app.session.read_aloud.spoken and marks.append(app.marked))
    return marks


def pause_in(app, devices, sentence):
    """Plays slowly enough to be caught, even on a busy machine."""
    devices.speed = 2
    wait(lambda: app.marked == sentence and app.state is State.PLAYING)
    app.commands.read.speak.trigger()
    assert app.state is State.PAUSED


def test_each_sentence_is_marked_as_it_is_heard(app, fake_devices):
    fake_devices.speed = 4
    marks = record_marks(app)
    app.states.clear()
    app.type(TEXT)
    app.press("Ctrl+Return")
    app.settle()
    assert app.states == [State.SYNTHESIZING, State.PLAYING, State.READY]
    assert marks == SENTENCES
    assert app.marked == ""
    assert app.transport.waveform.duration_s > 20 * WORD_S


def test_replaying_makes_nothing_and_an_edit_makes_only_its_sentence(app, tone_engine, fake_devices):
    fake_devices.speed = 40
    app.speak(TEXT)
    app.settle()
    first, fake_devices.played = fake_devices.heard, []
    app.speak()
    app.settle()
    assert made(tone_engine) == SENTENCES
    assert np.array_equal(fake_devices.heard, first)
    app.select("blue")
    app.type("yellow")
    app.editor.appendPlainText("\nFive.")
    app.speak()
    app.settle()
    assert made(tone_engine) == [*SENTENCES, "Two yellow birds fly away.", "Five."]


def test_speed_volume_voice_and_seed_change_the_sound(app, tone_engine, fake_devices):
    app.speak("One two three four.")
    app.settle()
    normal, fake_devices.played = fake_devices.heard, []
    app.transport.speed.set_value(2)
    app.transport.volume.set_value(0.5)
    app.speak()
    app.settle()
    assert len(fake_devices.heard) == pytest.approx(len(normal) / 2, rel=0.01)
    assert fake_devices.heard.max() == pytest.approx(normal.max() / 2, rel=0.01)
    app.choose_voice("哼")
    app.speak()
    app.settle()
    app.services.preferences.change(seed=7)
    app.speak()
    app.settle()
    assert len(tone_engine.sentences) == 4


def test_a_new_speed_takes_over_in_the_middle_of_the_text(app, tone_engine, fake_devices):
    fake_devices.speed = 0.2
    app.write(TEXT)
    app.select("birds", keep=False)
    app.press("F6")
    wait(lambda: app.state is State.PLAYING and len(tone_engine.sentences) == 3)
    app.transport.speed.set_value(1.5)
    wait(lambda: len(tone_engine.sentences) == 6)
    assert made(tone_engine) == SENTENCES[1:] * 2


def test_pause_holds_and_resume_loses_nothing(app, fake_devices):
    app.speak("One two three four five six.")
    pause_in(app, fake_devices, "One two three four five six.")
    heard, (stream,) = len(fake_devices.heard), fake_devices.streams
    asked_frames = stream.done
    wait(lambda: stream.done > asked_frames + WORD_S * RATE_HZ)
    assert len(fake_devices.heard) == heard
    app.click("Continue")
    app.settle()
    assert len(fake_devices.heard) == pytest.approx(6 * WORD_S * RATE_HZ, rel=0.01)


def test_stop_keeps_the_place_and_continue_starts_there(app, fake_devices):
    app.speak(TEXT)
    pause_in(app, fake_devices, SENTENCES[1])
    app.press("Esc")
    assert (app.state, app.marked, fake_devices.streams) == (State.READY, SENTENCES[1], set())
    marks, fake_devices.speed = record_marks(app), 4
    app.click("Continue")
    app.settle()
    assert marks == SENTENCES[1:]


def test_an_edit_while_paused_is_heard_on_resuming(app, tone_engine, fake_devices):
    app.speak(TEXT)
    pause_in(app, fake_devices, SENTENCES[1])
    app.select("One")
    app.type("Eleven")
    app.select("green")
    app.type("brown")
    assert app.marked == SENTENCES[1]
    marks, fake_devices.speed = record_marks(app), 4
    app.click("Continue")
    app.settle()
    assert marks == [*SENTENCES[1:3], "Four brown frogs sit still."]


def test_the_mark_follows_typing_during_playback(app, fake_devices):
    fake_devices.speed = 4
    marks = record_marks(app)
    app.speak(TEXT)
    app.type("A new 😀 opening. ")
    app.settle()
    assert marks == SENTENCES


def test_stepping_through_sentences(app, fake_devices):
    app.write("\n\n".join(SENTENCES))
    for keys, expected in ((["F8"] * 2, 2), (["F8"] * 3, 3), (["F7"], 2), (["F7"] * 5, 0)):
        for key in keys:
            app.press(key)
        app.settle()
        assert app.marked == SENTENCES[expected]
    fake_devices.speed = 0.1
    app.speak()
    app.reach(State.PLAYING)
    app.press("F8")
    wait(lambda: app.marked == SENTENCES[1] and app.state is State.PLAYING)
    app.press("F7")
    wait(lambda: app.marked == SENTENCES[0] and app.state is State.PLAYING)


def test_selection_cursor_and_clipboard(app, tone_engine):
    app.write(TEXT)
    app.select("blue birds")
    app.speak()
    app.settle()
    app.select("frogs", keep=False)
    app.press("F6")
    app.settle()
    QGuiApplication.clipboard().setText("From elsewhere.")
    app.press("Ctrl+Shift+V")
    app.settle()
    assert made(tone_engine) == ["blue birds", SENTENCES[3], "From elsewhere."]
    assert app.text == TEXT


def test_continue_goes_on_from_the_place_whatever_is_selected(app, fake_devices):
    app.write(TEXT)
    app.session.read_aloud.step(3)
    app.settle()
    app.select("fish")
    marks, fake_devices.speed = record_marks(app), 4
    app.click("Continue")
    app.settle()
    assert marks == SENTENCES[3:]
    assert app.transport.speak.accessibleName() == "Selection"


@pytest.mark.parametrize("keys", ["Ctrl+Shift+V", "Shift+F6"])
def test_steps_and_speed_stay_within_the_clipboard_or_the_selection(app, tone_engine, fake_devices, keys):
    def sentence_heard():
        reading = app.session.read_aloud._reading
        return app.state is State.PLAYING and reading.snapshot.text[slice(*reading.here)]

    passage, fake_devices.speed = "Alpha is first. Beta is last.", 0.05
    app.write(f"Before. The place. {passage} After.")
    app.press("F8")
    app.settle()
    place = app.session.text.place
    app.select(passage)
    QGuiApplication.clipboard().setText(passage)
    for key, sentence in ((keys, "Alpha is first."), ("F8", "Beta is last."), ("F7", "Alpha is first.")):
        app.press(key)
        wait(lambda sentence=sentence: sentence_heard() == sentence)
    app.press("F8")
    app.press("F8")
    wait(lambda: sentence_heard() == "Beta is last.")
    count = len(tone_engine.sentences)
    app.transport.speed.set_value(1.5)
    wait(lambda: made(tone_engine)[count:] == ["Beta is last."])
    app.press("Esc")
    assert set(made(tone_engine)) == {"Alpha is first.", "Beta is last."}
    assert app.session.text.place == place


def test_a_click_on_the_waveform_seeks_without_making_anything(app, tone_engine, fake_devices):
    app.speak("One two three four five. Six seven eight nine ten.")
    app.settle()
    waveform, timeline, fake_devices.played = app.transport.waveform, app.session.read_aloud.timeline, []
    second_s = timeline.duration_s - timeline.at(timeline.duration_s - 0.01)[1] - 0.01
    point = QPoint(round(waveform.x_of(second_s + 2 * WORD_S)), 10)
    QTest.mouseClick(waveform, Qt.MouseButton.LeftButton, pos=point)
    app.settle()
    assert len(fake_devices.heard) / RATE_HZ == pytest.approx(3 * WORD_S, abs=0.02)
    assert len(tone_engine.sentences) == 2


@pytest.mark.parametrize("text", ["", " \n ", "……", "Привет"])
def test_nothing_to_say_is_explained(app, text):
    app.speak(text)
    assert app.told("nothing to say")
    app.reach(State.READY)


@pytest.mark.parametrize("word", ["explode", "garbage"])
def test_a_failing_sentence_is_named_after_those_before_it_are_heard(app, fake_devices, word):
    app.speak(f"All is well. Now {word} here.")
    assert app.told(f"Now {word} here.")
    assert app.state is State.READY
    assert np.abs(fake_devices.heard).max() < 0.2
    assert len(fake_devices.heard) > 2.9 * WORD_S * RATE_HZ


def test_a_million_characters_are_read_lazily_and_kept_in_view(app, tone_engine, fake_devices, tmp_path):
    book = tmp_path / "book.txt"
    book.write_text("".join(f"Sentence number {n} of the 😀 book. " for n in range(30_000)), encoding="utf-8")
    app.open(book, "write")
    assert app.editor.document().characterCount() > 1_000_000
    app.select("number 29000 ", keep=False)
    app.editor.verticalScrollBar().setValue(0)
    fake_devices.speed = 0.5
    app.commands.read.from_cursor.trigger()
    app.reach(State.PLAYING)
    assert app.marked == "Sentence number 29000 of the 😀 book."
    assert app.editor.viewport().rect().contains(app.editor.cursorRect(app.editor.extraSelections()[0].cursor))
    click(app.transport.stop)
    app.settle()
    assert len(tone_engine.sentences) < 40
