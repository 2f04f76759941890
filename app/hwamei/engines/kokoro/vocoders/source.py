"""The generator's excitation: harmonics of the pitch and a little noise, as a short-time spectrum.

The published graph leaves the noise out, and rounding errors in its phase stand in for it. Here it is as Kokoro was
trained: with noise, which follows the seed.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro.layout import FRAME_SAMPLES, RATE_HZ, SOURCE_ROWS_PER_FRAME, Floats

SOURCE_FILE = "source.npy"
_VOICED_HZ = 10
_SINE_AMPLITUDE = 0.1
_VOICED_NOISE, _UNVOICED_NOISE = 0.003, _SINE_AMPLITUDE / 3
_WINDOW = np.hanning(21)[:-1].astype(np.float32)
_HOP = FRAME_SAMPLES // SOURCE_ROWS_PER_FRAME


@dataclass(frozen=True, eq=False)
class Source:
    harmonic_weights: Floats
    bias: float

    @staticmethod
    def load(path: Path) -> "Source":
        numbers = np.load(path)
        return Source(numbers[:-1], float(numbers[-1]))

    def save(self, path: Path) -> None:
        np.save(path, np.array([*self.harmonic_weights, self.bias], np.float32))

    def spectrum(self, pitch_hz: Floats, seed: int) -> Floats:
        """Sixty rows for each frame, and one more."""
        cycles = cycles_of(pitch_hz, slice(0, len(pitch_hz)))
        angle = (2 * np.pi * (cycles - np.floor(cycles))).astype(np.float32)
        tone = sum(weight * np.sin(number * angle) for number, weight in enumerate(self.harmonic_weights, 1))
        noise = np.random.default_rng(seed).standard_normal(len(angle), np.float32)
        noise *= np.linalg.norm(self.harmonic_weights)
        voiced = np.repeat(pitch_hz > _VOICED_HZ, FRAME_SAMPLES)
        mix = np.where(voiced, _SINE_AMPLITUDE * tone + _VOICED_NOISE * noise, _UNVOICED_NOISE * noise)
        padded = np.pad(np.tanh(mix + self.bias), len(_WINDOW) // 2, mode="reflect")
        bins = np.fft.rfft(np.lib.stride_tricks.sliding_window_view(padded, len(_WINDOW))[::_HOP] * _WINDOW)
        return np.concatenate([np.abs(bins), np.angle(bins)], axis=1, dtype=np.float32)


def cycles_of(pitch_hz: Floats, frames: slice) -> NDArray[np.float64]:
    """How many cycles of the pitch have passed at each sample of `frames`."""
    position = (np.arange(frames.start * FRAME_SAMPLES, frames.stop * FRAME_SAMPLES) + 0.5) / FRAME_SAMPLES - 0.5
    cycles_by_frame = np.cumsum(pitch_hz, dtype=np.float64) * FRAME_SAMPLES / RATE_HZ
    return np.asarray(np.interp(position, np.arange(len(pitch_hz)), cycles_by_frame))
