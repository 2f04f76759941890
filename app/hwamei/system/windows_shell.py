"""Tells Windows about Hwamei, for the current user: the Start menu, "Open with", and the list of installed apps."""

import contextlib
import ctypes
import subprocess
import sys
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import platformdirs

from hwamei.system import storage

assert sys.platform == "win32"
import winreg  # noqa: E402

_CLASSES = r"Software\Classes"
_FILE_CLASS = "Hwamei.File"
_APP_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Hwamei"
_SHCNE_ASSOCCHANGED = 0x08000000

_CLSID_SHELL_LINK = uuid.UUID("00021401-0000-0000-c000-000000000046").bytes_le
_IID_SHELL_LINK = uuid.UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_IID_PERSIST_FILE = uuid.UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_CLSCTX_INPROC_SERVER = 1
# The places of methods in the tables of IUnknown, IShellLinkW and IPersistFile.
_QUERY_INTERFACE, _RELEASE, _SET_ARGUMENTS, _SET_PATH, _SAVE = 0, 2, 11, 20, 6


def add_entries(command: Sequence[str], suffixes: Iterable[str]) -> Path:
    """Adds the Start menu's shortcut, which it returns, and a choice under "Open with". No default is changed."""
    shortcut = _shortcut()
    with storage.atomic_path(shortcut) as draft:
        shortcut.parent.mkdir(parents=True, exist_ok=True)
        _write_shortcut(draft, command)
        verb = rf"{_CLASSES}\{_FILE_CLASS}\shell\open"
        _set(verb, {"FriendlyAppName": "Hwamei"})
        _set(rf"{verb}\command", {"": " ".join(f'"{word}"' for word in (*command, "%1"))})
        for suffix in suffixes:
            _set(rf"{_CLASSES}\{suffix}\OpenWithProgids", {_FILE_CLASS: ""})
    ctypes.windll.shell32.SHChangeNotify(_SHCNE_ASSOCCHANGED, 0, None, None)
    return shortcut


def remove_entries(suffixes: Iterable[str]) -> bool:
    """Undoes `add_entries`, and returns whether there was a shortcut."""
    shortcut = _shortcut()
    existed = shortcut.exists()
    with storage.storage_errors(shortcut):
        for suffix in suffixes:
            choices = rf"{_CLASSES}\{suffix}\OpenWithProgids"
            with (
                contextlib.suppress(FileNotFoundError),
                winreg.OpenKey(winreg.HKEY_CURRENT_USER, choices, access=winreg.KEY_SET_VALUE) as key,
            ):
                winreg.DeleteValue(key, _FILE_CLASS)
        for part in (r"\shell\open\command", r"\shell\open", r"\shell", ""):
            _delete(rf"{_CLASSES}\{_FILE_CLASS}{part}")
        shortcut.unlink(missing_ok=True)
    ctypes.windll.shell32.SHChangeNotify(_SHCNE_ASSOCCHANGED, 0, None, None)
    return existed


def list_among_apps(program: Path, version: str, size_bytes: int) -> None:
    """Puts the installed program into Settings ▸ Apps, whose Uninstall button then runs it."""
    _set(
        _APP_KEY,
        {
            "DisplayName": "Hwamei 画眉",
            "DisplayVersion": version,
            "DisplayIcon": str(program),
            "InstallLocation": str(program.parent),
            "UninstallString": f'"{program}" uninstall',
            "QuietUninstallString": f'"{program.with_name("hwamei-cli.exe")}" uninstall',
            "EstimatedSize": size_bytes // 1024,
            "NoModify": 1,
            "NoRepair": 1,
        },
    )


def unlist_from_apps() -> None:
    _delete(_APP_KEY)


def _shortcut() -> Path:
    return platformdirs.user_applications_path() / "Hwamei.lnk"


def _set(path: str, values: Mapping[str, str | int]) -> None:
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as key:
        for name, value in values.items():
            if isinstance(value, int):
                winreg.SetValueEx(key, name, 0, winreg.REG_DWORD, value)
            else:
                winreg.SetValueEx(key, name, 0, winreg.REG_SZ, value)


def _delete(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, path)


def _write_shortcut(path: Path, command: Sequence[str]) -> None:
    """Has the shell write a .lnk file. A call that fails raises OSError."""
    with _com(), contextlib.ExitStack() as held:
        link, file = ctypes.c_void_p(), ctypes.c_void_p()
        ctypes.oledll.ole32.CoCreateInstance(
            _CLSID_SHELL_LINK, None, _CLSCTX_INPROC_SERVER, _IID_SHELL_LINK, ctypes.byref(link)
        )
        held.callback(_call, link, _RELEASE)
        _call(link, _SET_PATH, ctypes.c_wchar_p(command[0]))
        _call(link, _SET_ARGUMENTS, ctypes.c_wchar_p(subprocess.list2cmdline(command[1:])))
        _call(link, _QUERY_INTERFACE, ctypes.c_char_p(_IID_PERSIST_FILE), ctypes.pointer(file))
        held.callback(_call, file, _RELEASE)
        _call(file, _SAVE, ctypes.c_wchar_p(str(path)), ctypes.c_int(True))


@contextlib.contextmanager
def _com() -> Iterator[None]:
    # A thread that has started COM in another mode is refused here, and can use it all the same.
    has_started = ctypes.windll.ole32.CoInitialize(None) >= 0
    try:
        yield
    finally:
        if has_started:
            ctypes.windll.ole32.CoUninitialize()


def _call(interface: ctypes.c_void_p, place: int, *arguments: object) -> None:
    method = ctypes.WINFUNCTYPE(ctypes.HRESULT, *map(type, arguments))(place, "method")
    method(interface, *arguments)
