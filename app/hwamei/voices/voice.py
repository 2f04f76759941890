"""Defines a voice, its settings, and the descriptions of its recordings and refinements."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

VoiceKind = Literal["recorded", "designed", "builtin"]
ACCENTS = ("american", "british")


def hue_of(voice_id: str) -> float:
    """Returns the hue of a voice's badge, from 0 to 1."""
    return zlib.crc32(voice_id.encode(errors="replace")) / 2**32


@dataclass(frozen=True)
class VoiceSettings:
    """The user's choices of how a voice speaks."""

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
    accent: str = ""
    """One of ACCENTS, for its English sounds, dates and numbers. Empty for the blend's own, or else American."""


@dataclass(frozen=True)
class FurtherRecording:
    """Describes a recording that was added to a voice for refining. The instant voice uses only the first."""

    digest: str
    duration_s: float
    language: str
    transcript: str = ""
    is_heard: bool = False
    """Until the recogniser has heard it, the transcript is the script that was to be read, or empty."""

    @property
    def file_name(self) -> str:
        return f"recording-{self.digest}.flac"


@dataclass(frozen=True)
class StoredRefinement:
    """Names a refinement's file, and the recordings that it was learnt from."""

    digest: str
    recordings: tuple[str, ...] = ()
    """The digests of the further recordings that it was learnt from."""

    @property
    def file_name(self) -> str:
        return f"refinement-{self.digest}.npz"


@dataclass(frozen=True)
class Voice:
    """Describes a recorded, designed or built-in voice. A change to the voice gives a new object with the same id."""

    id: str
    name: str
    kind: VoiceKind
    language: str
    created: str = ""
    """ISO 8601, in UTC. Empty for a built-in voice."""
    transcript: str = ""
    """Of the first recording."""
    consent: bool = False
    """Whoever made the voice confirmed that it is theirs or used with permission."""
    settings: VoiceSettings = field(default_factory=VoiceSettings)
    further_recordings: tuple[FurtherRecording, ...] = ()
    refinements: Mapping[str, StoredRefinement] = field(default_factory=dict)
    """The chosen refinement of each engine, by the engine's id."""
    refinement_history: Mapping[str, tuple[StoredRefinement, ...]] = field(default_factory=dict)
    """For each of those engines, all of its refinements that are kept, oldest first. The chosen one is among them."""
    refined: bool = False
    """Whether the refinements are in use. Otherwise the instant voice speaks."""
    native_name: str = ""
    """Of a built-in voice whose `name` is a romanisation: 云希 for Yunxi."""

    @property
    def title(self) -> str:
        """The name to show to people. Programs rely on `name`."""
        return self.native_name or self.name

    @property
    def full_name(self) -> str:
        return f"{self.native_name} ({self.name})" if self.native_name else self.name

    def refinement_in_use(self, engine_id: str) -> StoredRefinement | None:
        return self.refinements.get(engine_id) if self.refined else None

    def with_refinement(self, engine_id: str, refinement: StoredRefinement) -> "Voice":
        """Returns the voice as it speaks with that refinement."""
        return replace(self, refinements={**self.refinements, engine_id: refinement}, refined=True)

    def learnt_from(self, refinement: StoredRefinement) -> tuple[FurtherRecording, ...]:
        """Returns the further recordings that a refinement was learnt from, as far as the voice still has them."""
        return tuple(item for item in self.further_recordings if item.digest in refinement.recordings)
