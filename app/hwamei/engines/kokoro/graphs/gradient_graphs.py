"""The decoder and the generator on a tape, so that a voice can be fitted through them."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from hwamei.engines.kokoro.graphs.cut_graphs import write_generator
from hwamei.engines.kokoro.graphs.published import INVERSE_BASIS, PublishedModel
from hwamei.engines.kokoro.graphs.tape import Back, Layer, Tape, chain
from hwamei.engines.kokoro.layout import (
    DECODER,
    DECODER_BLOCKS,
    DECODER_CHANNELS,
    DECODER_COLUMNS,
    DILATIONS,
    FEATURE_SIZE,
    GENERATOR,
    NORM_CHANNELS,
    NORM_COLUMNS,
    SPECTRUM_SIZE,
    STAGES,
    TIMBRE_SIZE,
    Floats,
    ResidualBlock,
)
from hwamei.engines.kokoro.vocoders.source import SOURCE_FILE, Source
from hwamei.system.paths import RESOURCES

RANGES_TABLE = RESOURCES / "kokoro" / "generator_ranges.npy"
"""The lowest values of the generator's channels after each Snake, above the highest."""
_NARROWEST_RANGE = 1e-4


def write_gradient_graphs(model: PublishedModel, folder: Path, weight_limit: int) -> None:
    _Decoder(model, Tape(folder, "decoder", DECODER_CHANNELS, weight_limit)).write()
    _GeneratorGradients(model, Tape(folder, "generator", NORM_CHANNELS, weight_limit)).write()
    write_generator(model, folder / "generator.onnx")
    *norms, _ = DECODER_COLUMNS
    unstyled_features = np.zeros((2, FEATURE_SIZE, TIMBRE_SIZE + 1), np.float32)
    np.save(folder / "decoder_styling.npy", np.hstack([_styling(model, DECODER, norms), unstyled_features]))
    np.save(folder / "generator_styling.npy", _styling(model, GENERATOR, NORM_COLUMNS))
    Source(*model.harmonic_mix()).save(folder / SOURCE_FILE)


def _styling(model: PublishedModel, module: str, norms: Iterable[str]) -> Floats:
    """[2, channels, TIMBRE_SIZE + 1]: the affine map from a timbre to each gain less 1, and to each shift."""
    maps = (np.column_stack(model.weights(f"{module}/{norm}/fc", "Gemm")) for norm in norms)
    return np.hstack([each.reshape(2, -1, TIMBRE_SIZE + 1) for each in maps])


def _unchanged(rows: str) -> tuple[str, Back]:
    return rows, lambda gradient: gradient


