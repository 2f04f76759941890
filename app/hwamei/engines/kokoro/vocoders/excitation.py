"""What the fast vocoder and its training share: the signals that it filters, and the shapes of its filters."""

import functools
from dataclasses import dataclass

import numpy as np

from hwamei.audio.spectrum import minimum_phase
from hwamei.engines.kokoro.layout import FRAME_SAMPLES, RATE_HZ, Floats
from hwamei.engines.kokoro.vocoders.source import cycles_of

PITCH_CUES = 12

_VOICED_HZ = 30
_PULSE_PHASE = 0.8
"""Where in each cycle of its source Kokoro closes the glottis. Pulses placed there make its waveform a target."""
_PULSE_REACH = 16
_PULSE_BAND = 0.94
_BREATH_SWING = 0.6
"""Breath is strongest as the glottis closes. Even noise would be heard beside the voice, not as part of it."""


@dataclass(frozen=True)
class Filter:
    """Each piece of a signal, two hops long and under a Hann window, is convolved with a response of its own."""

    hop: int
    size: int
    lead: int
    """Room in the transform for what a response puts before its piece."""

    @functools.cached_property
    def window(self) -> Floats:
        return np.hanning(2 * self.hop + 1)[:-1].astype(np.float32)

    def to_bins(self, points: int, corner_hz: float) -> Floats:
        """Interpolates from points that are even below `corner_hz` and logarithmic above."""
        scale = np.log1p(np.fft.rfftfreq(self.size, 1 / RATE_HZ) / corner_hz)
        distance = np.abs(np.arange(points)[:, None] - scale / scale[-1] * (points - 1))
        weights: Floats = np.maximum(0, 1 - distance).astype(np.float32)
        return weights


VOICE, HISS = Filter(150, 900, 150), Filter(75, 300, 75)
TONE_POINTS, PHASE_POINTS, BREATH_POINTS, HISS_POINTS = 128, 48, 24, 56
HARMONICS, HARMONIC_BINS = 10, 168
"""The lowest harmonics also have a gain and a phase each, as Kokoro's source gives them. They lie in these bins."""


@dataclass(frozen=True, eq=False)
class Curves:
    """Matrices from the network's points to the bins of a filter."""

    tone: Floats
    causal: Floats
    """From the tone's points to the phases of a causal filter with that response."""
    phase: Floats
    breath: Floats
    hiss: Floats


@functools.cache
def curves() -> Curves:
    tone = VOICE.to_bins(TONE_POINTS, 1500)
    phase, breath = VOICE.to_bins(PHASE_POINTS, 600), VOICE.to_bins(BREATH_POINTS, 1000)
    return Curves(tone, minimum_phase(tone), phase, breath, HISS.to_bins(HISS_POINTS, 3000))


def harmonic_numbers(pitch_hz: Floats) -> Floats:
    """[..., bins]: where each bin of the voice's filter lies among the harmonics of each pitch."""
    bins_hz = np.fft.rfftfreq(VOICE.size, 1 / RATE_HZ).astype(np.float32)
    return np.asarray(bins_hz / np.maximum(pitch_hz, 60)[..., None], np.float32)


def pitch_cues(pitch_hz: Floats) -> Floats:
    """[frames, PITCH_CUES]"""
    voiced = np.clip(pitch_hz / 60, 0, 1)[:, None]
    octaves = np.log2(np.maximum(pitch_hz, _VOICED_HZ) / 160)[:, None]
    angles = octaves * (2, 4, 8, 16)
    glide = np.tanh(12 * np.diff(octaves, axis=0, prepend=octaves[:1]))
    cues = [np.ones_like(voiced), 2 * octaves, pitch_hz[:, None] / 200, glide, np.sin(angles), np.cos(angles)]
    return np.asarray(voiced * np.hstack(cues), np.float32)


def excitation(pitch_hz: Floats, frames: slice) -> tuple[Floats, Floats]:
    """Returns a pulse for each cycle in `frames`, with the power of unit noise, and how the breath swells in each."""
    cycles = cycles_of(pitch_hz, frames) - _PULSE_PHASE
    whole = np.floor(cycles)
    before = np.flatnonzero(np.diff(whole) > 0)
    step = cycles[before + 1] - cycles[before]
    is_voiced = step > _VOICED_HZ / RATE_HZ
    before, step = before[is_voiced], step[is_voiced]
    taps = np.arange(1 - _PULSE_REACH, _PULSE_REACH + 1)
    offsets = taps - ((whole[before + 1] - cycles[before]) / step)[:, None]
    shapes = np.sinc(_PULSE_BAND * offsets) * np.cos(np.pi / 2 * offsets / _PULSE_REACH) ** 2 / np.sqrt(step)[:, None]
    places = np.clip(before[:, None] + taps, 0, len(cycles) - 1)
    pulses = np.bincount(places.ravel(), shapes.ravel(), len(cycles))
    swing = np.repeat(_BREATH_SWING * np.clip(pitch_hz[frames] / 60, 0, 1), FRAME_SAMPLES)
    swell = 1 + swing * np.cos((2 * np.pi * (cycles - whole)).astype(np.float32))
    return pulses.astype(np.float32), swell.astype(np.float32)
