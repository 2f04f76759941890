"""Hearing a dub as it will be, with its picture, and editing its cues."""

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from hwamei.audio.devices.player import Player
from hwamei.ui.core.machine import State
from support.window import click, wait

TEN_WORDS = "One two three four five six seven eight nine ten."  # Two seconds on the tone engine.
CUES = (1, 2, "A cat 😀."), (3, 4, "We went to"), (4, 5, "the shop."), (5, 5.5, TEN_WORDS), (5.5, 7, "Then home.")


def open_cues(app, folder, *cues):
    blocks = (f"00:00:{start_s:06.3f} --> 00:00:{end_s:06.3f}\n{words}\n\n" for start_s, end_s, words in cues)
    (folder / "film.srt").write_text("".join(blocks), "utf-8")
    return app.open(folder / "film.srt")


def click_cue(app, index):
    QTest.mouseClick(app.editor.gutter, Qt.MouseButton.LeftButton, pos=dict(app.editor.gutter.boxes())[index].center())


def exported(app, folder):
    dialog = app.dialog(app.commands.library.export)
    dialog.folder.setText(str(folder))
    dialog.name.setText("dub.wav")
    click(dialog.confirm)
    app.settle()
    return soundfile.read(folder / "dub.wav", dtype="float32")


@pytest.fixture
def play(app, fake_devices, monkeypatch):
    """Does something that speaks, and gives all that went to the speaker, with its silence."""
    queued, put = [], Player.put
    monkeypatch.setattr(Player, "put", lambda self, samples, job: (queued.append(samples), put(self, samples, job)))
    fake_devices.speed = 100

    def played(action):
        queued.clear()
        action()
        wait(lambda: queued)
        app.settle()
        return np.concatenate(queued)

    return played


def test_speak_plays_what_an_export_writes_from_the_start_or_from_any_cue(app, play, tmp_path):
    open_cues(app, tmp_path, *CUES)
    whole = play(app.speak)
    track, rate_hz = exported(app, tmp_path)
    assert whole == pytest.approx(track, abs=1e-3)

    app.select("the shop", keep=False)
    assert play(app.commands.read.from_cursor.trigger) == pytest.approx(track[3 * rate_hz :], abs=1e-3)
    assert play(lambda: click_cue(app, 2)) == pytest.approx(track[3 * rate_hz : 4 * rate_hz], abs=1e-3)


def test_a_long_wait_for_the_first_cue_is_cut_short_and_the_clock_is_the_films(app, play, fake_devices, tmp_path):
    open_cues(app, tmp_path, (50, 51, "At last."))
    assert len(play(app.speak)) / 24_000 == pytest.approx(4)
    fake_devices.speed = 0.01
    click_cue(app, 0)
    app.reach(State.PLAYING)
    wait(lambda: app.transport._clock.text() == "0:50 / 0:51")


def test_stepping_and_takes_treat_a_sentence_across_cues_as_one(app, play, tone_engine, tmp_path):
    open_cues(app, tmp_path, *CUES)
    for expected in ("We went to the shop.", TEN_WORDS):
        app.commands.read.next.trigger()
        wait(lambda expected=expected: " ".join(app.marked.split()) == expected)
    app.select("shop", keep=False)
    play(app.commands.write.take.trigger)
    assert [(each.spoken, each.take) for each in tone_engine.sentences if each.take > 1] == [
        ("We went to the shop.", 2)
    ]


def test_listening_marks_the_cue_that_is_too_long_apart_from_the_one_that_waits(app, play, tmp_path):
    open_cues(app, tmp_path, *CUES)
    play(app.speak)
    app.button("Too long: 1  ·  Late: 1")
    for _ in range(2):
        app.commands.write.next_cue.trigger()
        assert app.editor.textCursor().block().text() == TEN_WORDS
    app.type("So. ")
    app.button("Check the cues")
