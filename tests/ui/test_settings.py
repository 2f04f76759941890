"""The first run, and the settings."""

import json
import socket
import urllib.request

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from hwamei.models.catalogue import catalogue
from hwamei.studio.enrolment.references import CleanRecording
from hwamei.studio.models import Models
from hwamei.system import paths
from hwamei.ui import theme
from hwamei.ui.core.machine import State
from support.fake_engine import ToneEngine
from support.model_hub import hub, model_of  # noqa: F401
from support.window import click, wait

WEIGHTS = {"weights.bin": bytes(range(256)) * 12_000}


def publish(hub, engine_id):  # noqa: F811
    model = model_of(engine_id, WEIGHTS, engine_id)
    hub.publish(model, WEIGHTS)
    fields = ("id", "title", "engine", "repository", "revision", "licence")
    entry = "".join(f'{name} = "{getattr(model, name)}"\n' for name in fields)
    file = f'{{path = "weights.bin", sha256 = "{model.files[0].sha256}", size_bytes = {model.size_bytes}}}'
    (paths.CATALOGUE / f"{engine_id}.toml").write_text(f"format = 1\n[[model]]\n{entry}file = [{file}]\n")
    catalogue.cache_clear()


@pytest.fixture
def published(tone_engine, add_engine, hub, fake_devices, home, monkeypatch):  # noqa: F811
    """Two engines whose models wait on a hub. Returns the closer one."""
    closer = add_engine(ToneEngine(), id="echo", title="Echo", likeness_rank=10**6)
    for engine_id in ("tone", "echo"):
        publish(hub, engine_id)
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    return closer


@pytest.fixture
def first_run(published, open_window):
    return open_window()


def choose(box, text):
    box.setCurrentText(text)
    assert box.currentText() == text
    box.activated.emit(box.currentIndex())


def test_nothing_is_fetched_before_its_size_and_licence_are_accepted(first_run, hub):  # noqa: F811
    app, card = first_run, first_run.workspace.setup
    app.settle()
    assert (app.state, hub.requests) == (State.IDLE, [])
    assert card.terms.text() == "Tone: 3 MB. Licence: MIT"
    app.click("Download 3 MB")
    app.reach(State.READY)
    app.settle()
    assert card.isHidden()


def test_the_first_start_leads_from_one_button_to_the_new_voice_speaking(
    published,
    open_window,
    hub,  # noqa: F811
    fake_devices,
    speech,
    tone_engine,
    monkeypatch,
):
    monkeypatch.setattr(Models, "missing_recogniser", lambda _: None)
    monkeypatch.setattr(CleanRecording, "find_words", lambda _, expected, *__: expected)
    app = open_window(is_newcomer=True)
    app.settle()
    page = app.page
    shown = [each for each in page.findChildren(QAbstractButton) if each.isVisible()]
    assert (app.place, hub.requests) == ("voices", [])
    assert [each for each in shown if each.property("role") != "link"] == [page.welcome.record]
    assert page.welcome.terms.text().endswith("3 MB, once:\nTone: 3 MB. Licence: MIT")
    fake_devices.spoken, fake_devices.speed = speech.samples, 40
    app.press("Return")
    dialog = app.dialog()
    assert app.services.activities.running
    click(dialog.record_step.record)
    wait(dialog.consent.isVisible)
    click(dialog.consent)
    click(dialog.confirm)
    wait(lambda: any(sentence.text == "Your voice is ready." for sentence in tone_engine.sentences))
    app.settle()
    assert app.window.focusWidget() is page.trial.line
    QTest.keyClicks(page.trial.line, "It is me.")
    app.press("Return")
    app.settle()
    assert tone_engine.sentences[-1].text == "It is me." and tone_engine.speakers[-1].enrolment
    assert not page.welcome.isVisible()
    assert app.go("write").voice.currentText() == "My voice"


def test_a_newcomer_may_take_a_built_in_voice_and_is_not_invited_again(published, open_window):
    app = open_window(is_newcomer=True)
    app.click("Use a built-in voice")
    app.click("Download 3 MB")
    app.reach(State.READY)
    assert app.close()
    assert open_window(is_newcomer=True).page.voices.isVisible()


def test_one_button_fetches_a_closer_engine_for_comparing(first_run, published, recording, tone_engine):
    app = first_run
    app.click("Download 3 MB")
    app.reach(State.READY)
    app.clone(recording)
    dialog = app.dialog(app.commands.voices.closer)
    assert dialog.terms.text() == "Echo: 3 MB. Licence: MIT"
    assert not (dialog.players.isVisible() or app.studio.models.store.is_installed("echo"))
    app.click("Download 3 MB and compare")
    wait(dialog.players.isVisible)
    for name, engine in (("Tone", tone_engine), ("Echo", published)):
        dialog.players.text.setPlainText(f"This is {name}.")
        app.settle()
        app.click(name)
        app.settle()
        assert engine.sentences[-1].text == f"This is {name}."
    assert app.session.voices.selected.settings.engine != "echo"
    app.click("Use Echo")
    wait(lambda: app.session.voices.selected.settings.engine == "echo")


