"""Reads and writes voice.json, and checks what a voice may hold."""

import dataclasses
import json
import re
import unicodedata
from collections.abc import Mapping
from typing import Any, TypeVar

from hwamei.errors import InputError
from hwamei.voices.recording import MAX_SPEECH_S
from hwamei.voices.voice import ACCENTS, FurtherRecording, StoredRefinement, Voice, VoiceSettings

FORMAT = 3
MAX_NAME_CHARACTERS = 256
MAX_TRANSCRIPT_CHARACTERS = 2_000
MAX_METADATA_BYTES = 1_000_000
SETTING_LIMITS: Mapping[str, tuple[float, float]] = {
    "likeness": (0, 1),
    "pitch_semitones": (-12, 12),
    "pace": (0.5, 2),
    "brightness": (-1, 1),
}
MAX_REFINEMENT_HISTORY = 10
DAMAGE_ERRORS = (ValueError, KeyError, TypeError, OverflowError, RecursionError)
"""What parsing a damaged description raises."""
_MAX_BLEND_WEIGHT = 1e6
_MAX_REFINED_ENGINES = 8
_FURTHER_LIMITS_S = (1, 30)
_DIGEST = re.compile("[0-9a-f]{16}")

_Value = TypeVar("_Value")


def checked_name(name: str) -> str:
    """Returns a voice's name as it is stored: any text, on one line. Raises InputError if it is unusable."""
    name = unicodedata.normalize("NFC", " ".join(name.splitlines()).replace("\t", " ").strip())
    if not name:
        raise InputError("A voice needs a name.")
    if len(name) > MAX_NAME_CHARACTERS:
        raise InputError("A voice's name can have at most {limit} characters.", limit=MAX_NAME_CHARACTERS)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError("The name holds a control character or a broken one. Type it again.")
    return name


def checked_transcript(transcript: str, limit_characters: int = MAX_TRANSCRIPT_CHARACTERS) -> str:
    """Returns the transcript trimmed. Raises InputError if it is too long or holds a broken character."""
    if len(transcript) > limit_characters:
        raise InputError(
            "A transcript can have at most {limit} characters. Give only the words of the recording, or none.",
            limit=limit_characters,
        )
    if any(unicodedata.category(character) == "Cs" for character in transcript):
        raise InputError("The transcript holds a broken character. Type it again.")
    return transcript.strip()


def checked_settings(settings: VoiceSettings) -> VoiceSettings:
    """Returns the settings. Raises InputError if one is out of its range."""
    for name, (lowest, highest) in SETTING_LIMITS.items():
        if not lowest <= getattr(settings, name) <= highest:
            raise InputError("{name} must be from {lowest} to {highest}.", name=name, lowest=lowest, highest=highest)
    weights = settings.blend.values()
    if weights and not (all(0 <= weight <= _MAX_BLEND_WEIGHT for weight in weights) and sum(weights) > 0):
        raise InputError("A blend needs weights of zero or more, and at least one above zero.")
    if settings.accent not in ("", *ACCENTS):
        raise InputError("The accent must be american or british.")
    return settings


def check_was_refined(voice: Voice) -> None:
    if not voice.refinements:
        raise InputError("“{name}” has not been refined. Refine it first.", name=voice.name)


def to_json(voice: Voice) -> bytes:
    """Returns a voice's description. The id is left to the folder's name, so a copied folder is a new voice."""
    fields = dataclasses.asdict(voice)
    del fields["id"], fields["native_name"]
    return json.dumps({"format": FORMAT, **fields}, ensure_ascii=False, indent=2).encode()


