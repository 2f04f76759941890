"""A file's text and its structure. Offsets count characters of `Document.text`."""

from dataclasses import dataclass, field

from hwamei.errors import InputError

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
