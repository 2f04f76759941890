"""`hwamei talk` as a process, with the real models, real key presses under Xvfb, and a private sound server."""

import json
import subprocess
import sys

from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.recognition.recogniser import Recogniser
from hwamei.studio.enrolment.transcripts import agreement
from hwamei.system import paths
from support.keyboard import screen  # noqa: F401
from support.virtual_audio import virtual_audio, wait_until  # noqa: F401

LINES = ["Good morning, everyone.", "The report is nearly ready.", "I will send it after lunch."]
TALK = [sys.executable, "-m", "hwamei", "talk"]


def xdotool(*words):
    return subprocess.check_output(["xdotool", *words], text=True, timeout=120).strip()


def window_named(title):
    """A search fails if any window closes meanwhile, so each is looked for only as it opens."""
    return xdotool("search", "--sync", "--limit", "1", "--onlyvisible", "--name", f"^{title}$")


def focus(window_id):
    xdotool("windowfocus", "--sync", window_id)


def is_speaking(audio):
    return bool(audio.pactl("list", "short", "sink-inputs"))


def test_three_quick_lines_reach_a_meeting_in_order(private_models, virtual_audio, screen, home):  # noqa: F811
    audio, settings = virtual_audio, home / "settings.json"
    settings.write_text('{"format": 1, "interface_language": "en"}')
    with subprocess.Popen(TALK) as window:
        try:
            focus(talk := window_named("Hwamei Talk"))
            xdotool("key", "ctrl+o")
            focus(window_named("Output and options"))
            xdotool("key", "Tab", "Tab", "space")
            wait_until(lambda: "talk_output" in json.loads(settings.read_bytes()))
            xdotool("key", "Escape")
            focus(talk)
            with audio.capture(source="hwamei_microphone") as meeting, audio.capture() as room:
                # The last line is a long silence, which shows that the three are over and gives the stop key its work.
                xdotool("type", "--delay", "5", "\r".join([*LINES, "[[pause 60s]]", ""]))
                meeting.wait_for_sound(120)
                seen = set()

                def has_reached_the_silence():
                    seen.update(line.split()[0] for line in audio.pactl("list", "short", "sink-inputs").splitlines())
                    meeting.let_pass(0.1)
                    return len(seen) > len(LINES)

                wait_until(has_reached_the_silence, 120)
            xdotool("windowfocus", xdotool("search", "--maxdepth", "0", "--name", ""))
            xdotool("key", "ctrl+alt+k")
            wait_until(lambda: not is_speaking(audio))
            assert subprocess.run(TALK, timeout=60).returncode == 0
            focus(talk)
            xdotool("key", "ctrl+w")
            assert window.wait(60) == 0
        finally:
            window.kill()
    assert "hwamei" not in audio.pactl("list", "short", "modules")
    assert not room.samples.any()
    assert (home / "hwamei.log").read_text() == ""
    heard = Recogniser(ModelStore(paths.models_folder()), 0, Job()).transcribe(meeting.sound(), Job(), "en").text
    assert agreement(" ".join(LINES), heard) >= 0.8, heard
    places = [heard.lower().find(word) for word in ("morning", "report", "lunch")]
    assert 0 <= places[0] < places[1] < places[2], heard
