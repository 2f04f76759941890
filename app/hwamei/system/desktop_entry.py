"""Adds Hwamei to the current user's applications menu on a Linux desktop, and removes it."""

import os
import re
import sys
from pathlib import Path

from hwamei.errors import InputError
from hwamei.system import paths, storage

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
Exec={command}
"""
_STRING_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def add() -> Path:
    """Points the entry at this copy of the program, and returns the entry's file."""
    entry, icon = _files()
    command = " ".join(map(_quoted, _command()))
    # The icon is named by its path: found by name, it would stay blank until the theme's cache is rebuilt.
    text = _ENTRY.format(icon=str(icon).translate(_STRING_ESCAPES), command=command.translate(_STRING_ESCAPES))
    try:
        content = text.encode()
    except UnicodeEncodeError as error:
        raise InputError("A menu entry needs paths in UTF-8. Move Hwamei to a folder with another name.") from error
    storage.write_atomically(icon, (paths.RESOURCES / "icons" / "hwamei.svg").read_bytes())
    storage.write_atomically(entry, content)
    return entry


def remove() -> bool:
    """Removes the entry, and returns whether there was one. Voices, settings and models stay."""
    entry, icon = _files()
    existed = entry.exists()
    for file in (entry, icon):
        with storage.storage_errors(file):
            file.unlink(missing_ok=True)
    return existed


def _files() -> tuple[Path, Path]:
    if not sys.platform.startswith("linux"):
        raise InputError("Menu entries are for Linux. On this system, pin Hwamei to the Start menu or the Dock.")
    data = Path(os.environ.get("XDG_DATA_HOME", ""))
    if not data.is_absolute():
        data = Path.home() / ".local" / "share"
    return data / "applications" / "hwamei.desktop", data / "icons" / "hicolor" / "scalable" / "apps" / "hwamei.svg"


def _command() -> list[str]:
    # The interpreter's path is not resolved, because a virtual environment's is a link that leads out of it.
    command = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-m", "hwamei"]
    # GLib looks for the program before it turns %% back into %, and would hide the entry.
    return ["/bin/sh", "-c", 'exec "$@"', "sh", *command] if "%" in sys.executable else command


def _quoted(argument: str) -> str:
    """By the Desktop Entry Specification, whose rules are not the shell's."""
    return '"' + re.sub(r'(["`$\\])', r"\\\1", argument).replace("%", "%%") + '"'
