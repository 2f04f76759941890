"""Writes resources/kokoro/base_voices.npz from the stock voices in Kokoro's npm package.

npm pack kokoro-js@1.2.1 && tar xf kokoro-js-1.2.1.tgz
python tools/tables/build_base_voices.py package/voices
"""

import argparse
from pathlib import Path

import numpy as np
from float_kokoro import float_synthesizer
from numpy.typing import NDArray

from hwamei.engines.kokoro.base_voices import TABLE
from hwamei.engines.kokoro.layout import CALIBRATION_PHONEMES, MAX_PHONEMES, Floats
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.system import paths

RANK = 10
LARGEST_ERROR = 0.002
VOICED_HZ = 60


def factored(styles: Floats) -> tuple[NDArray[np.float16], NDArray[np.float16]]:
    left, strengths, right = np.linalg.svd(styles, full_matrices=False)
    weights, basis = (left[:, :RANK] * strengths[:RANK]).astype(np.float16), right[:RANK].astype(np.float16)
    errors = np.linalg.norm(weights.astype(np.float32) @ basis - styles, axis=1) / np.linalg.norm(styles, axis=1)
    if errors.max() > LARGEST_ERROR:
        raise SystemExit(f"Rank {RANK} changes a style by {errors.max():.2%}. Raise it.")
    return weights, basis


def median_pitch_hz(synthesizer: Synthesizer, styles: Floats, phonemes: str) -> float:
    style = styles[len(phonemes) - 1]
    pitch_hz = synthesizer.prosody(synthesizer.timing(synthesizer.token_ids(phonemes), style), style).pitch_hz
    return float(np.median(pitch_hz[pitch_hz > VOICED_HZ]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("voices", type=Path, help="the folder of .bin files")
    files = sorted(parser.parse_args().voices.glob("*.bin"))
    store = ModelStore(paths.models_folder())
    store.install("kokoro", Job())
    synthesizer = float_synthesizer(store)
    voices = {file.stem: np.fromfile(file, "<f4").reshape(-1, 256)[:MAX_PHONEMES] for file in files}
    weights, bases = zip(*map(factored, voices.values()), strict=True)
    pitch_hz = [
        median_pitch_hz(synthesizer, styles, CALIBRATION_PHONEMES["zh" if name.startswith("z") else "en"])
        for name, styles in voices.items()
    ]
    TABLE.parent.mkdir(exist_ok=True)
    np.savez_compressed(TABLE, ids=list(voices), pitch_hz=np.round(pitch_hz, 1), weights=weights, bases=bases)


if __name__ == "__main__":
    main()
