"""EPUB books: the text of the spine in reading order, with chapters named by the table of contents."""

import itertools
import os
import posixpath
import unicodedata
import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from hwamei.documents.document import MAX_CHARACTERS, Chapter, Document, too_long
from hwamei.documents.formats.xhtml import Page, elements, parse_page
from hwamei.errors import InputError
from hwamei.text.decoding import decode_text, open_limited

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 60_000_000
MAX_DIRECTORY_BYTES = 5_000_000
MAX_TAGS = 1_000_000

_LONGEST_ZIP_TRAILER_BYTES = 66_000
_TEXT_TYPES = ("application/xhtml+xml", "text/html", "application/x-dtbook+xml", "")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    OverflowError,
    OSError,
)

# The fragment that each entry points to, or "" for the top of the file, and its title.
Entries = dict[str, str]


def read_epub(path: Path) -> Document:
    with open_limited(path, MAX_FILE_BYTES) as stream:
        try:
            _check_directory(stream)
            with zipfile.ZipFile(stream) as archive:
                return _Book(archive).document()
        except InputError as error:
            raise InputError("{name}: {problem}", name=path.name, problem=error.message) from error
        except _DAMAGE as error:
            raise InputError("{name} is damaged or is not an EPUB book. Get a new copy.", name=path.name) from error


def _check_directory(stream: BinaryIO) -> None:
    """zipfile lists every member before it can be asked how many there are, which takes long if there are millions."""
    stream.seek(max(stream.seek(0, os.SEEK_END) - _LONGEST_ZIP_TRAILER_BYTES, 0))
    trailer = stream.read()
    # The 64-bit end record, where there is one, overrides the classic one. Each states the directory's size.
    for signature, field in ((b"PK\x06\x06", slice(40, 48)), (b"PK\x05\x06", slice(12, 16))):
        if (start := trailer.rfind(signature)) >= 0 and (field.start == 12 or b"PK\x06\x07" in trailer[start:]):
            if int.from_bytes(trailer[start:][field], "little") > MAX_DIRECTORY_BYTES:
                raise InputError("The book holds too many files. Split it into smaller books.")
            return


class _Book:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        # Books made on Windows are careless about case and slashes.
        self._members = {_key(name): member for member in archive.infolist() for name in _names(member)}
        self._unpacked_bytes = 0
        self._tag_count = 0

    def document(self) -> Document:
        container = self._read("META-INF/container.xml")
        package_path = next((tag.get("full-path", "") for name, tag in elements(container) if name == "rootfile"), "")
        package = list(elements(self._read(package_path)))
        items = {tag.get("id"): tag for name, tag in package if name == "item"}
        spine = [items.get(tag.get("idref"), {}) for name, tag in package if name == "itemref"]
        paths = [
            _resolve(package_path, item.get("href", ""))[0]
            for item in spine
            if item.get("media-type", "") in _TEXT_TYPES and "nav" not in item.get("properties", "").split()
        ]
        paths = list(dict.fromkeys(paths))
        self._check_readable(paths)
        contents = self._contents(package_path, list(items.values()))
        pages: list[tuple[Page, Entries]] = []
        characters_left = MAX_CHARACTERS
        for path in paths:
            page = parse_page(self._read(path), characters_left)
            characters_left -= sum(map(len, page.paragraphs))
            pages.append((page, contents.get(_key(path), {})))
        return _assemble(pages)

    def _check_readable(self, paths: list[str]) -> None:
        """Before any page is unpacked."""
        if self._unpacked_bytes + sum(self._member(path).file_size for path in paths) > MAX_UNPACKED_BYTES:
            raise _too_large()
        if "meta-inf/encryption.xml" in self._members:
            listed = elements(self._read("META-INF/encryption.xml"))
            locked = {_key(unquote(tag.get("uri", ""))) for name, tag in listed if name == "cipherreference"}
            if not locked.isdisjoint(map(_key, paths)):
                raise InputError("The book is copy-protected (DRM). Use a copy without protection.")

    def _contents(self, package_path: str, items: list[dict[str, str]]) -> dict[str, Entries]:
        """From the EPUB 3 navigation page, or else the EPUB 2 one. A book can be read without either."""
        tables = [item for item in items if "nav" in item.get("properties", "").split()]
        tables += [item for item in items if item.get("media-type") == "application/x-dtbncx+xml"]
        contents: dict[str, Entries] = {}
        for table in tables[:2]:
            table_path = _resolve(package_path, table.get("href", ""))[0]
            if not contents and _key(table_path) in self._members:
                for target, title in parse_page(self._read(table_path)).links:
                    path, fragment = _resolve(table_path, target)
                    contents.setdefault(_key(path), {}).setdefault(fragment, title)
        return contents

    def _member(self, path: str) -> zipfile.ZipInfo:
        if (member := self._members.get(_key(path))) is None:
            raise InputError("The book lacks its part “{part}”. Get a new copy.", part=path[:100])
        return member

    def _read(self, path: str) -> str:
        member = self._member(path)
        self._unpacked_bytes += member.file_size
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            raise _too_large()
        # EPUB allows no other method, and zipfile cannot bound what the others unpack.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile
        with self._archive.open(member) as stream:
            content = stream.read(member.file_size)
        self._tag_count += content.count(b"<")
        if self._tag_count > MAX_TAGS:
            raise InputError(
                "The book holds more than {limit} tags. Split it into smaller books.", limit=f"{MAX_TAGS:,}"
            )
        return decode_text(content)


def _assemble(pages: list[tuple[Page, Entries]]) -> Document:
    has_contents = any(entries for _, entries in pages)
    paragraphs: list[str] = []
    titles: dict[int, str] = {}
    position = 0
    for page, entries in pages:
        starts: dict[int, str] = {}
        for fragment, title in entries.items():
            starts.setdefault(page.anchors.get(fragment, 0), title)
        if page.paragraphs and not (has_contents and paragraphs):
            starts.setdefault(0, "")
        # An entry for a page that holds only a picture names the text that follows it.
        for index, paragraph in enumerate(page.paragraphs or [""]):
            if index in starts:
                titles[position] = starts[index] or titles.get(position) or paragraph.partition("\n")[0][:60]
            if paragraph:
                paragraphs.append(paragraph)
                position += len(paragraph) + len("\n\n")
    text = "\n\n".join(paragraphs)
    if not text:
        raise InputError("The book holds no text, perhaps only pictures. Use an edition with text.")
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    edges = [*(start for start in titles if start < len(text)), len(text)]
    return Document(text, tuple(Chapter(titles[start], start, end) for start, end in itertools.pairwise(edges)))


def _resolve(base_path: str, reference: str) -> tuple[str, str]:
    """The member's path and the fragment."""
    path, _, fragment = reference.partition("#")
    path = posixpath.join(posixpath.dirname(base_path), unquote(path)) if path else base_path
    return posixpath.normpath(path), unquote(fragment)


def _names(member: zipfile.ZipInfo) -> list[str]:
    """Many packers store UTF-8 names without saying so, and zipfile then reads them as code page 437."""
    return [member.filename.encode("cp437", "replace").decode("utf-8", "replace"), member.filename]


def _key(path: str) -> str:
    return unicodedata.normalize("NFC", path).replace("\\", "/").lstrip("/").lower()


def _too_large() -> InputError:
    return InputError(
        "The book's pages unpack to more than {limit} MB. Split it into smaller books.",
        limit=MAX_UNPACKED_BYTES // 10**6,
    )
