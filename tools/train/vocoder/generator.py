"""Runs Kokoro's generator in float, as the teacher. Unlike the published graph, it takes fixed statistics."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hwamei.engines.kokoro.graphs.published import INVERSE_BASIS, PublishedModel
from hwamei.engines.kokoro.layout import (
    DILATIONS,
    GENERATOR,
    NORM_COLUMNS,
    NORM_EPSILON,
    SPECTRUM_SIZE,
    STAGES,
    Floats,
    ResidualBlock,
)

PIECE_ROWS, LONGEST_DIRECT_TAPS = 32, 3
FORWARD = torch.view_as_real(torch.fft.rfft(torch.eye(PIECE_ROWS))).flatten(1).T.contiguous()
"""The Fourier transform of a piece, as a matrix. Each bin has a row for its real part and one for its imaginary."""
INVERSE = FORWARD.pinverse()


class Convolution:
    """Convolves [time, channels]. A long kernel works on the spectra of short pieces, with a third of the products."""

    def __init__(self, kernel: Tensor, bias: Tensor) -> None:
        self._bias, self._taps = bias, kernel.shape[2]
        if self._taps <= LONGEST_DIRECT_TAPS:
            self._kernel = kernel[:, :, None].contiguous(memory_format=torch.channels_last)
        else:
            bins = torch.fft.rfft(kernel, PIECE_ROWS).permute(2, 1, 0)
            self._kernel = torch.cat([torch.cat([bins.real, -bins.imag], 2), torch.cat([bins.imag, bins.real], 2)], 1)

    def __call__(self, rows: Tensor, dilation: int) -> Tensor:
        if self._taps <= LONGEST_DIRECT_TAPS:
            image = rows[None, None].permute(0, 3, 1, 2)
            return functional.conv2d(image, self._kernel, self._bias, padding="same", dilation=(1, dilation))[0, :, 0].T
        (length, channels), hop, reach = rows.shape, PIECE_ROWS - self._taps + 1, self._taps // 2 * dilation
        count = -(-length // (hop * dilation))
        padded = functional.pad(rows, (0, 0, reach, reach + count * hop * dilation - length)).numpy()
        # numpy multiplies these views where they lie, and torch would copy them.
        windows = np.lib.stride_tricks.sliding_window_view(padded.reshape(-1, dilation, channels), PIECE_ROWS, 0)
        spectra = (FORWARD.numpy() @ windows[::hop].swapaxes(2, 3)).reshape(count * dilation, -1, 2 * channels)
        products, result = np.empty_like(spectra), np.empty((count, hop, dilation, channels), np.float32)
        np.matmul(spectra.swapaxes(0, 1), self._kernel.numpy(), out=products.swapaxes(0, 1))
        np.matmul(INVERSE[:hop].numpy(), products.reshape(count, dilation, -1, channels), out=result.swapaxes(1, 2))
        return torch.from_numpy(result).view(-1, channels)[:length].add_(self._bias)


class FloatGenerator:
    def __init__(self, model: PublishedModel) -> None:
        def weights(module: str, operator: str = "Conv") -> list[Tensor]:
            return [torch.tensor(array) for array in model.weights(f"{GENERATOR}/{module}", operator)]

        self._layers = {
            norm: (
                weights(f"{norm}/fc", "Gemm"),
                torch.tensor(model.snake_alpha(norm)).ravel(),
                Convolution(*weights(norm.replace("adain", "convs"))),
            )
            for norm in NORM_COLUMNS
        }
        self._upsamplings = [weights(f"ups.{index}", "ConvTranspose") for index in range(len(STAGES))]
        self._sourcings = [weights(f"noise_convs.{index}") for index in range(len(STAGES))]
        self._exit = weights("conv_post")
        self._basis = torch.tensor(model.tensor(INVERSE_BASIS)).reshape(SPECTRUM_SIZE, 1, -1)

    @torch.no_grad()
    def sound(self, features: Floats, source: Floats, timbre: Floats, statistics: Floats) -> Floats:
        """Makes any stretch, with the norms' `statistics` fixed. The frames at its ends are inexact."""

        def layer(rows: Tensor, norm: str, dilation: int) -> Tensor:
            styling, alpha, convolution = self._layers[norm]
            gain, shift = functional.linear(torch.tensor(timbre), *styling).chunk(2)
            mean, variance = torch.tensor(statistics[:, NORM_COLUMNS[norm]])
            scale = (1 + gain) * (variance + NORM_EPSILON).rsqrt()
            styled = torch.addcmul(shift - mean * scale, rows, scale)
            sines = torch.from_numpy(np.sin((styled * alpha).numpy()))
            return convolution(styled.addcmul_(sines.square_(), 1 / alpha), dilation)

        def block(rows: Tensor, form: ResidualBlock) -> Tensor:
            for first, second, dilation in zip(form.norms[::2], form.norms[1::2], DILATIONS, strict=True):
                rows = layer(layer(rows, first, dilation), second, 1).add_(rows)
            return rows

        signal, spectrum = torch.tensor(features).T, torch.tensor(source).T
        for stage, (kernel, bias), sourcing in zip(STAGES, self._upsamplings, self._sourcings, strict=True):
            stride = kernel.shape[2] // 2
            signal = functional.conv_transpose1d(functional.leaky_relu(signal, 0.1), kernel, bias, stride, stride // 2)
            if stage is STAGES[-1]:
                signal, excitation = functional.pad(signal, (1, 0), "reflect"), functional.conv1d(spectrum, *sourcing)
            else:
                excitation = functional.conv1d(spectrum, *sourcing, stride=6, padding=3)
            excited = block(excitation.T.contiguous(), stage.source_block).add_(signal.T)
            signal = sum(block(excited, form) for form in stage.blocks).T / len(stage.blocks)
        bins = functional.conv1d(functional.leaky_relu(signal, 0.01), *self._exit, padding="same")
        log_magnitude, raw_phase = bins.chunk(2)
        parts = torch.cat([log_magnitude.exp() * wave(raw_phase.sin()) for wave in (torch.cos, torch.sin)])
        hop = self._basis.shape[2] // 4
        return functional.conv_transpose1d(parts, 4 * self._basis, stride=hop, padding=2 * hop).ravel().numpy()
