"""Encodes speech as a file, whose header is corrected at the end, or as a stream, whose bytes are final once sent."""

import contextlib
import struct
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, BinaryIO, Self, cast

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.audio.files.cover import Cover
from hwamei.audio.files.formats import FILE_FORMATS, STREAM_FORMATS, Encoding
from hwamei.errors import InputError
from hwamei.system.storage import storage_errors

if TYPE_CHECKING:
    from av import AudioFrame, AudioStream, Packet
    from av.container import OutputContainer
    from av.container.core import Chapter

SYNTHETIC_SPEECH_TAG = "Synthetic speech made with Hwamei."
_MOST_NERO_CHAPTERS = 255


@dataclass(frozen=True)
class Tags:
    """The title, author and cover that a player shows. A format keeps those that it has room for."""

    title: str = ""
    author: str = ""
    album: str = ""
    track: int = 0
    cover: Cover | None = None


NO_TAGS = Tags()


class MediaFile:
    """Writes straight to `path`, whatever its suffix. The file is complete when the `with` block has ended.

    Streams are added to `container` before the first packet.
    """

    def __init__(self, path: Path, encoding: Encoding, tags: Tags = NO_TAGS) -> None:
        self._path = path
        self._cover = tags.cover if encoding.holds_cover else None
        self._has_started = False
        with storage_errors(path):
            self._file = _QuietFile(path.open("wb"))
        self.container = open_container(self._file, encoding, tags)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        import av

        try:
            if error is None:
                with storage_errors(self._path):
                    self._finish()
                    self._file.close()
                    self._file.check()
        finally:
            with contextlib.suppress(OSError, av.FFmpegError):
                self.container.close()
            self._file.close()

    def mux(self, packets: Iterable["Packet[Any]"]) -> None:
        with storage_errors(self._path):
            if not self._has_started:
                self._has_started = True
                self._start()
            self.container.mux(list(packets))
            self._file.check()

    def _start(self) -> None:
        """Writes the header and the cover, since MP3 and FLAC hold the sound back until they have that."""
        import av

        pictures = []
        if cover := self._cover:
            stream = self.container.add_mux_stream(cover.codec, width=cover.width, height=cover.height)
            stream.disposition = av.stream.Disposition.attached_pic
            stream.metadata["comment"] = "Cover (front)"
            pictures.append(picture := av.Packet(cover.content))
            picture.stream, picture.pts, picture.dts, picture.time_base = stream, 0, 0, Fraction(1)
        self.container.start_encoding()
        self.container.mux(pictures)

    def _finish(self) -> None:
        self.container.close()


class FileEncoder(MediaFile):
    """Encodes mono sound into a file."""

    def __init__(self, path: Path, format: str, rate_hz: int, tags: Tags = NO_TAGS) -> None:
        _check_format(format, FILE_FORMATS)
        super().__init__(path, FILE_FORMATS[format], tags)
        self._track = SoundTrack(self.container, FILE_FORMATS[format], rate_hz)

    def write(self, samples: Samples) -> None:
        self.mux(self._track.encode(samples))

    def _finish(self) -> None:
        self.mux(self._track.finish())
        super()._finish()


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
    """Encodes a whole response under one header. Either method may return no bytes."""

    def __init__(self, format: str, rate_hz: int) -> None:
        _check_format(format, STREAM_FORMATS)
        self.media_type = STREAM_FORMATS[format].media_type
        self._outbox = _Outbox()
        encoding = STREAM_FORMATS[format].stream
        self._track: SoundTrack | None = None
        if encoding:
            self._container = open_container(self._outbox, encoding, flush_packets="1")
            self._track = SoundTrack(self._container, encoding, rate_hz)
            self._container.start_encoding()
        if format == "wav":
            self._outbox.write(_endless_wav_header(rate_hz))

    def encode(self, samples: Samples) -> bytes:
        if self._track:
            self._container.mux(list(self._track.encode(samples)))
        else:
            self._outbox.write(as_16_bit(samples).tobytes())
        return self._outbox.drain()

    def finish(self) -> bytes:
        if self._track:
            self._container.mux(list(self._track.finish()))
            self._container.close()
            self._track = None
        return self._outbox.drain()


