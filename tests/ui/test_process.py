"""The window as a process of its own."""

import os
import subprocess
import sys

import pytest

from hwamei.ui.core.machine import State
from support.window import wait

# Runs the real program, types into it once it is up, and leaves a worker in a call that never returns.
STUCK = """
import sys, time
from PySide6.QtCore import QTimer
from hwamei.ui import application
from hwamei.ui.shell import launch
from hwamei.ui.shell import main_window

show, begin = main_window.MainWindow.show, launch.Launch._begin
main_window.MainWindow.show = lambda self: (print("numpy" in sys.modules, flush=True), show(self))

def begin_and_get_stuck(self, studio):
    begin(self, studio)
    self._session.services.tasks.start(lambda job: time.sleep(3600))
    QTimer.singleShot(50, lambda: type_and_leave(self._window))

def type_and_leave(window):
    window.workspace.commands.library.new.trigger()
    window.workspace.show_place()
    window.workspace.page.editor.insertPlainText("Unsaved 字")
    if sys.argv[1] == "close":
        window.close()

launch.Launch._begin = begin_and_get_stuck
sys.exit(application.main())
"""


def start(tmp_path, ending):
    environment = {**os.environ, "HWAMEI_MODELS": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
    return subprocess.Popen([sys.executable, "-c", STUCK, ending], env=environment, stdout=subprocess.PIPE, text=True)


def test_it_shows_before_the_heavy_imports_and_exits_though_a_worker_is_stuck(tmp_path, home):
    with start(tmp_path, "close") as process:
        try:
            # On Windows, ONNX Runtime has to load before Qt.
            assert process.communicate(timeout=120)[0].split() == [str(sys.platform == "win32")]
        finally:
            process.kill()
    assert process.returncode == 0
    assert [path.read_text("utf-8") for path in home.glob("documents/*/text.txt")] == ["Unsaved 字"]
    assert (home / "hwamei.log").read_text() == ""


def test_the_text_survives_being_killed(tmp_path, home, tone_engine, open_window):
    with start(tmp_path, "stay") as process:
        try:
            wait(lambda: list(home.glob("documents/[!.]*/text.txt")))
        finally:
            process.kill()
    app = open_window()
    wait(lambda: app.text)
    assert (app.text, app.notices) == ("Unsaved 字", [])


@pytest.mark.parametrize("state", [State.RECORDING, State.EXTRACTING, State.SYNTHESIZING, State.PLAYING, State.PAUSED])
def test_closing_in_any_state_ends_every_thread_and_device(
    app, tone_engine, fake_devices, recording, monkeypatch, state
):
    fake_devices.speed, cloner = 0.01, app.session.voice_controllers.cloner
    if state is State.RECORDING:
        app.dialog(app.commands.voices.clone).record_step.record.click()
    elif state is State.EXTRACTING:
        monkeypatch.setattr(tone_engine, "enrol", lambda reference, job: job.sleep(3600))
        cloner.import_file(recording)
        wait(lambda: cloner.recording)
        cloner.create("Me", consent=True, fetch_recogniser=False)
    else:
        app.speak("One two three. " * 100)
        if state is not State.SYNTHESIZING:
            app.reach(State.PLAYING)
        if state is State.PAUSED:
            app.commands.read.speak.trigger()
    assert app.state is state
    assert app.close()
    assert fake_devices.streams == set()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a screen")
@pytest.mark.parametrize("platform", ["", "no-such-platform"])
def test_a_window_that_cannot_open_is_one_line(platform):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    environment["QT_QPA_PLATFORM"] = platform
    result = subprocess.run([sys.executable, "-m", "hwamei"], env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert [line[:7] for line in result.stderr.splitlines()] == ["hwamei:"]
