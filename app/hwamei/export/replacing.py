"""Decides which existing files an export may replace.

Every exported file leaves its SHA-256 in the data folder, as the name of an empty file. That tells Hwamei's own
unaltered files from the user's, in every format and under any name.
"""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import filelock

from hwamei.audio.files.decode import read_container
from hwamei.errors import InputError, Message
from hwamei.export.request import ExportRequest, OutputExistsError
from hwamei.export.resume import Manifest, file_hash
from hwamei.export.targets import is_same_file
from hwamei.job import Job
from hwamei.system import paths, storage

# Release 0.1.0 recorded no hashes. Its tag lacks the full stop of later ones.
_UNRECORDED_TAG = "Synthetic speech made with Hwamei"
_WAV_HEADER_BYTES = 4096
_MOST_NAMED_FILES = 6
_LOCK_RETRY_S = 0.2


def check_targets(targets: Iterable[Path], request: ExportRequest) -> None:
    """Raises OutputExistsError if `request` may not replace one of these files."""
    existing = [path for path in targets if os.path.exists(path)]  # noqa: PTH110 (Path.exists can raise)
    for path in existing:
        if request.source and is_same_file(path, request.source):
            raise InputError("{path} is the file being read and would be replaced. Choose another name.", path=path)
        if not path.is_file():
            raise InputError("{path} is a folder or a device, not a file. Choose another name.", path=path)
    if request.overwrite:
        return
    if request.confirmed is None:
        if theirs := [path for path in existing if not is_replaceable(path)]:
            raise OutputExistsError(
                "Hwamei did not make {files}, or it has been changed since. "
                "Choose another name, or replace it with --force (in Python, force=True).",
                theirs,
                files=_listed(theirs),
            )
    elif not request.confirmed.issuperset(existing):
        if len(existing) == 1:
            raise OutputExistsError("{path} already exists.", existing, path=existing[0])
        raise OutputExistsError(
            "{count} files already exist: {files}", existing, count=len(existing), files=_listed(existing)
        )


def is_replaceable(path: Path) -> bool:
    """Tells whether the file is empty, or was exported by Hwamei and has not been altered since."""
    try:
        if not path.is_file():
            return False
        if not path.stat().st_size or (_records() / (digest := file_hash(path))).exists():
            return True
        listed = Manifest(path.parent).hashes().get(path.name)
        return listed == digest if listed else _is_unrecorded_export(path)
    except OSError:
        return False


def record_export(path: Path) -> None:
    """Records a finished file as Hwamei's own. If that fails, the only cost is that replacing it needs --force."""
    with contextlib.suppress(OSError):
        _records().mkdir(0o700, parents=True, exist_ok=True)
        (_records() / file_hash(path)).touch()


@contextlib.contextmanager
def book_lock(folder: Path, job: Job) -> Iterator[None]:
    """Waits until no other export uses this folder of chapters, and keeps others out of it."""
    name = hashlib.sha256(os.fsencode(os.path.realpath(folder).casefold())).hexdigest()
    lock = filelock.FileLock(_records() / f"{name}.lock", blocking=False)
    while True:
        with storage.storage_errors(_records()), contextlib.suppress(filelock.Timeout):
            _records().mkdir(0o700, parents=True, exist_ok=True)
            lock.acquire()
            break
        job.report(Message("Waiting for another export of this book"))
        job.sleep(_LOCK_RETRY_S)
    try:
        yield
    finally:
        lock.release()


def _records() -> Path:
    return paths.home_folder() / "exported"


def _is_unrecorded_export(path: Path) -> bool:
    """Tells whether the file has the tag of release 0.1.0, and shows no sign that an editor saved it again."""
    import av

    with contextlib.suppress(av.FFmpegError, ValueError), path.open("rb") as file, read_container(file) as media:
        parts = (media.metadata, *(stream.metadata for stream in media.streams))
        tags = [(name.lower(), text) for part in parts for name, text in part.items()]
        # Editors name themselves with a version, which Hwamei leaves out, or they move a WAV's tags to its end.
        is_edited = any(name == "encoder" and re.search(r"\d", text) for name, text in tags)
        if media.format.name == "wav":
            file.seek(0)
            is_edited = is_edited or _UNRECORDED_TAG.encode() not in file.read(_WAV_HEADER_BYTES)
        return ("comment", _UNRECORDED_TAG) in tags and not is_edited
    return False


def _listed(files: list[Path]) -> str:
    """Names the first file in full, and a few more by their names in the same folder."""
    names = [str(files[0]), *(path.name for path in files[1:_MOST_NAMED_FILES])]
    return ", ".join(names + ["…"] * (len(files) > _MOST_NAMED_FILES))
