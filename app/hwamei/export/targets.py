"""The names of the files that an export writes, and the checks on them before any work is done."""

import contextlib
import os
import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from hwamei.audio.formats import FILE_FORMATS
from hwamei.errors import InputError
from hwamei.export.request import OutputExistsError, SubtitleFormat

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
    name = path.suffix.removeprefix(".").lower()
    if name not in formats:
        raise InputError(
            "The name “{name}” does not say which format to write. End it with one of: {suffixes}.",
            name=path.name,
            suffixes=", ".join(f".{known}" for known in formats),
        )
    return name


def chapter_stem(number: int, count: int, title: str) -> str:
    """A name that is legal on every system. The leading number keeps the order and rules out names such as CON."""
    printable = "".join(character if character.isprintable() else " " for character in title)
    words = _FORBIDDEN_IN_NAMES.sub(" ", unicodedata.normalize("NFC", printable)).split()
    short = " ".join(words).encode()[:MAX_TITLE_BYTES].decode(errors="ignore")
    return f"{number:0{max(2, len(str(count)))}} {short}".rstrip(". ")


def check_targets(paths: Iterable[Path], *, overwrite: bool, source: Path | None = None) -> None:
    existing = [path for path in paths if os.path.exists(path)]  # noqa: PTH110 (Path.exists can raise)
    for path in existing:
        if source and is_same_file(path, source):
            raise InputError("{path} is the file being read and would be replaced. Choose another name.", path=path)
        if not path.is_file():
            raise InputError("{path} is a folder or a device, not a file. Choose another name.", path=path)
    if len(existing) == 1 and not overwrite:
        raise OutputExistsError("{path} already exists.", path=existing[0])
    if existing and not overwrite:
        raise OutputExistsError("{count} files already exist, such as {path}.", count=len(existing), path=existing[0])


def is_same_file(first: Path, second: Path) -> bool:
    with contextlib.suppress(OSError):
        return first.samefile(second)
    return False
