"""Reads the parts of an EPUB or DOCX zip file on demand, within size limits."""

import contextlib
import os
import posixpath
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import BinaryIO
from urllib.parse import unquote

from hwamei.errors import InputError, Message

MAX_UNPACKED_BYTES = 60_000_000
MAX_DIRECTORY_BYTES = 5_000_000

_LONGEST_ZIP_TRAILER_BYTES = 66_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, OSError)


class Archive:
    def __init__(self, stream: BinaryIO, if_damaged: Message) -> None:
        self._if_damaged = if_damaged
        self._unpacked_bytes = 0
        with self._damage_explained():
            _check_directory(stream)
            self._zip = zipfile.ZipFile(stream)
        # Files made on Windows are careless about case and slashes.
        self._members = {part_key(name): member for member in self._zip.infolist() for name in _names(member)}

    def __contains__(self, path: str) -> bool:
        return part_key(path) in self._members

    def check_size(self, paths: Iterable[str]) -> None:
        if self._unpacked_bytes + sum(self._member(path).file_size for path in paths) > MAX_UNPACKED_BYTES:
            raise InputError(
                "Its text unpacks to more than {limit} MB. Split it into smaller files.",
                limit=MAX_UNPACKED_BYTES // 10**6,
            )

    def read(self, path: str) -> bytes:
        self.check_size([path])
        member = self._member(path)
        self._unpacked_bytes += member.file_size
        with self._damage_explained():
            # Neither format allows another method, and zipfile cannot bound what the others unpack.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with self._zip.open(member) as stream:
                return stream.read(member.file_size)

    def _member(self, path: str) -> zipfile.ZipInfo:
        if (member := self._members.get(part_key(path))) is None:
            raise InputError("It lacks its part “{part}”. Get a new copy.", part=path[:100])
        return member

    @contextlib.contextmanager
    def _damage_explained(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise InputError(self._if_damaged.template, **self._if_damaged.values) from error


def resolve(base_path: str, reference: str) -> tuple[str, str]:
    """Returns the path of the part that `reference` points to, and the fragment."""
    path, _, fragment = reference.partition("#")
    path = posixpath.join(posixpath.dirname(base_path), unquote(path)) if path else base_path
    return posixpath.normpath(path), unquote(fragment)


def part_key(path: str) -> str:
    return unicodedata.normalize("NFC", path).replace("\\", "/").lstrip("/").lower()


def _check_directory(stream: BinaryIO) -> None:
    """Refuses a huge directory before zipfile lists every member, which takes long if there are millions."""
    stream.seek(max(stream.seek(0, os.SEEK_END) - _LONGEST_ZIP_TRAILER_BYTES, 0))
    trailer = stream.read()
    # The 64-bit end record, where there is one, overrides the classic one. Each states the directory's size.
    for signature, field in ((b"PK\x06\x06", slice(40, 48)), (b"PK\x05\x06", slice(12, 16))):
        if (start := trailer.rfind(signature)) >= 0 and (field.start == 12 or b"PK\x06\x07" in trailer[start:]):
            if int.from_bytes(trailer[start:][field], "little") > MAX_DIRECTORY_BYTES:
                raise InputError("It holds too many files. Split it into smaller ones.")
            return


def _names(member: zipfile.ZipInfo) -> list[str]:
    """Returns a member's possible names: many packers store UTF-8 without saying so, which zipfile reads as CP437."""
    return [member.filename.encode("cp437", "replace").decode("utf-8", "replace"), member.filename]
