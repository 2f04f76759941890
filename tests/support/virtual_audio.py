"""A private PulseAudio server that stands in for the microphone and the speaker.

Import the fixture into a test module or a conftest.py:

    from support.virtual_audio import virtual_audio

    def test_speaks(virtual_audio):
        with virtual_audio.capture() as heard:
            ...
        assert heard.dropouts() == []

While the fixture is active, this process and its children use the private server as their default devices.
"""

import contextlib
import gc
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.audio.devices import streams
from hwamei.errors import DeviceError

RATE_HZ = 48_000
_RAW_FORMAT = ["--raw", "--format=float32le", f"--rate={RATE_HZ}", "--channels=1"]
_NULL_SINK = f"module-null-sink rate={RATE_HZ} channels=1 format=float32le norewinds=1 sink_name="
_ALSA_DEVICES = """
pcm.!default { type pulse }
ctl.!default { type pulse }
pcm.headset { type pulse device headset }
"""
_SILENCE = 1e-6


class Capture:
    """What a speaker plays. It grows while the `with` block runs."""

    def __init__(self, process):
        self._process = process
        self._blocks = []
        self.first_sound_at = None
        """The `time.monotonic` at which the first sound arrived."""
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def samples(self):
        return np.concatenate([np.zeros(0, np.float32), *self._blocks])

    @property
    def duration_s(self):
        return sum(map(len, self._blocks)) / RATE_HZ

    def sound(self):
        """The capture from its first sound to its last, as a Clip."""
        samples = self.samples
        audible = np.flatnonzero(np.abs(samples) > _SILENCE)
        return Clip(samples[audible[0] : audible[-1] + 1] if len(audible) else samples[:0], RATE_HZ)

    def dropouts(self, shortest_s=0.002):
        """(start_s, length_s) of each run of digital silence within `sound()`. Pauses made of zeros count too."""
        audible = np.flatnonzero(np.abs(self.sound().samples) > _SILENCE)
        lengths = np.diff(audible) - 1
        gaps = np.flatnonzero(lengths >= shortest_s * RATE_HZ)
        return [((audible[gap] + 1) / RATE_HZ, lengths[gap] / RATE_HZ) for gap in gaps]

    def wait_for_sound(self, timeout_s=60):
        wait_until(lambda: self.first_sound_at is not None, timeout_s)

    def let_pass(self, duration_s):
        """Waits until that much more has been captured, or the server has gone."""
        end_s = self.duration_s + duration_s
        wait_until(lambda: self.duration_s >= end_s or not self._reader.is_alive())

    def close(self):
        self._process.kill()
        self._process.wait()
        self._reader.join()
        self._process.stdout.close()

    def _read(self):
        while data := self._process.stdout.read(RATE_HZ // 100 * 4):
            block = np.frombuffer(data, np.float32, len(data) // 4)
            self._blocks.append(block)
            if self.first_sound_at is None and np.any(np.abs(block) > _SILENCE):
                self.first_sound_at = time.monotonic()


class VirtualAudio:
    """The default speaker is the sink "speaker"; the device named "headset" plays to the sink "headset"."""

    def __init__(self, folder):
        self._folder = folder
        self._server = None
        self._talkers = []
        (folder / "alsa.conf").write_text(_ALSA_DEVICES)
        (folder / "client.conf").write_text("autospawn = no\n")
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_SINK": "speaker",
            "PULSE_SOURCE": "microphone.monitor",
            "PULSE_COOKIE": f"{folder}/cookie",
            "PULSE_CLIENTCONFIG": f"{folder}/client.conf",
            "ALSA_CONFIG_PATH": f"{folder}/alsa.conf",
            "JACK_NO_START_SERVER": "1",
        }

    def start(self):
        """Also brings the server back after `kill`."""
        if self._server:
            return
        socket = self._folder / "socket"
        socket.unlink(missing_ok=True)
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"]
        modules = [_NULL_SINK + name for name in ("speaker", "headset", "microphone")]
        modules.append(f"module-native-protocol-unix socket={socket} auth-anonymous=1")
        private = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], str(self._folder))
        private["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={self._folder}/no-bus"
        self._server = self._run(["pulseaudio", *options, *(f"--load={module}" for module in modules)], private)
        wait_until(lambda: self._run(["pactl", "info"], stdout=subprocess.DEVNULL).wait() == 0)

    def kill(self):
        """Both devices vanish, as when the sound server crashes."""
        for process in filter(None, [self._server, *self._talkers]):
            process.kill()
            process.wait()
        self._server, self._talkers = None, []

    def speak(self, clip):
        """Starts to play a Clip into the microphone, and returns the process that does it, to `wait` on."""
        with tempfile.TemporaryFile(dir=self._folder) as sound:
            sound.write(clip.resampled(RATE_HZ).samples.astype("<f4").tobytes())
            sound.seek(0)
            talker = self._run(["pacat", "--device=microphone", "--latency-msec=300", *_RAW_FORMAT], stdin=sound)
        self._talkers.append(talker)
        return talker

    def pactl(self, *words):
        with self._run(["pactl", *words], {"LC_ALL": "C.UTF-8"}, stdout=subprocess.PIPE) as process:
            return process.stdout.read().decode().strip()

    def plug_in(self, sink, title):
        """Returns a function that unplugs it."""
        described = f"sink_properties=\"device.description='{title}'\""
        module = self.pactl("load-module", *(_NULL_SINK + sink).split(), described)
        return lambda: self.pactl("unload-module", module)

    @contextlib.contextmanager
    def capture(self, sink="speaker", *, source=""):
        command = ["parec", f"--device={source or f'{sink}.monitor'}", "--latency-msec=10", *_RAW_FORMAT]
        capture = Capture(self._run(command, stdout=subprocess.PIPE))
        try:
            capture.let_pass(0.01)
            yield capture
            capture.let_pass(0.1)
        finally:
            capture.close()

    def _run(self, command, environment=None, **streams):
        environment = {**os.environ, **self.environment, **(environment or {})}
        return subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL, **streams)


