"""Where the frozen build starts: it makes up for what the system lacks, then hands over to the command line."""

import contextlib
import ctypes
import ctypes.util
import functools
import io
import json
import os
import sys
import threading
import time
from pathlib import Path

from hwamei.cli import main, streams
from hwamei.cli.parser import file_to_open

UNPACKED = Path(getattr(sys, "_MEIPASS", "."))
FALLBACK = UNPACKED / "fallback"


def restore_library_path() -> None:
    """Programs that Hwamei starts, such as the file manager, must not load the build's libraries."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original


@functools.cache
def load_libraries(use: str) -> None:
    """Prefers the system's copy of each. Once loaded, a library is found by name by whatever needs it."""
    for name in json.loads((FALLBACK / "order.json").read_bytes())[use]:
        try:
            ctypes.CDLL(name)
        except OSError:
            # If this fails too, whoever needs the library reports it in their own words.
            with contextlib.suppress(OSError):
                ctypes.CDLL(str(FALLBACK / name))
            if name.startswith("libasound"):
                # ALSA splits this path at spaces and colons, and PortAudio aborts when it finds no configuration.
                folder = os.open(FALLBACK / "alsa", os.O_RDONLY)
                os.environ.setdefault("ALSA_CONFIG_DIR", f"/proc/{os.getpid()}/fd/{folder}")


def offer_portaudio() -> None:
    """sounddevice asks the linker's cache, which knows nothing of the build's copy."""
    find_library = ctypes.util.find_library

    def find(name: str) -> str | None:
        if name != "portaudio":
            return find_library(name)
        load_libraries("sound")
        return "libportaudio.so.2"

    ctypes.util.find_library = find


def attach_to_console() -> None:
    """A windowed program on Windows has no console, even when it was started from one."""
    if sys.platform == "win32" and None in (sys.stdout, sys.stderr) and ctypes.windll.kernel32.AttachConsole(-1):
        sys.stdout = sys.stdout or Path("CONOUT$").open("w", encoding="utf-8")  # noqa: SIM115
        sys.stderr = sys.stderr or Path("CONOUT$").open("w", encoding="utf-8")  # noqa: SIM115


def close_splash(wait_for_window: bool) -> None:
    if os.environ.get("_PYI_SPLASH_IPC", "0") == "0":
        return
    import pyi_splash

    if not wait_for_window:
        pyi_splash.close()
        return
    from PySide6.QtCore import QCoreApplication, QTimer

    def close_when_events_run() -> None:
        while (application := QCoreApplication.instance()) is None:
            time.sleep(0.05)
        QTimer.singleShot(0, application, pyi_splash.close)

    threading.Thread(target=close_when_events_run, daemon=True).start()


def run_with_message_box() -> int:
    """Runs the command and shows what it says in a box, for Windows' list of apps gives it no console."""
    with contextlib.redirect_stderr(io.StringIO()) as said:
        status = main()
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, said.getvalue(), "Hwamei", 0)
    return status


def launch() -> int:
    if sys.argv[1:] == ["--read-isolated"]:
        from hwamei.documents.formats.isolation import serve

        serve()
        return 0
    wants_window = sys.argv[1:] in ([], ["talk"]) or file_to_open(sys.argv[1:]) is not None
    if sys.platform == "linux":
        restore_library_path()
        offer_portaudio()
        if wants_window:
            load_libraries("window")
            if not Path("/etc/fonts/fonts.conf").exists():
                os.environ.setdefault("FONTCONFIG_FILE", str(FALLBACK / "fonts.conf"))
    if not wants_window:
        attach_to_console()
    close_splash(wait_for_window=wants_window)
    if sys.argv[1:] == ["--notices"]:
        streams.prepare()
        with contextlib.suppress(streams.OutputClosedError):
            streams.show_bytes((UNPACKED / "THIRD-PARTY-NOTICES.txt").read_bytes())
        return 0
    if sys.argv[1:] == ["uninstall"] and sys.stderr is None:
        return run_with_message_box()
    return main()


if __name__ == "__main__":
    sys.exit(launch())
