"""Starts Hwamei as its command does, and prints the time once the window has been painted."""

import os
import time

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

from hwamei.cli import main

_run_events = QApplication.exec


class PaintWatcher(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, report)
        return False


def report() -> None:
    print(time.time(), flush=True)
    os._exit(0)


def run_until_painted(application: QApplication) -> int:
    application.installEventFilter(PaintWatcher(application))
    return _run_events()


if __name__ == "__main__":
    setattr(QApplication, "exec", run_until_painted)  # noqa: B010
    main()
