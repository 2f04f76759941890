"""An enrolled voice, as the engine uses it while speaking."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hwamei.engines.kokoro.cloning.base_style import Bases, moved_pitch, voiced
from hwamei.engines.kokoro.cloning.match.arrays import from_arrays
from hwamei.engines.kokoro.cloning.match.conversion import Match, converted
from hwamei.engines.kokoro.layout import Floats
from hwamei.engines.protocol import Enrolment

_NARROWEST_TONES = 0.5
"""Mandarin's tones need at least this much of the stock voice's pitch range."""


@dataclass(frozen=True)
class ProsodyScales:
    """The person's pace and pitch range in one language, as multiples of the stock voice's."""

    pace: float
    range_scale: float


@dataclass(frozen=True, eq=False)
class Enrolled:
    """What enrolment keeps of a person."""

    bases: Bases
    centre_hz: float
    en: ProsodyScales
    zh: ProsodyScales
    match: Match


class Clone:
    """Gives the engine a person's style, pitch and filter. At likeness 0 the filter is a fixed equaliser."""

    def __init__(self, enrolment: Enrolment, likeness: float) -> None:
        self._voice = from_arrays(Enrolled, enrolment)
        self._likeness = likeness

    @property
    def decoder_offsets(self) -> Floats:
        return self._voice.bases.decoder

    @property
    def centre_hz(self) -> float:
        return self._voice.centre_hz

    def style(self, language: str, phoneme_count: int) -> Floats:
        return self._voice.bases.style(language, phoneme_count)

    def pace(self, language: str) -> float:
        return (self._voice.zh if language == "zh" else self._voice.en).pace

    def pitch(self, pitch_hz: Floats, language: str) -> Floats:
        scale = max(self._voice.zh.range_scale, _NARROWEST_TONES) if language == "zh" else self._voice.en.range_scale
        base = self._voice.bases.delivery(language)
        return moved_pitch(pitch_hz, base, self._voice.centre_hz, scale**self._likeness)

    def filtered(
        self, blocks: Iterable[Floats], pitch_hz: Floats, energy: Floats, features: Floats
    ) -> Iterator[Floats]:
        return converted(blocks, voiced(pitch_hz), energy, features, self._voice.match, self._likeness)
