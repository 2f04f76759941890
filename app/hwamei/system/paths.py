"""Says where Hwamei keeps things."""

import functools
import os
import sys
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]
_CHECKOUT = None if (_PACKAGE / "resources").is_dir() else _PACKAGE.parents[1]

RESOURCES = (_CHECKOUT or _PACKAGE) / "resources"
CATALOGUE = _CHECKOUT / "models" / "catalogue" if _CHECKOUT else RESOURCES / "catalogue"


def home_folder() -> Path:
    """Returns the folder of voices, documents, settings, the pronunciation list, recent speech and the log."""
    return _from_environment("HWAMEI_HOME") or _user_data_folder()


def models_folder(chosen: str = "") -> Path:
    """Returns the folder of downloads and derived graphs. `chosen` is the one named in the settings."""
    return _from_environment("HWAMEI_MODELS") or (Path(chosen) if chosen else _user_data_folder() / "models")


def placed_models_folder() -> Path | None:
    """Returns the read-only folder of weights that came with the program or were put there by hand."""
    if getattr(sys, "frozen", False):
        return Path(sys.executable).resolve().parent / "models"
    return _CHECKOUT / "models" if _CHECKOUT else None


@functools.cache
def program_stamp() -> str:
    """Returns a text that changes with the program's code or tables, even if its version number does not."""
    # The single file unpacks itself anew at every start.
    is_frozen = getattr(sys, "frozen", False)
    files = [Path(sys.executable)] if is_frozen else [*_PACKAGE.rglob("*.py"), *RESOURCES.rglob("*.*")]
    states = [file.stat() for file in files]
    return f"{sum(state.st_size for state in states)} {sum(state.st_mtime_ns for state in states)}"


def _user_data_folder() -> Path:
    return platformdirs.user_data_path("hwamei", appauthor=False)


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser().absolute() if value else None