class _Decoder:
    def __init__(self, model: PublishedModel, tape: Tape) -> None:
        self._model, self._tape = model, tape

    def write(self) -> None:
        tape, add = self._tape, self._tape.forward.add
        text = tape.forward.input("text_features", [None, FEATURE_SIZE])
        curves = add("Concat", self._curve("pitch_hz", "F0_conv"), self._curve("energy", "N_conv"), axis=1)
        residue, _ = tape.convolution(*self._weights("asr_res/asr_res.0"), is_exact=True)(text)
        first, *others = DECODER_BLOCKS
        blocks = [self._block(first, curves, FEATURE_SIZE)]
        cues = add("Concat", residue, curves, axis=1)
        blocks += [self._block(name, cues, DECODER_BLOCKS[first][1]) for name in others]
        features, back = chain(*blocks, tape.styled(DECODER_COLUMNS["features"]))(text)
        back(tape.backward.input("gradient", [None, FEATURE_SIZE]))
        tape.save(features)

    def _weights(self, module: str) -> list[Floats]:
        return self._model.weights(f"{DECODER}/{module}", "Conv")

    def _curve(self, name: str, module: str) -> str:
        graph = self._tape.forward
        curve = graph.add("Unsqueeze", graph.input(name, [None]), [0, 1])
        return graph.add("Reshape", graph.add("Conv", curve, *self._weights(module), strides=[2], pads=[1, 1]), [-1, 1])

    def _block(self, name: str, cues: str, channels: int) -> Layer:
        """`cues` join the block's `channels` of input, and take no gradient."""
        tape, (skip_weights,) = self._tape, self._weights(f"{name}/conv1x1")
        is_last = name == list(DECODER_BLOCKS)[-1]

        def with_cues(rows: str) -> tuple[str, Back]:
            joined = tape.forward.add("Concat", rows, cues, axis=1)
            return joined, lambda gradient: tape.backward.add("Slice", gradient, [0], [channels], [1])

        def plus_cues(rows: str) -> tuple[str, Back]:
            # The pitch is in hertz, and would leave nothing of the other channels in 8 bits.
            return _unchanged(
                tape.forward.add("Add", rows, tape.convolution(skip_weights[:, channels:], is_exact=True)(cues)[0])
            )

        def norm(number: int) -> Layer:
            return chain(tape.normalised, tape.styled(DECODER_COLUMNS[f"{name}/norm{number}"]), tape.leaky(0.2))

        first, second = (tape.convolution(*self._weights(f"{name}/conv{number}")) for number in (1, 2))
        branch = chain(with_cues, norm(1), self._pool(name) if is_last else _unchanged, first, norm(2), second)
        skip = chain(tape.convolution(skip_weights[:, :channels]), plus_cues, self._twice if is_last else _unchanged)
        return chain(tape.summed(branch, skip), tape.scaled(0.5**0.5))

    def _twice(self, rows: str) -> tuple[str, Back]:
        there, back = self._tape.forward.add, self._tape.backward.add
        doubled = there("Reshape", there("Concat", rows, rows, axis=1), [-1, FEATURE_SIZE])
        return doubled, lambda g: back("ReduceSum", back("Reshape", g, [-1, 2, FEATURE_SIZE]), [1], keepdims=0)

    def _pool(self, name: str) -> Layer:
        """Makes two rows of each: one from itself, and one from it and the next."""
        tape, (weights, bias) = self._tape, self._model.weights(f"{DECODER}/{name}/pool", "ConvTranspose")
        from_next, even, odd = weights[:, 0].T

        def back(gradient: str) -> str:
            add = tape.backward.add
            evens, odds = tape.backward.add_with_outputs(2, "Split", gradient, axis=1, num_outputs=2)
            before = add("Pad", odds, [1, 0, -1, 0])
            return add("Sum", add("Mul", evens, even), add("Mul", odds, odd), add("Mul", before, from_next))

        def pairs(rows: str) -> tuple[str, Back]:
            add = tape.forward.add
            odds = add("Add", add("Mul", rows, odd), add("Mul", add("Pad", rows, [-1, 0, 1, 0]), from_next))
            return add("Add", add("Concat", add("Mul", rows, even), odds, axis=1), np.tile(bias, 2)), back

        return chain(pairs, tape.linear("Reshape", [-1, len(bias)], [-1, 2 * len(bias)]))


