"""A voice and its settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

VoiceKind = Literal["recorded", "designed", "builtin"]


@dataclass(frozen=True)
class VoiceSettings:
    engine: str = ""
    """Empty for the default engine."""
    options: Mapping[str, int | float | str] = field(default_factory=dict)
    """That engine's options."""
    likeness: float = 1.0
    """From 0, the clearest, to 1, the closest to the recording."""
    pitch_semitones: float = 0.0
    pace: float = 1.0
    brightness: float = 0.0
    blend: Mapping[str, float] = field(default_factory=dict)
    """For a voice with no recording: weights by the id of a built-in voice."""


@dataclass(frozen=True)
class Voice:
    """A snapshot: a change to the voice gives a new object with the same id."""

    id: str
    name: str
    kind: VoiceKind
    language: str
    created: str = ""
    """ISO 8601, in UTC. Empty for a built-in voice."""
    transcript: str = ""
    consent: bool = False
    """Whoever made the voice confirmed that it is theirs or used with permission."""
    settings: VoiceSettings = field(default_factory=VoiceSettings)
