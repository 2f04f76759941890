"""What an export is asked to make, and what it made."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from hwamei.documents.positions import Span
from hwamei.errors import InputError, Message
from hwamei.studio.speech.options import SpeechOptions

SubtitleFormat = Literal["srt", "vtt"]
LONG_TEXT_CHARACTERS = 5_000
"""From here on an export takes long enough for a quicker way to be offered."""


class OutputExistsError(InputError):
    """A file is in the way and `overwrite` is off. Nothing has been written."""


@dataclass(frozen=True)
class ExportRequest:
    path: Path
    """The audio file. Its suffix chooses the format."""
    speech: SpeechOptions = field(default_factory=SpeechOptions)
    subtitles: SubtitleFormat | None = None
    word_times: bool = False
    by_chapter: bool = False
    """A file per chapter, in a folder that has the name of `path` without its suffix."""
    overwrite: bool = False
    source: Path | None = None
    """The file that the text came from. It is never replaced."""
    span: Span | None = None
    """The offsets of the only part to speak. It gives one plain track, whatever chapters or cues it lies in."""


@dataclass(frozen=True)
class UnfittedCue:
    """A cue that was spoken in full, but not within its times."""

    number: int
    start_s: float
    """When the subtitle file wants it."""
    late_s: float
    """How long it had to wait for the cue before it."""
    overrun_s: float
    """How far it runs past its end."""

    @property
    def message(self) -> Message:
        time = f"{int(self.start_s // 60)}:{int(self.start_s % 60):02}"
        if self.late_s:
            return Message(
                "Cue {number} at {time} starts {late:.2f} s late. Shorten the cue before it.",
                number=self.number,
                time=time,
                late=self.late_s,
            )
        return Message(
            "Cue {number} at {time} runs {overrun:.2f} s over. Shorten its text or give it more time.",
            number=self.number,
            time=time,
            overrun=self.overrun_s,
        )


@dataclass(frozen=True)
class ExportResult:
    files: tuple[Path, ...]
    """Each audio file, followed by its subtitles and word times."""
    unfitted_cues: tuple[UnfittedCue, ...] = ()