class _GeneratorGradients:
    """Its `norms` have the fixed statistics folded in. It takes no context, so the frames at its ends are inexact."""

    def __init__(self, model: PublishedModel, tape: Tape) -> None:
        self._model, self._tape, self._ranges = model, tape, np.load(RANGES_TABLE)
        graph = tape.forward
        self._source = graph.add("Unsqueeze", graph.add("Transpose", graph.input("source", [None, SPECTRUM_SIZE])), [0])

    def write(self) -> None:
        tape, basis = self._tape, self._model.tensor(INVERSE_BASIS).reshape(SPECTRUM_SIZE, 1, -1)
        hop = basis.shape[2] // 4
        samples, back = chain(
            self._upsampling(0),
            self._stage(0, strides=[6], pads=[3, 3]),
            self._upsampling(1),
            tape.linear("Pad", [1, 0, 0, 0], [-1, 0, 0, 0]),
            self._stage(1),
            tape.leaky(0.01),
            tape.convolution(*self._model.weights(f"{GENERATOR}/conv_post", "Conv"), is_exact=True),
            self._bins,
            tape.upsampling(4 * basis, np.zeros(1, np.float32), hop, 2 * hop),
            tape.linear("Pad", [0, 0, -hop, 0], [0, 0, hop, 0]),
        )(tape.forward.input("features", [None, FEATURE_SIZE]))
        tape.save(samples, feature_gradient=back(tape.backward.input("gradient", [None, 1])))

    def _upsampling(self, index: int) -> Layer:
        weights, bias = self._model.weights(f"{GENERATOR}/ups.{index}", "ConvTranspose")
        stride = weights.shape[2] // 2
        return chain(self._tape.leaky(0.1), self._tape.upsampling(weights, bias, stride, stride // 2))

    def _stage(self, index: int, **source_form: list[int]) -> Layer:
        tape, stage, add = self._tape, STAGES[index], self._tape.forward.add

        def excited(rows: str) -> tuple[str, Back]:
            weights = self._model.weights(f"{GENERATOR}/noise_convs.{index}", "Conv")
            source = add("Transpose", add("Squeeze", add("Conv", self._source, *weights, **source_form), [0]))
            excitation, back_to_source = self._block(stage.source_block)(source)

            def back(gradient: str) -> str:
                back_to_source(gradient)
                return gradient

            return add("Add", rows, excitation), back

        return chain(excited, tape.summed(*map(self._block, stage.blocks)), tape.scaled(1 / len(stage.blocks)))

    def _block(self, block: ResidualBlock) -> Layer:
        branches = (
            chain(self._layer(first, dilation), self._layer(second, 1))
            for first, second, dilation in zip(block.norms[::2], block.norms[1::2], DILATIONS, strict=True)
        )
        return chain(*(self._tape.summed(_unchanged, branch) for branch in branches))

    def _layer(self, norm: str, dilation: int) -> Layer:
        """Snake is x + sin²(αx) / α. With the angle 2αx, that is (angle - cos(angle) + 1) / 2α."""
        tape, (low, high) = self._tape, self._ranges[:, NORM_COLUMNS[norm]]
        twice_alpha = 2 * self._model.snake_alpha(norm)
        # Every channel is brought to one range before it is rounded, and the weights undo that.
        span, middle = np.maximum(high - low, _NARROWEST_RANGE), (high + low) / 2
        scale = 1 / (twice_alpha * span)

        def snake(angle: str) -> tuple[str, Back]:
            there, back = tape.forward.add, tape.backward.add
            result = there("Add", there("Mul", there("Sub", angle, there("Cos", angle)), scale), scale - middle / span)
            return result, lambda g: back("Mul", back("Mul", g, scale), back("Add", back("Sin", tape.kept(angle)), 1.0))

        weights, bias = self._model.weights(f"{GENERATOR}/{norm.replace('adain', 'convs')}", "Conv")
        convolution = tape.convolution(weights * span[:, None], bias + weights.sum(axis=2) @ middle, dilation=dilation)
        return chain(tape.styled(NORM_COLUMNS[norm], twice_alpha), snake, convolution)

    def _bins(self, spectrum: str) -> tuple[str, Back]:
        """From log magnitudes and raw phases to real and imaginary parts."""
        tape, add = self._tape, self._tape.forward.add
        log_magnitude, raw_phase = tape.forward.add_with_outputs(2, "Split", spectrum, axis=1, num_outputs=2)
        magnitude, phase = add("Exp", log_magnitude), add("Sin", raw_phase)
        parts = [add("Mul", magnitude, add(wave, phase)) for wave in ("Cos", "Sin")]

        def back(gradient: str) -> str:
            add, (real, imaginary) = tape.backward.add, map(tape.kept, parts)
            by_real, by_imaginary = tape.backward.add_with_outputs(2, "Split", gradient, axis=1, num_outputs=2)
            by_magnitude = add("Add", add("Mul", by_real, real), add("Mul", by_imaginary, imaginary))
            by_phase = add("Sub", add("Mul", by_imaginary, real), add("Mul", by_real, imaginary))
            return add("Concat", by_magnitude, add("Mul", by_phase, add("Cos", tape.kept(raw_phase))), axis=1)

        return add("Concat", *parts, axis=1), back
