"""The speech server in the window."""

import pytest

from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.ui.core.machine import State
from hwamei.ui.voices.adjust import VoiceDialog
from hwamei.voices.voice import VoiceSettings
from support.qwen_server import qwen  # noqa: F401
from support.window import click, wait

# ruff: noqa: F811


def server_voices(app):
    return [voice.name for voice in app.session.voices.all if voice.settings.engine == "remote"]


def test_a_server_is_connected_and_forgotten_in_the_settings(app, qwen):
    qwen.speakers, qwen.key = ["<b>vivian"], "sesame"
    app.commands.edit_settings(models_first=True)
    app.click("Speech server…")
    dialog = app.dialog()
    dialog.address.setText(qwen.url.removeprefix("http://"))
    assert not qwen.requests
    click(dialog.confirm)
    app.told("needs a key")
    app.settle()
    dialog.key.setText("sesame")
    click(dialog.confirm)
    assert wait(lambda: server_voices(app)) == ["<b>vivian"]
    app.settle()
    assert qwen.url in dialog.state.text() and not dialog.consent.isChecked()
    click(dialog.forget)
    wait(lambda: not server_voices(app))
    assert not dialog.consent.isVisible()


def test_no_recording_leaves_until_the_user_allows_it(app, qwen, recording):
    voice = app.clone(recording)
    app.studio.models.remote.connect(qwen.url, None, None, Job())
    wait(lambda: server_voices(app))
    dialog = VoiceDialog(app.window, app.session.voice_controllers, voice)
    dialog.open()
    dialog.engine.engine.setCurrentIndex(dialog.engine.engine.findData("remote"))
    dialog.engine._fields["description"].setText("slowly")
    click(dialog.preview)
    app.told("May Hwamei send")
    app.settle()
    click(dialog.confirm)
    assert "May Hwamei send" in str(wait(lambda: app.session.voices.fault))
    assert not qwen.bodies("voices")
    dialog = VoiceDialog(app.window, app.session.voice_controllers, app.session.voices.selected)
    dialog.open()
    click(dialog.engine.consent)
    wait(lambda: qwen.registered)
    app.reach(State.READY)
    assert [(body["input"][:5], body["instructions"]) for body in qwen.bodies("speech")] == [("Hello", "slowly")]


def test_a_voice_is_designed_from_one_of_the_servers_and_a_blend_is_refused(app, qwen):
    qwen.speakers = ["vivian", "ryan"]
    app.studio.models.remote.connect(qwen.url, None, None, Job())
    wait(lambda: server_voices(app))
    app.go("voices")
    app.session.voices.want("remote:vivian")
    app.reach(State.READY)
    dialog = app.dialog(app.commands.voices.adjust)
    assert (dialog.blend, dialog.server_voice.currentText()) == (None, "vivian")
    dialog.server_voice.setCurrentText("ryan")
    dialog.engine._fields["description"].setText("slowly")
    click(dialog.confirm)
    wait(lambda: app.session.voices.selected.kind == "designed")
    app.reach(State.READY)
    app.speak("Designed.")
    app.settle()
    sent = qwen.bodies("speech")[-1]
    assert (sent["input"], sent["voice"], sent["instructions"]) == ("Designed.", "ryan", "slowly")
    for other in ("remote:vivian", "tone_en"):
        blended = VoiceSettings("remote", blend={"remote:ryan": 1, other: 1})
        with pytest.raises(InputError, match="cannot be blended"):
            app.studio.voices.design("Two", blended, "en")
        with pytest.raises(InputError, match="cannot be blended"):
            app.studio.voices.adjust(app.session.voices.selected, blended)
