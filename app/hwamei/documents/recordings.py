"""Stores what a document's sound or video file says, and finds that file again when it has moved."""

import contextlib
import hashlib
import json
import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hwamei.audio.files.formats import RECORDING_SUFFIXES
from hwamei.documents.document import Recording
from hwamei.errors import InputError
from hwamei.text.units import TimedWord

FORMAT = 1

_SAMPLES, _SAMPLE_BYTES = 64, 256 * 1024


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in RECORDING_SUFFIXES


def linked(path: Path) -> Recording:
    """Describes a file whose words are not known yet. Raises InputError if it has no sound."""
    from hwamei.audio.files.decode import open_sound

    with open_sound(path) as sound:
        return Recording(path.absolute(), fingerprint_of(path), sound.has_picture, ())


def words_to_json(words: Sequence[TimedWord]) -> bytes:
    rows = [(word.text, round(word.start_s, 3), round(word.end_s, 3)) for word in words]
    return json.dumps({"format": FORMAT, "words": rows}, separators=(",", ":")).encode()


def words_from_json(content: bytes) -> tuple[TimedWord, ...]:
    stored = json.loads(content)
    words = tuple(TimedWord("" + text, float(start_s), float(end_s)) for text, start_s, end_s in stored["words"])
    if stored["format"] != FORMAT or not all(0 <= word.start_s <= word.end_s < math.inf for word in words):
        raise ValueError("words")
    return words


def fingerprint_of(path: Path) -> str:
    """Returns a file's size and a digest of 16 MB from all over it, or nothing if it cannot be read."""
    with contextlib.suppress(OSError, ValueError):
        if path.is_file():
            size, digest = path.stat().st_size, hashlib.blake2b(digest_size=16)
            with path.open("rb") as file:
                for start in range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)):
                    file.seek(start)
                    digest.update(file.read(_SAMPLE_BYTES))
            return f"{size}-{digest.hexdigest()}"
    return ""


def find_file(recording: Recording) -> Path | None:
    """Looks for the recording where it was, and then under any name in that folder and those just inside it."""
    if fingerprint_of(recording.path) == recording.fingerprint:
        return recording.path
    size = recording.fingerprint.partition("-")[0]
    for pattern in ("*", "*/*"):
        with contextlib.suppress(OSError):
            for path in filter(os.path.isfile, recording.path.parent.glob(pattern)):
                if str(path.stat().st_size) == size and fingerprint_of(path) == recording.fingerprint:
                    return path
    return None


def located(recording: Recording) -> Recording:
    """Returns the recording with the path at which it is now. Raises InputError if it is not found."""
    if path := find_file(recording):
        return replace(recording, path=path)
    raise InputError(
        "The recording {path} has been moved or changed. Open it from its new place, and this document finds it again.",
        path=recording.path,
    )


def check_same_file(recording: Recording, path: Path) -> None:
    """Raises InputError unless the file is the recording, since the words' times fit no other."""
    if fingerprint_of(path) != recording.fingerprint:
        raise InputError(
            "{path} is not the recording that this document was made from, or it has been changed since.", path=path
        )
