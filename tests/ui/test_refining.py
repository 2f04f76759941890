import threading

import pytest
import soundfile

from hwamei.errors import StorageError
from hwamei.studio.cloning.scripts import all_scripts
from hwamei.ui.core.machine import State
from hwamei.ui.core.wording import voice_summary
from support.fake_device import RATE_HZ
from support.made_speech import made_speech
from support.window import click, fire_timers, wait


@pytest.fixture
def me(app):
    voice = app.studio.cloning.clone(made_speech(4, seed=5), "Me", transcript="Hello there.")
    app.go("voices")
    app.session.voices.reload(voice)
    wait(lambda: app.session.voices.selected == voice)
    return voice


@pytest.fixture
def may_end(tone_engine):
    """Refining goes on until this is set."""
    event = threading.Event()

    def work(job):
        while not event.wait(0.005):
            job.check()

    tone_engine.while_refining = work
    return event


def further(app):
    return app.session.voices.selected.further_recordings


def read_script(app, dialog, fake_devices, seed):
    script = wait(dialog.record_step.script.toPlainText)
    app.settle()
    fake_devices.spoken, fake_devices.speed = made_speech(13, seed=seed).samples, 40
    click(dialog.record_step.record)
    assert app.state is State.RECORDING
    return script


def test_after_a_clone_refining_is_offered_and_uses_the_rest_of_the_file(app, tone_engine, tmp_path):
    soundfile.write(tmp_path / "long.flac", made_speech(35).samples, RATE_HZ)
    app.clone(tmp_path / "long.flac")
    app.click("Refine")
    assert "MB. Licence" in app.told("Refining needs a download")
    assert not (app.services.activities.running or tone_engine.refinings)
    app.click("Download and refine")
    wait(lambda: app.session.voices.selected.refined)
    assert sum(reference.clip.duration_s for reference in tone_engine.refinings[0][0]) > 31
    assert voice_summary(app.session.voices.selected).startswith("Refined")


def test_the_three_are_heard_side_by_side_and_the_user_goes_back_and_forward(app, me, tone_engine, fake_devices):
    assert not app.commands.voices.compare.isEnabled()
    app.commands.voices.refine.trigger()
    app.click("Compare…")
    for title in ("The recording", "Instant voice", "Refined voice"):
        fake_devices.played = []
        app.click(title)
        app.settle()
        assert len(fake_devices.heard)
    instant, refined = (speaker.enrolment["pitch_hz"] for speaker in tone_engine.speakers[-2:])
    assert (refined - instant, tone_engine.sentences[-1].text) == (10, "Hello there.")
    app.click("Use the instant voice")
    wait(lambda: not (app.dialogs or app.session.voices.selected.refined))
    click(app.dialog(app.commands.voices.compare).confirm)
    wait(lambda: app.session.voices.selected.refined)


def test_an_earlier_refinement_is_heard_and_chosen_in_the_comparison(app, me, tone_engine):
    first = app.studio.cloning.refine(me).voice.refinements
    app.studio.voices.add_recording(me.id, made_speech(3, seed=1), "en", "More.")
    app.studio.cloning.refine(me)
    wait(lambda: len(app.session.voices.selected.refinement_history.get("tone", ())) == 2)
    dialog = app.dialog(app.commands.voices.compare)
    for index in (0, 1):
        dialog.refinement.setCurrentIndex(index)
        app.click("Refined voice")
        app.settle()
    latest, earlier = (speaker.enrolment["pitch_hz"] for speaker in tone_engine.speakers[-2:])
    assert latest - earlier == 10
    click(dialog.confirm)
    wait(lambda: app.session.voices.selected.refinements == first)


def test_reading_goes_on_unbroken_while_a_voice_is_refined_and_when_it_is_done(app, me, may_end, fake_devices):
    app.commands.voices.refine.trigger()
    wait(lambda: [each for each in app.services.activities.running.values() if each.progress.total == 2])
    assert not app.commands.voices.refine.isEnabled()
    fake_devices.speed = 0.1
    app.speak("One two three four five six.")
    app.reach(State.PLAYING)
    source = app.services.playback.source
    may_end.set()
    wait(lambda: app.session.voices.selected.refined)
    fire_timers(app.session.read_aloud)
    assert app.services.playback.source is source


@pytest.mark.parametrize("ending", ["cancelled", "deleted", "no better"])
def test_refining_that_comes_to_nothing_leaves_the_voice_as_it_was(app, me, may_end, tone_engine, ending):
    tone_engine.is_better = False
    app.commands.voices.refine.trigger()
    wait(lambda: tone_engine.refinings)
    {"cancelled": lambda: app.click("Cancel"), "deleted": app.commands.voices.delete.trigger, "no better": may_end.set}[
        ending
    ]()
    app.settle()
    app.commands.voices.undo_delete.trigger()
    app.settle()
    assert app.studio.voices.get(me.id) == me
    assert any("speaks as before" in notice for notice in app.notices) == (ending == "no better")


def test_scripts_are_read_in_both_languages_and_then_refined_from(app, me, fake_devices, tone_engine):
    dialog = app.dialog(app.commands.voices.teach)
    english = read_script(app, dialog, fake_devices, 1)
    wait(lambda: dialog.record_step.script.toPlainText() != english)
    dialog.record_step.language.setCurrentIndex(dialog.record_step.language.findData("zh"))
    wait(lambda: dialog.record_step.script.toPlainText() in all_scripts("zh"))
    chinese = read_script(app, dialog, fake_devices, 2)
    wait(lambda: len(further(app)) == 2)
    assert [(item.language, item.transcript) for item in further(app)] == [("en", english), ("zh", chinese)]
    app.settle()
    click(dialog.confirm)
    app.told("is refined")
    assert [reference.language for reference in tone_engine.refinings[0][0]] == ["en", "en", "zh"]


def test_a_file_is_added_heard_removed_and_brought_back(app, me, recording, fake_devices):
    dialog = app.dialog(app.commands.voices.teach)
    click(dialog.record_step.choose)
    app.choose_file(recording)
    wait(lambda: "has 0:17 of speech" in dialog.held.text())
    app.settle()
    fake_devices.speed = 80
    click(dialog.listen)
    app.settle()
    assert len(fake_devices.heard) > 8 * RATE_HZ
    click(dialog.remove)
    wait(lambda: not further(app))
    app.click("Undo")
    wait(lambda: further(app))


def test_a_take_outlasts_the_dialog_and_a_full_disk(app, me, fake_devices, monkeypatch):
    def refuse(*_):
        raise StorageError("No space.")

    dialog = app.dialog(app.commands.voices.teach)
    with monkeypatch.context() as patch:
        patch.setattr(app.studio.voices, "add_recording", refuse)
        read_script(app, dialog, fake_devices, 1)
        wait(
            lambda: (microphone := app.session.voice_controllers.cloner.microphone) is None or microphone.duration_s > 4
        )
        dialog.reject()
        app.told("not saved yet")
    app.click("Try again")
    wait(lambda: further(app))
