"""Installs the single file for the current user, upgrades an installed copy, and removes it.

The installed folder holds the programs, and a contents folder whose name is built into them. New contents are written
beside the old, and then each program is replaced in one step. So after a kill at any moment, the program that is there
is whole. The record is written last, and until then the single file goes on offering to install itself.
"""

import atexit
import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
import psutil

from hwamei.errors import InputError, Message, StorageError
from hwamei.job import Job
from hwamei.system import desktop_entry, installer_payload, storage
from hwamei.system.installer_payload import CONTENTS_NAME, Payload

if sys.platform == "win32":
    from hwamei.system import windows_shell

_PROGRAMS = ("hwamei.exe", "hwamei-cli.exe") if sys.platform == "win32" else ("hwamei",)
_RECORD = "installed.txt"
_DELETION_ATTEMPTS = 5000


def folder() -> Path:
    if sys.platform == "win32":
        return platformdirs.user_data_path() / "Programs" / "Hwamei"
    return Path.home() / ".local" / "lib" / "hwamei"


def installed_version() -> str | None:
    return _version_in(_installed_contents())


def offered_version() -> str | None:
    """Returns this program's version if it can install itself, and neither it nor a newer one is installed."""
    payload = installer_payload.carried()
    if not payload or payload.contents_name == _installed_contents() or _is_superseded(payload):
        return None
    return _version_in(payload.contents_name)


def install(job: Job) -> Path:
    """Installs, upgrades or repairs, and returns the installed program."""
    payload = installer_payload.carried()
    if not payload:
        raise InputError(
            "Only the single file for Windows or Linux installs itself. To put this copy in the menu, "
            "run: hwamei menu add"
        )
    root = folder()
    with storage.folder_lock(root):
        if _is_superseded(payload):
            raise InputError(
                "Hwamei {version} is installed, which is newer. To go back, first run: hwamei uninstall",
                version=installed_version(),
            )
        _require_closed()
        programs = payload.programs()
        _copy_contents(payload, job)
        _require_closed()
        for name, content in programs.items():
            with storage.atomic_path(root / name) as draft:
                draft.write_bytes(content)
                draft.chmod(0o755)
        _register(payload)
        storage.write_atomically(root / _RECORD, payload.contents_name.encode())
        for contents in _contents_folders():
            if contents.name != payload.contents_name:
                storage.remove(contents)
    return root / _PROGRAMS[0]


def uninstall() -> bool:
    """Removes what `install` made, whole or in part, and nothing else. Returns whether there was any of it."""
    root = folder()
    if not root.is_dir():
        return False
    with storage.folder_lock(root):
        _require_closed()
        storage.clear_leftovers(root)
        parts = [*filter(Path.exists, (root / name for name in _PROGRAMS)), *_contents_folders()]
        (root / _RECORD).unlink(missing_ok=True)
        if parts:
            _unregister()
    storage.remove(root / ".lock")
    if not Path(sys.executable).resolve().is_relative_to(root.resolve()):
        _delete(parts)
    elif sys.platform == "win32":
        _delete_after_exit(parts)
    else:
        atexit.register(_delete, parts)  # Until then, modules are still read from these files.
    return bool(parts)


def _installed_contents() -> str:
    with contextlib.suppress(OSError, ValueError):
        name = (folder() / _RECORD).read_text("ascii")
        if all((folder() / part).exists() for part in (name, *_PROGRAMS)):
            return name
    return ""


def _version_in(contents_name: str) -> str | None:
    found = CONTENTS_NAME.fullmatch(contents_name)
    return found["version"] if found else None


def _is_superseded(payload: Payload) -> bool:
    installed, own = (
        [int(number) for number in re.findall(r"\d+", version or "")[:3]]
        for version in (installed_version(), _version_in(payload.contents_name))
    )
    return installed > own


def _contents_folders() -> list[Path]:
    return [path for path in storage.subfolders(folder()) if CONTENTS_NAME.fullmatch(path.name)]


def _require_closed() -> None:
    """Refuses while another process runs the installed copy, because that reads its modules as it needs them."""
    programs = {folder().resolve() / name for name in _PROGRAMS}
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):  # It has ended, or is the system's own.
            if process.pid != os.getpid() and Path(process.exe()) in programs:
                raise StorageError("The installed Hwamei is running. Close it and try again.")


def _copy_contents(payload: Payload, job: Job) -> None:
    """Copies file by file, each whole or not at all, so that a repair never breaks the copy that it mends."""
    target = folder() / payload.contents_name
    is_new, files = not target.exists(), payload.contents()
    total_bytes, done_bytes = sum(path.lstat().st_size for path in files.values()), 0
    try:
        for name, source in files.items():
            job.report(Message("Installing Hwamei"), done_bytes, total_bytes, "bytes")
            with storage.atomic_path(target / name, folder()) as draft:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, draft, follow_symlinks=False)
            done_bytes += source.lstat().st_size
    except BaseException:
        if is_new:
            storage.remove(target)
        raise


def _register(payload: Payload) -> None:
    program = folder() / _PROGRAMS[0]
    desktop_entry.add(program)
    if sys.platform == "win32":
        size_bytes = sum(path.lstat().st_size for path in payload.contents().values())
        windows_shell.list_among_apps(program, _version_in(payload.contents_name) or "", size_bytes)
    else:
        # A command of that name from pip or from the user's own hand stays as it is.
        with contextlib.suppress(OSError):
            _command_link().parent.mkdir(parents=True, exist_ok=True)
            _command_link().symlink_to(program)


def _unregister() -> None:
    desktop_entry.remove()
    if sys.platform == "win32":
        windows_shell.unlist_from_apps()
    elif _command_link().is_symlink() and _command_link().readlink() == folder() / _PROGRAMS[0]:
        storage.remove(_command_link())


def _command_link() -> Path:
    return Path.home() / ".local" / "bin" / "hwamei"


def _delete(parts: list[Path]) -> None:
    for part in parts:
        storage.remove(part)
    with contextlib.suppress(OSError):  # The user has put something of their own there.
        folder().rmdir()


def _delete_after_exit(parts: list[Path]) -> None:
    """Leaves the deleting to a shell, since Windows does not let a running program delete itself.

    The shell waits for a pipe that closes with this process, and then tries until the files are free. It is given only
    Hwamei's own names, which need no quoting.
    """
    root = folder()
    steps = ["set /p ended="]
    for part in parts:
        name, delete = part.relative_to(root.parent), "rd /s /q" if part.is_dir() else "del /f /q"
        steps.append(f"(for /l %i in (1,1,{_DELETION_ATTEMPTS}) do if exist {name} {delete} {name})")
    until_exit, _held_open = os.pipe()
    command = " & ".join([*steps, f"rd {root.name}"])
    nowhere = subprocess.DEVNULL
    # The shell's window is hidden. Unlike a shared console, its own does not end it when the user closes theirs.
    hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    shell = subprocess.Popen(
        command, shell=True, cwd=root.parent, stdin=until_exit, stdout=nowhere, stderr=nowhere, creationflags=hidden
    )
    shell.returncode = 0  # Nothing waits for it, and Python would warn of that.
