"""Writes files and folders so that they appear whole or not at all, even if the process is killed."""

import contextlib
import functools
import hashlib
import os
import re
import secrets
import shutil
import socket
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

import psutil

from hwamei.errors import InputError, Message, StorageError

KEPT_DELETED_DAYS = 30

_DRAFT_NAME = re.compile(r"\.hwamei-(?:(?P<system>[0-9a-f]{12})-)?(?P<process>\d{1,10})-[0-9a-f]{8}\.part")
_ABANDONED_AFTER_S = 3 * 24 * 3600
_OTHERS = stat.S_IRWXG | stat.S_IRWXO
_RETRIES = 10 if os.name == "nt" else 0
_Result = TypeVar("_Result")
_LOCK_TIMEOUT_S = 20
_REVISION_FILE = ".revision"


@contextlib.contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    """Turns the system's refusal to write `path` into a message for the user."""
    try:
        yield
    except OSError as error:
        raise StorageError(
            "Cannot write {path}: {reason}. Check that the folder exists, may be written and has free space.",
            path=path,
            reason=error.strerror or error,
        ) from error


@contextlib.contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Keeps other threads and processes out for a brief change. The system frees it if the process is killed."""
    import filelock  # It is slow to import, and speaking changes nothing.

    with storage_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with filelock.FileLock(folder / ".lock", timeout=_LOCK_TIMEOUT_S):
                yield
        except filelock.Timeout as error:
            raise StorageError("Another Hwamei keeps {path} busy. Close it and try again.", path=folder) from error


@contextlib.contextmanager
def changing_folder(folder: Path) -> Iterator[None]:
    """Holds the folder's lock, and afterwards gives the folder a new revision."""
    with folder_lock(folder):
        yield
        # Folder times are too coarse on some disks. A delete must succeed on a full one, where this cannot.
        with contextlib.suppress(OSError):
            (folder / _REVISION_FILE).write_bytes(secrets.token_bytes(8))


def folder_revision(folder: Path) -> str:
    """Returns a value that changes whenever any process changes the folder. It is cheap enough to poll."""
    try:
        return f"{folder.stat().st_mtime_ns} {(folder / _REVISION_FILE).read_bytes().hex()}"
    except OSError:
        return ""


def subfolders(folder: Path) -> list[Path]:
    """Lists the subfolders that are not hidden. A missing folder has none."""
    try:
        return [path for path in folder.iterdir() if not path.name.startswith(".") and path.is_dir()]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise StorageError("Cannot read {path}: {reason}.", path=folder, reason=error.strerror or error) from error


def subfolder(parent: Path, name: str) -> Path | None:
    """Returns the one of `subfolders` that has exactly this name, also on a disk that ignores case."""
    with contextlib.suppress(OSError):
        if not name.startswith(".") and name in os.listdir(parent) and (parent / name).is_dir():  # noqa: PTH208
            return parent / name
    return None


class Bin:
    """Keeps what was deleted from one folder for 30 days. Callers hold that folder's lock, except to `expire`."""

    def __init__(self, owner: Path) -> None:
        self.folder = owner / ".deleted"
        self._owner = owner

    def put(self, path: Path) -> None:
        """Moves a file or folder in, under its own name. Its modification time becomes the date of deletion."""
        self.folder.mkdir(exist_ok=True)
        os.utime(path)
        rename(path, self.folder / path.name)

    def restore(self, name: str) -> None:
        rename(self.folder / name, self._owner / name)

    def erase(self, path: Path) -> None:
        """Erases a file or folder, in the bin or not."""
        erase(path, self._owner)

    def expire(self) -> None:
        """Erases what has been in the bin for its time."""
        for path in self.folder.glob("[!.]*"):
            with contextlib.suppress(OSError):
                if time.time() - path.stat().st_mtime > KEPT_DELETED_DAYS * 24 * 3600:
                    self.erase(path)


@contextlib.contextmanager
def atomic_path(target: Path, draft_folder: Path | None = None, *, private: bool = False) -> Iterator[Path]:
    """Yields an unused path beside `target`. The file or folder made there becomes `target` if the block succeeds.

    What is `private` is the owner's alone. Otherwise a file that is replaced passes its mode on.
    """
    draft = draft_path(draft_folder or target.parent)
    try:
        with storage_errors(target):
            clear_leftovers(draft.parent)
            yield draft
            flush_to_disk(draft)
            if private:
                make_private(draft)
            else:
                with contextlib.suppress(OSError):  # There may be no such file, and some disks have no modes.
                    shutil.copymode(target, draft)
            rename(draft, target)
    finally:
        remove(draft)


