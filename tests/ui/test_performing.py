"""Performing a sentence in the window, on the real model."""

import re

import numpy as np
import pytest

from hwamei.ui.core.machine import State
from support.fake_device import RATE_HZ
from support.performing import LINES, longest_pause_s, odd_take
from support.window import click, wait

LINE = LINES["en"]
TAG = re.compile(r"\[\[performance [0-9a-f]{8}\]\]")


@pytest.fixture
def window(fake_devices, open_window):
    # These devices run ten times too fast, so a line that began with the tone's end would lose its first words.
    room = np.random.default_rng(0).normal(0, 1e-4, 3 * RATE_HZ).astype(np.float32)
    fake_devices.spoken = np.concatenate([room, odd_take("en").clip.samples])
    driver = open_window()
    driver.reach(State.READY)
    driver.write(f"Listen. {LINE}")
    driver.select("boat", keep=False)
    driver.settle()
    return driver


def faults(driver):
    return [
        mark.format.toolTip() for mark in driver.editor.document().begin().layout().formats() if mark.format.toolTip()
    ]


def test_a_line_is_performed_heard_kept_outdated_and_removed(window, fake_devices, open_window):
    window.press("Ctrl+Shift+D", window.editor)
    dialog = window.dialog()
    assert (dialog.sentence.text(), window.state) == (LINE, State.RECORDING)
    wait(lambda: TAG.search(window.text))  # The silence after the line ends the recording.
    performed = window.text
    assert (TAG.sub("|", performed), window.dialogs) == (f"Listen. |{LINE}", [])
    window.settle()
    assert State.PLAYING in window.states
    window.close()

    window = open_window()
    wait(lambda: window.text == performed)
    chunks = window.studio.speech.speak(performed[len("Listen. ") :], window.services.speech_options(None, None))
    assert longest_pause_s(np.concatenate([chunk.samples for chunk in chunks])) > 0.5
    window.select("boat")
    window.type("ship")
    assert "no longer applies" in wait(lambda: faults(window))[0]
    window.editor.undo()
    wait(lambda: not faults(window))
    window.command("remove_performance").trigger()
    assert window.text == f"Listen. {LINE}"
    window.editor.undo()
    assert window.text == performed


def test_other_words_change_nothing_and_it_can_be_recorded_again(window, fake_devices):
    window.select("Listen", keep=False)
    dialog = window.dialog(window.command("perform"))
    assert "little boat" in window.told("does not match").lower()
    assert (window.text, window.state) == (f"Listen. {LINE}", State.READY)

    fake_devices.spoken = fake_devices.spoken[:2000]
    click(dialog.confirm)
    assert window.state is State.RECORDING
    click(dialog.confirm)
    window.told("No speech")

    click(dialog.confirm)
    dialog.reject()
    window.settle()
    assert (window.text, window.state, fake_devices.streams) == (f"Listen. {LINE}", State.READY, set())


def test_the_recogniser_is_not_downloaded_unasked(window, monkeypatch):
    models = window.studio.models
    monkeypatch.setattr(models, "missing_recogniser", lambda: models.store.model("whisper-base"))
    assert "291 MB" in window.dialog(window.command("perform")).download.text()
    assert window.state is State.READY


def test_another_engine_is_refused_before_recording(app):
    app.write(LINE)
    app.command("perform").trigger()
    app.told("cannot follow a performance")
    assert (app.dialogs, State.RECORDING in app.states) == ([], False)
