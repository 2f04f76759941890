"""Fits the student to the teacher's utterances."""

import copy
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from critic import Critic
from optimiser import RotatedAdam
from student import VocoderStudent, sounds
from torch import Tensor

from hwamei.engines.kokoro.layout import FRAME_SAMPLES, RATE_HZ
from hwamei.engines.kokoro.vocoders.excitation import Filter, excitation, pitch_cues
from hwamei.system import storage

BATCH, CROP_FRAMES, EDGE_FRAMES = 16, 48, 2
RATE, WARM_UP_STEPS, COOLING_SHARE = 1e-3, 100, 0.7
CRITIC_RATE, CRITIC_WEIGHT = 1.5e-3, 0.1
HELD_OUT_UTTERANCES = 100
CHECKPOINT_FILE, CHECKPOINT_STEPS = "checkpoint.pt", 250
SEED = 1
# By the size of each transform: its hop, its number of bands, and the corner of their scale in Hz.
RESOLUTIONS = {128: (64, 20, 2000), 512: (192, 96, 1500), 1280: (400, 320, 1000)}
PHASE_SIZE, PHASE_BINS, PHASE_WEIGHT = 512, 96, 1.0
FLOOR = 3e-5
REPULSION = 0.65
PERIODIC_HZ = (2500, 5000)
"""Below the first of these a vowel has next to no noise, and above the second it may have any."""


@dataclass(frozen=True, eq=False)
class Utterance:
    """One of the teacher's utterances in half precision, so that hours fit in memory; or a batch of float crops."""

    features: Tensor
    cues: Tensor
    pitch_hz: Tensor
    pulses: Tensor
    swell: Tensor
    samples: Tensor
    timbre: Tensor

    @staticmethod
    def read(path: Path) -> "Utterance":
        with np.load(path) as utterance:
            # The pitch runs from the sentence's start, because each pulse's place depends on all before it.
            features, pitch_hz = utterance["features"], utterance["pitch_hz"]
            first = len(pitch_hz) - len(features)
            signals = excitation(pitch_hz, slice(first, len(pitch_hz)))
            rows = features, pitch_cues(pitch_hz)[first:], pitch_hz[first:, None]
            by_frame = (signal.reshape(-1, FRAME_SAMPLES) for signal in (*signals, utterance["samples"]))
            return Utterance(
                *(torch.tensor(array, dtype=torch.half) for array in (*rows, *by_frame, utterance["timbre"]))
            )


def batch(utterances: Sequence[Utterance], random: np.random.Generator) -> Utterance:
    lengths = np.array([len(utterance.cues) * (len(utterance.cues) >= CROP_FRAMES) for utterance in utterances])
    crops = []
    for index in random.choice(len(utterances), BATCH, p=lengths / lengths.sum()):
        # Reaching past the ends gives a sentence's first and last frames their share.
        start = np.clip(random.integers(-16, lengths[index] - CROP_FRAMES + 16), 0, lengths[index] - CROP_FRAMES)
        *rows, timbre = vars(utterances[index]).values()
        crops.append([*(part[start : start + CROP_FRAMES] for part in rows), timbre])
    features, cues, *signals, timbre = (torch.stack(parts).float() for parts in zip(*crops, strict=True))
    return Utterance(features, cues, *(signal.flatten(1) for signal in signals), timbre)


def bands(size: int, count: int, corner_hz: float) -> Tensor:
    weights = torch.from_numpy(Filter(0, size, 0).to_bins(count, corner_hz)).T
    weights = weights[:, weights.sum(0) > 0.3]
    return weights / weights.sum(0)


BANDS = {size: bands(size, count, corner_hz) for size, (_, count, corner_hz) in RESOLUTIONS.items()}
PERIODIC = {
    size: torch.tensor(np.interp(np.fft.rfftfreq(size, 1 / RATE_HZ), PERIODIC_HZ, (1, 0)), dtype=torch.float) @ weights
    for size, weights in BANDS.items()
}


class Power(torch.autograd.Function):
    """The squared magnitude of a spectrum, with a quicker gradient than torch finds by itself."""

    @staticmethod
    def forward(context: torch.autograd.function.FunctionCtx, spectrum: Tensor) -> Tensor:
        context.save_for_backward(spectrum)
        return torch.addcmul(spectrum.real * spectrum.real, spectrum.imag, spectrum.imag)

    @staticmethod
    def backward(context: torch.autograd.function.FunctionCtx, gradient: Tensor) -> Tensor:
        return context.saved_tensors[0] * (2 * gradient)


@dataclass(frozen=True, eq=False)
class Comparison:
    spectral_loss: Tensor
    phase_loss: Tensor
    levels: list[tuple[Tensor, Tensor]]
    """The student's log spectrogram and the teacher's, at each resolution."""


