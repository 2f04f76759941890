"""From the sound check to a voice that speaks, and what a newcomer meets next."""

import threading

import numpy as np
import pytest
from PySide6.QtGui import QColor

from hwamei.audio.devices import player, streams, tones
from hwamei.engines import registry
from hwamei.errors import DeviceError
from hwamei.ui import theme
from hwamei.ui.core.machine import State
from hwamei.ui.widgets.avatar import contrast, initials, voice_colour
from hwamei.ui.widgets.progress import ProgressLine
from hwamei.voices.library import VoiceLibrary
from hwamei.voices.recording import to_flac
from hwamei.voices.voice import Voice, VoiceSettings
from support.fake_device import RATE_HZ
from support.window import click, let_pass, wait


@pytest.fixture
def two_microphones(fake_devices, monkeypatch):
    monkeypatch.setattr(streams, "microphones", lambda: ["Desk", "Headset"] * fake_devices.connected)


def choose(box, text):
    box.setCurrentIndex(wait(lambda: box.findText(text) + 1) - 1)
    box.activated.emit(box.currentIndex())


def pitch_hz(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE_HZ / len(samples)


@pytest.mark.parametrize("command", ["clone", "teach"])
def test_the_chosen_microphone_is_live_until_the_dialog_closes(app, fake_devices, two_microphones, recording, command):
    if command == "teach":
        app.clone(recording)
    fake_devices.spoken = np.tile(fake_devices.spoken, 20)
    step = app.dialog(app.command(command)).record_step
    choose(step.microphone, "Headset")
    wait(lambda: fake_devices.opened[-1:] == [("input", "Headset")] and step.level.share > 1 / 3)
    assert (app.state, step.waveform.duration_s) == (State.READY, 0)
    assert app.studio.settings.load().microphone == "Headset"
    app.dialog().reject()
    app.settle()
    assert not fake_devices.streams
    assert app.dialog(app.commands.voices.clone).record_step.microphone.currentText() == "Headset"


def test_a_muted_or_missing_microphone_is_explained_before_recording(app, fake_devices, speech):
    fake_devices.spoken = np.zeros(0, np.float32)
    step = app.dialog(app.commands.voices.clone).record_step
    wait(lambda: "only silence" in step.fault.text())
    fake_devices.connected = False
    wait(lambda: step.microphone.currentText() == "None found")
    assert step.fault.isVisible() and app.notices == []
    fake_devices.connected, fake_devices.spoken = True, speech.samples
    click(step.refresh)
    wait(step.fault.isHidden)


def test_tones_sound_before_and_after_the_take_and_not_during_it(app, fake_devices, monkeypatch):
    cloner, play, taken_s = app.session.voice_controllers.cloner, tones.play_tone, []

    def play_and_look(notes_hz, *others):
        play(notes_hz, *others)
        taken_s.append(cloner.microphone and cloner.microphone.duration_s)

    monkeypatch.setattr(tones, "play_tone", play_and_look)
    fake_devices.speed = 40
    click(app.dialog(app.commands.voices.clone).record_step.record)
    wait(lambda: cloner.recording)
    app.settle()
    assert taken_s == [0, None]
    notes_hz = [pitch_hz(note) for note in np.array_split(fake_devices.heard, 3)]
    assert notes_hz == pytest.approx([*tones.START_HZ, *tones.STOP_HZ], abs=10)
    assert not fake_devices.streams


def test_recording_needs_no_speaker(app, fake_devices, monkeypatch):
    def refuse(*_):
        raise DeviceError("No speaker was found.")

    monkeypatch.setattr(player, "DeviceStream", refuse)
    fake_devices.speed = 40
    click(app.dialog(app.commands.voices.clone).record_step.record)
    assert wait(lambda: app.session.voice_controllers.cloner.recording).duration_s > 10
    assert app.notices == []


def test_a_clone_ends_with_its_own_voice_and_the_cursor_in_the_text(app, recording, tone_engine, fake_devices):
    app.go("voices")
    let_pass()
    start = app.button("Record a voice…")
    app.press("Space", start)
    dialog = app.dialog()
    app.session.voice_controllers.cloner.import_file(recording)
    wait(lambda: app.session.voice_controllers.cloner.recording)
    click(dialog.recogniser)
    click(dialog.consent)
    click(dialog.confirm)
    wait(lambda: len(fake_devices.heard))
    app.settle()
    assert tone_engine.sentences[0].text == "Your voice is ready."
    assert tone_engine.speakers[-1].enrolment
    assert app.notices[-1].startswith("Your voice is ready.")
    assert not any(info.title in notice for notice in app.notices for info in registry.engine_infos().values())
    assert app.window.focusWidget() is app.page.trial.line


def test_the_focus_goes_to_the_text_when_its_button_disappears(app):
    app.session.write_controllers.add_pronunciation("SQL", "sequel")
    app.press("Space", app.button("Dismiss"))
    assert app.window.focusWidget() is app.editor


@pytest.fixture
def slow_learning(speech, tone_engine, monkeypatch, tmp_path):
    """An archive of the voice Me. Learning it goes on until the event is set."""
    elsewhere = VoiceLibrary(tmp_path / "elsewhere")
    voice = elsewhere.add(Voice("", "Me", "recorded", "en", consent=True), to_flac(speech.between(0, 4)))
    elsewhere.export(voice.id, tmp_path / "me.hwamei")
    enrol, may_end = tone_engine.enrol, threading.Event()

    def enrol_slowly(reference, job):
        tone_engine.references.append(reference)
        while not may_end.is_set():
            job.sleep(0.005)
        return enrol(tone_engine.references.pop(), job)

    monkeypatch.setattr(tone_engine, "enrol", enrol_slowly)
    return tmp_path / "me.hwamei", may_end


def learning_line(app):
    (line,) = wait(lambda: [line for line in app.window.findChildren(ProgressLine) if line.isVisible()])
    assert line.cancel.accessibleDescription().startswith("Learning “Me”")
    return line


@pytest.mark.parametrize("is_in_markup", [False, True])
def test_learning_a_voice_again_shows_and_outlives_a_second_press(app, slow_learning, tone_engine, is_in_markup):
    archive, may_end = slow_learning
    if is_in_markup:
        app.studio.voices.import_file(archive)
    else:
        app.window.open_path(archive)
        learning_line(app)
    app.speak("[[voice Me]]Hello." if is_in_markup else "Hello.")
    learning_line(app)
    wait(lambda: tone_engine.references)
    app.speak()
    app.reach(State.READY)
    app.speak()
    may_end.set()
    app.settle()
    assert len(tone_engine.references) == 1
    assert tone_engine.sentences[-1].text == "Hello." and tone_engine.speakers[-1].enrolment


def test_cancelling_the_learning_ends_the_wait_for_speech(app, slow_learning, tone_engine):
    archive, may_end = slow_learning
    app.studio.voices.import_file(archive)
    app.speak("[[voice Me]]Hello.")
    click(learning_line(app).cancel)
    assert app.told("was cancelled")
    app.settle()
    may_end.set()
    app.speak()
    app.settle()
    assert tone_engine.sentences[-1].text == "Hello."


def test_a_chinese_voice_is_listed_in_chinese_and_found_by_every_name(fake_devices, open_window, monkeypatch, home):
    monkeypatch.setenv("HWAMEI_MODELS", str(home / "no models"))
    panel = open_window().go("voices").voices
    for words in ("云希", "yunxi male", "Yunxi", "zm_yunxi"):
        panel.search.setText(words)
        assert panel.built_in.item(0).text() == "云希"


@pytest.mark.parametrize("name", ["light", "dark", "contrast"])
def test_no_two_built_in_voices_have_the_same_avatar(qapp, name):
    theme.set_theme(name)
    presets = registry.engine_info("kokoro").presets
    badges = [(initials(preset.native_name or preset.name), voice_colour(preset.id)) for preset in presets]
    for index, (letters, colour) in enumerate(badges):
        assert contrast(colour, QColor(theme.colours().surface)) >= 4.5
        for other_letters, other in badges[:index]:
            assert letters != other_letters or 20 < abs(colour.hslHue() - other.hslHue()) < 340


def test_new_voices_get_colours_that_are_far_apart(qapp, tmp_path):
    library = VoiceLibrary(tmp_path)
    settings = VoiceSettings(blend={"af_heart": 1})
    voices = [library.add(Voice("", name, "designed", "en", consent=True, settings=settings)) for name in "ABCD"]
    hues = sorted(voice_colour(voice.id).hslHue() for voice in voices)
    assert np.diff([*hues, hues[0] + 360]).min() > 30
