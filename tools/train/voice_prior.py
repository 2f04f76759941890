"""Fits resources/kokoro/voice_prior.npz, the voice match's prior over speakers.

    python tools/train/voice_prior.py RECORDINGS CACHE

RECORDINGS holds the folders `en` and `zh`, with FLAC files of 15 to 30 s, each by a different person. Their words are
recognised, unless a text file of the same name has them. The table was fitted on 133 readers of LibriSpeech's
train-clean-100, and 152 speakers of Mandarin in Common Voice. Keep them apart from anyone whose clone is scored.
The script needs torch, which Hwamei does not, and the models `kokoro` and `whisper-base`.

Each step hides segments of one person's recording in turn, predicts them from the rest as a clone would, and lowers
the error. So the network learns both what is usual and which sounds tell about which others.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from hwamei.audio.files.decode import decode
from hwamei.audio.recording.clean import clean
from hwamei.audio.recording.echo import dereverberated
from hwamei.engines.kokoro.cloning import resynthesis
from hwamei.engines.kokoro.cloning.base_style import Bases, bases_for
from hwamei.engines.kokoro.cloning.match import mapping, prior
from hwamei.engines.kokoro.cloning.match.alignment import paired
from hwamei.engines.kokoro.cloning.match.arrays import from_arrays, to_arrays
from hwamei.engines.kokoro.cloning.match.envelope import cosine_basis, is_speech
from hwamei.engines.kokoro.cloning.match.frames import WIDEBAND_HZ, WIDEBAND_POINTS
from hwamei.engines.kokoro.cloning.match.recording import AnalysedRecording, analysed
from hwamei.engines.kokoro.cloning.match.rendition import Rendition
from hwamei.engines.kokoro.layout import FEATURE_SIZE
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.recognition.recogniser import Recogniser
from hwamei.system import paths
from hwamei.text.sentences.reader import read_sentences

LANGUAGES = ("en", "zh")
TIMBRES = {
    "f": ("af_heart", "af_bella", "zf_xiaoxiao", "bf_emma", "af_heart"),
    "m": ("am_michael", "am_fenrir", "zm_yunyang", "am_puck", "bm_george"),
}
OTHER_TIMBRE_SHARE = 0.35
"""Of the people. A refined voice has left its starting timbre, so the network must not lean on that."""
EPOCHS = 16
REALIGNING_EPOCH = 4
HIDDEN_SIZE = 256
PROJECTED_SIZE = 64
FRAMES_PER_STEP = 440
FRAMES_HIDDEN_TOGETHER = 40
BASIS = torch.tensor(cosine_basis(WIDEBAND_POINTS, prior.COEFFICIENTS))
OUTPUT_SCALES = torch.tensor([3, 0.5, 0.7, 0.5, 1]).repeat_interleave(torch.tensor(prior.OUTPUT_SIZES))
ERROR_WEIGHTS = torch.arange(1, prior.COEFFICIENTS + 1) ** 0.45 / 4.5
"""Fine detail varies less than the broad shape, but tells as much about a person."""


@dataclass(frozen=True)
class Person:
    recording: AnalysedRecording
    rendition: Rendition


@dataclass(frozen=True)
class Example:
    """One row per frame of the rendition. `frames` are those that have a target."""

    inputs: Tensor
    features: Tensor
    departure: Tensor
    frames: Tensor
    targets: Tensor


def people(recordings: Path, cache: Path) -> Iterator[Person]:
    store, job = ModelStore(paths.models_folder()), Job()
    synthesizer, recogniser = Synthesizer(store, 0, job), Recogniser(store, 0, job)
    cache.mkdir(parents=True, exist_ok=True)
    for language, path in [(name, path) for name in LANGUAGES for path in sorted(recordings.glob(f"{name}/*.flac"))]:
        cached = cache / f"{path.stem}.npz"
        if not cached.exists():
            clip = clean(decode(path))
            recording = analysed(dereverberated(clip), WIDEBAND_HZ)
            bases, lot = bases_for(recording.centre_hz), random.Random(path.stem)
            if lot.random() < OTHER_TIMBRE_SHARE:
                bases = Bases(lot.choice(TIMBRES[bases.timbre[1]]), bases.en, bases.zh)
            given = path.with_suffix(".txt")
            words = given.read_text("utf-8") if given.exists() else recogniser.transcribe(clip, job, language).text
            spellings = resynthesis.phonemes_of(read_sentences(words, language))
            plan = resynthesis.plan(synthesizer, spellings, language, bases, recording, job, same_words=True)
            rendition = resynthesis.resynthesised(synthesizer, plan, job)
            np.savez(cached, **to_arrays(Person(recording, rendition)))
        with np.load(cached) as arrays:
            yield from_arrays(Person, arrays)


def example_from(person: Person, so_far: prior.Prior | None) -> Example:
    rendition, recording, baseline = person.rendition, person.recording, prior.baseline_of(person.rendition)
    if so_far:
        pairs = mapping.compared(rendition, recording, so_far, same_words=True).pairs
    else:
        pairs = paired(rendition.envelope, is_speech(rendition.envelope), recording, same_words=True)
    departure = (rendition.envelope - baseline.envelope)[:, :WIDEBAND_POINTS]
    curves = prior.curve_inputs(rendition.pitch_hz, rendition.energy, baseline)
    inputs = np.hstack([prior.envelope_inputs(departure), curves])
    targets = pairs.envelope - recording.envelope[recording.speech, :WIDEBAND_POINTS].mean(axis=0)
    features = prior.feature_inputs(rendition.features, baseline)
    return Example(*map(torch.tensor, (inputs, features, departure, pairs.frames, targets)))


class Network(nn.Module):
    """match.prior.Prior and the warp of match.mapping, in a form that has gradients."""

    def __init__(self, input_size: int) -> None:
        super().__init__()
        self.projection = nn.Linear(FEATURE_SIZE, PROJECTED_SIZE, bias=False)
        self.first = nn.Linear(input_size + PROJECTED_SIZE * len(prior.FEATURE_OFFSETS), HIDDEN_SIZE)
        self.second = nn.Linear(HIDDEN_SIZE, HIDDEN_SIZE)
        self.last = nn.Linear(HIDDEN_SIZE, sum(prior.OUTPUT_SIZES))
        self.last.weight.data /= 2
        self.carried = nn.Parameter(torch.tensor(0.2))
        self.log_scales = nn.Parameter(torch.tensor([0, -0.5, 0, -0.7, -2]))
        self.dropout = nn.Dropout(0.15)

    def loss(self, example: Example, rows: slice) -> Tensor:
        frames, targets = example.frames[rows], example.targets[rows]
        projected = self.projection(example.features)
        around = [projected[(frames + offset).clamp(0, len(projected) - 1)] for offset in prior.FEATURE_OFFSETS]
        # The decoder's features differ in the other language, which a voice speaks too, so they must not be relied on.
        cues = torch.cat(around, 1) * (torch.rand(()) > 0.1)
        cues = self.dropout(cues + 0.3 * torch.randn_like(cues))
        hidden = nn.functional.silu(self.first(torch.cat([example.inputs[frames], cues], 1)))
        hidden = hidden + nn.functional.silu(self.second(self.dropout(hidden)))
        cepstrum, broad, fine, linear, log_noise = (self.last(hidden) * OUTPUT_SCALES).split(prior.OUTPUT_SIZES, 1)

        broad_scale, fine_scale, drift_scale, noise_scale, ridge = self.log_scales.exp()
        mean = cepstrum @ BASIS.T + self.carried * example.departure[frames]
        residuals = targets - warped(mean, targets, 0.1 * ridge)
        covariance = (
            broad_scale / (1 + squared_distances(broad))
            + fine_scale * torch.exp(-squared_distances(fine))
            + linear @ linear.T
            + 2
            + drift_scale * torch.exp(-(((frames[:, None] - frames) / prior.DRIFT_FRAMES) ** 2))
            + torch.diag(noise_scale * log_noise[:, 0].clamp(-2, 3).exp() + 0.01)
        )
        return error(held_out(covariance, residuals)) + 0.3 * error(residuals - residuals.mean(0))

    def table(self) -> dict[str, np.ndarray]:
        tensors = {"projection": self.projection.weight.T, "carried": self.carried, "log_scales": self.log_scales}
        for name, scale in (("first", 1), ("second", 1), ("last", OUTPUT_SCALES)):
            layer = getattr(self, name)
            tensors |= {f"{name}_weight": layer.weight.T * scale, f"{name}_bias": layer.bias * scale}
        return {name: tensor.detach().numpy() for name, tensor in tensors.items()}


def squared_distances(rows: Tensor) -> Tensor:
    squares = (rows**2).sum(1)
    return (squares[:, None] + squares - 2 * rows @ rows.T).clamp(min=0)


def warped(mean: Tensor, targets: Tensor, ridge: Tensor) -> Tensor:
    points = torch.arange(WIDEBAND_POINTS)
    taps = (points[:, None] + torch.tensor(mapping.WARP_SHIFTS)).clamp(0, WIDEBAND_POINTS - 1)
    centred = mean - mean.mean(0)
    squares = (centred.T @ centred)[taps[:, :, None], taps[:, None, :]] / len(mean)
    products = (centred.T @ (targets - mean))[taps, points[:, None]] / len(mean)
    pooling = torch.softmax(-0.5 * ((points[:, None] - points) / mapping.WARP_WIDTH_POINTS) ** 2, 1)
    system = torch.tensordot(pooling, squares, 1) + ridge * torch.eye(len(mapping.WARP_SHIFTS))
    weights: Tensor = torch.linalg.solve(system, pooling @ products)
    return mean + (centred[:, taps] * weights).sum(2)


def held_out(covariance: Tensor, residuals: Tensor) -> Tensor:
    """The error on each segment when it is predicted from all the others, from a single inverse."""
    precision = torch.cholesky_inverse(torch.linalg.cholesky(covariance))
    size = FRAMES_HIDDEN_TOGETHER
    count = len(residuals) // size
    blocks = precision[: count * size, : count * size].reshape(count, size, count, size).diagonal(0, 0, 2)
    weighted = (precision @ residuals)[: count * size].reshape(count, size, -1)
    errors: Tensor = torch.linalg.solve(blocks.permute(2, 0, 1), weighted)
    return errors.flatten(0, 1)


def error(residuals: Tensor) -> Tensor:
    """Not squared, so that a frame that was paired wrongly counts for little."""
    return ((residuals @ BASIS * ERROR_WEIGHTS) ** 2).sum(1).sqrt().mean()


def trained(everyone: list[Person]) -> Network:
    examples = [example_from(person, None) for person in everyone]
    network = Network(examples[0].inputs.shape[1])
    groups = [
        {"params": [values for values in network.parameters() if values.dim() == 2], "weight_decay": 0.1},
        {"params": [values for values in network.parameters() if values.dim() < 2], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [2e-3, 6e-3], EPOCHS * len(examples), pct_start=0.1)
    for epoch in range(EPOCHS):
        if epoch == REALIGNING_EPOCH:
            examples = [example_from(person, prior.Prior(network.table())) for person in everyone]
        losses = []
        for example in random.sample(examples, len(examples)):
            first = random.randrange(max(2, len(example.frames) - 2 * FRAMES_PER_STEP))
            loss = network.loss(example, slice(first, first + 2 * FRAMES_PER_STEP, 2))
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 2)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch + 1} of {EPOCHS}: loss {np.mean(losses):.3f}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recordings", type=Path)
    parser.add_argument("cache", type=Path, help="keeps each person's analysis between runs")
    parser.add_argument("--output", type=Path, default=prior.TABLE)
    arguments = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    table = trained(list(people(arguments.recordings, arguments.cache))).table()
    np.savez_compressed(arguments.output, **{name: values.astype(np.float16) for name, values in table.items()})


if __name__ == "__main__":
    main()
