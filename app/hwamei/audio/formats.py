"""The formats that speech is written in. Every list of them comes from this table, so its imports stay light."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Recipe:
    """In FFmpeg's terms."""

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


@dataclass(frozen=True)
class AudioFormat:
    title: str
    file: Recipe | None = None
    media_type: str = ""
    """Empty if it cannot be streamed."""
    stream: Recipe | None = None
    """None for plain samples."""


_FAST_AAC = {"aac_coder": "fast"}
AUDIOBOOK = "m4b"
FORMATS = {
    # A plain WAV header counts to 4 GB. Past that, "auto" turns the file into RF64.
    "wav": AudioFormat("WAV", Recipe("wav", "pcm_s16le", container_options={"rf64": "auto"}), "audio/wav"),
    "pcm": AudioFormat("PCM", media_type="audio/pcm"),
    "flac": AudioFormat(
        "FLAC",
        Recipe("flac", "flac", holds_cover=True),
        "audio/flac",
        Recipe("flac", "flac", container_options={"metadata_header_padding": "0"}),
    ),
    "mp3": AudioFormat(
        "MP3",
        # At this bit rate LAME scales by 0.95.
        Recipe(
            "mp3", "libmp3lame", 96_000, {"id3v2_version": "3"}, holds_cover=True, loss_db=0.45, peak_ceiling_db=-3.5
        ),
        "audio/mpeg",
        Recipe("mp3", "libmp3lame", 96_000, {"id3v2_version": "3", "write_xing": "0"}),
    ),
    "opus": AudioFormat(
        "Opus",
        Recipe("ogg", "libopus", 48_000, loss_db=0.25),
        "audio/ogg",
        # Ogg holds back a second of sound per page unless told otherwise.
        Recipe("ogg", "libopus", 48_000, {"page_duration": "40000"}),
    ),
    # PyAV lets no picture into the container "ipod", which differs in little but the brand.
    "m4a": AudioFormat("M4A", Recipe("mp4", "aac", 80_000, {"brand": "M4A "}, _FAST_AAC, holds_cover=True)),
    AUDIOBOOK: AudioFormat("M4B", Recipe("mp4", "aac", 64_000, {"brand": "M4B "}, _FAST_AAC, holds_cover=True)),
    "aac": AudioFormat("AAC", None, "audio/aac", Recipe("adts", "aac", 80_000, codec_options=_FAST_AAC)),
}
FILE_FORMATS = {name: format.file for name, format in FORMATS.items() if format.file}
STREAM_FORMATS = {name: format for name, format in FORMATS.items() if format.media_type}
VIDEO_FORMATS = {
    "mp4": Recipe("mp4", "aac", 192_000, codec_options=_FAST_AAC),
    "m4v": Recipe("mp4", "aac", 192_000, codec_options=_FAST_AAC),
    "mov": Recipe("mov", "aac", 192_000, codec_options=_FAST_AAC),
    "mkv": Recipe("matroska", "aac", 192_000, codec_options=_FAST_AAC),
    "webm": Recipe("webm", "libopus", 128_000),
}
"""With the codec of the sound. The picture is never encoded."""
