"""Copies a model's files from a folder of the user's, however they are laid out or named there."""

import codecs
import hashlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from hwamei.errors import ModelError
from hwamei.job import Job
from hwamei.models.catalogue import Model, ModelFile
from hwamei.models.integrity import BLOCK_BYTES, OnBytes, sha256_of

MOST_FOLDERS = 2000
_LARGEST_TEXT_BYTES = 10_000_000


def copy_from_folder(model: Model, file: ModelFile, source: Path, partial: Path, on_bytes: OnBytes, job: Job) -> None:
    """Finds the file in `source` and copies it to `partial`, which then is whole and has the right hash."""
    wrong_file = None
    for candidate in _candidates(file, source, job):
        if _matches(candidate, file, job):
            _copy(candidate, partial, on_bytes)
            if sha256_of(partial, lambda _: job.check()) == file.sha256:
                return
        if candidate.name == file.name:
            if text := _as_published(candidate, file):
                partial.write_bytes(text)
                return
            wrong_file = candidate
    if wrong_file:
        raise ModelError(
            "{path} is unreadable, damaged or not the version that {title} needs. Get it again from {origin}.",
            path=wrong_file,
            title=model.title,
            origin=_origin(model, file),
        )
    raise ModelError(
        "{folder} has no {name}, which {title} needs. Get it from {origin} and put it there.",
        folder=source,
        name=file.name,
        title=model.title,
        origin=_origin(model, file),
    )


def _origin(model: Model, file: ModelFile) -> str:
    return file.url or f"{model.repository}@{model.revision}"


def _candidates(file: ModelFile, source: Path, job: Job) -> Iterator[Path]:
    """Files of the right name, or of the right size: browsers and archives rename them."""
    if source.is_file():
        yield source
        source = source.parent
    yield from (path for path in (source / file.path, source / file.name) if path.is_file())
    for folder, _, names in itertools.islice(os.walk(source), MOST_FOLDERS):
        job.check()
        for name in names:
            path = Path(folder, name)
            if name == file.name or _size_of(path) == file.size_bytes:
                yield path


def _matches(path: Path, file: ModelFile, job: Job) -> bool:
    try:
        return (
            path.is_file()
            and file.may_have_size(_size_of(path))
            and (sha256_of(path, lambda _: job.check()) == file.sha256)
        )
    except OSError:
        return False


def _as_published(path: Path, file: ModelFile) -> bytes | None:
    """Git and editors on Windows change a text file's line ends, or put a byte order mark before it."""
    if not 0 < _size_of(path) <= _LARGEST_TEXT_BYTES:
        return None
    try:
        text = path.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    except OSError:
        return None
    return text if hashlib.sha256(text).hexdigest() == file.sha256 else None


def _size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return -1


def _copy(source: Path, target: Path, on_bytes: OnBytes) -> None:
    with source.open("rb") as reader, target.open("wb") as writer:
        while block := reader.read(BLOCK_BYTES):
            writer.write(block)
            on_bytes(writer.tell())
