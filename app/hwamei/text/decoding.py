"""Turns bytes into text, in the encoding that the user names or else the one that chardet finds."""

import codecs
import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from hwamei.errors import InputError, Message

_LEGACY_TITLES = {
    "gb18030": "GB18030",
    "big5hkscs": "Big5",
    "cp1252": "Windows-1252",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
    "cp1251": "Windows-1251",
}
ENCODINGS = ("utf-8", "utf-16", *_LEGACY_TITLES)
"""Those worth offering. Any other codec of Python's may be named too."""

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_MIDDLE_OF_ASCII = re.compile(rb"[\t-~](?<=[\t-~]{16})[\t-~]*(?=[\t-~]{16})")


@dataclass(frozen=True)
class Decoded:
    text: str
    """Without a byte order mark, and with every kind of line end as a line feed."""
    encoding: str
    """Empty for Unicode."""
    guess: Message | None
    """Names the encoding, unless it is Unicode or was chosen."""
    damage: Message | None


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decodes bytes as `encoding`, or else as the detected one. Damaged bytes become U+FFFD."""
    codec = codec_name(encoding) if encoding else detect(data)
    # Files that were joined carry a mark at each seam, and DOS ended a file with Ctrl-Z.
    text = data.decode(codec, "replace").replace("\ufeff", "").rstrip("\x1a\x00")
    if text.count("\x00") * 20 > len(text) or (not encoding and text.count("\ufffd") * 3 > len(text) > 20):
        raise InputError("This does not look like text. Save it as UTF-8 text, or choose its encoding.")
    text = text.replace("\x00", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    is_unicode = codec.startswith("utf-") or (not encoding and text.isascii())
    legacy, title = "" if is_unicode else codec, title_of(codec)
    guess = damage = None
    if legacy and not encoding:
        guess = Message("The text was read as {encoding}. If it looks wrong, choose another encoding.", encoding=title)
    if (first := text.find("\ufffd")) >= 0:
        damage = Message(
            "Characters that are damaged or are not {encoding}: {count}, the first at line {line}.",
            encoding=title,
            count=text.count("\ufffd"),
            line=text.count("\n", 0, first) + 1,
        )
    return Decoded(text, legacy, guess, damage)


def title_of(codec: str) -> str:
    return _LEGACY_TITLES.get(codec, codec.upper())


def codec_name(encoding: str) -> str:
    try:
        b"\xff".decode(encoding, "replace")  # Refuses the codecs that are not for text, such as base64.
        return codecs.lookup(encoding).name
    except (LookupError, ValueError) as error:
        raise InputError(
            "{name} is not an encoding. Choose one such as {examples}.", name=encoding, examples=", ".join(ENCODINGS)
        ) from error


@contextlib.contextmanager
def open_limited(path: Path, limit_bytes: int) -> Iterator[BinaryIO]:
    """Opens a user's file, or raises an `InputError` if it is too large or cannot be read."""
    from hwamei.system.storage import open_to_read  # Not at the top, so that a reader's process starts without it.

    try:
        with open_to_read(path) as stream:
            if path.stat().st_size > limit_bytes:
                raise _too_large(path, limit_bytes)
            yield stream
    except OSError as error:
        raise InputError(
            "Cannot read {path}: {reason}. Check the name and that it is a file you may open.",
            path=path,
            reason=error.strerror or error,
        ) from error


def read_limited(path: Path, limit_bytes: int) -> bytes:
    with open_limited(path, limit_bytes) as stream:
        # A pipe or a device reports no size, so the read is bounded as well.
        data = stream.read(limit_bytes + 1)
    if len(data) > limit_bytes:
        raise _too_large(path, limit_bytes)
    return data


def detect(data: bytes, legacy: Iterable[str] = tuple(_LEGACY_TITLES)) -> str:
    """Returns the encoding of `data`: Unicode, the one that its markup declares, or one of `legacy`."""
    import chardet
    from chardet.pipeline.markup import iter_declarations

    # Among all the encodings that chardet knows, a short English text passes for Latvian.
    declared = [found.encoding for found in iter_declarations(data) if found.encoding]
    # Whatever its `max_bytes`, chardet scores only 16 kB. Long runs of ASCII would keep it from the bytes that tell.
    evidence = data if declared else _MIDDLE_OF_ASCII.sub(b"", data)
    found = chardet.detect(
        evidence, include_encodings=[*_UNICODE, *legacy, *declared], prefer_superset=True, compat_names=False
    )
    return codecs.lookup(found["encoding"] or "utf-8").name


def _too_large(path: Path, limit_bytes: int) -> InputError:
    return InputError(
        "{name} is larger than {limit} MB. Split it into smaller files.", name=path.name, limit=limit_bytes // 10**6
    )
