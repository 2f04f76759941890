"""Writing speech as a file, whose header is corrected at the end, or as a stream, whose bytes are final once sent."""

import contextlib
import struct
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, BinaryIO, Self, cast

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.audio.formats import FILE_FORMATS, STREAM_FORMATS, Recipe
from hwamei.errors import InputError
from hwamei.storage import storage_errors

if TYPE_CHECKING:
    from av import AudioStream, Packet

SYNTHETIC_SPEECH_TAG = "Synthetic speech made with Hwamei"


class FileEncoder:
    """Writes straight to `path`, whatever its suffix. The file is complete when the `with` block has ended."""

    def __init__(self, path: Path, format: str, rate_hz: int, title: str = "") -> None:
        _check_format(format, FILE_FORMATS)
        self._path = path
        with storage_errors(path):
            self._file = _QuietFile(path.open("wb"))
        try:
            with storage_errors(path):
                self._muxer = _Muxer(self._file, FILE_FORMATS[format], rate_hz, title)
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        try:
            if error is None:
                with storage_errors(self._path):
                    self._muxer.finish()
                    self._file.close()
                    self._file.check()
        finally:
            self._muxer.abandon()
            self._file.close()

    def write(self, samples: Samples) -> None:
        with storage_errors(self._path):
            self._muxer.write(samples)
            self._file.check()


class _QuietFile:
    """Keeps a failure for `check` to raise. FFmpeg would write on after it, and PyAV print a traceback each time."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._failure: OSError | None = None

    def check(self) -> None:
        if self._failure:
            raise self._failure

    def write(self, data: bytes) -> int:
        self._attempt(self._file.write, data)
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._attempt(self._file.seek, offset, whence) or 0

    def tell(self) -> int:
        return self._attempt(self._file.tell) or 0

    def close(self) -> None:
        self._attempt(self._file.close)

    def _attempt(self, action: Callable[..., int | None], *arguments: object) -> int | None:
        try:
            return action(*arguments)
        except OSError as error:
            self._failure = self._failure or error
            return None


class StreamEncoder:
    """One header and one encoder for a whole response. Either method may return no bytes."""

    def __init__(self, format: str, rate_hz: int) -> None:
        _check_format(format, STREAM_FORMATS)
        self.media_type = STREAM_FORMATS[format].media_type
        self._outbox = _Outbox()
        recipe = STREAM_FORMATS[format].stream
        self._muxer = _Muxer(self._outbox, recipe, rate_hz, title="", flush_packets="1") if recipe else None
        if format == "wav":
            self._outbox.write(_endless_wav_header(rate_hz))

    def encode(self, samples: Samples) -> bytes:
        if self._muxer:
            self._muxer.write(samples)
        else:
            self._outbox.write(_as_16_bit(samples).tobytes())
        return self._outbox.take()

    def finish(self) -> bytes:
        if self._muxer:
            self._muxer.finish()
        return self._outbox.take()


class _Outbox:
    """Has no `seek`, so FFmpeg cannot go back to patch a header into sound that was already sent."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


class _Muxer:
    def __init__(self, output: Any, recipe: Recipe, rate_hz: int, title: str, **options: str) -> None:
        import av

        # "bitexact" leaves out random serial numbers, so that the same speech gives the same bytes.
        options = {"fflags": "+bitexact", **recipe.container_options, **options}
        self._container = av.open(output, "w", format=recipe.container, container_options=options)
        self._container.metadata["comment"] = SYNTHETIC_SPEECH_TAG
        if title:
            self._container.metadata["title"] = title.replace("\0", "").encode(errors="replace").decode()
        codec_rates_hz = av.Codec(recipe.codec, "w").audio_rates or [rate_hz]
        codec_rate_hz = min((rate for rate in codec_rates_hz if rate >= rate_hz), default=max(codec_rates_hz))
        track = self._container.add_stream(recipe.codec, codec_rate_hz, dict(recipe.codec_options), layout="mono")
        self._track = cast("av.AudioStream", track)
        if recipe.bits_per_s:
            self._track.codec_context.bit_rate = recipe.bits_per_s
        else:
            self._track.codec_context.format = av.AudioFormat("s16")
        self._rate_hz = rate_hz
        self._written = 0
        self._has_packets = self._closed = False
        self._container.start_encoding()

    def write(self, samples: Samples) -> None:
        import av

        for piece in _pieces(samples, self._rate_hz):
            frame = av.AudioFrame.from_ndarray(_as_16_bit(piece)[np.newaxis], format="s16", layout="mono")
            frame.sample_rate = self._rate_hz
            frame.time_base = Fraction(1, self._rate_hz)
            frame.pts = self._written
            self._written += len(piece)
            self._mux(self._track.encode(frame))

    def finish(self) -> None:
        if self._closed:
            return
        if not self._written:
            # Most containers are not valid without a packet.
            self.write(np.zeros(self._rate_hz // 20, np.float32))
        self._mux(self._track.encode(None))
        self._closed = True
        self._container.close()

    def abandon(self) -> None:
        import av

        self._closed = True
        with contextlib.suppress(OSError, av.FFmpegError):
            self._container.close()

    def _mux(self, packets: list["Packet[AudioStream]"]) -> None:
        if packets and not self._has_packets and self._track.codec_context.name == "libmp3lame":
            _state_whole_delay(packets[0])
        self._has_packets = self._has_packets or bool(packets)
        self._container.mux(packets)


def _state_whole_delay(first: "Packet[AudioStream]") -> None:
    """FFmpeg 9.1 spreads LAME's delay over two packets but writes only one's share in the header, so sound is late."""
    if first.pts and first.has_sidedata("skip_samples"):
        skip = first.get_sidedata("skip_samples")
        skip.update(struct.pack("<I", -first.pts) + bytes(skip)[4:])
        first.set_sidedata(skip)


def _pieces(samples: Samples, length: int) -> Iterator[Samples]:
    return (samples[start : start + length] for start in range(0, len(samples), length))


def _as_16_bit(samples: Samples) -> np.ndarray[Any, np.dtype[np.int16]]:
    scaled = np.rint(np.nan_to_num(samples, posinf=0, neginf=0) * 32768)
    return np.asarray(np.clip(scaled, -32768, 32767), "<i2")


def _endless_wav_header(rate_hz: int) -> bytes:
    """Exactly 44 bytes, because some clients skip that many without reading them."""
    unknown_size = 0xFFFFFFFF
    mono_16_bit = struct.pack("<IHHIIHH", 16, 1, 1, rate_hz, rate_hz * 2, 2, 16)
    return struct.pack("<4sI8s20s4sI", b"RIFF", unknown_size, b"WAVEfmt ", mono_16_bit, b"data", unknown_size)


def _check_format(format: str, known: Collection[str]) -> None:
    if format not in known:
        raise InputError(
            "Cannot write the format {format}. Use one of: {known}.", format=format, known=", ".join(known)
        )
