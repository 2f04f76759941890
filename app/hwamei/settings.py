"""The user's settings, shared by the window, the command line and the server."""

import dataclasses
import itertools
import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hwamei.errors import Message, StorageError
from hwamei.system.storage import folder_lock, read_bytes, rename, write_atomically

SPEED_LIMITS = (0.5, 4.0)
"""Of the window's slider."""
MAX_SPEECH_CACHE_MB = 100_000
TALK_SCALE_LIMITS = (1.0, 3.0)
READ_SCALE_LIMITS = (0.6, 3.0)
READ_LINE_SPACING_LIMITS = (1.0, 2.5)
READ_PAUSE_SCALE_LIMITS = (0.0, 4.0)

_FORMAT = 1
_DAMAGE = (ValueError, RecursionError)
_LIMITS = {
    "threads": (0, 256),
    "speed": SPEED_LIMITS,
    "talk_speed": SPEED_LIMITS,
    "write_speed": SPEED_LIMITS,
    "read_speed": SPEED_LIMITS,
    "volume": (0, 1),
    "talk_volume": (0, 1),
    "read_text_scale": READ_SCALE_LIMITS,
    "read_line_spacing": READ_LINE_SPACING_LIMITS,
    "read_pause_scale": READ_PAUSE_SCALE_LIMITS,
    "server_port": (1, 65535),
    "seed": (0, 2**31 - 1),
    "text_scale": (0.6, 3),
    "talk_text_scale": TALK_SCALE_LIMITS,
    "export_caption_columns": (0, 1000),
    "export_loudness_lufs": (-70, 0),
    "speech_cache_mb": (0, MAX_SPEECH_CACHE_MB),
}


@dataclass(frozen=True)
class Settings:
    """Holds every setting. An empty text or a zero leaves the choice to the system."""

    microphone: str = ""
    speaker: str = ""
    threads: int = 0
    mirror: str = ""
    models_folder: str = ""
    voice: str = ""
    """The one selected in Voices, which is used wherever no other was chosen."""
    speed: float = 1.0
    """The open document's."""
    volume: float = 1.0
    interface_language: str = ""
    theme: str = ""
    server_enabled: bool = False
    server_port: int = 8880
    seed: int = 0
    text_scale: float = 1.0
    sidebar_collapsed: bool = False
    mark_unsure: bool = False
    export_folder: str = ""
    export_format: str = ""
    export_audiobook: bool = True
    """For a document with chapters, as `export_video` is for one with cues."""
    export_video: bool = False
    export_by_chapter: bool = False
    export_lowers_original: bool = False
    export_at_normal_speed: bool = False
    export_loudness_lufs: float = 0.0
    export_subtitles: str = ""
    export_caption_columns: int = 0
    export_drops_punctuation: bool = False
    export_word_times: bool = False
    export_document: str = ""
    """The id of the one that was saved last, to which the next two belong."""
    export_name: str = ""
    export_video_file: str = ""
    document: str = ""
    """The id of the one that was open last."""
    place: str = ""
    """Of the window's four, the one that was on show last."""
    is_welcomed: bool = False
    """The user has a voice, or has declined the first start's invitation to record one."""
    declined_install: str = ""
    """The version whose offer to install itself was dismissed."""
    write_document: str = ""
    write_voice: str = ""
    write_speed: float = 1.0
    """With the voice, what was chosen last in Write, and so what a new document starts with. Likewise for Read."""
    read_document: str = ""
    read_voice: str = ""
    read_speed: float = 1.0
    read_text_scale: float = 1.0
    read_line_spacing: float = 1.5
    read_pause_scale: float = 1.0
    read_citations: bool = False
    speech_cache_mb: int = 500
    """Here a zero keeps nothing."""
    talk_voice: str = ""
    """Empty until there is a choice, or a recorded voice to take for it."""
    talk_speed: float = 1.0
    talk_volume: float = 1.0
    talk_output: str = ""
    talk_monitor: str = ""
    """A second output, on which to hear oneself. Here an empty text is none."""
    talk_each_sentence: bool = False
    talk_history: bool = True
    talk_text_scale: float = 1.0
    global_keys: bool = True
    show_key: str = "Ctrl+Alt+H"
    clipboard_key: str = "Ctrl+Alt+J"
    stop_key: str = "Ctrl+Alt+K"


class SettingsFile:
    def __init__(self, home: Path) -> None:
        self.path = home / "settings.json"

    def load(self) -> Settings:
        """Reads the settings. Whatever is missing or damaged has its default."""
        try:
            return _parse(self._read())
        except (OSError, *_DAMAGE):
            return Settings()

    def fault(self) -> Message | None:
        """Says why the file's settings are not in use, if they are not. Every front end shows it as it starts."""
        try:
            stored = self._read()
        except OSError as error:
            return Message(
                "Cannot read {path}: {reason}. The default settings are used.",
                path=self.path,
                reason=error.strerror or error,
            )
        except _DAMAGE as error:
            return Message(
                "{path} is damaged near line {line}, so the default settings are used. "
                "Mend it. If a setting is changed first, the damaged file is kept as {kept}.",
                path=self.path,
                line=_line_of(error),
                kept=self._free_name().name,
            )
        used = dataclasses.asdict(_parse(stored))
        if unused := [name for name, value in used.items() if stored.get(name, value) != value]:
            return Message(
                "In {path}, these have a value of the wrong kind or out of range, so their defaults are used: {names}.",
                path=self.path,
                names=", ".join(unused),
            )
        return None

    def update(self, **changes: Any) -> Settings:
        """Changes only what is named, so that processes do not undo each other's changes."""
        dataclasses.replace(Settings(), **changes)  # Rejects a misspelt name.
        with folder_lock(self.path.parent):
            try:
                stored = self._read()
            except _DAMAGE:
                rename(self.path, self._free_name())
                stored = {}
            version = stored.get("format")
            if isinstance(version, int) and version > _FORMAT:
                raise StorageError("{path} is from a newer Hwamei. Update Hwamei to change settings.", path=self.path)
            if "voice" in changes:
                stored.setdefault("talk_voice", _parse(stored).talk_voice)
            stored |= {"format": _FORMAT, **changes}
            write_atomically(self.path, json.dumps(stored, indent=2).encode())
        return _parse(stored)

    def _read(self) -> dict[str, Any]:
        try:
            stored = json.loads(read_bytes(self.path) or b"{}")
        except (FileNotFoundError, NotADirectoryError):
            return {}
        if not isinstance(stored, dict):
            raise ValueError("not an object")
        return stored

    def _free_name(self) -> Path:
        names = (self.path.with_name(f"settings-damaged-{number}.json") for number in itertools.count(1))
        return next(path for path in names if not path.exists())


def _line_of(error: Exception) -> int:
    if isinstance(error, UnicodeDecodeError):
        return error.object[: error.start].count(b"\n") + 1
    return error.lineno if isinstance(error, json.JSONDecodeError) else 1


def _parse(stored: dict[str, Any]) -> Settings:
    defaults = vars(Settings())
    usable = {name: stored[name] for name, default in defaults.items() if _is_usable(name, stored.get(name), default)}
    # Settings from before Talk had a voice of its own give it the one that was chosen.
    return Settings(**{"talk_voice": usable.get("voice", ""), **usable})


def _is_usable(name: str, value: Any, default: object) -> bool:
    if type(value) not in ((int, float) if isinstance(default, float) else (type(default),)):
        return False
    lowest, highest = _LIMITS.get(name, (-math.inf, math.inf))
    return not isinstance(value, int | float) or lowest <= value <= highest
