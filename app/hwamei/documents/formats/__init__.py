"""Opens a text, Markdown, subtitle or EPUB file."""

import re
from collections import Counter
from pathlib import Path

from hwamei.documents.document import MAX_CHARACTERS, Chapter, Document, too_long
from hwamei.documents.formats.subrip import parse_subrip
from hwamei.errors import InputError
from hwamei.text.decoding import decode_text, read_limited
from hwamei.text.lines import CHAPTER_TITLE
from hwamei.text.markup import without_markup

DOCUMENT_SUFFIXES = (".txt", ".md", ".srt", ".epub")
MAX_TEXT_FILE_BYTES = 40_000_000

_OTHER_FORMATS = (b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]{1,40}:.*\n)(?:(?:[\w-]{1,40}:|[ \t#-](?!--)).*\n){0,100}---\n")
_FENCE_OR_HEADING = re.compile(r"^ {0,3}(?:(```|~~~)|(#{1,6})[ \t](.{1,200})$)|^(\S.{0,200})\n===+[ \t]*$", re.M)
_CHAPTER_LINE = re.compile(rf"^[ \t\u3000]{{0,40}}({CHAPTER_TITLE})[ \t\u3000]{{0,40}}$", re.M)


def read_document(path: Path) -> Document:
    """Any suffix but .srt and .epub is read as text, in which Markdown is always understood."""
    suffix = path.suffix.lower()
    if suffix == ".epub":
        from hwamei.documents.formats.epub import read_epub

        return read_epub(path)
    data = read_limited(path, MAX_TEXT_FILE_BYTES)
    if data.startswith(_OTHER_FORMATS):
        raise InputError("{name} is not a .txt, .md, .srt or .epub file. Save it as plain text first.", name=path.name)
    try:
        text = decode_text(data)
        if len(text) > MAX_CHARACTERS:
            raise too_long()
        if suffix == ".srt":
            return parse_subrip(text)
    except InputError as error:
        raise InputError("{name}: {problem}", name=path.name, problem=error.message) from error
    if suffix in (".md", ".markdown") and (front_matter := _FRONT_MATTER.match(text)):
        text = text[front_matter.end() :]
    return Document(text, _chapters(text))


def _chapters(text: str) -> tuple[Chapter, ...]:
    titles = _markdown_headings(text) or [(line.start(), line[1].strip()) for line in _CHAPTER_LINE.finditer(text)]
    if not titles:
        return ()
    opening = text[: titles[0][0]]
    if any(character.isalnum() for character in opening):
        titles.insert(0, (0, opening.strip().partition("\n")[0][:60]))
    starts = [0, *(start for start, _ in titles[1:]), len(text)]
    return tuple(
        Chapter(re.sub(r"[*`]", "", without_markup(title)).strip("# \t"), starts[index], starts[index + 1])
        for index, (_, title) in enumerate(titles)
    )


def _markdown_headings(text: str) -> list[tuple[int, str]]:
    """Down to the first level that occurs more than once: a lone top heading is the book's title."""
    headings: list[tuple[int, int, str]] = []
    in_code = False
    for found in _FENCE_OR_HEADING.finditer(text):
        if found[1]:
            in_code = not in_code
        elif not in_code:
            headings.append((len(found[2] or "#"), found.start(), found[3] or found[4]))
    counts = Counter(level for level, _, _ in headings)
    deepest = min((level for level, count in counts.items() if count > 1), default=min(counts, default=0))
    return [(start, title) for level, start, title in headings if level <= deepest]
