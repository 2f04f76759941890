"""Adds Hwamei to the current user's applications menu and to "Open with", on Linux and Windows, and removes it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from hwamei.errors import InputError
from hwamei.system import paths, storage

if sys.platform == "win32":
    from hwamei.system import windows_shell

OPENED_TYPES = {
    ".txt": "text/plain",
    ".md": "text/markdown",
    ".epub": "application/epub+zip",
    ".pdf": "application/pdf",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".fb2": "application/x-fictionbook+xml",
    ".srt": "application/x-subrip",
    ".vtt": "text/vtt",
    ".ass": "text/x-ssa",
}
"""The files under whose "Open with" Hwamei appears. Web pages are left out, lest a desktop take it for a browser."""
_WINDOWS_SUFFIXES = (*OPENED_TYPES, ".hwamei")
_ENTRY = """\
[Desktop Entry]
Type=Application
Name=Hwamei
Name[zh_CN]=画眉
GenericName=Text to speech
GenericName[zh_CN]=文字转语音
Comment=Hear Chinese or English in your own voice
Comment[zh_CN]=用自己的声音朗读中文和英文
Keywords=speech;voice;clone;read aloud;TTS;
Keywords[zh_CN]=Hwamei;语音;克隆;朗读;配音;
Categories=AudioVideo;Audio;
StartupWMClass=Hwamei
Terminal=false
Icon={icon}
MimeType={types};
Exec={command} %f
"""
_STRING_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def add(program: Path | None = None) -> Path:
    """Points the entry at `program`, or else at this copy of Hwamei, and returns the entry's file."""
    command = [str(program)] if program else _own_command()
    if sys.platform == "win32":
        return windows_shell.add_entries(command, _WINDOWS_SUFFIXES)
    entry, icon = _files()
    if "%" in command[0]:
        # GLib looks for the program before it turns %% back into %, and would hide the entry.
        command = ["/bin/sh", "-c", 'exec "$@"', "sh", *command]
    # The icon is named by its path: found by name, it would stay blank until the theme's cache is rebuilt.
    text = _ENTRY.format(
        icon=str(icon).translate(_STRING_ESCAPES),
        types=";".join(OPENED_TYPES.values()),
        command=" ".join(map(_quoted, command)).translate(_STRING_ESCAPES),
    )
    try:
        content = text.encode()
    except UnicodeEncodeError as error:
        raise InputError("A menu entry needs paths in UTF-8. Move Hwamei to a folder with another name.") from error
    defaults = _default_programs()
    storage.write_atomically(icon, (paths.RESOURCES / "icons" / "hwamei.svg").read_bytes())
    storage.write_atomically(entry, content)
    _ask_desktop("update-desktop-database", str(entry.parent))
    # Where the user has chosen no program, the user's own entries go before the system's and would take its files.
    for kind, default in _default_programs().items():
        if default == entry.name and defaults[kind] not in ("", default):
            _ask_desktop("xdg-mime", "default", defaults[kind], kind)
    return entry


def remove() -> bool:
    """Removes the entry, and returns whether there was one. Voices, settings and models stay."""
    if sys.platform == "win32":
        return windows_shell.remove_entries(_WINDOWS_SUFFIXES)
    entry, icon = _files()
    existed = entry.exists()
    for file in (entry, icon):
        with storage.storage_errors(file):
            file.unlink(missing_ok=True)
    _ask_desktop("update-desktop-database", str(entry.parent))
    return existed


def _files() -> tuple[Path, Path]:
    if sys.platform == "darwin":
        raise InputError("On macOS, drag Hwamei into Applications or keep it in the Dock.")
    data = Path(os.environ.get("XDG_DATA_HOME", ""))
    if not data.is_absolute():
        data = Path.home() / ".local" / "share"
    return data / "applications" / "hwamei.desktop", data / "icons" / "hicolor" / "scalable" / "apps" / "hwamei.svg"


def _own_command() -> list[str]:
    # The interpreter's path is not resolved, because a virtual environment's is a link that leads out of it.
    program = Path(sys.executable)
    without_console = {"python.exe": "pythonw.exe", "hwamei-cli.exe": "hwamei.exe"}
    program = program.with_name(without_console.get(program.name, program.name))
    return [str(program)] if getattr(sys, "frozen", False) else [str(program), "-m", "hwamei"]


def _default_programs() -> dict[str, str]:
    return {kind: _ask_desktop("xdg-mime", "query", "default", kind) for kind in OPENED_TYPES.values()}


def _ask_desktop(tool: str, *arguments: str) -> str:
    """Runs one of the desktop's tools, and returns what it prints. A system without it has no use for its work."""
    if not shutil.which(tool):
        return ""
    return os.fsdecode(subprocess.run([tool, *arguments], capture_output=True).stdout).strip()


def _quoted(argument: str) -> str:
    """By the Desktop Entry Specification, whose rules are not the shell's."""
    return '"' + re.sub(r'(["`$\\])', r"\\\1", argument).replace("%", "%%") + '"'
