"""What a Linux system needs beyond the wheels, and installing whatever it lacks."""

from __future__ import annotations

import ctypes
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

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
TEST_PROGRAMS = {
    "pulseaudio": ("pulseaudio", "pulseaudio", "pulseaudio"),
    "pactl": ("pulseaudio-utils", "pulseaudio-utils", "libpulse"),
    "Xvfb": ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
}
ALSA_TO_PULSE = ("libasound2-plugins", "alsa-plugins-pulseaudio", "alsa-plugins")
CHINESE_FONT = ("fonts-wqy-microhei", "wqy-microhei-fonts", "wqy-microhei")
VIRTUAL_ENVIRONMENTS = ("python3-venv", "python3", "python")


def missing_packages(for_tests: bool) -> list[tuple[str, str, str]]:
    missing = [packages for library, packages in LIBRARIES.items() if not _can_load(library)]
    if not (shutil.which("fc-list") and subprocess.run(["fc-list", ":lang=zh"], capture_output=True).stdout):
        missing.append(CHINESE_FONT)
    if not (shutil.which("uv") or importlib.util.find_spec("ensurepip")):
        missing.append(VIRTUAL_ENVIRONMENTS)
    if for_tests:
        missing += [packages for program, packages in TEST_PROGRAMS.items() if not shutil.which(program)]
        plugin = "alsa-lib/libasound_module_pcm_pulse.so"
        if not any([*Path("/usr").glob(f"lib*/{plugin}"), *Path("/usr/lib").glob(f"*/{plugin}")]):
            missing.append(ALSA_TO_PULSE)
    return missing


def install_missing(for_tests: bool) -> bool:
    """Returns whether all is there now. Where it lacks the rights, it prints the line to run."""
    missing = missing_packages(for_tests)
    if not missing:
        return True
    for column, (program, command) in enumerate(INSTALLERS.items()):
        if shutil.which(program):
            return _run_as_administrator(f"{command} {' '.join(sorted({names[column] for names in missing}))}")
    names = " ".join(names[0] for names in missing)
    print(f"Install your system's counterparts of these Debian packages: {names}", file=sys.stderr)
    return False


def _run_as_administrator(line: str) -> bool:
    command = ["sh", "-c", line]
    # sudo may ask for a password only where someone can type it.
    elevation = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin and sys.stdin.isatty() else ["sudo", "-n"]
    if not elevation or shutil.which("sudo"):
        print(f"Installing system libraries: {line}", file=sys.stderr)
        if subprocess.call([*elevation, *command], stdout=sys.stderr) == 0:
            return True
    print(f"System libraries are missing. To install them, run:\n\n  sudo {shlex.join(command)}\n", file=sys.stderr)
    return False


def _can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
