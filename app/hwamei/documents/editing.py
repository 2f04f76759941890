"""Keeps an open document's text, outline and place in step with the editor, and saves them to the library."""

import contextlib
import itertools
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hwamei.documents.document import Document
from hwamei.documents.entry import Entry
from hwamei.documents.history import is_large_loss
from hwamei.documents.library import DocumentLibrary, UnknownDocumentError
from hwamei.documents.outline import NO_OUTLINE, Outline, for_editing
from hwamei.documents.positions import Edit, ScatteredEdit, Snapshot, Span, common_length
from hwamei.errors import Message

_UNITS = "utf-16-le"
_MAX_DISPLACED = 4


class OpenDocument:
    """A document being edited, by one thread. Any may run what `saver` gives. A new one is stored once it has text."""

    def __init__(self, library: DocumentLibrary, document_id: str = "") -> None:
        self.entry, stored = library.load(document_id) if document_id else (Entry(), Document(""))
        """As it was when the text was last read or written."""
        document, place = for_editing(stored, self.entry.place)
        self._units = bytearray(document.text, _UNITS, "replace")
        snapshot = Snapshot(document.text, self.length)
        self.outline = Outline.of(document, snapshot)
        self.place = place and snapshot.span(*place)
        fitting = self.entry.earlier_places if document is stored else ()
        self.earlier_places = tuple(snapshot.span(*earlier) for earlier in fitting)
        self.bookmarks = tuple(snapshot.span(*bookmark) for bookmark in self.entry.bookmarks)
        self.is_finished, self.voice, self.speed = self.entry.is_finished, self.entry.voice, self.entry.speed
        self.opens_in = self.entry.opens_in
        self.recording = stored.recording
        self.edit_count = int(document is not stored)
        self._library = library
        self._snapshot: Snapshot | None = snapshot
        self._saved = 0, self._fields()
        self._displaced: deque[Callable[[], Message | None]] = deque(maxlen=_MAX_DISPLACED)
        """Saves of texts that were largely removed before they had been written, for the history."""
        self._saves_asked = self._saves_done = 0
        self._saving = threading.Lock()

    @property
    def length(self) -> int:
        """The text's length in UTF-16 positions."""
        return len(self._units) // 2

    @property
    def has_unsaved_text(self) -> bool:
        return self.edit_count != self._saved[0]

    @property
    def is_saved(self) -> bool:
        return self._saved == (self.edit_count, self._fields())

    def snapshot(self) -> Snapshot:
        self._snapshot = self._snapshot or Snapshot(self._units.decode(_UNITS, "replace"), self.length)
        return self._snapshot

    def as_document(self) -> Document:
        return replace(self.outline.document(self.snapshot()), recording=self.recording)

    def set_outline(self, outline: Outline) -> None:
        """Gives the same text other chapters. They are saved with the text, so this counts as an edit."""
        self.outline = outline
        self.edit_count += 1

    def replace(self, span: Span, text: str) -> Edit | None:
        """Replaces a span and returns what really changed. An editor may report a whole paragraph for one key."""
        old, new = self._units[2 * span.start : 2 * span.end], text.encode(_UNITS, "replace")
        if old == new:
            return None
        old_units, new_units = np.frombuffer(old, "<u2"), np.frombuffer(new, "<u2")
        before = common_length(old_units, new_units)
        after = common_length(old_units[before:][::-1], new_units[before:][::-1])
        edit = Edit(span.start + before, len(old_units) - before - after, len(new_units) - before - after)
        if self.has_unsaved_text and edit.removed > 1 and is_large_loss(edit.removed, edit.removed / self.length):
            self._displaced.append(self._present_saver())
        if len(old_units) == self.length and edit.removed > self.length / 2:
            # Another text, whatever letters it happens to share with the old one.
            edit, self.outline, self.place = Edit(0, len(old_units), len(new_units)), NO_OUTLINE, None
            self.bookmarks = ()
            self.is_finished = False
        self._units[2 * span.start : 2 * span.end] = new
        self._follow(edit)
        return edit

    def replace_many(self, changes: Sequence[tuple[Span, str]]) -> Edit:
        """Makes several replacements at once. They must be in the order of the text."""
        texts = [text.encode(_UNITS, "replace") for _, text in changes]
        edit = ScatteredEdit.of([span for span, _ in changes], [len(text) // 2 for text in texts])
        gaps = zip([0, *edit.ends], [*edit.starts, self.length], strict=True)
        kept = (self._units[2 * start : 2 * end] for start, end in gaps)
        self._units = bytearray().join(itertools.chain(*zip(kept, [*texts, b""], strict=True)))
        self._follow(edit)
        return edit

    def saver(self) -> Callable[[], Message | None]:
        """Returns a function that writes what is unsaved now. It gives a notice if it had to make a copy."""
        saves = [*self._displaced, self._present_saver()]

        def save() -> Message | None:
            notices = [write() for write in saves]
            return next(filter(None, notices), None)

        return save

    def _present_saver(self) -> Callable[[], Message | None]:
        self._saves_asked += 1
        number, state = self._saves_asked, (self.edit_count, self._fields())
        snapshot, outline = self.snapshot(), self.outline

        def save() -> Message | None:
            with self._saving:
                if number < self._saves_done or state == self._saved:
                    return None
                notice, fields = None, dict(state[1])
                fields["place"] = fields["place"] and Span(*map(snapshot.offset, fields["place"]))
                for name in ("earlier_places", "bookmarks"):
                    fields[name] = tuple(Span(*map(snapshot.offset, span)) for span in fields[name])
                if state[0] != self._saved[0]:
                    notice = self._save_text(outline.document(snapshot), fields)
                elif self.entry.id:
                    with contextlib.suppress(UnknownDocumentError):
                        self._library.update(self.entry.id, **fields)
                self._saves_done, self._saved = number, state
                return notice

        return save

    def _follow(self, edit: Edit) -> None:
        self._snapshot = None
        self.edit_count += 1
        self.outline = self.outline.after(edit)
        self.place = self.place and (edit.moved(self.place) or Span(edit.position, edit.position))
        self.earlier_places = tuple(filter(None, map(edit.moved, self.earlier_places)))
        moved = (edit.moved(bookmark) or Span(edit.position, edit.position) for bookmark in self.bookmarks)
        self.bookmarks = tuple(dict.fromkeys(moved))

    def _fields(self) -> dict[str, Any]:
        names = "place", "earlier_places", "bookmarks", "is_finished", "voice", "speed", "opens_in"
        return {name: getattr(self, name) for name in names}

    def _save_text(self, document: Document, fields: dict[str, Any]) -> Message | None:
        old = self.entry
        if not old.id:
            self.entry = self._library.add(document, **fields) if document.text else old
        elif saved := self._library.save_text(old.id, old.revision, document, **fields):
            self.entry = saved
        else:
            title = old.title and f"{old.title} (2)"
            document = replace(document, recording=self.recording)
            self.entry = self._library.add(document, title=title, author=old.author, source=old.source, **fields)
            return Message(
                "“{name}” was changed or deleted elsewhere meanwhile, so the text here is kept as a new document.",
                name=old.name,
            )
        return None
