"""Reads and converts the picture that a player shows for a book."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from hwamei.errors import InputError

if TYPE_CHECKING:
    from av import VideoFrame

MAX_PICTURE_BYTES = 30_000_000
MAX_PICTURE_PIXELS = 60_000_000
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp")

_SIGNATURES = {"mjpeg": rb"\xff\xd8\xff", "png": rb"\x89PNG", "webp": rb"RIFF.{4}WEBP", "gif": rb"GIF8", "bmp": rb"BM"}
# Each chapter's file carries the cover, so a large one is made smaller.
_LARGEST_KEPT_BYTES = 1_000_000
_LONGEST_SIDE = 1400


@dataclass(frozen=True)
class Cover:
    content: bytes = field(repr=False)
    codec: str
    """JPEG or PNG, in FFmpeg's terms. Players take no other."""
    width: int
    height: int

    def thumbnail(self, side: int) -> NDArray[np.uint8]:
        """Gives a small copy as rows of RGB pixels, since the frozen build's Qt cannot read JPEG."""
        return _pixels(_decoded(self.content, self.codec), side)


def read_cover(path: Path) -> Cover:
    try:
        with path.open("rb") as file:
            return cover_of(file.read(MAX_PICTURE_BYTES + 1))
    except OSError as error:
        raise InputError("Cannot read {path}: {reason}.", path=path, reason=error.strerror or error) from error


def cover_of(content: bytes) -> Cover:
    """Makes a cover of a picture. Anything but a small upright JPEG or PNG is converted to JPEG."""
    import av

    codec = next((name for name, signature in _SIGNATURES.items() if re.match(signature, content, re.S)), None)
    if codec is None or len(content) > MAX_PICTURE_BYTES:
        raise _unusable()
    try:
        frame = _decoded(content, codec)
        if codec in ("mjpeg", "png") and len(content) <= _LARGEST_KEPT_BYTES and not frame.rotation:
            return Cover(content, codec, frame.width, frame.height)
        return _as_jpeg(_pixels(frame, _LONGEST_SIDE))
    except av.FFmpegError as error:
        raise _unusable() from error


def _decoded(content: bytes, codec: str) -> "VideoFrame":
    import av

    decoder = cast("av.VideoCodecContext", av.CodecContext.create(codec, "r"))
    decoder.options = {"max_pixels": str(MAX_PICTURE_PIXELS)}
    if not (frames := decoder.decode(av.Packet(content)) + decoder.decode(None)):
        raise _unusable()
    return frames[0]


def _pixels(frame: "VideoFrame", longest_side: int) -> NDArray[np.uint8]:
    """Gives the picture scaled down, upright, and on white where it was transparent."""
    scale = min(1, longest_side / max(frame.width, frame.height))
    width, height = (max(1, round(side * scale)) for side in (frame.width, frame.height))
    pixels = frame.reformat(width, height, "rgba", interpolation="AREA").to_ndarray().astype(np.float32)
    on_white = 255 - (255 - pixels[..., :3]) * pixels[..., 3:] / 255
    return np.ascontiguousarray(np.rot90(np.rint(on_white), round(frame.rotation / 90)), np.uint8)


def _as_jpeg(pixels: NDArray[np.uint8]) -> Cover:
    import av

    height, width, _ = pixels.shape
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = width, height, "yuvj420p", Fraction(1)
    encoder.options = {"qmin": "3", "qmax": "3", "flags": "+bitexact"}
    packets = encoder.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")) + encoder.encode(None)
    return Cover(bytes(packets[0]), "mjpeg", width, height)


def _unusable() -> InputError:
    return InputError(
        "The cover is damaged, too large or not a picture. Use a JPEG, PNG, WebP, GIF or BMP of up to {limit} MB.",
        limit=MAX_PICTURE_BYTES // 10**6,
    )
