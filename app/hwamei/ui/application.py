"""Starts the window, and ends the process when it closes."""

import contextlib
import importlib
import os
import sys
from pathlib import Path

from hwamei.errors import DeviceError
from hwamei.system import libraries


def main(file: Path | None = None, *, talk: bool = False) -> int:
    if sys.platform == "win32":
        _load_onnxruntime_first()
    _require_display()
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise _cannot_open(str(error)) from error

    def exit_in_place_of_aborting(kind: QtMsgType, _context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(f"hwamei: {_cannot_open(text.partition('. ')[0])}", file=sys.stderr, flush=True)
            os._exit(1)

    previous = qInstallMessageHandler(exit_in_place_of_aborting)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(previous)

    from hwamei.ui.shell.launch import Launch

    launch = Launch(application, file, talk)
    status = application.exec()
    if not launch.close():
        # A worker is inside a call that cannot be interrupted. Files are written atomically, so none can suffer.
        os._exit(status)
    return status


def _load_onnxruntime_first() -> None:
    """Imports ONNX Runtime, which on Windows can fail to start once Qt has loaded an older C++ runtime."""
    importlib.import_module("hwamei.models.runtime")
    # If it is broken, the window opens all the same and loading a voice reports it.
    with contextlib.suppress(ImportError):
        importlib.import_module("onnxruntime")


def _require_display() -> None:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, names)):
        raise DeviceError("There is no screen for the window. For the commands that need none, run: hwamei --help")


def _cannot_open(reason: str) -> DeviceError:
    if sys.platform == "linux" and (missing := libraries.missing_packages()):
        command = libraries.install_line(missing)
        return DeviceError("The window needs some system libraries. To install them, run: {command}", command=command)
    return DeviceError("The window cannot open: {reason}. Check the screen, or install Hwamei again.", reason=reason)
