"""document.json: all that is known of a stored document but its text."""

import dataclasses
import json
from dataclasses import dataclass
from typing import Any, TypeVar

from hwamei.documents.document import Chapter, Cue
from hwamei.documents.positions import Span

FORMAT = 1
DAMAGE = (ValueError, LookupError, TypeError, OverflowError, RecursionError)
"""What reading a damaged file raises."""

_Record = TypeVar("_Record", Chapter, Cue, "Entry")


@dataclass(frozen=True)
class Entry:
    """A snapshot. Offsets count characters of the text."""

    id: str = ""
    title: str = ""
    author: str = ""
    created: str = ""
    """ISO 8601, in UTC."""
    source: str = ""
    """The path of the file that it came from."""
    encoding: str = ""
    """Which that file was read in, if it was guessed not to be Unicode or the user chose it."""
    languages: tuple[str, ...] = ()
    """Those of bilingual subtitles, beginning with the one that was taken."""
    chapters: tuple[Chapter, ...] = ()
    cues: tuple[Cue, ...] = ()
    voice: str = ""
    speed: float = 0.0
    """Like the voice's id, it is unset until the document has been open in the window."""
    place: Span | None = None
    """The sentence at which listening stopped."""
    is_finished: bool = False
    opening: str = ""
    length: int = 0
    revision: str = ""
    """A digest of the text."""
    origin: str = ""
    """The revision that it was added with."""

    @property
    def name(self) -> str:
        return self.title or self.opening

    @property
    def progress(self) -> float:
        return min(1.0, self.place.start / max(self.length, 1)) if self.place else float(self.is_finished)


def to_json(entry: Entry) -> bytes:
    fields = {"format": FORMAT, **vars(entry)}
    del fields["id"]
    return json.dumps(fields, default=vars).encode()


def from_json(document_id: str, content: bytes) -> Entry:
    stored = json.loads(content)
    if stored["format"] != FORMAT:
        raise ValueError("format")
    place = stored.get("place")
    return _record(
        Entry,
        stored,
        id=document_id,
        languages=tuple(map(str, stored.get("languages", ()))),
        chapters=tuple(_record(Chapter, chapter) for chapter in stored.get("chapters", ())),
        cues=tuple(_record(Cue, cue) for cue in stored.get("cues", ())),
        place=Span(*map(int, place)) if place else None,
    )


def fitted(entry: Entry, length: int) -> Entry:
    """With every offset inside the text, which another program may have shortened."""

    def span(start: int, end: int) -> Span:
        return Span(*sorted(min(max(offset, 0), length) for offset in (start, end)))

    return dataclasses.replace(
        entry,
        chapters=tuple(Chapter(chapter.title, *span(chapter.start, chapter.end)) for chapter in entry.chapters),
        cues=tuple(Cue(cue.number, cue.start_s, cue.end_s, *span(cue.start, cue.end)) for cue in entry.cues),
        place=entry.place and span(*entry.place),
        length=length,
    )


def _record(kind: type[_Record], stored: Any, **given: Any) -> _Record:
    for field in dataclasses.fields(kind):
        if field.name not in given and field.name in stored:
            value = stored[field.name]
            if type(value) is not field.type and (type(value), field.type) != (int, float):
                raise TypeError(field.name)
            given[field.name] = value
    return kind(**given)
