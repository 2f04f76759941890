"""Starts Hwamei as its command does, and prints the time once the window has been shown and painted."""

import os
import time

from PySide6.QtWidgets import QApplication

from hwamei.cli import main


def report(application: QApplication) -> None:
    print(time.time(), flush=True)
    os._exit(0 if any(window.isExposed() for window in application.topLevelWindows()) else 1)


if __name__ == "__main__":
    setattr(QApplication, "exec", report)  # noqa: B010
    main()
