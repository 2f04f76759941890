"""Finds the Linux libraries that are missing. The set-up script uses this before anything is installed."""

from __future__ import annotations

import ctypes
import shutil
import subprocess
from collections.abc import Sequence

INSTALLERS = {
    "apt-get": "apt-get update && apt-get install -y --no-install-recommends",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --needed --noconfirm",
}

# Each row names the package for each installer above, in the same order.
LIBRARIES = {
    "libportaudio.so.2": ("libportaudio2", "portaudio", "portaudio"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("fontconfig", "fontconfig", "fontconfig"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
    "libwayland-cursor.so.0": ("libwayland-cursor0", "libwayland-cursor", "wayland"),
}
CHINESE_FONT = ("fonts-wqy-microhei", "wqy-microhei-fonts", "wqy-microhei")


def missing_packages() -> list[tuple[str, str, str]]:
    missing = [packages for library, packages in LIBRARIES.items() if not _can_load(library)]
    if not (shutil.which("fc-list") and subprocess.run(["fc-list", ":lang=zh"], capture_output=True).stdout):
        missing.append(CHINESE_FONT)
    return missing


def install_command(packages: Sequence[tuple[str, str, str]]) -> str:
    """Returns a root shell's command to install packages. A system with no known installer gets Debian's."""
    column = next((column for column, program in enumerate(INSTALLERS) if shutil.which(program)), 0)
    return f"{list(INSTALLERS.values())[column]} {' '.join(sorted({names[column] for names in packages}))}"


def install_line(packages: Sequence[tuple[str, str, str]]) -> str:
    """Returns the install command in a form for the user to paste."""
    return " && ".join(f"sudo {step}" for step in install_command(packages).split(" && "))


def _can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