def compared(student: VocoderStudent, crops: Utterance) -> Comparison:
    """Measures how far the spectra differ, and how far the phases of the strong harmonics do.

    Any noise differs from the teacher's noise, so a plain distance is least with pulses in its place, which buzz. The
    distance to a second sample of the student's is therefore taken off (an energy distance; Gritsenko et al., 2020).
    Not so among a vowel's harmonics, where noise would only cover the student's doubts, and sound hoarse.
    """
    draws = sounds(student(crops.features, crops.cues, crops.timbre), crops.pitch_hz, crops.pulses, crops.swell)
    made = next(draws)
    with torch.no_grad():
        made_again = next(draws)
    inner = slice(EDGE_FRAMES * FRAME_SAMPLES, -EDGE_FRAMES * FRAME_SAMPLES)
    spectral, levels = 0, []
    for size, (hop, _, _) in RESOLUTIONS.items():
        window = torch.hann_window(size) / (3 * size / 8) ** 0.5
        spectra = [torch.fft.rfft(x[:, inner].unfold(1, size, hop) * window) for x in (made, made_again, crops.samples)]
        ours, again, theirs = ((Power.apply(spectrum) @ BANDS[size] + FLOOR**2).log() / 2 for spectrum in spectra)
        levels.append((ours, theirs))
        # Logarithms alone would spend as much on the faintest hiss as on a formant.
        weight = (0.2 * torch.maximum(ours.detach(), theirs)).exp()
        middles = EDGE_FRAMES + (torch.arange(ours.shape[1]) * hop + size // 2) // FRAME_SAMPLES
        repulsion = REPULSION * (1 - crops.cues[:, middles, :1] * PERIODIC[size])
        distance = (ours - theirs).abs() - repulsion * (ours - again).abs()
        spectral = spectral + (weight * distance).sum() / weight.sum()
        if size == PHASE_SIZE:
            phase = phase_error(spectra[0][..., :PHASE_BINS], spectra[2][..., :PHASE_BINS])
    return Comparison(spectral, phase, levels)


def phase_error(ours: Tensor, theirs: Tensor) -> Tensor:
    """Measures the error in phase alone. A waveform's error would be lessened by softening what is out of phase."""
    our_power, their_power = (Power.apply(spectrum) + 1e-6 for spectrum in (ours, theirs))
    cosine = (ours * theirs.conj()).real * (our_power * their_power).rsqrt()
    weight = their_power**0.3
    return (weight * (1 - cosine)).sum() / weight.sum()


@torch.no_grad()
def held_out_losses(student: VocoderStudent, utterances: Sequence[Utterance]) -> list[float]:
    results = []
    for utterance in utterances:
        features, cues, *signals, timbre = (part[None].float() for part in vars(utterance).values())
        found = compared(student, Utterance(features, cues, *(signal.flatten(1) for signal in signals), timbre))
        results.append([found.spectral_loss, found.phase_loss])
    return np.average(results, axis=0, weights=[len(utterance.cues) for utterance in utterances]).round(4).tolist()


def train(folder: Path, step_count: int, start: Mapping[str, Tensor] | None = None) -> None:
    """Trains from the folder's checkpoint, or else from `start`. Utterances that are made meanwhile are used too."""
    torch.manual_seed(SEED)
    torch.set_flush_denormal(True)
    paths = sorted((folder / "utterances").glob("*.npz"))
    held_out = [Utterance.read(path) for path in paths[:HELD_OUT_UTTERANCES]]
    utterances = {path: Utterance.read(path) for path in paths[HELD_OUT_UTTERANCES:]}
    student = VocoderStudent()
    optimiser = RotatedAdam(student.parameters())
    first_utterances = list(utterances.values())[:200]
    features, timbres = (
        torch.cat([t.features for t in first_utterances]),
        torch.stack([t.timbre for t in first_utterances]),
    )
    student.fit_scales(features.float(), timbres.float())
    if start:
        student.load_state_dict(start)
    average = copy.deepcopy(student)
    critics = torch.nn.ModuleList(Critic(weights.shape[1]) for weights in BANDS.values())
    critics_optimiser = torch.optim.AdamW(critics.parameters(), CRITIC_RATE, betas=(0.8, 0.99))
    kept = {"student": student, "average": average, "critics": critics, "critics_optimiser": critics_optimiser}
    if (checkpoint := folder / CHECKPOINT_FILE).exists():
        saved = torch.load(checkpoint)
        for name, part in kept.items():
            part.load_state_dict(saved[name])
        optimiser.state = saved["optimiser"]
    recent = []
    for step in range(optimiser.state["steps"] + 1, step_count + 1):
        random = np.random.default_rng([SEED, step])
        torch.manual_seed(random.integers(2**32))
        found = compared(student, batch(list(utterances.values()), random))
        judged = (critic.losses(*pair) for critic, pair in zip(critics, found.levels, strict=True))
        critics_loss, adversarial_loss = map(sum, zip(*judged, strict=True))
        critics_optimiser.zero_grad()
        critics_loss.backward(inputs=list(critics.parameters()), retain_graph=True)
        loss = found.spectral_loss + PHASE_WEIGHT * found.phase_loss + CRITIC_WEIGHT * adversarial_loss
        loss.backward(inputs=list(student.parameters()))
        critics_optimiser.step()
        torch.nn.utils.clip_grad_norm_(student.parameters(), 2.0)
        optimiser.step(RATE * min(1, step / WARM_UP_STEPS, (1.01 - step / step_count) / COOLING_SHARE))
        recent.append([found.spectral_loss.item(), found.phase_loss.item(), critics_loss.item()])
        if step % 10 == 0:
            for mean, current in zip(average.parameters(), student.parameters(), strict=True):
                mean.data.lerp_(current.data, max(0.05, 1 / (1 + step / 100)))
        if step % CHECKPOINT_STEPS == 0 or step == step_count:
            state = {name: part.state_dict() for name, part in kept.items()} | {"optimiser": optimiser.state}
            with storage.atomic_path(checkpoint) as draft, draft.open("wb") as file:
                torch.save(state, file)
            print(
                f"step {step}, {len(utterances)} utterances, {time.process_time() / 60:.1f} min of processor time:",
                f"losses {np.mean(recent, axis=0).round(4)}, held out {held_out_losses(average, held_out)}",
                flush=True,
            )
            recent.clear()
            paths = sorted((folder / "utterances").glob("*.npz"))[HELD_OUT_UTTERANCES:]
            utterances = {path: utterances.get(path) or Utterance.read(path) for path in paths}
