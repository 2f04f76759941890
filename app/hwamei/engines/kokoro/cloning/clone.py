"""An enrolled voice, as the engine uses it while speaking."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

import numpy as np

from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.synthesizer import Prosody
from hwamei.engines.protocol import Enrolment
from hwamei.match.envelope import envelopes, levels_db
from hwamei.match.filtering import filtered, streamed
from hwamei.match.frames import POINT_HZ, WIDEBAND_POINTS, Floats, smoothed
from hwamei.match.mapping import Mapping


class Clone:
    def __init__(self, enrolment: Enrolment, likeness: float) -> None:
        self._enrolment, self._likeness = enrolment, likeness
        high = enrolment["pitch_hz"] > 155
        self._bases = {"en": "af_heart" if high else "am_michael", "zh": "zf_xiaoxiao" if high else "zm_yunyang"}

    def style(self, language: str, phoneme_count: int) -> Floats:
        timbre, prosody = (base_voices()[self._bases[key]] for key in ("en", language))
        return np.concatenate([timbre.style(100)[:128], prosody.style(phoneme_count)[128:]])

    def pace(self, language: str) -> float:
        return 1.0

    def pitch(self, pitch_hz: Floats, language: str) -> Floats:
        ratio = float(self._enrolment["pitch_hz"]) / base_voices()[self._bases[language]].pitch_hz
        return np.where(pitch_hz > 60, pitch_hz * ratio, pitch_hz)

    def filtered(self, blocks: Iterable[Floats], prosody: Prosody, features: Floats) -> Iterator[Floats]:
        mapping = Mapping(*(self._enrolment[field.name] for field in fields(Mapping)))
        pitch_hz = np.where(prosody.pitch_hz > 60, prosody.pitch_hz, 0)
        average = self._enrolment["average"][:WIDEBAND_POINTS]

        def convert(samples: Floats, frames: slice) -> Floats:
            source = envelopes(samples, pitch_hz[frames])
            gains = mapping.predict(source, features[frames]) - source[:, :WIDEBAND_POINTS]
            strength = self._likeness * np.clip((levels_db(source) + 60) / 10, 0, 1)[:, None]
            gains = smoothed(average + strength * (np.clip(gains, -4, 4) - average), (1, 2, 1))
            return filtered(samples, np.pad(gains, ((0, 0), (0, len(POINT_HZ) - WIDEBAND_POINTS)), "edge"))

        return streamed(blocks, convert, reach=7)
