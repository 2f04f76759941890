"""Defines the fast vocoder in torch: a network at the frame rate, and the filters that it steers."""

from collections.abc import Iterator

import numpy as np
import torch
from optimiser import PRODUCTS
from torch import Tensor, nn
from torch.nn import functional

from hwamei.engines.kokoro.layout import FEATURE_SIZE, FRAME_SAMPLES, TIMBRE_SIZE
from hwamei.engines.kokoro.vocoders import excitation
from hwamei.engines.kokoro.vocoders.excitation import HISS, VOICE, Filter

WIDTH, BLOCKS, KERNEL, COLOURS = 256, 6, 5, 64
TONES, HISSES = FRAME_SAMPLES // VOICE.hop, FRAME_SAMPLES // HISS.hop
OUTPUT_SIZES = (
    TONES * excitation.TONE_POINTS,
    excitation.PHASE_POINTS,
    excitation.BREATH_POINTS,
    HISSES * excitation.HISS_POINTS,
    excitation.BREATH_POINTS,
    2 * excitation.HARMONICS,
)
CONTRAST, CONTRAST_REACH_POINTS = 0.12, 13
CURVES = {name: torch.from_numpy(matrix) for name, matrix in vars(excitation.curves()).items()}


class StudentBlock(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mix = nn.Conv2d(WIDTH, WIDTH, (KERNEL, 1), padding=(KERNEL // 2, 0), groups=WIDTH)
        self.colour = nn.Linear(COLOURS, 2 * WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(3 * WIDTH, WIDTH)
        self.mix.weight.data *= 0.5
        self.mix.weight.data[:, :, KERNEL // 2] += 1
        self.colour.weight.data *= 0.2

    def forward(self, rows: Tensor, timbre: Tensor) -> Tensor:
        # Seen as an image with its channels last, the rows are convolved without being copied.
        mixed = self.mix(rows[:, :, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1).flatten(2)
        gain, shift = self.colour(timbre)[:, None].split(WIDTH, -1)
        coloured = functional.layer_norm(mixed, (WIDTH,)) * (1 + gain) + shift
        with torch.autocast("cpu", enabled=self.training and PRODUCTS is torch.bfloat16):
            return rows + self.narrow(functional.gelu(self.widen(coloured)))


class VocoderStudent(nn.Module):
    """Gives the points of the filters' curves. All but the phases are natural logarithms of a gain."""

    def __init__(self, *, is_sharpened: bool = False) -> None:
        super().__init__()
        self.is_sharpened = is_sharpened
        for name, size in (("feature", FEATURE_SIZE), ("timbre", TIMBRE_SIZE)):
            self.register_buffer(f"{name}_mean", torch.zeros(size))
            self.register_buffer(f"{name}_spread", torch.ones(size))
        self.entry = nn.Linear(FEATURE_SIZE + excitation.PITCH_CUES, WIDTH)
        self.blocks = nn.ModuleList(StudentBlock() for _ in range(BLOCKS))
        self.timbre, self.colour = nn.Linear(TIMBRE_SIZE, COLOURS), nn.Linear(COLOURS, WIDTH)
        self.exit = nn.Linear(WIDTH, sum(OUTPUT_SIZES))
        self.exit.weight.data *= 0.1
        self.colour.weight.data *= 0.2

    def fit_scales(self, features: Tensor, timbres: Tensor) -> None:
        rectified = functional.leaky_relu(features, 0.1)
        self.feature_mean, self.feature_spread = rectified.mean(0), rectified.std(0) + 0.2 * rectified.std(0).mean()
        self.timbre_mean, self.timbre_spread = timbres.mean(0), timbres.std(0).mean().repeat(TIMBRE_SIZE)

    def forward(self, features: Tensor, cues: Tensor, timbre: Tensor) -> tuple[Tensor, ...]:
        # Kokoro's generator begins with this rectifier too.
        features = (functional.leaky_relu(features, 0.1) - self.feature_mean) / self.feature_spread
        timbre = self.timbre((timbre - self.timbre_mean) / self.timbre_spread)
        rows = self.entry(torch.cat([features, 2 * cues], -1)) + self.colour(timbre)[:, None]
        for block in self.blocks:
            rows = block(rows, timbre)
        outputs = self.exit(functional.layer_norm(rows, (WIDTH,)))
        tone, phase, breath, hiss, comb, harmonics = outputs.split(OUTPUT_SIZES, -1)
        tone, breath, hiss = (2 * tone - 5).clamp(-16, 3), (breath - 1.5).clamp(-8, 4), (2 * hiss - 7).clamp(-16, 3)
        if self.is_sharpened:
            tone = sharpened(tone)
        # Without a pitch there are no harmonics.
        voiced = cues[..., :1]
        return tone, 2 * phase, breath, hiss, voiced * comb.clamp(-3, 3), voiced * harmonics


def sharpened(tone: Tensor) -> Tensor:
    """Deepens the tone's peaks and valleys, at the same power.

    Even with the critics, the fit is a little flatter than the teacher. CONTRAST makes up the difference.
    """
    points = np.arange(excitation.TONE_POINTS)
    blur = np.exp(-0.5 * ((points[:, None] - points) / CONTRAST_REACH_POINTS) ** 2)
    deepening = (1 + CONTRAST) * np.eye(len(points)) - CONTRAST * blur / blur.sum(0)
    flat = tone.reshape(-1, len(points))
    deep = flat @ torch.tensor(deepening, dtype=torch.float)
    widths = torch.tensor(excitation.curves().tone.sum(1, keepdims=True))
    excess = (((2 * deep).exp() @ widths) / ((2 * flat).exp() @ widths)).log() / 2
    return (deep - excess).reshape(1, -1, TONES * len(points))


def sounds(points: tuple[Tensor, ...], pitch_hz: Tensor, pulses: Tensor, swell: Tensor) -> Iterator[Tensor]:
    """Yields what `FastVocoder` makes of the points, again and again with fresh noise."""
    tone, phase, breath, hiss, comb, harmonics = points
    numbers = torch.from_numpy(excitation.harmonic_numbers(pitch_hz.numpy()))
    nearness = numbers[..., None, : excitation.HARMONIC_BINS] - torch.arange(1, excitation.HARMONICS + 1)[:, None]
    by_bin = harmonics.unflatten(2, (2, -1)) @ (1 - nearness.abs_()).relu_()
    own_gain, own_phase = functional.pad(by_bin, (0, numbers.shape[-1] - excitation.HARMONIC_BINS)).unbind(2)
    tone = tone.unflatten(2, (TONES, -1))
    angle = tone @ CURVES["causal"] + between_frames(phase @ CURVES["phase"] + own_phase)
    gain = (tone @ CURVES["tone"] + own_gain[:, :, None]).exp()
    cosine, sine = gain * angle.cos(), gain * angle.sin()
    breath = (breath @ CURVES["breath"] + comb @ CURVES["breath"] * (2 * torch.pi * numbers).cos()).exp()[:, :, None]
    hiss = (hiss.unflatten(2, (HISSES, -1)).flatten(1, 2) @ CURVES["hiss"]).exp()
    # torch is several times quicker on real and imaginary parts than on complex numbers.
    steady = [part.unflatten(1, (-1, TONES)) for part in spectra(pulses, VOICE)]
    while True:
        breathy = [part.unflatten(1, (-1, TONES)) for part in spectra(swell * torch.randn_like(swell), VOICE)]
        real, imaginary = (torch.addcmul(pulse, breath, noise) for pulse, noise in zip(steady, breathy, strict=True))
        voice = torch.complex(real * cosine - imaginary * sine, real * sine + imaginary * cosine).flatten(1, 2)
        noise = torch.complex(*(part * hiss for part in spectra(torch.randn_like(swell), HISS)))
        yield overlapped(voice, VOICE) + overlapped(noise, HISS)


def between_frames(rows: Tensor) -> Tensor:
    """Interpolates the values a quarter of a frame before and after each row."""
    padded = torch.cat([rows[:, :1], rows, rows[:, -1:]], 1)
    return torch.stack([rows.lerp(padded[:, :-2], 0.25), rows.lerp(padded[:, 2:], 0.25)], 2)


def spectra(signal: Tensor, form: Filter) -> tuple[Tensor, Tensor]:
    pieces = functional.pad(signal, (form.hop // 2, form.hop - form.hop // 2)).unfold(1, 2 * form.hop, form.hop)
    padding = (form.lead, form.size - form.lead - 2 * form.hop)
    result = torch.fft.rfft(functional.pad(pieces * torch.from_numpy(form.window), padding))
    return result.real.contiguous(), result.imag.contiguous()


def overlapped(spectra: Tensor, form: Filter) -> Tensor:
    pieces = torch.fft.irfft(spectra)
    count = pieces.shape[1]
    shape = (len(pieces), (count - 1) * form.hop + form.size)
    total = torch.ops.aten.unfold_backward(pieces, shape, 1, form.size, form.hop)
    return total[:, form.lead + form.hop // 2 :][:, : count * form.hop]
