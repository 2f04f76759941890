"""Playing to one sink of PulseAudio or PipeWire, and to no other.

PortAudio cannot name a sink, and the server moves an ordinary stream to the loudspeaker when its own sink goes away.
No Python binding offers the flag that forbids this, so libpulse is called directly.
"""

import ctypes
import functools
import time
from collections.abc import Callable

from hwamei.audio.clip import Samples

PULSE_PREFIX = "pulse:"
"""With a sink's name after it, this is a speaker's name."""

_FLOAT32_LITTLE_ENDIAN = 5
_NO_AUTOSPAWN = 0x1
_DONT_MOVE, _EARLY_REQUESTS = 0x200, 0x4000
_CONTEXT_READY, _STREAM_READY = 4, 2
"""Lower states are on the way there, and higher ones are failures."""
_SERVER_DEFAULT = 2**32 - 1
_CONNECTING_S = 3.0

_POINTER, _INT, _SIZE, _TEXT = ctypes.c_void_p, ctypes.c_int, ctypes.c_size_t, ctypes.c_char_p
_SIGNATURES = {
    "mainloop_new": (_POINTER,),
    "mainloop_get_api": (_POINTER, _POINTER),
    "mainloop_prepare": (_INT, _POINTER, _INT),
    "mainloop_poll": (_INT, _POINTER),
    "mainloop_dispatch": (_INT, _POINTER),
    "mainloop_free": (None, _POINTER),
    "context_new": (_POINTER, _POINTER, _TEXT),
    "context_connect": (_INT, _POINTER, _TEXT, _INT, _POINTER),
    "context_get_state": (_INT, _POINTER),
    "context_disconnect": (None, _POINTER),
    "context_unref": (None, _POINTER),
    "stream_new": (_POINTER, _POINTER, _TEXT, _POINTER, _POINTER),
    "stream_connect_playback": (_INT, _POINTER, _TEXT, _POINTER, _INT, _POINTER, _POINTER),
    "stream_get_state": (_INT, _POINTER),
    "stream_get_device_name": (_TEXT, _POINTER),
    "stream_writable_size": (_SIZE, _POINTER),
    "stream_write": (_INT, _POINTER, _TEXT, _SIZE, _POINTER, ctypes.c_int64, _INT),
    "stream_flush": (_POINTER, _POINTER, _POINTER, _POINTER),
    "stream_unref": (None, _POINTER),
    "operation_unref": (None, _POINTER),
}


class _SampleSpec(ctypes.Structure):
    _fields_ = (("format", ctypes.c_int), ("rate", ctypes.c_uint32), ("channels", ctypes.c_uint8))


class _BufferBytes(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_uint32) for name in ("maxlength", "tlength", "prebuf", "minreq", "fragsize"))


class PulseStream:
    """Plays to one sink, in place of sounddevice's OutputStream. It raises OSError, and is not thread-safe."""

    channels = 1
    _FRAME_BYTES = 4

    def __init__(self, sink: str, rate_hz: int, buffer_s: float, block_s: float) -> None:
        self.samplerate, self.latency = rate_hz, buffer_s
        self._sink = sink.encode(errors="replace")
        self._pulse = _library()
        self._loop = self._pulse.pa_mainloop_new()
        self._context = self._pulse.pa_context_new(self._pulse.pa_mainloop_get_api(self._loop), b"Hwamei")
        self._stream: int | None = None
        try:
            self._connect(block_s)
        except OSError:
            self.close()
            raise

    @property
    def write_available(self) -> int:
        self._exchange()
        self._check()
        return int(self._pulse.pa_stream_writable_size(self._stream)) // self._FRAME_BYTES

    def start(self) -> None:
        """Does nothing, since the stream plays whenever it holds sound."""

    def write(self, block: Samples) -> None:
        data = block.astype("<f4").tobytes()
        if self._pulse.pa_stream_write(self._stream, data, len(data), None, 0, 0) < 0:
            raise OSError("The sink takes no sound.")
        self._exchange()

    def abort(self, ignore_errors: bool = True) -> None:
        if operation := self._pulse.pa_stream_flush(self._stream, None, None):
            self._pulse.pa_operation_unref(operation)
        self._exchange()

    def close(self, ignore_errors: bool = True) -> None:
        self._pulse.pa_context_disconnect(self._context)
        if self._stream:
            self._pulse.pa_stream_unref(self._stream)
        self._pulse.pa_context_unref(self._context)
        self._pulse.pa_mainloop_free(self._loop)

    def _connect(self, block_s: float) -> None:
        pulse = self._pulse
        if pulse.pa_context_connect(self._context, None, _NO_AUTOSPAWN, None) < 0:
            raise OSError("There is no sound server.")
        self._await(lambda: pulse.pa_context_get_state(self._context), _CONTEXT_READY)
        layout = _SampleSpec(_FLOAT32_LITTLE_ENDIAN, self.samplerate, self.channels)
        self._stream = pulse.pa_stream_new(self._context, b"Talk", ctypes.byref(layout), None)
        held, block = (round(span_s * self.samplerate) * self._FRAME_BYTES for span_s in (self.latency, block_s))
        sizes = _BufferBytes(_SERVER_DEFAULT, held, self._FRAME_BYTES, block, _SERVER_DEFAULT)
        flags = _DONT_MOVE | _EARLY_REQUESTS
        if not self._stream or pulse.pa_stream_connect_playback(
            self._stream, self._sink, ctypes.byref(sizes), flags, None, None
        ):
            raise OSError("The sound server refused the stream.")
        self._await(lambda: pulse.pa_stream_get_state(self._stream), _STREAM_READY)
        self._check()

    def _check(self) -> None:
        """The name is compared too, in case a server stands another sink in for the one that was asked for."""
        is_ready = self._pulse.pa_stream_get_state(self._stream) == _STREAM_READY
        if not is_ready or self._pulse.pa_stream_get_device_name(self._stream) != self._sink:
            raise OSError("The sink has gone.")

    def _await(self, state: Callable[[], int], ready: int) -> None:
        deadline_s = time.monotonic() + _CONNECTING_S
        while state() < ready and (left_s := deadline_s - time.monotonic()) > 0:
            self._step(round(left_s * 1e6))
        if state() != ready:
            raise OSError("The sink cannot be reached.")

    def _exchange(self) -> None:
        while self._step(0):
            pass

    def _step(self, wait_us: int) -> bool:
        """Returns whether anything was sent or received."""
        pulse, loop = self._pulse, self._loop
        is_polled = pulse.pa_mainloop_prepare(loop, wait_us) >= 0 and pulse.pa_mainloop_poll(loop) >= 0
        return bool(is_polled and pulse.pa_mainloop_dispatch(loop) > 0)


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL("libpulse.so.0")
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, f"pa_{name}")
        function.restype, function.argtypes = result, arguments
    return library
