"""Holds what a reader is given: the open file, the user's choices, and the job that hears its notices."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from hwamei.documents.document import MAX_CHARACTERS, too_long
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.text.decoding import decode

MAX_TEXT_FILE_BYTES = 40_000_000
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"

_OTHER_FORMATS = (b"%PDF-", b"PK\x03\x04", b"{\\rtf", OLD_OFFICE_SIGNATURE, b"bplist00")
_KINDLE_SIGNATURE, _KINDLE_SIGNATURE_OFFSET = b"BOOKMOBI", 60
_FICTION_BOOK = re.compile(r"\s*+(?:<[?!][^<>]*+>\s*+)*+<FictionBook\b")
_WEB_ARCHIVE = re.compile(r"\s*+(?:(?:[\w-]++:|[ \t]).*+\n){0,30}?Content-Type: *multipart/", re.I)


@dataclass
class SourceFile:
    path: Path
    stream: BinaryIO
    encoding: str | None = None
    language: str | None = None
    job: Job = field(default_factory=Job)
    legacy_encoding: str = field(default="", init=False)
    """What the bytes turned out to be, where that is not Unicode."""
    note_count: int = field(default=0, init=False)
    """Of the notes that were left out."""
    has_listings: bool = field(default=False, init=False)
    """Whether a table of contents or an index was left out."""
    _reported: set[Message] = field(default_factory=set, init=False)

    def content(self) -> bytes:
        # A pipe or a device reports no size, so the read is bounded as well.
        data = self.stream.read(MAX_TEXT_FILE_BYTES + 1)
        if data.startswith(_OTHER_FORMATS) or data.startswith(_KINDLE_SIGNATURE, _KINDLE_SIGNATURE_OFFSET):
            raise _not_text()
        if len(data) > MAX_TEXT_FILE_BYTES:
            raise too_long()
        return data

    def text(self, max_characters: int = MAX_CHARACTERS) -> str:
        text = self.decode(self.content())
        if _WEB_ARCHIVE.match(text) or (_FICTION_BOOK.match(text) and self.path.suffix.lower() != ".fb2"):
            raise _not_text()
        if len(text) > max_characters:
            raise too_long()
        return text

    def decode(self, data: bytes, declared: str = "") -> str:
        """Decodes the file or a part, as `declared` unless the user chose, and gives each kind of notice once."""
        decoded = decode(data, self.encoding or declared)
        self.legacy_encoding = self.legacy_encoding or decoded.encoding
        for notice in filter(None, (decoded.guess, decoded.damage)):
            if all(notice.template != reported.template for reported in self._reported):
                self._reported.add(notice)
                self.job.notify(notice)
        return decoded.text

    def report_notes(self, count: int) -> None:
        self.note_count += count

    def report_notes_and_listings(self) -> None:
        if self.note_count:
            self.job.notify(Message("Footnotes and endnotes that were left out: {count}.", count=self.note_count))
        if self.has_listings:
            self.job.notify(Message("The table of contents or the index was left out."))

    def report_struck_text(self, count: int) -> None:
        if count:
            self.job.notify(Message("Struck-out passages that were left out: {count}.", count=count))

    def report_unreadable_symbols(self, count: int) -> None:
        if count:
            self.job.notify(Message("Symbols and equations that cannot be read as text: {count}.", count=count))


def _not_text() -> InputError:
    from hwamei.documents.formats import DOCUMENT_SUFFIXES

    return InputError(
        "This is not a text file. Give it its true suffix, or save it as one of: {suffixes}.",
        suffixes=" ".join(DOCUMENT_SUFFIXES),
    )
