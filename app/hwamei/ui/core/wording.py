"""Formats sizes, times and names for the user."""

import functools
import json

from PySide6.QtCore import QLocale

from hwamei.documents.entry import Entry
from hwamei.engines import registry
from hwamei.engines.protocol import Preset
from hwamei.studio.synthesis.options import is_refined
from hwamei.system.paths import RESOURCES
from hwamei.ui.translation import current_language, tr
from hwamei.voices.voice import Voice


def size_text(size_bytes: float) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{size_bytes / 1e6:.0f} MB"


def duration_text(time_s: float) -> str:
    """Formats an estimated duration, to the minute."""
    hours, minutes = divmod(round(time_s / 60), 60)
    if hours:
        return tr("{hours} h {minutes} min", hours=hours, minutes=minutes)
    return tr("{minutes} min", minutes=minutes) if minutes else tr("under a minute")


def share_text(share: float) -> str:
    """Formats a percentage, rounded down so that only the end is 100%."""
    return f"{int(100 * share)}%"


def heard_text(share: float, left_s: float | None) -> str:
    if share >= 1:
        return tr("Finished")
    left = "" if left_s is None else tr("{time} left", time=duration_text(left_s))
    return " · ".join(filter(None, (share_text(share), left)))


def language_name(code: str) -> str:
    locale = QLocale(code)
    other = QLocale.languageToString(locale.language()) if current_language() == "en" else locale.nativeLanguageName()
    return {"zh": tr("Chinese"), "en": tr("English")}.get(code, other or code)


def voice_summary(voice: Voice) -> str:
    """Says what kind of voice it is: how it was made or, for a built-in one, its accent and sex."""
    if voice.kind == "builtin":
        romanised = voice.name if voice.native_name and current_language() != voice.language else ""
        parts = [romanised, voice_accent(voice), voice_sex(voice)]
    else:
        made = tr("Recorded") if voice.kind == "recorded" else tr("Designed")
        parts = [tr("Refined") if is_refined(voice) else made, language_name(voice.language)]
    if voice.settings.engine in registry.engine_ids() and voice.settings.engine != registry.DEFAULT_ENGINE:
        parts.append(registry.engine_info(voice.settings.engine).title)
    return " · ".join(filter(None, parts))


def accent_options() -> dict[str, str]:
    return {"american": tr("American"), "british": tr("British")}


def voice_accent(voice: Voice) -> str:
    """Returns a built-in voice's accent where its makers state one, or else its language."""
    traits = preset.traits if (preset := _preset_of(voice)) else ()
    return next((name for key, name in accent_options().items() if key in traits), language_name(voice.language))


def voice_sex(voice: Voice) -> str:
    return _sex_of(preset) if (preset := _preset_of(voice)) else ""


def voice_character(voice: Voice) -> str:
    """Words how a built-in voice's measured pitch, pace and melody differ from the usual. Empty if not measured."""
    if voice.kind != "builtin" or (measured := _characters().get(voice.id)) is None:
        return ""
    pitch, pace = {"deep": tr("Deep"), "high": tr("High-pitched")}, {"brisk": tr("Brisk"), "unhurried": tr("Unhurried")}
    words = pitch | pace | {"even": tr("Even"), "lively": tr("Expressive")}
    return " · ".join(words[key] for key in measured) or tr("Balanced")


@functools.cache
def _characters() -> dict[str, list[str]]:
    """Reads the table that tools/tables/build_voice_characters.py writes."""
    return dict(json.loads((RESOURCES / "kokoro" / "characters.json").read_bytes()))


def _preset_of(voice: Voice) -> Preset | None:
    presets = registry.engine_info(voice.settings.engine).presets if voice.kind == "builtin" else ()
    return next((preset for preset in presets if preset.id == voice.id), None)


def preset_title(preset: Preset) -> str:
    romanised = preset.name if not preset.native_name or current_language() != preset.language else ""
    return f"{preset.native_name} {romanised}".strip() + f" · {language_name(preset.language)} · {_sex_of(preset)}"


def _sex_of(preset: Preset) -> str:
    return tr("Female") if preset.female else tr("Male")


def device_options(names: list[str] | None, chosen: str) -> list[tuple[str, str]]:
    """Returns the entries of a list of devices. `names` is None until they have been looked for."""
    options = [("", tr("None found") if names == [] else tr("The system's default"))]
    options += [(name, name) for name in names or ()]
    if chosen and chosen not in (names or ()):
        options.append((chosen, chosen if names is None else tr("{name} (not connected)", name=chosen)))
    return options


def document_name(entry: Entry) -> str:
    return entry.name or tr("Untitled")


def theme_options() -> list[tuple[str, str]]:
    names = {"": tr("Same as the system"), "light": tr("Light"), "dark": tr("Dark"), "contrast": tr("High contrast")}
    return list(names.items())
