"""Every voice that can be asked for: the library's and the engines' own."""

import unicodedata

from hwamei.engines import registry
from hwamei.engines.protocol import EngineInfo
from hwamei.errors import InputError, UnknownVoiceError
from hwamei.studio.rendering import excerpt
from hwamei.voices.library import VoiceLibrary
from hwamei.voices.voice import Voice, VoiceSettings


def builtin_voices(info: EngineInfo) -> list[Voice]:
    return [
        Voice(preset.id, preset.name, "builtin", preset.language, settings=VoiceSettings(info.id, blend={preset.id: 1}))
        for preset in info.presets
    ]


def default_voice(info: EngineInfo, language: str) -> Voice:
    voices = builtin_voices(info)
    if not voices:
        raise InputError("{engine} has no built-in voices. Choose a recorded voice.", engine=info.title)
    return next((voice for voice in voices if voice.language == language), voices[0])


def find_voice(library: VoiceLibrary, name_or_id: str) -> Voice:
    """An exact id or name wins, and the user's own voices come first. Case is ignored where that leaves one voice."""
    wanted = unicodedata.normalize("NFC", name_or_id.strip())
    listing = library.scan()
    builtin = [voice for info in registry.engine_infos().values() for voice in builtin_voices(info)]
    for fold in (str, str.casefold):
        for voices in (listing.voices, builtin):
            found = [voice for voice in voices if fold(voice.id) == fold(wanted)]
            found = found or [voice for voice in voices if fold(voice.name) == fold(wanted)]
            if len(found) == 1:
                return found[0]
            if found:
                raise UnknownVoiceError(
                    "Several voices are named “{name}”. Choose one by its id: {ids}.",
                    name=wanted,
                    ids=", ".join(voice.id for voice in found),
                )
    if listing.problems:
        raise UnknownVoiceError(
            "No usable voice is named “{name}”. {problem}", name=excerpt(wanted), problem=listing.problems[0]
        )
    raise UnknownVoiceError("No voice is named “{name}”. Choose one from the list of voices.", name=excerpt(wanted))
