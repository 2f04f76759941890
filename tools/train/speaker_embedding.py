"""Fits resources/speaker_embedding.npz, with which a recording is checked against a voice.

    python tools/train/speaker_embedding.py SPEAKER...

Each SPEAKER is one person's audio file, or a folder of them. The table was fitted on 15 s each of 133 readers of
LibriSpeech's train-clean-100, and on 30 s each of 160 Mandarin speakers of Common Voice.

The method is within-class covariance normalisation: what varies between one person's phrases, and with a random tone
curve that stands in for another microphone, is turned down.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.audio.files.decode import decode
from hwamei.audio.recording.interference import SPEAKER_TABLE, Timbre

_RATE_HZ = 16_000
_PHRASE_S = (3, 9)
_CURVE_SPREADS_DB = (0, 0, 2, 5) * 5
_LEAST_VOWEL_FRAMES = 20
_SHRINKAGE = 0.1


def phrases_of(speaker: Path, random: np.random.Generator) -> Iterator[Timbre]:
    """Yields random phrases of one person, each through a random tone curve."""
    files = sorted(speaker.iterdir()) if speaker.is_dir() else [speaker]
    samples = np.concatenate([decode(path).resampled(_RATE_HZ).samples for path in files])
    for spread_db in _CURVE_SPREADS_DB:
        count = min(_RATE_HZ * random.integers(*_PHRASE_S, endpoint=True), len(samples) // 2048 * 1024)
        start = random.integers(len(samples) - count)
        mel = np.log1p(np.fft.rfftfreq(count, 1 / _RATE_HZ) / 700)
        gain_db = np.interp(mel, np.linspace(0, mel[-1], 12), random.normal(0, spread_db, 12))
        phrase = np.fft.irfft(np.fft.rfft(samples[start : start + count]) * 10 ** (gain_db / 20))
        timbre = Timbre.of(Clip(phrase.astype(np.float32), _RATE_HZ))
        if timbre.frame_count >= _LEAST_VOWEL_FRAMES:
            yield timbre


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("speakers", type=Path, nargs="+", metavar="SPEAKER")
    random = np.random.default_rng(0)
    people = [list(phrases_of(speaker, random)) for speaker in parser.parse_args().speakers]
    people = [phrases for phrases in people if len(phrases) > len(_CURVE_SPREADS_DB) / 2]
    sizes, axes = np.linalg.eigh(np.mean([each.cepstral_covariance for phrases in people for each in phrases], axis=0))
    whitener = axes / np.sqrt(sizes)
    features = [np.stack([each.features(whitener) for each in phrases]) for phrases in people]
    within = np.mean([np.cov(rows.T) for rows in features], axis=0)
    within += _SHRINKAGE * (np.diag(within.diagonal()) - within)
    np.savez_compressed(
        SPEAKER_TABLE,
        whitener=whitener,
        mean=np.mean([rows.mean(axis=0) for rows in features], axis=0),
        weights=np.linalg.inv(np.linalg.cholesky(within)).T.astype(np.float16),
    )


if __name__ == "__main__":
    main()
