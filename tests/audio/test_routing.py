"""Named sinks and the Hwamei microphone, on a private PulseAudio server."""

import subprocess
import sys
import threading

import numpy as np
import pytest

from hwamei.audio.devices import routing, streams
from hwamei.audio.devices.player import MonitoredPlayer, Player
from hwamei.errors import DeviceError
from support.virtual_audio import RATE_HZ, virtual_audio, wait_until  # noqa: F401

RAMP = np.linspace(0.1, 0.5, RATE_HZ // 2, dtype=np.float32)


@pytest.fixture
def audio(virtual_audio):  # noqa: F811
    return virtual_audio


def test_the_microphone_and_a_monitor_chosen_by_name_both_get_every_sample(audio):
    audio.plug_in("usb", "USB Headset")
    (headset,) = [output for output in routing.outputs() if output.title == "USB Headset"]
    call = routing.call_output()
    assert routing.call_output() == call
    assert audio.pactl("list", "sources").count("Description: Hwamei microphone") == 1
    with (
        audio.capture(source="hwamei_microphone") as meeting,
        audio.capture("usb") as own,
        audio.capture() as room,
        MonitoredPlayer(RATE_HZ, call.name, headset.name) as player,
    ):
        player.put(RAMP)
        player.finish()
    np.testing.assert_array_equal(own.sound().samples, RAMP)
    np.testing.assert_allclose(meeting.sound().samples, RAMP, atol=1e-4)
    assert not room.samples.any()
    routing.remove_microphone()
    assert "hwamei" not in audio.pactl("list", "short", "modules")


def test_the_microphone_of_a_killed_window_is_removed_and_that_of_a_running_one_is_not(audio):
    script = "from hwamei.audio.devices import routing; routing.call_output(); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as window:
        window.stdout.readline()
        routing.remove_microphone()
        before = audio.pactl("list", "short", "modules").count("hwamei.owner")
        window.kill()
    routing.remove_microphone()
    assert (before, audio.pactl("list", "short", "modules").count("hwamei.owner")) == (2, 0)


def test_the_microphone_stays_while_a_call_listens_to_it(audio):
    routing.call_output()
    with audio.capture(source="hwamei_microphone"):
        routing.remove_microphone()
        assert audio.pactl("list", "short", "modules").count("hwamei.owner") == 2
    wait_until(lambda: audio.pactl("list", "short", "source-outputs").count("\n") <= 1)
    routing.remove_microphone()
    assert "hwamei" not in audio.pactl("list", "short", "modules")


def test_a_monitor_that_is_missing_at_opening_leaves_no_stream(audio):
    with (
        pytest.raises(DeviceError, match="cannot be opened"),
        MonitoredPlayer(RATE_HZ, routing.sinks()[0].name, "pulse:gone"),
    ):
        pass
    assert "hwamei-sound" not in [thread.name for thread in threading.enumerate()]
    wait_until(lambda: not audio.pactl("list", "short", "sink-inputs"))


def test_the_default_speaker_is_one_of_those_listed(audio):
    assert [output.is_default for output in routing.speakers()].count(True) == 1


def test_sound_is_never_moved_from_a_sink_that_vanishes(audio):
    unplug = audio.plug_in("usb", "USB Headset")
    with audio.capture() as room:
        with audio.capture("usb") as own:
            player = Player(RATE_HZ, "pulse:usb")
            player.put(np.tile(RAMP, 40))
            own.wait_for_sound()
        unplug()
        with player, pytest.raises(DeviceError, match="lost"):
            player.finish()
        with pytest.raises(DeviceError, match="cannot be opened"):
            Player(RATE_HZ, "pulse:usb").put(RAMP)
    assert not room.samples.any()


def test_without_a_sound_server_the_microphone_says_what_it_needs(audio):
    audio.kill()
    assert routing.sinks() == []
    with pytest.raises(DeviceError, match="pipewire-pulse"):
        routing.call_output()


@pytest.mark.parametrize(
    ("system", "cable", "advice"),
    [
        ("win32", "CABLE Input (VB-Audio Virtual C", "VB-CABLE"),
        ("win32", "Speakers (VB-Audio Virtual Cabl", "VB-CABLE"),
        ("win32", "Haut-parleurs (VB-Audio Virtual", "VB-CABLE"),
        ("win32", "扬声器 (VB-Audio Virtual Cable)", "VB-CABLE"),
        ("darwin", "BlackHole 2ch", "BlackHole"),
    ],
)
def test_elsewhere_a_virtual_cable_is_found_or_named(monkeypatch, system, cable, advice):
    speakers = ["Speakers (Realtek)", "USB Audio Cable"]
    monkeypatch.setattr(routing, "sys", type("System", (), {"platform": system}))
    monkeypatch.setattr(routing, "sinks", list)
    monkeypatch.setattr(streams, "refresh", lambda: None)
    monkeypatch.setattr(streams, "default_speaker", str)
    monkeypatch.setattr(streams, "speakers", lambda: speakers)
    with pytest.raises(DeviceError, match=f"Install {advice}"):
        routing.call_output()
    speakers += ["CABLE In 16ch (VB-Audio Virtual", "BlackHole 64ch"]
    assert routing.call_output().name == speakers[2]
    speakers.append(cable)
    assert routing.call_output().name == cable
