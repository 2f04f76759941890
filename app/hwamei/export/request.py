"""What an export is asked to make, and what it made."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from hwamei.audio.files.encode import NO_TAGS, Tags
from hwamei.documents.positions import Span
from hwamei.errors import InputError, Message, clock_text
from hwamei.export import DEFAULT_CAPTION_COLUMNS, LOUDNESS_LIMITS_LUFS
from hwamei.studio.synthesis.options import SpeechOptions

SubtitleFormat = Literal["srt", "vtt"]


class OutputExistsError(InputError):
    """Files are in the way that the export may not replace. Nothing has been written."""

    def __init__(self, template: str, paths: Iterable[Path] = (), /, **values: object) -> None:
        super().__init__(template, **values)
        self.paths = frozenset(paths)


@dataclass(frozen=True)
class Finish:
    """The finishing of the speech: its tags, loudness, captions and picture. Chapters' digests hash its `repr`."""

    tags: Tags = NO_TAGS
    """A book's. Each chapter's file has its title as the album."""
    loudness_lufs: float | None = None
    """None leaves the sound as it is heard."""
    caption_columns: int = DEFAULT_CAPTION_COLUMNS
    video: Path | None = None
    """The file whose picture goes with the speech. It is never replaced."""
    lowers_original: bool = False
    """The video's own sound stays, lowered under the speech."""
    drops_punctuation: bool = False
    """Captions end without a comma or a full stop."""

    def __post_init__(self) -> None:
        lowest, highest = LOUDNESS_LIMITS_LUFS
        if self.loudness_lufs is not None and not lowest <= self.loudness_lufs <= highest:
            raise InputError("The loudness must be from {lowest} to {highest} LUFS.", lowest=lowest, highest=highest)


@dataclass(frozen=True)
class ExportRequest:
    path: Path
    """The audio or video file. Its suffix chooses the format."""
    speech: SpeechOptions = field(default_factory=SpeechOptions)
    subtitles: SubtitleFormat | None = None
    word_times: bool = False
    by_chapter: bool = False
    """A file per chapter, in a folder that has the name of `path` without its suffix."""
    overwrite: bool = False
    """Replaces any file, and not only an empty one or one that Hwamei made and nobody has altered."""
    confirmed: frozenset[Path] | None = None
    """For a front end that asks first: the only files that may be replaced, whoever made them."""
    source: Path | None = None
    """The file that the text came from. It is never replaced."""
    span: Span | None = None
    """The offsets of the only part to speak. It gives one plain track, whatever chapters or cues it lies in."""
    finish: Finish = field(default_factory=Finish)


@dataclass(frozen=True)
class UnfittedCue:
    """A cue that was spoken in full, but not within its times."""

    number: int
    start_s: float
    """When the subtitle file wants it."""
    late_s: float
    """How long it had to wait for the cue before it."""
    overrun_s: float
    """By how much it is too long for its own time. Zero for a cue that is only late."""
    waits_for: int | None = None
    """The number of the cue whose length makes it late."""

    @property
    def message(self) -> Message:
        time = clock_text(self.start_s)
        if self.overrun_s:
            return Message(
                "Cue {number} at {time} is {overrun:.2f} s too long. Shorten its text or give it more time.",
                number=self.number,
                time=time,
                overrun=self.overrun_s,
            )
        return Message(
            "Cue {number} at {time} starts {late:.2f} s late, because it waits for cue {cause}.",
            number=self.number,
            time=time,
            late=self.late_s,
            cause=self.waits_for,
        )


@dataclass(frozen=True)
class ExportResult:
    files: tuple[Path, ...]
    """Each audio file, followed by its subtitles and word times."""
    unfitted_cues: tuple[UnfittedCue, ...] = ()
