import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from hwamei.studio.cloning.scripts import RECORDING_S, reading_script
from hwamei.ui.core.machine import State
from hwamei.ui.voices.controllers.cloner import OVERTIME_S
from support.fake_device import RATE_HZ
from support.made_speech import made_speech
from support.window import click, wait


def record(app, fake_devices, speed=40):
    fake_devices.speed = speed
    dialog = app.dialog(app.commands.voices.clone)
    click(dialog.record_step.record)
    return dialog


def test_record_listen_consent_name_and_find_it_after_a_restart(app, fake_devices, open_window, tone_engine):
    app.states.clear()
    dialog = record(app, fake_devices)
    assert dialog.record_step.script.toPlainText() == reading_script("en")
    recorded = wait(lambda: app.session.voice_controllers.cloner.recording)
    assert RECORDING_S <= recorded.duration_s < RECORDING_S + OVERTIME_S
    assert "will do well" in dialog.review_step.advice.text()
    app.settle()
    fake_devices.played.clear()
    click(dialog.review_step.listen)
    app.settle()
    assert len(fake_devices.heard) == np.count_nonzero(recorded.excerpt.samples)
    assert not dialog.confirm.isEnabled()
    click(dialog.consent)
    click(dialog.recogniser)
    dialog.name.setText("<b>小雨</b> & 😀")
    click(dialog.confirm)
    wait(lambda: app.session.voices.selected.kind == "recorded")
    assert [state for state in app.states if state is not State.READY][:4] == [
        State.RECORDING,
        State.SYNTHESIZING,
        State.PLAYING,
        State.EXTRACTING,
    ]
    assert not app.dialogs
    assert app.session.voices.selected.transcript == reading_script("en")
    app.close()
    assert open_window().session.voices.selected.name == "<b>小雨</b> & 😀"


def test_the_countdown_waveform_and_level_are_live_and_stop_ends_early(app, fake_devices):
    step = record(app, fake_devices, speed=6).record_step
    wait(lambda: step.level.share > 1 / 3 and step.waveform.duration_s > 4)
    assert int(step.countdown.text().split()[0]) <= 10
    fake_devices.speed = 1
    click(step.record)
    assert 4 < wait(lambda: app.session.voice_controllers.cloner.recording).duration_s < RECORDING_S


def test_a_slow_reader_may_finish_but_not_go_on_for_ever(app, fake_devices):
    fake_devices.spoken = np.tile(made_speech(3).samples[RATE_HZ // 2 : -RATE_HZ // 2], 15)
    record(app, fake_devices)
    assert RECORDING_S + OVERTIME_S <= wait(lambda: app.session.voice_controllers.cloner.recording).duration_s < 30


def test_a_failed_second_recording_and_closing_the_dialog_keep_the_first(app, fake_devices):
    dialog = record(app, fake_devices)
    recorded = wait(lambda: app.session.voice_controllers.cloner.recording)
    fake_devices.spoken = np.zeros(0, np.float32)
    click(dialog.review_step.record_again)
    click(dialog.record_step.record)
    assert app.told("only silence")
    app.click("Back to the last recording")
    app.click("Cancel")
    assert app.dialog(app.commands.voices.clone).review_step.isVisible()
    assert app.session.voice_controllers.cloner.recording is recorded


@pytest.mark.parametrize(
    ("samples", "told"), [(np.zeros(5 * RATE_HZ), "silent"), (made_speech(2).samples, "only 2"), (None, "damaged")]
)
def test_an_unusable_file_is_explained(app, tmp_path, samples, told):
    path = tmp_path / "take.wav"
    path.write_bytes(b"not sound")
    if samples is not None:
        soundfile.write(path, samples, RATE_HZ)
    dialog = app.dialog(app.commands.voices.clone)
    click(dialog.record_step.choose)
    app.choose_file(path)
    assert app.told(told)
    assert dialog.record_step.record.isEnabled()
    assert app.session.voice_controllers.cloner.recording is None


def test_the_selection_in_a_long_file_moves_by_pointer_and_keyboard(app, tone_engine, tmp_path):
    parts = [made_speech(20).samples, np.zeros(20 * RATE_HZ), np.clip(made_speech(20, seed=1).samples * 20, -1, 1)]
    soundfile.write(tmp_path / "long.flac", np.concatenate(parts), RATE_HZ)
    app.go("voices")
    app.window.open_path(tmp_path / "long.flac")
    dialog, cloner = app.dialog(), app.session.voice_controllers.cloner
    wait(lambda: cloner.recording)
    waveform, advice = dialog.review_step.waveform, dialog.review_step.advice
    click(dialog.consent)
    click(dialog.recogniser)
    QTest.mouseClick(waveform, Qt.MouseButton.LeftButton, pos=QPoint(round(waveform.x_of(30)), 10))
    wait(lambda: "silent" in advice.text())
    assert not dialog.confirm.isEnabled()
    app.press("End", waveform)
    wait(lambda: "too loud" in advice.text())
    assert cloner.recording.span_s[1] == pytest.approx(60, abs=0.05)
    click(dialog.confirm)
    wait(lambda: app.session.voices.selected.kind == "recorded")
    assert np.abs(app.studio.voices.recording(app.session.voices.selected.id).samples).max() > 0.99


def test_a_name_that_is_taken_keeps_the_dialog_and_the_take(app, recording):
    app.clone(recording, "Me")
    app.go("voices")
    app.window.open_path(recording)
    dialog = app.dialog()
    wait(lambda: app.session.voice_controllers.cloner.recording)
    dialog.name.setText("Me")
    click(dialog.consent)
    click(dialog.confirm)
    assert app.told("already a voice")
    assert dialog.confirm.isEnabled()


def test_cancelling_the_extraction_leaves_no_voice(app, recording, tone_engine, monkeypatch):
    monkeypatch.setattr(tone_engine, "enrol", lambda reference, job: [job.sleep(0.01) for _ in range(6000)])
    app.go("voices")
    app.window.open_path(recording)
    dialog = app.dialog()
    wait(lambda: app.session.voice_controllers.cloner.recording)
    click(dialog.consent)
    click(dialog.recogniser)
    click(dialog.confirm)
    assert app.state is State.EXTRACTING
    shown = [each.text() for each in dialog.findChildren(QPushButton) if each.isVisible() and each.isEnabled()]
    assert shown == ["Cancel"]
    app.click("Cancel")
    app.settle()
    assert app.studio.voices.scan().voices == ()
    assert dialog.confirm.isEnabled()


def test_the_recogniser_is_downloaded_only_after_its_terms_were_shown(app, recording):
    app.go("voices")
    app.window.open_path(recording)
    dialog = app.dialog()
    wait(lambda: app.session.voice_controllers.cloner.recording)
    model = app.studio.models.missing_recogniser()
    assert f"{model.size_bytes / 1e6:.0f} MB. Licence: {model.licence}" in dialog.confirm.accessibleDescription()
