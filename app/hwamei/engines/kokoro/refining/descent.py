"""Fits Kokoro to a person by gradient descent. Its weights stay: the timbre moves, and the decoder's norms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hwamei.engines.kokoro.cloning.base_style import Bases
from hwamei.engines.kokoro.gradients import DifferentiableKokoro
from hwamei.engines.kokoro.layout import DECODER_CHANNELS, DECODER_COLUMNS, TIMBRE_SIZE, Floats
from hwamei.engines.kokoro.refining.examples import TrainingExample
from hwamei.engines.kokoro.refining.refinement import GREATEST_OFFSET
from hwamei.engines.kokoro.refining.spectral_loss import POINT_COUNT, loss_gradients, spectrum_of
from hwamei.job import Job

_TIMBRE_RATE, _DECODER_RATE, _FEATURE_RATE, _EQUALISER_RATE = 0.02, 0.04, 0.01, 0.02
_MOMENTUM, _SIZE_MOMENTUM = 0.8, 0.98
_WARMING_STEPS = 6
_CROP_FRAMES, _CROP_STRIDE_FRAMES, _INEXACT_FRAMES = 48, 20, 4
_LEAST_PAIRED_SHARE = 0.4
_KEPT_SHARE = 0.6
"""Of the way from the stock voice. The rest adds little likeness, and costs naturalness."""


class _Adam:
    """Numbers that descend by the rule of Kingma and Ba (2014)."""

    def __init__(self, shape: tuple[int, ...], rate: float | Floats) -> None:
        self.values, self._mean, self._square = (np.zeros(shape, np.float32) for _ in range(3))
        self._rate = rate

    def step(self, gradient: Floats, number: int, pace: float) -> None:
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        self._square += (1 - _SIZE_MOMENTUM) * (gradient**2 - self._square)
        mean, size = self._mean / (1 - _MOMENTUM**number), np.sqrt(self._square / (1 - _SIZE_MOMENTUM**number))
        self.values = np.clip(self.values - pace * self._rate * mean / (size + 1e-7), -GREATEST_OFFSET, GREATEST_OFFSET)


class Descent:
    """Runs Adam from a stock voice with these `statistics`, at a rate that settles after `step_count` steps."""

    def __init__(
        self,
        network: DifferentiableKokoro,
        examples: Sequence[TrainingExample],
        stock: Bases,
        statistics: Floats,
        step_count: int,
    ) -> None:
        self._network, self._examples, self._stock, self._statistics = network, examples, stock, statistics
        self._step_count, self._steps_taken = step_count, 0
        self._random = np.random.default_rng(0)
        decoder_rates = np.full(DECODER_CHANNELS, _DECODER_RATE, np.float32)
        decoder_rates[DECODER_COLUMNS["features"]] = _FEATURE_RATE
        self._timbre = _Adam((TIMBRE_SIZE,), _TIMBRE_RATE)
        self._decoder = _Adam((2, DECODER_CHANNELS), decoder_rates)
        self._equaliser = _Adam((POINT_COUNT,), _EQUALISER_RATE)
        gaps = [(each.target.spectrum - each.target.stock)[each.target.is_paired] for each in examples]
        self._first_equaliser = np.concatenate(gaps).mean(axis=0) if gaps else 0

    @property
    def bases(self) -> Bases:
        moved = self._stock.moved("timbre", _KEPT_SHARE * self._timbre.values)
        return replace(moved, decoder=_KEPT_SHARE * self._decoder.values)

    def steps(self, count: int, job: Job, *, use_held_out: bool) -> Iterator[None]:
        """Runs `count` steps and yields after each. With no speech to learn from, it runs none."""
        crops = [crop for example in self._examples for crop in _crops(example, use_held_out)]
        for index in np.resize(self._random.permutation(len(crops)), count if crops else 0):
            self._step(*crops[index], job)
            yield

    def _step(self, example: TrainingExample, frames: slice, job: Job) -> None:
        network, prosody, statistics = self._network, example.prosody, self._statistics
        timbre = self._stock.style("en", 1)[:TIMBRE_SIZE] + self._timbre.values
        # The decoder's norms measure the whole sentence. The generator, which costs far more, makes only the crop.
        curves = prosody.text_features, prosody.pitch_hz, prosody.energy
        features, back_through_decoder = network.decode(*curves, timbre, self._decoder.values, job)
        source = network.source.spectrum(prosody.pitch_hz[frames], self._steps_taken)
        samples, back_through_generator = network.generate(features[frames], source, timbre, statistics, job)
        spectrum, back_to_samples = spectrum_of(samples)

        inner, equaliser = slice(_INEXACT_FRAMES, -_INEXACT_FRAMES), self._first_equaliser + self._equaliser.values
        by_spectrum, by_features = np.zeros_like(spectrum), np.zeros_like(features)
        target = example.target.only(frames).only(inner)
        by_spectrum[inner], by_equaliser = loss_gradients(spectrum[inner], equaliser, target, example.band_points)
        by_features[frames], by_timbre = back_through_generator(back_to_samples(by_spectrum))
        by_decoder_timbre, by_decoder = back_through_decoder(by_features)

        self._steps_taken = number = self._steps_taken + 1
        pace = min(number / _WARMING_STEPS, 1.05 - (number - 1) / self._step_count)
        self._timbre.step(by_timbre + by_decoder_timbre, number, pace)
        self._decoder.step(by_decoder, number, pace)
        self._equaliser.step(by_equaliser, number, pace)


def _crops(example: TrainingExample, use_held_out: bool) -> Iterator[tuple[TrainingExample, slice]]:
    is_used = example.target.is_paired & (use_held_out | ~example.is_held_out)
    example = replace(example, target=replace(example.target, is_paired=is_used))
    for start in range(0, len(is_used) - _CROP_FRAMES + 1, _CROP_STRIDE_FRAMES):
        if is_used[frames := slice(start, start + _CROP_FRAMES)].mean() > _LEAST_PAIRED_SHARE:
            yield example, frames
