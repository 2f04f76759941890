"""Measures how closely built-in voices follow real people's pitch, with a tracker that is not the product's.

    python benchmarks/performances.py DATA/speech [--keep FOLDER]

It needs the package praat-parselmouth. The folder holds en/ and zh/, each with a folder per speaker of recordings with
a .txt transcript beside them. None of those speakers served to choose the settings.
"""

import argparse
import importlib
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from hwamei.audio.clip import Clip
from hwamei.audio.files.decode import decode
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import SpeechOptions

VOICES = {"en": ("af_heart", "am_michael", "bf_emma", "am_puck"), "zh": ("zf_xiaoyi", "zm_yunxi", "zf_xiaoxiao")}
RECORDINGS_PER_SPEAKER = {"en": 1, "zh": 2}
DURATION_LIMITS_S = (2, 8)


def recordings(folder: Path) -> Iterator[tuple[Path, str]]:
    for speaker in sorted(folder.iterdir()):
        paths = (path for path in sorted(speaker.iterdir()) if path.suffix != ".txt")
        known = (path for path in paths if path.with_suffix(".txt").exists())
        usable = (path for path in known if DURATION_LIMITS_S[0] <= decode(path).duration_s <= DURATION_LIMITS_S[1])
        for path in itertools.islice(usable, RECORDINGS_PER_SPEAKER[folder.name]):
            text = path.with_suffix(".txt").read_text("utf-8").strip()
            yield path, text.capitalize() if text.isupper() else text


def pitch_of(clip: Clip) -> NDArray[np.float64]:
    """Returns Praat's pitch for every 10 ms, with 0 where it is unvoiced."""
    sound = importlib.import_module("parselmouth").Sound(clip.samples.astype(float), clip.rate_hz)
    return np.asarray(sound.to_pitch(0.01, 60, 600).selected_array["frequency"])


def rank_correlation(person: Clip, voice: Clip) -> float:
    """Compares the frames that are voiced in both, at the one delay that makes most of them so. Nothing is warped."""
    theirs, ours = pitch_of(person), pitch_of(voice)
    theirs = np.pad(theirs, len(ours))
    delay = int(np.argmax(np.correlate(np.sign(theirs), np.sign(ours), "valid")))
    pairs = np.column_stack([theirs[delay : delay + len(ours)], ours])
    return float(np.corrcoef(pairs[pairs.all(axis=1)].argsort(axis=0).argsort(axis=0).T)[0, 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the plain and the performed speech")
    arguments, studio = parser.parse_args(), Studio()
    for language, voices in VOICES.items():
        scores: dict[str, list[float]] = {"plain": [], "performed": []}
        for (path, text), name in zip(recordings(arguments.speech / language), itertools.cycle(voices)):
            plain = SpeechOptions(studio.voices.find(name), is_cached=False)
            try:
                _, performed = studio.performing.like(path, text, plain, Job())
            except InputError as error:
                print(f"{path.name} ({text}) was refused: {error}")
                continue
            for kind, options in (("plain", plain), ("performed", performed)):
                chunks = list(studio.speech.speak(text, options))[:-1]
                speech = Clip(np.concatenate([chunk.samples for chunk in chunks]), chunks[0].rate_hz)
                scores[kind].append(rank_correlation(decode(path), speech))
                if arguments.keep:
                    soundfile.write(
                        arguments.keep / f"{language}-{path.stem}-{kind}.wav", speech.samples, speech.rate_hz
                    )
        for kind, found in scores.items():
            print(f"{language}, {kind}: mean {np.mean(found):.2f}, lowest {min(found):.2f}, of {len(found)} recordings")


if __name__ == "__main__":
    main()
