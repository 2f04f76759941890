"""The fast vocoder: a small network that imitates Kokoro's generator, trained by tools/train/vocoder.

A network at the frame rate steers two filters: one shapes pulses and breath into the voice, the other noise into hiss.
"""

import collections
import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hwamei.audio.clip import Samples
from hwamei.engines.kokoro.layout import FRAME_SAMPLES, RATE_HZ, SINGLE_PRECISION, Floats
from hwamei.engines.kokoro.vocoders import excitation
from hwamei.engines.kokoro.vocoders.excitation import HARMONIC_BINS, HARMONICS, HISS, VOICE, Filter
from hwamei.job import Job
from hwamei.models.runtime import SpareCore, open_graph
from hwamei.system.paths import RESOURCES

GRAPH = RESOURCES / "kokoro" / "vocoder.onnx"

_NETWORK_REACH_FRAMES, _FILTER_REACH_FRAMES = 12, 3
_URGENT_BLOCK_FRAMES = (40, 40, 80, 160)
"""None is longer than those before it together, which are all that the speaker has to play while it is made."""
_BLOCK_FRAMES = 180
"""A longer block is no quicker, and takes more memory on every core."""
_NOISE_SAMPLES = 5 * RATE_HZ
"""The noise repeats after this many, too seldom to be recognised."""

Spectra = NDArray[np.complex64]


@dataclass(frozen=True, eq=False)
class VocoderInput:
    """A whole sentence, with one row of features and one pitch for each frame."""

    features: Floats
    pitch_hz: Floats
    timbre: Floats
    seed: int


class FastVocoder:
    """Makes sound in any voice. Any number of threads may use it at once."""

    def __init__(self, graph: Path = GRAPH, threads: int = 1) -> None:
        self._network = open_graph(graph, 1, arena=False)
        self._threads = threads

    def blocks(self, sentence: VocoderInput, frames: range, urgent: bool, job: Job) -> Iterator[Samples]:
        """Yields the sound of `frames` in blocks of whole frames. `urgent` makes the first blocks small."""
        cues = excitation.pitch_cues(sentence.pitch_hz)
        blocks = cut_into_blocks(frames, urgent)
        stretches = [_widened(block, _FILTER_REACH_FRAMES, len(cues)) for block in blocks]
        views = [_widened(shaped, _NETWORK_REACH_FRAMES, len(cues)) for shaped in stretches]
        feeds = (
            {"features": sentence.features[None, seen], "cues": cues[None, seen], "timbre": sentence.timbre[None]}
            for seen in views
        )
        # A spare core runs the network a block ahead, while this one makes and filters the sound.
        with SpareCore(self._threads, job) as spare:
            waiting = (spare.start(self._network, each) for each in feeds)
            pending = collections.deque(itertools.islice(waiting, 1))
            for block, shaped, seen in zip(blocks, stretches, views, strict=True):
                pending.extend(itertools.islice(waiting, 1))
                sources = _sources(sentence, shaped)
                points = [rows[0, _within(shaped, seen)] for rows in pending.popleft()()]
                job.check()
                sound = _sound(points, sentence.pitch_hz[shaped], *sources)
                yield sound.reshape(-1, FRAME_SAMPLES)[_within(block, shaped)].ravel()


def _sources(sentence: VocoderInput, frames: slice) -> tuple[Spectra, Spectra, Spectra]:
    """Returns the spectra of the pulses, the breath and the hiss. Outside the sentence, all are silent."""
    wide = _widened(frames, 1, len(sentence.pitch_hz))
    pulses, swell = excitation.excitation(sentence.pitch_hz, wide)
    places = np.arange(wide.start * FRAME_SAMPLES, wide.stop * FRAME_SAMPLES)
    breath, hiss = _noises(sentence.seed).take(places, axis=1, mode="wrap")
    missing = (wide.start == frames.start) * FRAME_SAMPLES, (wide.stop == frames.stop) * FRAME_SAMPLES
    pulses, breath, hiss = np.pad([pulses, swell * breath, hiss], [(0, 0), missing])
    return _spectra(pulses, VOICE), _spectra(breath, VOICE), _spectra(hiss, HISS)


