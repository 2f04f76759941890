"""Starts the window, and ends the process when it closes."""

import contextlib
import importlib
import os
import signal
import sys

from hwamei.errors import DeviceError


def main() -> int:
    if sys.platform == "win32":
        _load_onnxruntime_first()
    _require_display()
    try:
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise DeviceError(
            "The window cannot open: {reason}. Run “hwamei doctor” to see what to install.", reason=error
        ) from error

    from hwamei.studio.core import Studio
    from hwamei.ui import crash_log, theme
    from hwamei.ui.logic.session import Session
    from hwamei.ui.main_window import MainWindow

    application = QApplication(sys.argv[:1])
    application.setApplicationName("Hwamei")
    application.setDesktopFileName("hwamei")
    application.setWindowIcon(theme.application_icon())
    session = Session(Studio())
    window = MainWindow(session)
    sys.excepthook = lambda _kind, error, _traceback: session.notices.crashed.emit(error)
    crash_log.record_native_crashes(session.studio.home)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))
    window.show()
    application.processEvents()
    QTimer.singleShot(0, session.start)
    status = application.exec()
    if not session.close():
        # A worker is inside a call that cannot be interrupted. Files are written atomically, so none can suffer.
        os._exit(status)
    return status


def _load_onnxruntime_first() -> None:
    """On Windows its library can fail to start once Qt has loaded an older C++ runtime."""
    importlib.import_module("hwamei.models.runtime")
    # If it is broken, the window opens all the same and loading a voice reports it.
    with contextlib.suppress(ImportError):
        importlib.import_module("onnxruntime")


def _require_display() -> None:
    """Without one, Qt aborts the process."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, names)):
        raise DeviceError("There is no screen for the window. For the commands that need none, run: hwamei --help")
