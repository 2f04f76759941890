"""What the engine needs to know of a voice, and the stock voices in that form."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.layout import NO_DECODER_OFFSETS, TIMBRE_SIZE, Floats
from hwamei.errors import UnknownVoiceError

_TIMBRE_PHONEME_COUNT = 100


class Voicing(Protocol):
    @property
    def decoder_offsets(self) -> Floats: ...

    @property
    def centre_hz(self) -> float: ...

    def style(self, language: str, phoneme_count: int) -> Floats:
        """Its timbre half is always the same, because the voice's level and statistics belong to it."""
        ...

    def pace(self, language: str) -> float: ...

    def pitch(self, pitch_hz: Floats, language: str) -> Floats: ...

    def filtered(
        self, blocks: Iterable[Samples], pitch_hz: Floats, energy: Floats, features: Floats
    ) -> Iterator[Samples]: ...


class Blend:
    """A weighted mean of stock voices."""

    decoder_offsets = NO_DECODER_OFFSETS

    def __init__(self, weights: Mapping[str, float]) -> None:
        voices = base_voices()
        if unknown := sorted(weights.keys() - voices.keys()):
            raise UnknownVoiceError("Kokoro has no built-in voice {name}. Choose another.", name=unknown[0])
        self._parts = [(voices[name], weight) for name, weight in weights.items() if weight > 0]
        if not self._parts:
            raise UnknownVoiceError("This voice blends no built-in voice. Give at least one a weight above zero.")

    @property
    def centre_hz(self) -> float:
        pitches_hz, weights = zip(*((voice.pitch_hz, weight) for voice, weight in self._parts), strict=True)
        return float(np.exp(np.average(np.log(pitches_hz), weights=weights)))

    @property
    def language(self) -> str:
        return "zh" if max(self._parts, key=lambda part: part[1])[0].id.startswith("z") else "en"

    def style(self, language: str, phoneme_count: int) -> Floats:
        timbre, prosody = self._mean(_TIMBRE_PHONEME_COUNT), self._mean(phoneme_count)
        return np.concatenate([timbre[:TIMBRE_SIZE], prosody[TIMBRE_SIZE:]])

    def pace(self, language: str) -> float:
        return 1.0

    def pitch(self, pitch_hz: Floats, language: str) -> Floats:
        return pitch_hz

    def filtered(
        self, blocks: Iterable[Samples], pitch_hz: Floats, energy: Floats, features: Floats
    ) -> Iterator[Samples]:
        return iter(blocks)

    def _mean(self, phoneme_count: int) -> Floats:
        styles = [voice.style(phoneme_count) for voice, _ in self._parts]
        mean: Floats = np.average(styles, axis=0, weights=[weight for _, weight in self._parts]).astype(np.float32)
        return mean
