"""What a person is given to read aloud."""

from hwamei.errors import InputError
from hwamei.paths import RESOURCES

RECORDING_S = 14.0
SCRIPT_LANGUAGES = ("en", "zh")


def reading_script(language: str) -> str:
    """About 14 seconds of text, with as many of the language's sounds as fit."""
    if language not in SCRIPT_LANGUAGES:
        raise InputError("There is a script to read in English (en) and in Chinese (zh) only.")
    return (RESOURCES / "scripts" / f"{language}.txt").read_text("utf-8").strip()