class _Outbox:
    """Collects bytes. It has no `seek`, so FFmpeg cannot patch a header into sound that was already sent."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


class SoundTrack:
    """Adds an audio stream to a container and encodes its packets. Stereo samples have a column for each channel."""

    def __init__(self, container: "OutputContainer", encoding: Encoding, rate_hz: int, layout: str = "mono") -> None:
        import av

        codec_rates_hz = av.Codec(encoding.codec, "w").audio_rates or [rate_hz]
        codec_rate_hz = min((rate for rate in codec_rates_hz if rate >= rate_hz), default=max(codec_rates_hz))
        stream = container.add_stream(encoding.codec, codec_rate_hz, dict(encoding.codec_options), layout=layout)
        self.stream = cast("av.AudioStream", stream)
        if encoding.bits_per_s:
            self.stream.codec_context.bit_rate = encoding.bits_per_s
        else:
            self.stream.codec_context.format = av.AudioFormat("s32" if encoding.is_24_bit else "s16")
        self._rate_hz = rate_hz
        self._layout = layout
        self._is_24_bit = encoding.is_24_bit
        self._written = 0
        self._has_packets = False

    def encode(self, samples: Samples) -> Iterator["Packet[AudioStream]"]:
        import av

        for start in range(0, len(samples), self._rate_hz):
            piece = samples[start : start + self._rate_hz]
            numbers, kind = (piece.astype(np.float32), "flt") if self._is_24_bit else (as_16_bit(piece), "s16")
            frame = av.AudioFrame.from_ndarray(numbers.reshape(1, -1), format=kind, layout=self._layout)
            frame.sample_rate = self._rate_hz
            frame.time_base = Fraction(1, self._rate_hz)
            frame.pts = self._written
            self._written += len(piece)
            yield from self._packets(frame)

    def finish(self) -> Iterator["Packet[AudioStream]"]:
        if not self._written:
            # Most containers are not valid without a packet.
            yield from self.encode(np.zeros((self._rate_hz // 20, 1 + (self._layout == "stereo")), np.float32))
        yield from self._packets(None)

    def _packets(self, frame: "AudioFrame | None") -> list["Packet[AudioStream]"]:
        packets = self.stream.encode(frame)
        if packets and not self._has_packets and self.stream.codec_context.name == "libmp3lame":
            _state_whole_delay(packets[0])
        self._has_packets = self._has_packets or bool(packets)
        return packets


def open_container(output: Any, encoding: Encoding, tags: Tags = NO_TAGS, **options: str) -> "OutputContainer":
    """Opens a container for writing, with these tags and the one that marks synthetic speech."""
    import av

    # "bitexact" leaves out random serial numbers, so that the same speech gives the same bytes.
    options = {"fflags": "+bitexact", **encoding.container_options, **options}
    container = av.open(output, "w", format=encoding.container, container_options=options)
    texts = {"title": tags.title, "artist": tags.author, "album": tags.album, "track": str(tags.track or "")}
    if tags.album:
        # Libraries keep a book's files together by these.
        texts |= {"album_artist": tags.author, "genre": "Audiobook"}
    container.metadata["comment"] = SYNTHETIC_SPEECH_TAG
    container.metadata.update({name: tag_text(text) for name, text in texts.items() if text})
    return container


def set_chapters(container: "OutputContainer", chapters: "list[Chapter]") -> None:
    """Adds chapter marks. VLC prefers an MP4's Nero list to its full one, so that is left out if it would be cut."""
    container.set_chapters(chapters)
    if len(chapters) > _MOST_NERO_CHAPTERS and container.format.name in ("mp4", "mov"):
        container.container_options["movflags"] = "+disable_chpl"


def tag_text(text: str) -> str:
    """Removes what FFmpeg cannot store in a tag."""
    return text.replace("\0", "").encode(errors="replace").decode()


def _state_whole_delay(first: "Packet[AudioStream]") -> None:
    """FFmpeg 9.1 spreads LAME's delay over two packets but writes only one's share in the header, so sound is late."""
    if first.pts and first.has_sidedata("skip_samples"):
        skip = first.get_sidedata("skip_samples")
        skip.update(struct.pack("<I", -first.pts) + bytes(skip)[4:])
        first.set_sidedata(skip)


def as_16_bit(samples: Samples) -> np.ndarray[Any, np.dtype[np.int16]]:
    scaled = np.rint(np.nan_to_num(samples, posinf=0, neginf=0) * 32768)
    return np.asarray(np.clip(scaled, -32768, 32767), "<i2")


def _endless_wav_header(rate_hz: int) -> bytes:
    """Gives a header of unknown length. It has 44 bytes, because some clients skip that many without reading them."""
    unknown_size = 0xFFFFFFFF
    mono_16_bit = struct.pack("<IHHIIHH", 16, 1, 1, rate_hz, rate_hz * 2, 2, 16)
    return struct.pack("<4sI8s20s4sI", b"RIFF", unknown_size, b"WAVEfmt ", mono_16_bit, b"data", unknown_size)


def _check_format(format: str, known: Collection[str]) -> None:
    if format not in known:
        raise InputError(
            "Cannot write the format {format}. Use one of: {known}.", format=format, known=", ".join(known)
        )
