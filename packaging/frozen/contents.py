"""What goes into the frozen build beyond what PyInstaller finds, and what it finds that is not needed."""

import re
import sys
from collections.abc import Iterable

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

Entry = tuple[str, str, str]
"""PyInstaller's name in the build, source and kind."""

EXCLUDED_MODULES = [
    "PIL",  # Installed for the icons; libraries that Hwamei uses would pull it in.
    "PySide6.QtNetwork",
    "onnx.backend",
    "onnx.reference",
    "pkg_resources",
    "pypinyin",
    "readline",
    "setuptools",
    "tkinter",
]
_UNNEEDED = re.compile(
    r"""
    Qt6?(Quick|Qml|Pdf|VirtualKeyboard|Network|EglFS|EglFs|OpenGL|WlShell) | opengl32sw
    | plugins/(egldeviceintegrations|generic|tls|networkinformation|xcbglintegrations|wayland-graphics-.*)/
    | plugins/platforms/(lib)?q(eglfs|vnc|linuxfb|minimal|vkkhr|direct2d)
    | plugins/imageformats/(?!(lib)?qsvg) | virtualkeyboard | libqgtk3 | libwl-shell
    | PySide6/.*translations/(?!qtbase_zh_CN)
    | capi/libonnxruntime\.(so|\d)
    | espeak-ng-data/((?!en_)\w+_dict|voices/)
    """,
    re.VERBOSE,
)


def hidden_imports() -> list[str]:
    """Engines are imported by the names in the catalogue, and uvicorn's parts by its settings."""
    return [*collect_submodules("hwamei", on_error="raise"), *collect_submodules("uvicorn")]


def data_files() -> list[tuple[str, str]]:
    espeak_data = collect_data_files("espeakng_loader", includes=["espeak-ng-data/**"])
    return [*collect_data_files("hwamei"), *copy_metadata("hwamei"), *espeak_data]


def binaries() -> list[tuple[str, str]]:
    suffix = {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so")
    return list(collect_dynamic_libs("espeakng_loader", search_patterns=[f"*espeak-ng.{suffix}"]))


def pruned(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not _UNNEEDED.search(entry[0].replace("\\", "/"))]
