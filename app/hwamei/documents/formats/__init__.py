"""Opens a file as a document. `FORMATS` is the one list of what can be opened."""

import importlib
from dataclasses import dataclass, replace
from pathlib import Path

from hwamei.documents.document import MAX_CHARACTERS, Document, too_long
from hwamei.documents.formats.source import MAX_TEXT_FILE_BYTES, SourceFile
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.text.decoding import ENCODINGS, codec_name, open_limited

__all__ = ["DOCUMENT_SUFFIXES", "ENCODINGS", "FORMATS", "MAX_TEXT_FILE_BYTES", "format_of", "read_document"]

MAX_PACKED_FILE_BYTES = 500_000_000


@dataclass(frozen=True)
class InputFormat:
    """A kind of file that can be opened, with its reader and its limits."""

    module: str
    """In this package, with a function `read(SourceFile) -> Document`."""
    suffixes: tuple[str, ...]
    max_bytes: int = MAX_TEXT_FILE_BYTES
    max_cpu_s: int | None = None
    """Set where a small file can cost a parser any time and memory. Such a file is read in a process of its own."""
    is_streamed: bool = False
    """Whether it can be spoken from a pipe before it has all arrived."""

    has_laid_out_notes: bool = False
    """Whether its reader finds notes, contents and index by their layout, so that their wording need not tell."""

    def read(self, source: SourceFile) -> Document:
        document: Document = importlib.import_module(f"{__name__}.{self.module}").read(source)
        if not document.cues:
            document = _for_listening(document, source, self.has_laid_out_notes)
        if len(document.text) > MAX_CHARACTERS:
            raise too_long()
        return replace(document, encoding=source.legacy_encoding)


FORMATS = (
    InputFormat("plain_text", (".txt",), is_streamed=True),
    InputFormat("markdown", (".md", ".markdown"), max_cpu_s=30, is_streamed=True),
    InputFormat("epub", (".epub",), MAX_PACKED_FILE_BYTES, max_cpu_s=60),
    InputFormat("pdf", (".pdf",), MAX_PACKED_FILE_BYTES, max_cpu_s=300, has_laid_out_notes=True),
    InputFormat("docx", (".docx",), MAX_PACKED_FILE_BYTES, max_cpu_s=60),
    InputFormat("web_page", (".html", ".htm", ".xhtml"), max_cpu_s=30),
    InputFormat("web_archive", (".mhtml", ".mht"), max_cpu_s=30),
    InputFormat("fiction_book", (".fb2",), max_cpu_s=60),
    InputFormat("subtitles", (".srt", ".vtt", ".ass", ".ssa", ".lrc")),
)
DOCUMENT_SUFFIXES = tuple(suffix for kind in FORMATS for suffix in kind.suffixes)


def _for_listening(document: Document, source: SourceFile, has_laid_out_notes: bool) -> Document:
    """Leaves out the notes, contents and index that only their wording shows, and turns pinyin into readings."""
    from hwamei.documents.formats.circled_notes import circled_notes
    from hwamei.documents.formats.listings import without_listings
    from hwamei.documents.formats.pinyin import typed_readings
    from hwamei.documents.formats.revising import revised

    if not has_laid_out_notes:
        whole, document = document, without_listings(document)
        source.has_listings |= document is not whole
        blocks = list(circled_notes(document.text))
        source.note_count += sum(count for _, count in blocks)
        document = revised(document, (removal for removals, _ in blocks for removal in removals))
    source.report_notes_and_listings()
    return revised(document, typed_readings(document.text))


def format_of(path: Path) -> InputFormat:
    """Returns the format that a file's suffix names. Any suffix that is not listed is plain text."""
    return next((kind for kind in FORMATS if path.suffix.lower() in kind.suffixes), FORMATS[0])


def read_document(
    path: Path, *, encoding: str | None = None, language: str | None = None, job: Job | None = None
) -> Document:
    """Opens a file, with notices to `job`. `encoding` overrides detection; `language` is for bilingual subtitles."""
    kind = format_of(path)
    codec = codec_name(encoding) if encoding else None
    with open_limited(path, kind.max_bytes) as stream:
        source = SourceFile(path, stream, codec, language, job or Job())
        try:
            if kind.max_cpu_s is None or not path.is_file():
                return kind.read(source)
            from hwamei.documents.formats.isolation import read_isolated

            return read_isolated(kind, source, kind.max_cpu_s)
        except InputError as error:
            raise InputError("{name}: {problem}", name=path.name, problem=error.message) from error
