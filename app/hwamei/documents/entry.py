"""Reads and writes document.json, which holds all that is known of a stored document but its text."""

import dataclasses
import json
import math
from dataclasses import dataclass
from pathlib import Path

from hwamei.documents.document import Chapter, Cue
from hwamei.documents.positions import Span
from hwamei.settings import SPEED_LIMITS

FORMAT = 1
DAMAGE = (ValueError, LookupError, TypeError, OverflowError, RecursionError)
"""What reading a damaged file raises."""


@dataclass(frozen=True)
class ExportChoices:
    """How a document is exported from the window. An empty text or a zero is the usual value."""

    kind: str = "audio"
    """Or "audiobook" or "video"."""
    folder: str = ""
    name: str = ""
    """Empty if only the video has been chosen."""
    format: str = ""
    by_chapter: bool = False
    video: str = ""
    """The path of the file that gives the picture."""
    lowers_original: bool = False
    at_normal_speed: bool = False
    loudness_lufs: float = 0.0
    subtitles: str = ""
    caption_columns: int = 0
    drops_punctuation: bool = False
    word_times: bool = False
    citations: bool = False
    is_finished: bool = False
    """An export with these choices has come to its end, so the files of that name are this document's."""

    @property
    def path(self) -> Path:
        return Path(self.folder, f"{self.name}.{self.format}")


@dataclass(frozen=True)
class Entry:
    """A stored document's metadata at one moment. Offsets count characters of the text."""

    id: str = ""
    title: str = ""
    author: str = ""
    created: str = ""
    """ISO 8601, in UTC."""
    source: str = ""
    """The path of the file that it came from."""
    source_digest: str = ""
    medium: str = ""
    """Either "sound" or "video" if that file is a recording, and the document its transcript."""
    keeps_sound: bool = True
    """As in `Recording`."""
    encoding: str = ""
    """Which that file was read in, unless it was plainly Unicode."""
    languages: tuple[str, ...] = ()
    """Those of bilingual subtitles, beginning with the one that was taken."""
    chapters: tuple[Chapter, ...] = ()
    cues: tuple[Cue, ...] = ()
    voice: str = ""
    speed: float = 0.0
    """Like the voice's id, it is unset until the document has been open in the window."""
    opens_in: str = ""
    """Where it was last open in the window, "write" or "read". Until then its kind decides."""
    place: Span | None = None
    """The sentence at which listening stopped."""
    earlier_places: tuple[Span, ...] = ()
    """Those that the listener has leapt away from."""
    bookmarks: tuple[Span, ...] = ()
    is_finished: bool = False
    opening: str = ""
    length: int = 0
    revision: str = ""
    """A digest of the text."""
    origin: str = ""
    """The revision that it was added with."""
    export: ExportChoices | None = None
    """Those of its last export."""

    @property
    def name(self) -> str:
        return self.title or self.opening

    @property
    def progress(self) -> float:
        return min(1.0, self.place.start / max(self.length, 1)) if self.place else float(self.is_finished)


_JSON_TYPES: dict[object, tuple[type, ...]] = {str: (str,), bool: (bool,), int: (int,), float: (int, float)}
_PLAIN_FIELDS = {
    field.name: _JSON_TYPES[field.type] for field in dataclasses.fields(Entry) if field.type in _JSON_TYPES
}


def to_json(entry: Entry) -> bytes:
    fields = {"format": FORMAT, **vars(entry)}
    del fields["id"]
    return json.dumps(fields, default=vars).encode()


def from_json(document_id: str, content: bytes) -> Entry:
    stored = json.loads(content)
    if stored["format"] != FORMAT:
        raise ValueError("format")
    fields = {name: stored[name] for name in _PLAIN_FIELDS if name in stored}
    if not all(type(value) in _PLAIN_FIELDS[name] for name, value in fields.items()):
        raise TypeError("field")
    entry = Entry(
        **{**fields, "id": document_id},
        languages=tuple(map(str, stored["languages"])),
        chapters=tuple(
            Chapter("" + part["title"], int(part["start"]), int(part["end"]), bool(part.get("is_skipped")))
            for part in stored["chapters"]
        ),
        cues=tuple(
            Cue(int(part["number"]), float(part["start_s"]), float(part["end_s"]), int(part["start"]), int(part["end"]))
            for part in stored["cues"]
        ),
        place=Span(*map(int, stored["place"])) if stored["place"] else None,
        earlier_places=tuple(Span(*map(int, place)) for place in stored.get("earlier_places", ())),
        bookmarks=tuple(Span(*map(int, place)) for place in stored.get("bookmarks", ())),
        export=_export_choices(stored.get("export")),
    )
    slowest, fastest = SPEED_LIMITS
    if entry.speed and not slowest <= entry.speed <= fastest:
        raise ValueError("speed")
    if not all(math.isfinite(cue.start_s + cue.end_s) for cue in entry.cues):
        raise ValueError("cues")
    return entry


def _export_choices(stored: object) -> ExportChoices | None:
    """Reads the choices of an export. Damage to them must not cost the user the document, so it is passed over."""
    if not isinstance(stored, dict):
        return None
    types = {field.name: _JSON_TYPES[field.type] for field in dataclasses.fields(ExportChoices)}
    return ExportChoices(**{name: value for name, value in stored.items() if type(value) in types.get(name, ())})


def fitted(entry: Entry, length: int) -> Entry:
    """Moves every offset inside the text, which another program may have shortened."""

    def span(start: int, end: int) -> Span:
        return Span(*sorted(min(max(offset, 0), length) for offset in (start, end)))

    return dataclasses.replace(
        entry,
        chapters=tuple(Chapter(each.title, *span(each.start, each.end), each.is_skipped) for each in entry.chapters),
        cues=tuple(Cue(cue.number, cue.start_s, cue.end_s, *span(cue.start, cue.end)) for cue in entry.cues),
        place=entry.place and span(*entry.place),
        earlier_places=tuple(span(*place) for place in entry.earlier_places),
        bookmarks=tuple(span(*place) for place in entry.bookmarks),
        length=length,
    )
