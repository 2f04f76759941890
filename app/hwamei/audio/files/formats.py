"""The formats that speech is written in. Every list of them comes from this table, so its imports stay light."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Encoding:
    """A container and a codec with their settings, in FFmpeg's terms."""

    container: str
    codec: str
    bits_per_s: int = 0
    container_options: Mapping[str, str] = field(default_factory=dict)
    codec_options: Mapping[str, str] = field(default_factory=dict)
    holds_cover: bool = False
    loss_db: float = 0.0
    """How far the encoder turns speech down."""
    peak_ceiling_db: float = -2.0
    """For levelled sound. Platforms ask for true peaks under -1 dB, and a lossy codec adds to them."""
    is_24_bit: bool = False
    """For a lossless codec, which otherwise has 16."""


@dataclass(frozen=True)
class AudioFormat:
    """How a format is written as a file and as a stream."""

    title: str
    file: Encoding | None = None
    media_type: str = ""
    """Empty if it cannot be streamed."""
    stream: Encoding | None = None
    """None for plain samples."""


_FAST_AAC = {"aac_coder": "fast"}
AUDIOBOOK = "m4b"
SUBTITLE_FORMATS = ("srt", "vtt")
FORMATS = {
    # A plain WAV header counts to 4 GB. Past that, "auto" turns the file into RF64.
    "wav": AudioFormat("WAV", Encoding("wav", "pcm_s16le", container_options={"rf64": "auto"}), "audio/wav"),
    "pcm": AudioFormat("PCM", media_type="audio/pcm"),
    "flac": AudioFormat(
        "FLAC",
        Encoding("flac", "flac", holds_cover=True),
        "audio/flac",
        Encoding("flac", "flac", container_options={"metadata_header_padding": "0"}),
    ),
    "mp3": AudioFormat(
        "MP3",
        # At this bit rate LAME scales by 0.95.
        Encoding(
            "mp3", "libmp3lame", 96_000, {"id3v2_version": "3"}, holds_cover=True, loss_db=0.45, peak_ceiling_db=-3.5
        ),
        "audio/mpeg",
        Encoding("mp3", "libmp3lame", 96_000, {"id3v2_version": "3", "write_xing": "0"}),
    ),
    "opus": AudioFormat(
        "Opus",
        Encoding("ogg", "libopus", 48_000, loss_db=0.25),
        "audio/ogg",
        # Ogg holds back a second of sound per page unless told otherwise.
        Encoding("ogg", "libopus", 48_000, {"page_duration": "40000"}),
    ),
    # PyAV lets no picture into the container "ipod", which differs in little but the brand.
    "m4a": AudioFormat("M4A", Encoding("mp4", "aac", 80_000, {"brand": "M4A "}, _FAST_AAC, holds_cover=True)),
    AUDIOBOOK: AudioFormat("M4B", Encoding("mp4", "aac", 64_000, {"brand": "M4B "}, _FAST_AAC, holds_cover=True)),
    "aac": AudioFormat("AAC", None, "audio/aac", Encoding("adts", "aac", 80_000, codec_options=_FAST_AAC)),
}
FILE_FORMATS = {name: format.file for name, format in FORMATS.items() if format.file}
STREAM_FORMATS = {name: format for name, format in FORMATS.items() if format.media_type}
_SOUNDS = "wav flac mp3 ogg oga opus m4a m4b aac aif aiff caf wma amr"
VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".webm", ".m4v", ".avi", ".flv", ".ts", ".mts", ".mpg", ".wmv", ".3gp")
RECORDING_SUFFIXES = (*(f".{name}" for name in _SOUNDS.split()), *VIDEO_SUFFIXES)
"""Of the files that are read as sound."""
VIDEO_FORMATS = {
    "mp4": Encoding("mp4", "aac", 192_000, codec_options=_FAST_AAC),
    "m4v": Encoding("mp4", "aac", 192_000, codec_options=_FAST_AAC),
    "mov": Encoding("mov", "aac", 192_000, codec_options=_FAST_AAC),
    "mkv": Encoding("matroska", "aac", 192_000, codec_options=_FAST_AAC),
    "webm": Encoding("webm", "libopus", 128_000),
}
"""With the codec of the sound. The picture is never encoded."""