def from_json(voice_id: str, content: bytes) -> Voice:
    """Parses a description of any known format. Raises InputError with the reason."""
    if len(content) > MAX_METADATA_BYTES:
        raise InputError("Its description is too large.")
    try:
        fields = json.loads(content)
        if _field(fields, "format", int) > FORMAT:
            raise InputError("It was made by a newer Hwamei, so update Hwamei to use it.")
        voice = Voice(
            id=voice_id,
            name=checked_name(_field(fields, "name", str)),
            kind=fields["kind"],
            language=_field(fields, "language", str),
            created=_field(fields, "created", str),
            transcript=checked_transcript(_field(fields, "transcript", str)),
            consent=_field(fields, "consent", bool),
            settings=_settings_from(_field(fields, "settings", dict)),
        )
        if fields["format"] > 1 and voice.kind == "recorded":
            voice = _with_refinements(voice, fields)
        to_json(voice)  # Fails on a lone surrogate in any field, which could not be saved again.
    except DAMAGE_ERRORS as error:
        raise InputError("Its description is damaged.") from error
    if not (voice.kind == "recorded" or (voice.kind == "designed" and voice.settings.blend)):
        raise InputError("Its description is damaged.")
    return voice


def _with_refinements(voice: Voice, fields: dict[str, Any]) -> Voice:
    """Adds the further recordings and the refinements, which format 1 lacks. Format 2 kept no earlier refinements."""
    further = tuple(map(further_from, _field(fields, "further_recordings", list)))
    refinements = {engine: _refinement_from(stored) for engine, stored in _field(fields, "refinements", dict).items()}
    history = {
        engine: tuple(map(_refinement_from, fields["refinement_history"][engine]))
        if fields["format"] > 2
        else (chosen,)
        for engine, chosen in refinements.items()
    }
    if any(refinements[engine] not in kept or len(kept) > MAX_REFINEMENT_HISTORY for engine, kept in history.items()):
        raise ValueError("refinement_history")
    if len(refinements) > _MAX_REFINED_ENGINES or len({item.digest for item in further}) < len(further):
        raise ValueError("too many")
    if sum(item.duration_s for item in further) > MAX_SPEECH_S:
        raise InputError("A voice can hold at most {minutes} minutes of speech.", minutes=MAX_SPEECH_S // 60)
    refined = _field(fields, "refined", bool) and bool(refinements)
    return dataclasses.replace(
        voice, further_recordings=further, refinements=refinements, refinement_history=history, refined=refined
    )


def _refinement_from(fields: Any) -> StoredRefinement:
    return StoredRefinement(_digest(fields["digest"]), tuple(map(_digest, _field(fields, "recordings", list))))


def further_from(fields: Any) -> FurtherRecording:
    """Parses a further recording's description. Raises one of DAMAGE_ERRORS if it is damaged."""
    duration_s = float(fields["duration_s"])
    if not _FURTHER_LIMITS_S[0] <= duration_s <= _FURTHER_LIMITS_S[1]:
        raise ValueError("duration_s")
    return FurtherRecording(
        digest=_digest(fields["digest"]),
        duration_s=duration_s,
        language=_field(fields, "language", str),
        transcript=checked_transcript(_field(fields, "transcript", str)),
        is_heard=_field(fields, "is_heard", bool),
    )


def _digest(value: str) -> str:
    """Returns the value if it is a digest, and so is safe as part of a file's name."""
    if not _DIGEST.fullmatch(value):
        raise ValueError("digest")
    return value


def _settings_from(fields: dict[str, Any]) -> VoiceSettings:
    options, blend = _field(fields, "options", dict), _field(fields, "blend", dict)
    if not all(isinstance(value, int | float | str) for value in options.values()):
        raise TypeError("options")
    return checked_settings(
        VoiceSettings(
            engine=_field(fields, "engine", str),
            options=options,
            blend={preset: float(weight) for preset, weight in blend.items()},
            accent=fields.get("accent", ""),
            **{name: float(fields[name]) for name in SETTING_LIMITS},
        )
    )


def _field(fields: Any, name: str, kind: type[_Value]) -> _Value:
    value = fields[name]
    if not isinstance(value, kind):
        raise TypeError(name)
    return value