def write_atomically(target: Path, content: bytes) -> None:
    """Writes a file whole or not at all, and makes its folder if need be."""
    with atomic_path(target) as draft:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)


def check_replaceable(target: Path, kind: Message, is_of_kind: Callable[[Path], bool]) -> None:
    """Refuses to replace a file of another kind, so that a slip in a name loses nothing."""
    with storage_errors(target):
        if target.exists() and not target.is_file():
            raise InputError("{path} is a folder or a device, not a file. Choose another name.", path=target)
        if target.exists() and target.stat().st_size and not is_of_kind(target):
            raise InputError(
                "{path} exists and is not {kind}, so it is left as it is. Choose another name.", path=target, kind=kind
            )


def make_private(path: Path) -> None:
    """Closes a file, or a folder and all in it, to other accounts. Some disks have no modes, so it may do nothing."""
    for part in (path, *path.rglob("*")):
        with contextlib.suppress(OSError):
            if not part.is_symlink():
                part.chmod(stat.S_IMODE(part.stat().st_mode) & ~_OTHERS)


def make_private_folder(folder: Path, own_names: Iterable[str]) -> None:
    """Creates a folder for its owner alone. One that is open to others is closed, with the named things in it."""
    with contextlib.suppress(OSError):  # Speech goes on from a read-only disk.
        folder.mkdir(0o700, parents=True, exist_ok=True)
        mode = stat.S_IMODE(folder.stat().st_mode)
        # On Windows the user's profile is closed already, and modes mean nothing.
        if mode & _OTHERS and os.name != "nt":
            for name in own_names:
                make_private(folder / name)
            if not mode & stat.S_ISVTX:  # A folder such as /tmp belongs to everyone.
                folder.chmod(mode & ~_OTHERS)


def draft_path(folder: Path) -> Path:
    """Returns a temporary path that no listing shows, and that `clear_leftovers` removes after this process."""
    return folder / f".hwamei-{_system_id()}-{os.getpid()}-{secrets.token_hex(4)}.part"


def clear_leftovers(folder: Path) -> None:
    """Removes the drafts of processes that no longer run.

    The folder may be shared with another machine or container, whose processes cannot be seen from here. Their drafts
    stay until nothing has touched them for days.
    """
    for path in folder.glob(".hwamei-*.part"):
        if name := _DRAFT_NAME.fullmatch(path.name):
            if name["system"] == _system_id():
                is_abandoned = not psutil.pid_exists(int(name["process"]))
            else:
                is_abandoned = _is_long_untouched(path)
            if is_abandoned:
                remove(path)


@functools.cache
def _system_id() -> str:
    """The same for processes that can see each other's ids."""
    try:
        identity = Path("/proc/sys/kernel/random/boot_id").read_text("ascii"), Path("/proc/self/ns/pid").stat().st_ino
    except OSError:
        identity = socket.gethostname(), int(psutil.boot_time() // 60)
    return hashlib.sha256(ascii(identity).encode()).hexdigest()[:12]


def _is_long_untouched(path: Path) -> bool:
    try:
        states = [part.lstat() for part in (path, *path.rglob("*"))]
    except OSError:
        return False
    # A rename, which is how a deleted voice is hidden, changes only the second of these times.
    return time.time() - max(max(state.st_mtime, state.st_ctime) for state in states) > _ABANDONED_AFTER_S


def rename(source: Path, target: Path) -> None:
    """Moves `source` over `target`."""
    _patiently(lambda: source.replace(target))


def open_to_read(path: Path) -> BinaryIO:
    """Opens a file that another thread or process may be replacing."""
    return _patiently(lambda: path.open("rb"))


def read_bytes(path: Path) -> bytes:
    with open_to_read(path) as file:
        return file.read()


def _patiently(action: Callable[[], _Result]) -> _Result:
    """Windows refuses to move a file while a reader or a virus scanner has it, and to open one while it is moved."""
    for _ in range(_RETRIES):
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(0.05)
    return action()


def erase(path: Path, draft_folder: Path) -> None:
    """Removes a file or folder. It is hidden first, so that it is never seen half deleted, even after a kill."""
    rename(path, hidden := draft_path(draft_folder))
    remove(hidden)


def remove(path: Path) -> None:
    """Removes a file or folder if it can."""
    with contextlib.suppress(OSError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()


def flush_to_disk(path: Path) -> None:
    for file in path.rglob("*") if path.is_dir() else [path]:
        if file.is_file():
            # Windows flushes only what is open for writing.
            with file.open("r+b") as stream:
                os.fsync(stream.fileno())
