"""Measures how often the recogniser mishears people, on clips as long as a reference recording.

    python benchmarks/recognition.py DATA/speech [--errors]
    python benchmarks/recognition.py DATA/speech --minutes 120

The second joins the recordings into a file of that length in each language, and measures the speed and the memory of
opening it as a document.

The folder holds en/ and zh/, each with a folder per speaker of recordings with a .txt transcript beside them.
"""

import argparse
import itertools
import re
import resource
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import soundfile

from hwamei.audio.clip import Clip
from hwamei.audio.files.decode import decode
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.recognition.features import RATE_HZ
from hwamei.recognition.recogniser import MODEL_ID, Recogniser
from hwamei.studio.core import Studio
from hwamei.system import paths
from hwamei.text.sentences.reader import read_sentences

FILE_RATE_HZ = 44_100
SHORTEST_TAKE_S = 11
LONGEST_RECORDING_S = 18
# The first clip of each English speaker served to choose the settings. Mandarin has too few to leave any out.
SCORED_CLIPS = {"en": slice(1, 2), "zh": slice(None)}


def clips_of(speaker: Path) -> Iterator[tuple[Clip, str]]:
    parts: list[tuple[Clip, str]] = []
    for path in sorted(speaker.iterdir()):
        transcript = path.with_suffix(".txt")
        if path == transcript or not transcript.exists():
            continue
        clip = decode(path).resampled(RATE_HZ)
        if clip.duration_s <= LONGEST_RECORDING_S:
            parts.append((clip, transcript.read_text("utf-8").strip()))
        if sum(clip.duration_s for clip, _ in parts) > SHORTEST_TAKE_S:
            yield Clip(np.concatenate([clip.samples for clip, _ in parts]), RATE_HZ), " ".join(t for _, t in parts)
            parts = []


def units_of(text: str, language: str) -> dict[str, list[str]]:
    """Splits text into the words or characters that are scored, with numbers written out."""
    sentences = list(read_sentences(text.lower(), language))
    spoken = " ".join(sentence.spoken for sentence in sentences).lower()
    if language == "en":
        return {"words": re.findall(r"[\w']+", spoken)}
    syllables = [syllable for sentence in sentences for syllable in sentence.pinyin]
    return {"characters": re.findall(r"\w", spoken), "toned syllables": syllables}


def edit_distance(said: Sequence[str], heard: Sequence[str]) -> int:
    row = list(range(len(heard) + 1))
    for count, unit in enumerate(said, 1):
        above, row = row, [count]
        for index, other in enumerate(heard):
            row.append(min(above[index] + (unit != other), above[index + 1] + 1, row[index] + 1))
    return row[-1]


def score(recogniser: Recogniser, folder: Path, show_errors: bool) -> None:
    language = folder.name
    clips = [clip for speaker in sorted(folder.iterdir()) for clip in list(clips_of(speaker))[SCORED_CLIPS[language]]]
    errors: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    started_at = time.process_time()
    transcripts = [recogniser.transcribe(clip, Job()) for clip, _ in clips]
    cost = (time.process_time() - started_at) / sum(clip.duration_s for clip, _ in clips)
    for (_, text), transcript in zip(clips, transcripts, strict=True):
        heard = units_of(transcript.text, language)
        for kind, said in units_of(text, language).items():
            errors[kind] += edit_distance(said, heard[kind])
            totals[kind] += len(said)
        if show_errors and heard != units_of(text, language):
            print(f"  said:  {text}\n  heard: {transcript.text}")
    detected = sum(transcript.language == language for transcript in transcripts)
    print(f"{language}: language right in {detected} of {len(clips)} clips; {cost:.2f} CPU seconds a second")
    for kind, total in totals.items():
        print(f"  {errors[kind] / total:.1%} of {total} {kind} wrong")


def open_long_file(folder: Path, minutes: float) -> None:
    recordings = itertools.cycle(path for path in sorted(folder.glob("*/*")) if path.suffix != ".txt")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "long.flac")
        with soundfile.SoundFile(path, "w", FILE_RATE_HZ, 1) as file:
            while (duration_s := file.frames / FILE_RATE_HZ) < 60 * minutes:
                file.write(decode(next(recordings)).resampled(FILE_RATE_HZ).samples.clip(-1, 1))
        peaks_mb: list[int] = []
        job = Job(lambda _: peaks_mb.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024))
        started_at, cpu_started_at = time.perf_counter(), time.process_time()
        document = Studio().transcribing.transcribe(path, job)
    speed, cost = duration_s / (time.perf_counter() - started_at), (time.process_time() - cpu_started_at) / duration_s
    print(
        f"{folder.name}: {len(document.cues)} sentences, {speed:.1f} times real time, {cost:.3f} CPU seconds a second"
    )
    print(f"  peak memory: {peaks_mb[len(peaks_mb) // 4]} MB after a quarter, {peaks_mb[-1]} MB at the end")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--errors", action="store_true", help="print each clip that was misheard")
    parser.add_argument("--minutes", type=float, help="time the opening of a file of this length")
    arguments = parser.parse_args()
    store = ModelStore(paths.models_folder())
    store.install(MODEL_ID, Job())
    recogniser = Recogniser(store, 1, Job())
    for language in SCORED_CLIPS:
        if arguments.minutes:
            open_long_file(arguments.speech / language, arguments.minutes)
        else:
            score(recogniser, arguments.speech / language, arguments.errors)


if __name__ == "__main__":
    main()