def test_a_download_is_cancelled_fails_and_then_resumes(first_run, hub):  # noqa: F811
    app, hub.faults = first_run, ["stall", 403]
    app.click("Download 3 MB")
    wait(lambda: app.services.activities.running["tone"].progress.done)
    wait(lambda: any(" of 3 MB" in label.text() for label in app.window.findChildren(QLabel)))
    app.click("Cancel")
    app.settle()
    app.click("Download 3 MB")
    assert app.told("Cannot download Tone")
    app.settle()
    app.click("Download 3 MB")
    app.reach(State.READY)
    assert hub.requests[-1][1] > 0


def test_a_model_is_copied_in_found_damaged_and_removed(first_run, tmp_path):
    app = first_run
    (tmp_path / "weights.bin").write_bytes(WEIGHTS["weights.bin"])
    app.click("Mirror or folder…")
    page = app.dialog().models
    click(page.from_folder)
    app.choose_file(tmp_path)
    app.reach(State.READY)
    app.settle()
    click(page.verify)
    assert app.told("are sound")
    app.settle()
    app.studio.models.store.path("tone", "weights.bin").write_bytes(WEIGHTS["weights.bin"][::-1])
    click(page.verify)
    assert app.told("is damaged")
    app.reach(State.IDLE)
    app.settle()
    click(page.remove)
    app.click("Remove it")
    app.settle()
    assert not (app.studio.models.store.folder / "tone").exists()
    assert page.install.isEnabled()


def test_an_engine_that_fails_to_load_is_explained_and_can_be_tried_again(tone_engine, open_window, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(tone_engine, "speak", None)
        app = open_window()
        wait(lambda: "Tone failed" in app.workspace.setup.terms.text())
    assert app.state is State.IDLE
    app.click("Try again")
    app.reach(State.READY)


def test_devices_are_remembered_by_name_and_refreshed(app, fake_devices):
    page = app.dialog(app.commands.settings).general
    app.settle()
    choose(page.speaker, "Headset")
    fake_devices.connected = False
    click(page.refresh)
    wait(lambda: page.speaker.currentText() == "Headset (not connected)")
    assert page.microphone.currentText() == "None found"
    fake_devices.connected = True
    app.click("Close")
    app.speak("Hello.")
    app.settle()
    assert fake_devices.opened == [("output", app.studio.settings.load().speaker)] == [("output", "Headset")]


def test_language_and_theme_change_at_once_without_disturbing_the_speech(app, fake_devices):
    fake_devices.speed = 0.01
    app.speak("One two three four five six seven.")
    app.reach(State.PLAYING)
    dialog = app.dialog(app.commands.settings)
    choose(dialog.general.language, "简体中文")
    wait(lambda: dialog.windowTitle() == "设置")
    choose(dialog.general.theme, "深色")
    wait(lambda: theme.colours() is theme.DARK)
    assert (app.transport.status.text(), app.marked) == ("正在播放", app.text)
    app.click("关闭")
    app.press("Esc")
    app.speak("explode")
    wait(lambda: any("在读“explode”时出错" in label.text() for label in app.window.findChildren(QLabel)))


def test_settings_survive_a_restart(app, open_window):
    app.transport.speed.set_value(1.25)
    app.choose_voice("哼")
    app.commands.write.larger.trigger()
    points = app.editor.font().pointSizeF()
    page = app.dialog(app.commands.settings).models
    page.threads.setValue(1)
    app.close()
    again = open_window()
    assert (again.transport.speed.value, again.session.voices.selected.name) == (1.25, "哼")
    assert (again.editor.font().pointSizeF(), again.studio.settings.load().threads) == (points, 1)


def test_the_server_switch(app, tone_engine):
    page = app.dialog(app.commands.settings).server
    app.dialog().tabs.setCurrentWidget(page)
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        page.port.setValue(occupant.getsockname()[1])
        click(page.switch)
        assert app.told("Cannot listen")
        wait(lambda: not page.switch.isChecked())
    click(page.switch)
    address = wait(page.address.text)
    body = json.dumps({"model": "tts-1", "input": "From outside.", "voice": "Hum", "response_format": "wav"})
    request = urllib.request.Request(f"{address}/audio/speech", body.encode(), {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        assert reply.read().startswith(b"RIFF")
    assert tone_engine.sentences[-1].text == "From outside."
    click(page.switch)
    wait(lambda: not page.address.text())


def test_the_window_says_that_the_settings_are_damaged(tone_engine, fake_devices, open_window, home, monkeypatch):
    monkeypatch.setattr("hwamei.ui.translation._system_language", lambda: "en")
    (home / "settings.json").write_text('{"interface_language": "en",}')
    labels = open_window().window.findChildren(QLabel)
    assert any("is damaged near line 1" in label.text() and label.isVisible() for label in labels)


def test_recent_speech_is_erased_when_none_may_be_kept(app, home):
    app.speak("Something private.")
    app.settle()
    assert list(home.glob("speech-cache/*"))
    app.dialog(app.commands.settings).advanced.cache.setValue(0)
    wait(lambda: not list(home.glob("speech-cache/*")))
