"""A file's text and its structure. Offsets count characters of `Document.text`."""

from dataclasses import dataclass, field
from pathlib import Path

from hwamei.errors import InputError
from hwamei.text.units import TimedWord

MAX_CHARACTERS = 10_000_000


def too_long() -> InputError:
    return InputError(
        "The text is longer than {limit} characters. Split it into smaller files.", limit=f"{MAX_CHARACTERS:,}"
    )


@dataclass(frozen=True)
class Chapter:
    title: str
    start: int
    end: int
    is_skipped: bool = False
    """The user has left it out of listening and of exports."""


@dataclass(frozen=True)
class Cue:
    """One subtitle."""

    number: int
    start_s: float
    end_s: float
    start: int
    end: int


@dataclass(frozen=True)
class Recording:
    """The sound or video file whose transcript a document is. The file is only ever read."""

    path: Path
    fingerprint: str
    has_picture: bool
    words: tuple[TimedWord, ...] = field(repr=False)
    """What it says: as recognised, or as the user has corrected that. Each begins with the space before it.

    There are none if the document is a subtitle file that patches the recording.
    """
    keeps_sound: bool = True
    """Only what is retyped is spoken. Otherwise the voice says it all, with the speaker's timing and melody."""


@dataclass(frozen=True)
class Document:
    text: str
    chapters: tuple[Chapter, ...] = ()
    """Either none, or they cover the whole text in order."""
    cues: tuple[Cue, ...] = ()
    """In order of time."""
    title: str = ""
    author: str = ""
    """Both are empty unless the file states them."""
    encoding: str = ""
    """What the file's bytes were taken to be, where that is not Unicode."""
    languages: tuple[str, ...] = ()
    """Those of bilingual subtitles, beginning with the one that is in `text`."""
    cover: bytes = field(default=b"", repr=False)
    """A book's picture, as the file holds it."""
    recording: Recording | None = None