@functools.lru_cache(2)
def _noises(seed: int) -> Floats:
    return np.random.default_rng(seed).standard_normal((2, _NOISE_SAMPLES), np.float32)


def cut_into_blocks(frames: range, urgent: bool) -> list[slice]:
    lengths = itertools.chain(_URGENT_BLOCK_FRAMES if urgent else (), itertools.repeat(_BLOCK_FRAMES))
    starts = itertools.takewhile(frames.__contains__, itertools.accumulate(lengths, initial=frames.start))
    return list(itertools.starmap(slice, itertools.pairwise([*starts, frames.stop])))


def _widened(frames: slice, reach: int, count: int) -> slice:
    return slice(max(0, frames.start - reach), min(count, frames.stop + reach))


def _within(inner: slice, outer: slice) -> slice:
    return slice(inner.start - outer.start, inner.stop - outer.start)


def _sound(points: list[Floats], pitch_hz: Floats, pulses: Spectra, breathing: Spectra, noise: Spectra) -> Samples:
    """The training's `student.sounds` does the same in torch."""
    tone, phase, breath, hiss, comb, harmonics = points
    curves, count = excitation.curves(), len(pitch_hz)
    numbers = excitation.harmonic_numbers(pitch_hz)
    nearness = np.abs(numbers[:, None, :HARMONIC_BINS] - np.arange(1, HARMONICS + 1, dtype=np.float32)[:, None])
    own_gain, own_phase = (harmonics.reshape(count, 2, -1) @ np.maximum(0, 1 - nearness)).transpose(1, 0, 2)

    tone = tone.reshape(-1, excitation.TONE_POINTS)
    level, angle = ((tone @ curve).reshape(count, -1, curve.shape[1]) for curve in (curves.tone, curves.causal))
    level[..., :HARMONIC_BINS] += own_gain[:, None]
    phase = phase @ curves.phase
    phase[:, :HARMONIC_BINS] += own_phase
    angle += _between_frames(phase)
    gain, response = np.exp(level), np.empty(level.shape, np.complex64)
    response.real, response.imag = gain * np.cos(angle), gain * np.sin(angle)
    breath = np.exp(breath @ curves.breath + comb @ curves.breath * np.cos(2 * np.pi * numbers))

    steady, breathy = pulses.reshape(level.shape), breathing.reshape(level.shape)
    voice = ((steady + breath[:, None] * breathy) * response).reshape(len(tone), -1)
    hiss = np.exp(hiss.reshape(-1, excitation.HISS_POINTS) @ curves.hiss)
    return _overlapped(voice, VOICE) + _overlapped(noise * hiss, HISS)


def _between_frames(rows: Floats) -> Floats:
    """The values a quarter of a frame before and after each row."""
    padded = np.concatenate([rows[:1], rows, rows[-1:]])
    return np.stack([rows + (neighbour - rows) / 4 for neighbour in (padded[:-2], padded[2:])], axis=1)


def _spectra(signal: Floats, form: Filter) -> Spectra:
    """Transforms all but the signal's first and last frame."""
    stretch = signal[FRAME_SAMPLES - form.hop // 2 :][: len(signal) - 2 * FRAME_SAMPLES + form.hop]
    windows = np.lib.stride_tricks.sliding_window_view(stretch, 2 * form.hop)[:: form.hop]
    pieces = np.zeros((len(windows), form.size), np.float32)
    np.multiply(windows, form.window, out=pieces[:, form.lead : form.lead + 2 * form.hop])
    return np.asarray(np.fft.rfft(pieces, norm=SINGLE_PRECISION), np.complex64)


def _overlapped(spectra: Spectra, form: Filter) -> Samples:
    parts = np.fft.irfft(spectra, norm=SINGLE_PRECISION).reshape(len(spectra), -1, form.hop)
    count, overlap = parts.shape[:2]
    total = np.zeros((count + overlap - 1, form.hop), np.float32)
    for part in range(overlap):
        total[part : part + count] += parts[:, part]
    return total.ravel()[form.lead + form.hop // 2 :][: count * form.hop]
