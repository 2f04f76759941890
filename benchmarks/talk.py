"""Times Talk from Enter, or a phrase's key, to the first sound in the Hwamei microphone: idle, and beside long work.

    python benchmarks/talk.py [--rounds 10]

Drives the real window with a cloned voice, in a data folder of its own, and records from a private PulseAudio server.
The times include that server's buffers. Exits with status 1 if a phrase's median is over its target.
"""

import argparse
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from hwamei.documents.document import Document
from hwamei.export.request import ExportRequest
from hwamei.studio.cloning.scripts import reading_script
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.system import paths
from hwamei.ui.core.machine import State
from support.virtual_audio import VirtualAudio, running_virtual_audio
from support.window import Driver, let_pass, wait

PHRASE_TARGET_S = 0.05
SERVER_BUFFER_S = 0.035
"""The 25 ms that the sink is asked to hold, and the 10 ms in which the capture arrives."""
PATIENCE_S = 600
TRIES = 3
LINES = {
    "English line": "Could we go back to the last slide for a moment?",
    "Chinese line": "我们能不能再看一下上一页？",
}
PHRASE = "Saved phrase"


def clone_voice(app: Driver, folder: Path) -> None:
    chunks = list(app.studio.speech.speak(reading_script("en"), SpeechOptions()))
    soundfile.write(folder / "voice.wav", np.concatenate([chunk.samples for chunk in chunks]), chunks[0].rate_hz)
    voice = app.clone(folder / "voice.wav")
    app.session.voices.reload(voice)
    wait(lambda: app.session.voices.selected.settings == voice.settings and app.state is State.READY, PATIENCE_S)


def time_to_sound_s(app: Driver, audio: VirtualAudio, case: str) -> tuple[float, bool]:
    """Returns the time to the first sound, and whether long work was still running when it came."""
    line = app.window.talk_window.view.line
    line.set_text(LINES.get(case, ""))
    with audio.capture(source="hwamei_microphone") as meeting:
        # The key must fall anywhere in the other work's blocks, and after that work has got going again.
        let_pass(random.uniform(1, 2))
        pressed_at = time.monotonic()
        QTest.keyClick(line, Qt.Key.Key_F3 if case == PHRASE else Qt.Key.Key_Return)
        wait(lambda: meeting.first_sound_at, PATIENCE_S)
        was_running = bool(app.services.activities.running)
        wait(lambda: not app.session.talker.queue, PATIENCE_S)
    return meeting.first_sound_at - pressed_at, was_running


def time_beside_s(app: Driver, audio: VirtualAudio, case: str, start_work: Callable[[], object] | None) -> float:
    """Times the first sound beside long work. A try counts only if the work outlasts it."""
    running = app.services.activities.running
    for _ in range(TRIES):
        if start_work and not running:
            wait(lambda: not app.services.tasks.count, PATIENCE_S)
            start_work()
            wait(lambda: all(each.progress.done for each in running.values()), PATIENCE_S)
        time_s, was_running = time_to_sound_s(app, audio, case)
        if was_running or not start_work:
            return time_s
    sys.exit(f"The work did not last: {app.notices[-1]}")


def measure(app: Driver, audio: VirtualAudio, folder: Path, rounds: int) -> bool:
    session, is_met = app.session, True
    book = Document(" ".join(f"This is sentence {number} of a long and patient book." for number in range(20_000)))
    request = ExportRequest(folder / "book.wav", SpeechOptions(session.voices.selected), overwrite=True)
    loads = {
        "idle": None,
        "exporting": lambda: session.documents.exports.start(book, request),
        "refining": lambda: session.voice_controllers.refiner.refine(session.voices.selected),
    }
    print(f"{'':24}{'median':>9}{'worst':>9}")
    for load, start in loads.items():
        for case in (*LINES, PHRASE):
            times_s = [time_beside_s(app, audio, case, start) for _ in range(rounds)]
            median_s = statistics.median(times_s)
            print(f"{f'{case}, {load}':24}{median_s * 1000:6.0f} ms{max(times_s) * 1000:6.0f} ms", flush=True)
            is_met = is_met and (case != PHRASE or median_s <= PHRASE_TARGET_S + SERVER_BUFFER_S)
        for activity in session.services.activities.running.values():
            activity.job.cancel()
        wait(lambda: not session.services.tasks.count, PATIENCE_S)
    print(f"A phrase's target: {PHRASE_TARGET_S * 1000:.0f} ms, plus {SERVER_BUFFER_S * 1000:.0f} ms for the server")
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=10)
    arguments = parser.parse_args()
    random.seed(0)
    os.environ["HWAMEI_MODELS"] = str(paths.models_folder())
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with tempfile.TemporaryDirectory() as name, running_virtual_audio() as audio:
        app = Driver(Path(name) / "home")
        try:
            app.reach(State.READY, PATIENCE_S)
            clone_voice(app, Path(name))
            app.window.show_talk_window()
            app.session.talker.outputs.lead_into_call()
            wait(lambda: app.services.preferences.values.talk_output and not app.services.tasks.count, PATIENCE_S)
            return int(not measure(app, audio, Path(name), arguments.rounds))
        finally:
            app.close()
            application.quit()


if __name__ == "__main__":
    sys.exit(main())
