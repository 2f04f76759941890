"""Fits resources/accent.npz, which tells whether a clone's recording sounds British. Whisper must be installed.

    python tools/train/accent.py --british SPEAKER... --american SPEAKER...

Each SPEAKER is one person's audio file, or a folder of them. The table was fitted on two sentences each of 30 of VCTK's
speakers from England (not p226, p228 or p240) and 29 from North America, and on 27 readers of LibriSpeech's
train-clean-100, who count as American. Without those, a longer recording on another microphone scores as British.
"""

import argparse
from pathlib import Path

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.audio.files.decode import decode
from hwamei.audio.recording.clean import clean
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.recognition.features import RATE_HZ
from hwamei.recognition.recogniser import Recogniser
from hwamei.studio.cloning.accent import ACCENT_TABLE
from hwamei.system.paths import models_folder

_LONGEST_S = 14
_RIDGE = 0.3


def embedding_of(speaker: Path, recogniser: Recogniser) -> np.ndarray:
    files = sorted(speaker.iterdir()) if speaker.is_dir() else [speaker]
    samples = np.concatenate([decode(path).resampled(RATE_HZ).samples for path in files])
    heard = recogniser.transcribe(clean(Clip(samples[: _LONGEST_S * RATE_HZ], RATE_HZ)), Job(), "en", greedy=True)
    if heard.embedding is None:
        raise SystemExit(f"No speech was heard in {speaker}.")
    return heard.embedding


def write_regression(embeddings: np.ndarray, is_british: np.ndarray) -> None:
    """Fits a ridge regression in its dual form, since there are fewer speakers than dimensions."""
    targets, centred = np.where(is_british, 1.0, -1.0), embeddings - embeddings.mean(axis=0)
    gram = centred @ centred.T
    ridge = _RIDGE * gram.diagonal().mean() * np.eye(len(gram))
    weights = centred.T @ np.linalg.solve(gram + ridge, targets - targets.mean())
    np.savez(ACCENT_TABLE, weights=weights.astype(np.float32), bias=targets.mean() - embeddings.mean(axis=0) @ weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for accent in ("british", "american"):
        parser.add_argument(f"--{accent}", type=Path, nargs="+", required=True, metavar="SPEAKER")
    arguments = parser.parse_args()
    recogniser = Recogniser(ModelStore(models_folder()), 1, Job())
    speakers = [*arguments.british, *arguments.american]
    embeddings = np.array([embedding_of(speaker, recogniser) for speaker in speakers])
    write_regression(embeddings, np.arange(len(speakers)) < len(arguments.british))


if __name__ == "__main__":
    main()
