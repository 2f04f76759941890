"""Playing through a ring buffer, which a callback written in C empties without the interpreter's lock.

On Windows and macOS, PortAudio starts its own buffer for writing full of silence, which a first word would wait behind.
"""

from typing import Any

from hwamei.audio.clip import Samples


class RingStream:
    """Stands in for sounddevice's OutputStream, and takes its settings. It is not thread-safe."""

    def __init__(self, *, latency: float, **settings: Any) -> None:
        import rtmixer

        self._mixer = rtmixer.Mixer(latency="low", **settings)
        self.samplerate, self.channels = self._mixer.samplerate, self._mixer.channels
        ring_frames = 1 << round(latency * self.samplerate).bit_length()  # It must be a power of two.
        self._ring = rtmixer.RingBuffer(self.channels * self._mixer.samplesize, ring_frames)
        self.latency = ring_frames / self.samplerate
        self.delay_s = float(self._mixer.latency)
        """How long sound takes from the ring to the ear."""

    @property
    def write_available(self) -> int:
        if not self._mixer.active:
            raise OSError("The speaker has stopped.")
        self._play()
        return int(self._ring.write_available)

    def start(self) -> None:
        self._mixer.start()

    def write(self, block: Samples) -> None:
        self._ring.write(block)
        self._play()

    def abort(self, ignore_errors: bool = True) -> None:
        self._mixer.abort(ignore_errors)
        self._ring.flush()

    def close(self, ignore_errors: bool = True) -> None:
        self._mixer.close(ignore_errors)

    def _play(self) -> None:
        """The callback lets go of the ring whenever that runs dry."""
        if self._ring.read_available and not self._mixer.actions:
            self._mixer.play_ringbuffer(self._ring)
