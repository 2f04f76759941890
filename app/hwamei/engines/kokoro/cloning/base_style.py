"""The stock style that a clone starts from, and the pitch curve moved to the person's."""

from dataclasses import dataclass, field, replace

import numpy as np

from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.layout import NO_DECODER_OFFSETS, TIMBRE_SIZE, VOICED_ABOVE_HZ, Floats

PARTS = ("timbre", "en", "zh")
_HIGH_VOICE_HZ = 155
_TIMBRE_PHONEME_COUNT = 100
_FRAMES_TO_HALF_TRUST = 60
"""A sentence's own median says where the stock voice's pitch lies, but that of one word may be just its tone."""


@dataclass(frozen=True, eq=False)
class Bases:
    """The stock voices that lend the timbre, and the delivery of each language."""

    timbre: str
    en: str
    zh: str
    offsets: Floats = field(default_factory=lambda: np.zeros((len(PARTS), TIMBRE_SIZE), np.float32))
    """What blending and refining add to the style of each, in the order of PARTS."""
    decoder: Floats = field(default_factory=lambda: NO_DECODER_OFFSETS)
    """What refining adds to the decoder's gains and shifts."""

    def moved(self, part: str, step: Floats) -> "Bases":
        offsets = self.offsets.copy()
        offsets[PARTS.index(part)] += step
        return replace(self, offsets=offsets)

    def delivery(self, language: str) -> str:
        return self.zh if language == "zh" else self.en

    def style(self, language: str, phoneme_count: int) -> Floats:
        delivery = base_voices()[self.delivery(language)].style(phoneme_count)
        offsets = self.offsets[[0, PARTS.index("zh" if language == "zh" else "en")]].ravel()
        style: Floats = np.concatenate([_timbre_of(self.timbre), delivery[TIMBRE_SIZE:]]) + offsets
        return style


def blend_for(pitch_hz: float) -> tuple[str, ...]:
    """Returns the stock voices whose mean timbre a clone at this pitch starts from.

    Such a mean comes through the filter more cleanly than a single stock voice does.
    """
    if pitch_hz > _HIGH_VOICE_HZ:
        return "af_heart", "af_kore", "af_aoede"
    return "am_puck", "bm_fable", "am_onyx"


def bases_for(pitch_hz: float) -> Bases:
    """Chooses the starting voice for a person with this median pitch."""
    en, zh = ("af_heart", "zf_xiaoxiao") if pitch_hz > _HIGH_VOICE_HZ else ("am_michael", "zm_yunyang")
    names = blend_for(pitch_hz)
    timbres = np.stack([_timbre_of(name) for name in names])
    # As an offset, the blend is stored with a refinement, which so outlives any change of blend.
    return Bases(names[0], en, zh).moved("timbre", timbres.mean(axis=0) - timbres[0])


def _timbre_of(name: str) -> Floats:
    return base_voices()[name].style(_TIMBRE_PHONEME_COUNT)[:TIMBRE_SIZE]


def voiced(pitch_hz: Floats) -> Floats:
    """Returns Kokoro's pitch curve with 0 for the unvoiced frames."""
    return np.where(pitch_hz > VOICED_ABOVE_HZ, pitch_hz, 0)


def range_octaves(pitch_hz: Floats) -> float:
    """The span of the middle 70 % of the voiced frames."""
    low, high = np.percentile(pitch_hz[pitch_hz > VOICED_ABOVE_HZ], [15, 85])
    return float(np.log2(high / low))


def moved_pitch(pitch_hz: Floats, base: str, centre_hz: float, range_scale: float) -> Floats:
    """A curve of the stock voice `base`, centred on `centre_hz`, with its rises and falls scaled."""
    is_voiced = pitch_hz > VOICED_ABOVE_HZ
    if not is_voiced.any():
        return pitch_hz
    trust = is_voiced.sum() / (is_voiced.sum() + _FRAMES_TO_HALF_TRUST)
    own_hz = np.median(pitch_hz[is_voiced]) ** trust * base_voices()[base].pitch_hz ** (1 - trust)
    moved = centre_hz * (np.maximum(pitch_hz, VOICED_ABOVE_HZ) / own_hz) ** range_scale
    return np.where(is_voiced, np.maximum(moved, VOICED_ABOVE_HZ + 1), pitch_hz).astype(np.float32)
