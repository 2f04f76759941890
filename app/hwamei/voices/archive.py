"""A voice as one file: a zip of its description and its recording. Caches stay behind and are made again."""

import io
import zipfile
import zlib
from pathlib import Path

from hwamei.errors import InputError
from hwamei.voices import metadata, recording
from hwamei.voices.voice import Voice

SUFFIX = ".hwamei"
METADATA_FILE = "voice.json"
RECORDING_FILE = "reference.flac"
MAX_ARCHIVE_BYTES = recording.MAX_RECORDING_BYTES + metadata.MAX_METADATA_BYTES

# zipfile has no common base class for the ways in which a damaged file fails.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, OverflowError)


def pack(voice: Voice, flac: bytes | None) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(METADATA_FILE, metadata.to_json(voice))
        if flac:
            archive.writestr(RECORDING_FILE, flac)
    return content.getvalue()


def is_archive(path: Path) -> bool:
    """Whether it holds a voice's files and nothing else."""
    try:
        with zipfile.ZipFile(path) as archive:
            return set(archive.namelist()) - {RECORDING_FILE} == {METADATA_FILE}
    except _ZIP_ERRORS:
        return False


def read_archive(path: Path) -> tuple[Voice, bytes | None]:
    try:
        with path.open("rb") as file:
            return unpack(file.read(MAX_ARCHIVE_BYTES + 1))
    except OSError as error:
        raise InputError("Cannot read {path}: {reason}.", path=path, reason=error.strerror or error) from error
    except InputError as error:
        raise InputError("{path} cannot be imported. {reason}", path=path, reason=error.message) from error


def unpack(content: bytes) -> tuple[Voice, bytes | None]:
    """Reads two members into memory and checks them. No name in the archive ever becomes a path."""
    if len(content) > MAX_ARCHIVE_BYTES:
        raise InputError("It is larger than {limit} MB.", limit=MAX_ARCHIVE_BYTES // 1_000_000)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            folder = _voice_folder(archive)
            voice = metadata.from_json("", _member(archive, folder + METADATA_FILE, metadata.MAX_METADATA_BYTES))
            if voice.kind != "recorded":
                return voice, None
            flac = _member(archive, folder + RECORDING_FILE, recording.MAX_RECORDING_BYTES)
    except _ZIP_ERRORS as error:
        raise InputError("It is not a voice exported by Hwamei, or it is damaged.") from error
    recording.from_flac(flac)
    return voice, flac


def _voice_folder(archive: zipfile.ZipFile) -> str:
    """A voice's folder that was zipped by hand has its files one level down."""
    names = [name for name in archive.namelist() if name.rpartition("/")[2] == METADATA_FILE]
    if len(names) > 1:
        raise InputError("It holds several voices, so export them one by one.")
    return names[0].removesuffix(METADATA_FILE) if names else ""


def _member(archive: zipfile.ZipFile, name: str, limit_bytes: int) -> bytes:
    member = archive.getinfo(name)
    # Only these two methods unpack in bounded memory whatever the header claims.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(name)
    if member.file_size > limit_bytes:
        raise InputError("Its {name} is larger than {limit} MB.", name=name, limit=limit_bytes // 1_000_000)
    with archive.open(member) as stream:
        return stream.read(limit_bytes)
