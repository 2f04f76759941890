"""The real audio path, on a private sound server that is killed and brought back."""

import pytest
import soundfile

from hwamei.ui.core.machine import State
from support.virtual_audio import no_audio_devices, virtual_audio  # noqa: F401
from support.window import click, wait


@pytest.fixture
def app(tone_engine, open_window):
    driver = open_window()
    driver.reach(State.READY)
    return driver


def test_the_take_survives_the_sound_server(virtual_audio, app, speech):  # noqa: F811
    step = app.dialog(app.commands.voices.clone).record_step
    click(step.record)
    wait(lambda: app.session.voice_controllers.cloner.microphone.duration_s)
    virtual_audio.speak(speech)
    wait(lambda: (app.session.voice_controllers.cloner.microphone.waveform() > 0).sum() * 0.05 > 3.2)
    virtual_audio.kill()
    assert app.told("That much is kept")
    assert wait(lambda: app.session.voice_controllers.cloner.recording).excerpt.duration_s > 3.2
    app.click("Record again")
    click(step.record)
    wait(lambda: any("No microphone" in notice or "cannot be opened" in notice for notice in app.notices))
    virtual_audio.start()
    click(step.record)
    wait(lambda: app.session.voice_controllers.cloner.microphone.duration_s)


def test_the_place_survives_the_sound_server(virtual_audio, app):  # noqa: F811
    second = "Then comes a second sentence that goes on and on for a good while longer than that."
    app.speak(f"Short. {second} Last.")
    wait(lambda: app.marked == second)
    virtual_audio.kill()
    assert app.told("The speaker was lost")
    assert (app.state, app.marked) == (State.READY, second)
    virtual_audio.start()
    with virtual_audio.capture() as heard:
        app.click("Continue")
        wait(lambda: heard.first_sound_at)
    assert app.marked == second
    assert app.services.notices.shown == []


def test_with_no_device_a_file_can_still_be_cloned_and_speech_saved(no_audio_devices, app, recording, tmp_path):  # noqa: F811
    app.speak("Hello there.")
    assert app.told("No speaker was found")
    app.clone(recording)
    app.dialog(app.commands.library.export).folder.setText(str(tmp_path))
    app.dialog().name.setText("saved")
    app.click("Export")
    app.told("Saved")
    assert soundfile.info(tmp_path / "saved.wav").duration > 0.39
