"""Names the files that an export writes."""

import contextlib
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from hwamei.audio.files.formats import FILE_FORMATS
from hwamei.errors import InputError
from hwamei.export.request import SubtitleFormat

WORD_TIMES_SUFFIX = ".words.json"
# File systems allow 255 bytes, and Windows 260 characters for a whole path.
MAX_TITLE_BYTES = 120
_FORBIDDEN_IN_NAMES = re.compile(r'[<>:"/\\|?*]')


@dataclass(frozen=True)
class TrackFiles:
    """An audio or video file and the files that go beside it."""

    audio: Path
    subtitles: Path | None = None
    word_times: Path | None = None
    states: dict[Path, tuple[int, int] | None] = field(default_factory=dict, init=False, compare=False)
    """What lay at each path when the export was planned, so that a file which arrives later can be spared."""

    def __post_init__(self) -> None:
        self.states.update({path: file_state(path) for path in self.paths})

    @classmethod
    def beside(cls, audio: Path, subtitles: SubtitleFormat | None, word_times: bool) -> "TrackFiles":
        return cls(
            audio,
            audio.with_suffix(f".{subtitles}") if subtitles else None,
            audio.with_suffix(WORD_TIMES_SUFFIX) if word_times else None,
        )

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(path for path in (self.audio, self.subtitles, self.word_times) if path)


def file_format(path: Path, formats: Collection[str] = FILE_FORMATS) -> str:
    """Gives the format that the end of the name asks for."""
    name = path.suffix.removeprefix(".").lower()
    if name not in formats:
        raise InputError(
            "The name “{name}” does not say which format to write. End it with one of: {suffixes}.",
            name=path.name,
            suffixes=", ".join(f".{known}" for known in formats),
        )
    return name


def chapter_stem(number: int, count: int, title: str) -> str:
    """Makes a name that is legal on every system. Its number keeps the order and rules out names such as CON."""
    printable = "".join(character if character.isprintable() else " " for character in title)
    words = _FORBIDDEN_IN_NAMES.sub(" ", unicodedata.normalize("NFC", printable)).split()
    short = " ".join(words).encode()[:MAX_TITLE_BYTES].decode(errors="ignore")
    return f"{number:0{max(2, len(str(count)))}} {short}".rstrip(". ")


def file_state(path: Path) -> tuple[int, int] | None:
    """Gives the size and modification time, or None if there is no such file."""
    with contextlib.suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None


def is_same_file(first: Path, second: Path) -> bool:
    with contextlib.suppress(OSError):
        return first.samefile(second)
    return False
