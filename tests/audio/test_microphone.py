import subprocess
import sys

import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.audio.devices import microphone, streams
from hwamei.audio.devices.microphone import Microphone
from hwamei.errors import Cancelled, DeviceError
from hwamei.job import Job
from support.virtual_audio import wait_until


def tone(duration_s):
    return Clip((0.4 * np.sin(2 * np.pi * 440 * np.arange(duration_s * 48_000) / 48_000)).astype(np.float32), 48_000)


def test_a_take_holds_what_was_said_and_shows_it_live(virtual_audio):
    with Microphone() as recorder:
        wait_until(lambda: recorder.duration_s > 0.1)
        assert recorder.level == 0
        talker = virtual_audio.speak(tone(1))
        wait_until(lambda: recorder.level > 0.35)
        talker.wait()
        wait_until(lambda: recorder.level == 0)
        recorder.check()
    take = recorder.recorded()
    assert np.square(take.samples).sum() / take.rate_hz == pytest.approx(0.4**2 / 2, rel=0.02)
    assert np.abs(np.fft.rfft(take.samples)).argmax() / take.duration_s == pytest.approx(440, abs=1)
    assert (recorder.waveform(0.05) > 0.35).sum() == pytest.approx(20, abs=1)


def test_a_timed_take_has_that_length_and_reports_progress(virtual_audio):
    virtual_audio.speak(tone(3))
    progress = []
    assert Microphone().record(0.5, Job(progress.append)).duration_s == 0.5
    assert progress[-1].total == 0.5
    job = Job(lambda _: job.cancel())
    with pytest.raises(Cancelled):
        Microphone().record(10, job)


def test_a_microphone_that_gives_only_zeros_is_explained(virtual_audio, monkeypatch):
    monkeypatch.setattr(microphone, "_ZEROS_ALLOWED_S", 0.2)
    with pytest.raises(DeviceError, match=r"only silence.*privacy"):
        Microphone().record(14, Job())


def test_losing_the_server_keeps_the_take_and_recording_works_when_it_is_back(virtual_audio):
    recorder = Microphone()
    notices = []

    def kill_once_heard(_):
        if recorder.level > 0.35:
            virtual_audio.kill()

    virtual_audio.speak(tone(10))
    take = recorder.record(14, Job(kill_once_heard, notices.append))
    assert take.samples.max() > 0.35
    assert "microphone was lost" in str(notices[0])
    with pytest.raises(DeviceError, match="was lost"):
        recorder.check()
    with pytest.raises(DeviceError, match="microphone"):
        recorder.start()
    assert recorder.stop().duration_s == take.duration_s

    virtual_audio.start()
    assert recorder.record(0.2, Job()).duration_s == 0.2


@pytest.mark.parametrize("read", [lambda _: False, lambda _: 1 / 0], ids=["stalls", "fails unexpectedly"])
def test_a_device_that_stops_giving_sound_counts_as_lost(virtual_audio, monkeypatch, read):
    monkeypatch.setattr(streams, "_STALL_S", 0.3)
    monkeypatch.setattr(streams.DeviceStream, "_read", read)
    with pytest.raises(DeviceError, match="was lost"):
        Microphone().record(14, Job())


def test_a_refresh_finds_new_devices_but_spares_a_recording(virtual_audio):
    virtual_audio.kill()
    streams.refresh()
    assert "headset" not in streams.speakers()
    virtual_audio.start()
    streams.refresh()
    assert "headset" in streams.speakers()
    with Microphone() as recorder:
        streams.refresh()
        wait_until(lambda: recorder.duration_s > 0.2)
        recorder.check()


def test_without_a_microphone_the_message_offers_a_file(no_audio_devices):
    with pytest.raises(DeviceError, match=r"No microphone.*file"):
        Microphone().start()
    assert Microphone().stop().duration_s == 0


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere PortAudio comes in the wheel")
def test_without_portaudio_import_works_and_the_message_has_the_line_to_run():
    program = """
import ctypes.util
ctypes.util.find_library = lambda name: None
from hwamei.audio.devices import microphone
from hwamei.audio.devices import player
from hwamei.errors import DeviceError
try:
    player.Player(24_000).open()
except DeviceError as error:
    print(error)
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "run: sudo " in printed
    assert "portaudio" in printed
