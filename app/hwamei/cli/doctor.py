"""`hwamei doctor`: checks the installation. Each check does its own imports, so one fault hides no other."""

import importlib
import importlib.util
import os
import platform
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import hwamei
from hwamei.cli import streams
from hwamei.errors import DeviceError, HwameiError
from hwamei.system import libraries, paths

if TYPE_CHECKING:
    from hwamei.studio.core import Studio

_LIBRARIES = ("numpy", "onnxruntime", "onnx", "av", "soundfile", "soxr", "fastapi", "uvicorn")


@dataclass(frozen=True)
class _Finding:
    state: Literal["ok", "note", "FAULT"]
    """A note is something that only some uses need."""
    text: str


def doctor() -> int:
    """Prints the result of every check. It makes no connection and loads no model."""
    checks: dict[str, Callable[[], Iterator[_Finding]]] = {
        "system": _system,
        "libraries": _libraries,
        "window": _window,
        "devices": _devices,
        "folders": _folders,
        "settings": _settings,
        "models": _models,
        "voices": _voices,
        "documents": _documents,
        "reading": _reading,
    }
    has_fault = False
    for topic, check in checks.items():
        for finding in _guarded(check):
            streams.show(f"{finding.state:<6}{topic:<11}{finding.text}")
            has_fault = has_fault or finding.state == "FAULT"
    return int(has_fault)


def _guarded(check: Callable[[], Iterator[_Finding]]) -> Iterator[_Finding]:
    try:
        yield from check()
    except HwameiError as error:
        yield _Finding("FAULT", str(error))
    except Exception as error:
        yield _Finding("FAULT", f"{type(error).__name__}: {error}. Install Hwamei again.")


def _system() -> Iterator[_Finding]:
    yield _Finding("ok", f"Hwamei {hwamei.__version__}, Python {platform.python_version()}, {platform.platform()}")


def _libraries() -> Iterator[_Finding]:
    versions = []
    for name in _LIBRARIES:
        try:
            if name == "onnxruntime":
                importlib.import_module("hwamei.models.runtime")  # Turns its telemetry off.
            module = importlib.import_module(name)
        except (ImportError, OSError) as error:
            # onnxruntime's wheel counts on the system for this runtime. The builds carry their own.
            remedy = "Microsoft's Visual C++ Redistributable" if "DLL load failed" in str(error) else "Hwamei again"
            yield _Finding("FAULT", f"{name} does not load: {error}. Install {remedy}.")
        else:
            versions.append(f"{name} {module.__version__}")
    yield _Finding("ok", ", ".join(versions))


def _window() -> Iterator[_Finding]:
    is_linux = sys.platform == "linux"
    carries_libraries = getattr(sys, "frozen", False)
    if importlib.util.find_spec("PySide6") is None:
        yield _Finding("FAULT", "PySide6 is missing, so the window cannot open. Install Hwamei again.")
    elif is_linux and not carries_libraries and (missing := libraries.missing_packages()):
        yield _Finding("note", f"The window or its sound lacks packages. Run: {libraries.install_line(missing)}")
    elif is_linux and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        yield _Finding("note", "There is no screen for the window. The commands work without one.")
    else:
        yield _Finding("ok", "Qt is installed")


def _devices() -> Iterator[_Finding]:
    from hwamei.audio.devices import streams as devices

    settings = _studio().settings.load()
    try:
        found = {"microphone": devices.microphones(), "speaker": devices.speakers()}
    except DeviceError as error:
        yield _Finding("note", f"{error} (files work without it)")
        return
    for (kind, names), chosen in zip(found.items(), (settings.microphone, settings.speaker), strict=True):
        if not names:
            yield _Finding("note", f"No {kind} was found. Connect one, or use files.")
        elif chosen and chosen not in names:
            yield _Finding(
                "FAULT", f"The {kind} “{chosen}” is not connected. Plug it in or choose another in Settings."
            )
        else:
            yield _Finding("ok", f"{kind}: {chosen or 'system default'} (found: {', '.join(names)})")


def _folders() -> Iterator[_Finding]:
    from hwamei.system import storage

    for folder in (paths.home_folder(), _studio().models.store.folder):
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        probe: Path = storage.draft_path(nearest)
        try:
            probe.write_bytes(b"probe")
        except OSError as error:
            reason = f"{folder} cannot be written: {error.strerror}."
            yield _Finding("FAULT", f"{reason} Mend that, or move it with HWAMEI_HOME or HWAMEI_MODELS.")
        else:
            yield _Finding("ok", f"{folder} ({shutil.disk_usage(nearest).free / 1e9:.1f} GB free)")
        finally:
            storage.remove(probe)


def _settings() -> Iterator[_Finding]:
    fault = _studio().settings.fault()
    yield _Finding("FAULT", str(fault)) if fault else _Finding("ok", "they can be read")


def _models() -> Iterator[_Finding]:
    from hwamei.cli.models import essential_ids, is_present

    store = _studio().models.store
    for model in store.models.values():
        if is_present(store, model):
            try:
                for file in model.files:
                    store.path(model.id, file.path)
            except HwameiError as error:
                yield _Finding("FAULT", str(error))
            else:
                yield _Finding("ok", f"{model.id} is installed and matches its hashes")
        elif model.id in essential_ids():
            yield _Finding("note", f"{model.id} is fetched on first use, or now by: hwamei models install {model.id}")
    if connection := _studio().models.remote.file.load():
        yield _Finding("ok", f"the engine remote uses {connection.url}, which was not contacted")


def _voices() -> Iterator[_Finding]:
    library = _studio().voices
    listing = library.scan()
    yield _Finding("ok", f"{len(listing.voices)} of your own")
    for problem, is_needed in (*((problem, True) for problem in listing.problems), *library.damaged_files()):
        remedy = " Restore it from a copy, or delete it by its folder's name." if is_needed else ""
        yield _Finding("FAULT", f"{problem}{remedy}")


def _documents() -> Iterator[_Finding]:
    listing = _studio().documents.scan()
    yield _Finding("ok", f"{len(listing.entries)} in the library")
    for problem in listing.problems:
        yield _Finding("FAULT", str(problem))


def _reading() -> Iterator[_Finding]:
    from hwamei.studio.synthesis.options import SpeechOptions
    from hwamei.text.espeak import ipa_by_clause

    studio = _studio()
    list(studio.speech.read("Hello. 你好。", SpeechOptions()))
    ipa_by_clause("hwamei")
    yield _Finding(
        "ok", f"dictionaries and espeak-ng load; {len(studio.pronunciations.whole().entries)} pronunciations"
    )


def _studio() -> "Studio":
    from hwamei.studio.core import Studio

    return Studio()
