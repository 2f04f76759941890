"""Where Hwamei keeps things."""

import os
import sys
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = None if (_PACKAGE / "resources").is_dir() else _PACKAGE.parents[1]

RESOURCES = (_CHECKOUT or _PACKAGE) / "resources"
CATALOGUE = _CHECKOUT / "models" / "catalogue" if _CHECKOUT else RESOURCES / "catalogue"


def home_folder() -> Path:
    """Holds voices, settings, the pronunciation list, the draft and the log."""
    return _from_environment("HWAMEI_HOME") or _user_data_folder()


def models_folder(chosen: str = "") -> Path:
    """Where downloads and derived graphs go. `chosen` is the folder named in the settings."""
    return _from_environment("HWAMEI_MODELS") or (Path(chosen) if chosen else _user_data_folder() / "models")


def placed_models_folder() -> Path | None:
    """Where weights may lie that came with the program or were put there by hand. It is only ever read."""
    if getattr(sys, "frozen", False):
        return Path(sys.executable).resolve().parent / "models"
    return _CHECKOUT / "models" if _CHECKOUT else None


def _user_data_folder() -> Path:
    return platformdirs.user_data_path("hwamei", appauthor=False)


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser().absolute() if value else None
