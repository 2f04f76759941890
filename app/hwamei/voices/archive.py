"""Packs a voice into one zip file and reads it back: its description, recordings and refinements, but no caches."""

import io
import zipfile
import zlib
from pathlib import Path

from hwamei.errors import InputError
from hwamei.voices import metadata, refinement
from hwamei.voices.contents import LATER_FILE, METADATA_FILE, RECORDING_FILE, CheckRefinement, Contents, gather

SUFFIX = ".hwamei"
MAX_ARCHIVE_BYTES = 200_000_000

# zipfile has no common base class for the ways in which a damaged file fails.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, OverflowError)


def pack(contents: Contents) -> bytes:
    """Returns the bytes of a voice's .hwamei file."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in {METADATA_FILE: metadata.to_json(contents.voice), **contents.files}.items():
            archive.writestr(name, data)
    return content.getvalue()


def is_archive(path: Path) -> bool:
    """Returns whether the file is a zip of a voice's files and nothing else."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = {name for name in archive.namelist() if not LATER_FILE.fullmatch(name)}
            return names - {RECORDING_FILE} == {METADATA_FILE}
    except _ZIP_ERRORS:
        return False


def read_archive(path: Path, check: CheckRefinement) -> Contents:
    """Reads and checks an exported voice. Raises InputError that names the file."""
    try:
        with path.open("rb") as file:
            return unpack(file.read(MAX_ARCHIVE_BYTES + 1), check)
    except OSError as error:
        raise InputError("Cannot read {path}: {reason}.", path=path, reason=error.strerror or error) from error
    except InputError as error:
        raise InputError("{path} cannot be imported. {reason}", path=path, reason=error.message) from error


def unpack(content: bytes, check: CheckRefinement) -> Contents:
    """Reads the members that the description names and checks them. No name in the archive ever becomes a path."""
    if len(content) > MAX_ARCHIVE_BYTES:
        raise InputError("It is larger than {limit} MB.", limit=MAX_ARCHIVE_BYTES // 1_000_000)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except _ZIP_ERRORS as error:
        raise _not_a_voice() from error
    folder = _voice_folder(archive)

    def read(name: str, limit_bytes: int) -> bytes:
        try:
            member = archive.getinfo(folder + name)
            if member.file_size > limit_bytes:
                raise InputError("Its {name} is larger than {limit} MB.", name=name, limit=limit_bytes // 1_000_000)
            return refinement.read_member(archive, member)
        except _ZIP_ERRORS as error:
            if LATER_FILE.fullmatch(name):
                raise InputError("{name} is missing or cannot be read.", name=name) from error
            raise _not_a_voice() from error

    with archive:
        return gather(metadata.from_json("", read(METADATA_FILE, metadata.MAX_METADATA_BYTES)), read, check)


def _voice_folder(archive: zipfile.ZipFile) -> str:
    """Returns the prefix of the voice's files, which lie one level down if the user zipped the voice's folder."""
    names = [name for name in archive.namelist() if name.rpartition("/")[2] == METADATA_FILE]
    if len(names) > 1:
        raise InputError("It holds several voices, so export them one by one.")
    return names[0].removesuffix(METADATA_FILE) if names else ""


def _not_a_voice() -> InputError:
    return InputError("It is not a voice exported by Hwamei, or it is damaged.")