def wait_until(condition, timeout_s=30):
    deadline = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline, f"still waiting after {timeout_s} s"
        time.sleep(0.005)


@contextlib.contextmanager
def running_virtual_audio():
    """For fixtures of a wider scope, and for benchmarks."""
    if sys.platform != "linux":
        pytest.skip("only Linux has this sound server")
    if not all(map(shutil.which, ["pulseaudio", "pactl", "pacat", "parec"])):
        pytest.skip("needs PulseAudio: install pulseaudio, pulseaudio-utils and libasound2-plugins")
    # Not under pytest's tmp_path: the path of a socket may have only about 100 characters.
    with tempfile.TemporaryDirectory(prefix="pulse") as folder:
        audio = VirtualAudio(Path(folder))
        # A collection that walked through all of pytest would hold up the speaker's thread.
        gc.freeze()
        try:
            with pytest.MonkeyPatch.context() as patch:
                for name, value in audio.environment.items():
                    patch.setenv(name, value)
                audio.start()
                # PortAudio reads the environment when it starts.
                streams.refresh()
                yield audio
        finally:
            gc.unfreeze()
            audio.kill()
            with contextlib.suppress(DeviceError):
                streams.refresh()


@pytest.fixture
def virtual_audio():
    with running_virtual_audio() as audio:
        yield audio


@pytest.fixture
def no_audio_devices(tmp_path):
    """A machine with PortAudio but neither microphone nor speaker, whatever this one has."""
    # PortAudio aborts on a configuration that names no device at all.
    (tmp_path / "alsa.conf").write_text(_ALSA_DEVICES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
        patch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
        patch.setenv("JACK_NO_START_SERVER", "1")
        streams.refresh()
        hidden = not streams.speakers() and not streams.microphones()
        if hidden:
            yield
    streams.refresh()
    if not hidden:
        pytest.skip("this system's sound devices cannot be hidden")
