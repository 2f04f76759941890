"""Runs the decoder and the generator so that a gradient by their output can be carried back to a voice's numbers."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from hwamei.engines.kokoro.layout import CONTEXT_FRAMES, FRAME_SAMPLES, NORM_EPSILON, SOURCE_ROWS_PER_FRAME, Floats
from hwamei.engines.kokoro.vocoders.source import SOURCE_FILE, Source
from hwamei.job import Job
from hwamei.models.runtime import Feeds, open_threaded, run_graph

Gradients = Callable[[Floats], tuple[Floats, ...]]
"""From the gradient by a result to those by what it was made from."""

_BLOCK_FRAMES = 96


class _Part:
    def __init__(self, folder: Path, name: str, threads: int) -> None:
        self._forward, self._backward = (
            open_threaded(folder / f"{name}_{way}.onnx", threads) for way in ("forward", "backward")
        )
        self._styling: Floats = np.load(folder / f"{name}_styling.npy")

    def styled(self, timbre: Floats) -> Floats:
        """Each norm's gain, above its shift."""
        norms: Floats = self._styling @ np.append(timbre, np.float32(1))
        norms[0] += 1
        return norms

    def by_timbre(self, by_styled: Floats) -> Floats:
        return np.tensordot(by_styled, self._styling)[:-1]

    def run(self, norms: Floats, feeds: Feeds, job: Job) -> tuple[Floats, Callable[[Floats], list[Floats]]]:
        result, *kept = run_graph(self._forward, {"norms": norms, **feeds}, job)
        named = {output.name: tensor for output, tensor in zip(self._forward.get_outputs()[1:], kept, strict=True)}
        return result, lambda gradient: run_graph(self._backward, {"norms": norms, "gradient": gradient, **named}, job)


class DifferentiableKokoro:
    def __init__(self, folder: Path, threads: int) -> None:
        self._decoder, self._generator = (_Part(folder, name, threads) for name in ("decoder", "generator"))
        self.source = Source.load(folder / SOURCE_FILE)
        self._folder, self._threads = folder, threads

    def statistics(self, features: Floats, pitch_hz: Floats, timbre: Floats, job: Job) -> Floats:
        """Measures the generator's norms on a whole sentence. With those fixed, it can make any stretch by itself."""
        published = open_threaded(self._folder / "generator.onnx", self._threads, arena=False)
        feeds = {"features": features, "source": self.source.spectrum(pitch_hz, 0), "timbre": timbre[None]}
        return run_graph(published, feeds, job)[1]

    def sound(
        self, features: Floats, source: Floats, timbre: Floats, statistics: Floats, frames: range, job: Job
    ) -> Floats:
        """Makes the generator's sound for `frames`, in blocks, since all that a gradient needs is kept meanwhile."""
        blocks = []
        for start in frames[::_BLOCK_FRAMES]:
            stop = min(start + _BLOCK_FRAMES, frames.stop)
            first, end = max(0, start - CONTEXT_FRAMES), stop + CONTEXT_FRAMES
            rows = source[first * SOURCE_ROWS_PER_FRAME : end * SOURCE_ROWS_PER_FRAME + 1]
            samples = self.generate(features[first:end], rows, timbre, statistics, job)[0]
            blocks.append(samples[(start - first) * FRAME_SAMPLES : (stop - first) * FRAME_SAMPLES])
        return np.concatenate(blocks)

    def decode(
        self, text_features: Floats, pitch_hz: Floats, energy: Floats, timbre: Floats, offsets: Floats, job: Job
    ) -> tuple[Floats, Gradients]:
        """The features of a whole sentence. The gradients are by `timbre` and by `offsets`."""
        feeds = {"text_features": text_features, "pitch_hz": pitch_hz, "energy": energy}
        features, back = self._decoder.run(self._decoder.styled(timbre) + offsets, feeds, job)

        def gradients(by_features: Floats) -> tuple[Floats, ...]:
            (by_norms,) = back(by_features)
            return self._decoder.by_timbre(by_norms), by_norms

        return features, gradients

    def generate(
        self, features: Floats, source: Floats, timbre: Floats, statistics: Floats, job: Job
    ) -> tuple[Floats, Gradients]:
        """The sound of any stretch. The gradients are by `features` and by `timbre`."""
        (gain, shift), (mean, variance) = self._generator.styled(timbre), statistics
        inverse_spread = (variance + NORM_EPSILON) ** -0.5
        scale = gain * inverse_spread
        feeds = {"features": features, "source": source}
        samples, back = self._generator.run(np.stack([scale, shift - mean * scale]), feeds, job)

        def gradients(by_samples: Floats) -> tuple[Floats, ...]:
            (by_scale, by_shift), by_features = back(by_samples[:, None])
            by_gain = (by_scale - mean * by_shift) * inverse_spread
            return by_features, self._generator.by_timbre(np.stack([by_gain, by_shift]))

        return samples.ravel(), gradients
