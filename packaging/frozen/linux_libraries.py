"""The system libraries that the Linux build carries.

A library at the top of the build hides the user's copy, and the user's sound plug-ins may need a newer one. So only
what Python and the splash screen need to start lies there. The rest goes into `fallback/`, from which the launcher
loads what the user's system lacks.
"""

import json
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from contents import Entry

# These come with every system whose C library is new enough, and an older copy would break its newer programs.
_ALWAYS_PRESENT = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|util|resolv|mvec|stdc\+\+|gcc_s))\.so")
_SYSTEM_FOLDERS = ("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")
# Qt's Wayland plug-ins are loaded only on a Wayland desktop, which has their libraries.
_WAYLAND = re.compile(r"wayland|xdg-shell", re.IGNORECASE)
_ALSA_CONFIGURATION = Path("/usr/share/alsa")

Libraries = dict[str, str]
"""Paths by the name under which they are asked for."""


def arranged(binaries: list[Entry], datas: list[Entry], splash_binaries: list[Entry], work: Path) -> list[Entry]:
    own = [entry for entry in binaries if not _is_system_library(entry)]
    qt_files = [source for name, source, _ in own if name.startswith("PySide6/") and not _WAYLAND.search(name)]
    other_files = [source for name, source, _ in own if not name.startswith("PySide6/")]
    splash = [entry for entry in splash_binaries if not _ALWAYS_PRESENT.match(entry[0])]
    on_top = _needed_by([*other_files, *(source for _, source, _ in splash)])
    portaudio = _system_file("libportaudio.so.2")
    groups = {"window": _needed_by(qt_files), "sound": {**_needed_by([portaudio]), "libportaudio.so.2": portaudio}}

    fallback = {name: path for group in groups.values() for name, path in group.items() if name not in on_top}
    # A library needs more than any library that it needs, so this is an order in which they can be loaded.
    in_order = sorted(fallback, key=lambda name: (len(_needed_by([fallback[name]])), name))
    work.mkdir(parents=True, exist_ok=True)
    order = work / "order.json"
    order.write_text(json.dumps({use: [name for name in in_order if name in group] for use, group in groups.items()}))

    entries = [
        *own,
        *datas,
        *splash,
        *((name, path, "BINARY") for name, path in on_top.items()),
        *((f"fallback/{name}", path, "BINARY") for name, path in fallback.items()),
        ("fallback/order.json", str(order), "DATA"),
        ("fallback/fonts.conf", str(Path(__file__).with_name("fonts.conf")), "DATA"),
        *_tree("fallback/alsa", _ALSA_CONFIGURATION, ["alsa.conf", "cards/*", "ctl/*", "pcm/*"]),
        *_chinese_font(),
    ]
    return list({entry[0]: entry for entry in entries}.values())


def without_debug_symbols(binaries: list[Entry], work: Path) -> list[Entry]:
    """Python and PyAV come with 50 MB of them, which the single file would unpack at every start."""
    work.mkdir(parents=True, exist_ok=True)
    entries = []
    for number, (name, source, kind) in enumerate(binaries):
        if kind != "SYMLINK" and name.startswith(("libpython", "python3", "av/")):
            entries.append((name, str(work / f"{number}-{Path(name).name}"), kind))
            subprocess.run(["strip", "--strip-debug", "-o", entries[-1][1], source], check=True)
        else:
            entries.append((name, source, kind))
    return entries


def extract_for_splash(splash: Any, entries: list[Entry]) -> None:
    """PyInstaller leaves libxcb to the system. Without it Tk cannot load, and every command would print an error."""
    names = {name for name, _, _ in entries}
    needed = _needed_by(source for _, source, kind in splash.binaries if kind == "BINARY")
    splash.splash_requirements = (set(splash.splash_requirements) | needed.keys()) & names
    splash.assemble()


def _is_system_library(entry: Entry) -> bool:
    name, source, kind = entry
    is_python = name.startswith("libpython")
    return kind == "BINARY" and "/" not in name and source.startswith(_SYSTEM_FOLDERS) and not is_python


def _needed_by(files: Iterable[str]) -> Libraries:
    """Directly or through another library."""
    listing = subprocess.run(["ldd", *filter(Path.is_file, map(Path, files))], capture_output=True, text=True).stdout
    return {
        name: path
        for name, path in re.findall(r"^\s+(\S+) => (/.*) \(0x", listing, re.MULTILINE)
        if path.startswith(_SYSTEM_FOLDERS) and not _ALWAYS_PRESENT.match(name)
    }


def _system_file(name: str) -> str:
    listing = subprocess.check_output(["/sbin/ldconfig", "-p"], text=True)
    if found := re.search(rf"^\s+{re.escape(name)} \(.*64.*\) => (.*)$", listing, re.MULTILINE):
        return found[1]
    raise SystemExit(f"{name} is not installed, so the build cannot carry it.")


def _tree(target: str, folder: Path, patterns: list[str]) -> list[Entry]:
    files = sorted(file for pattern in patterns for file in folder.glob(pattern) if file.is_file())
    return [(f"{target}/{file.relative_to(folder)}", str(file), "DATA") for file in files]


def _chinese_font() -> list[Entry]:
    """WenQuanYi Micro Hei takes 5 MB where Noto takes 90. The window loads it if the system has no Chinese font."""
    command = ["fc-list", "--format=%{file}\n", "WenQuanYi Micro Hei"]
    if files := subprocess.check_output(command, text=True).splitlines():
        return [(f"hwamei/resources/fonts/{Path(files[0]).name}", files[0], "DATA")]
    raise SystemExit("The build carries the font WenQuanYi Micro Hei. Install it (Debian: fonts-wqy-microhei).")
