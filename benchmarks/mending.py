"""Replaces one phrase of real recordings by its own words, and compares each result with its original.

    python benchmarks/mending.py make DATA/speech FOLDER [--speakers 10] [--again VOICE]
    python benchmarks/mending.py score FOLDER

The data holds en/ and zh/, each with a folder of recordings per speaker. A speaker's first recordings make their voice,
and the next are mended. `--again` also says all of each in that voice. `score` needs the packages distillmos,
transformers, pypinyin and praat-parselmouth, and not Hwamei. Other speakers served to choose the settings.
"""

import argparse
import dataclasses
import difflib
import functools
import importlib
import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

REFERENCE_S, SHORTEST_S = 14, 7
PAUSE_S, FEWEST_WORDS, NEIGHBOURS_S = 0.12, 3, 3
FEWEST_VOICED_FRAMES = 10
JUDGE_RATE_HZ = 16_000
Sound = NDArray[np.float32]


def joined(paths: Iterator[Path], least_s: float, target: Path) -> None:
    from hwamei.audio.files.decode import decode

    clips = [decode(next(paths))]
    while sum(clip.duration_s for clip in clips) < least_s and (path := next(paths, None)):
        clips.append(decode(path).resampled(clips[0].rate_hz))
    soundfile.write(target, np.concatenate([clip.samples for clip in clips]).clip(-1, 1), clips[0].rate_hz)


def make(arguments: argparse.Namespace) -> None:
    from hwamei.documents.document import Cue, Document
    from hwamei.documents.recordings import linked
    from hwamei.documents.transcripts import text_of
    from hwamei.export.exporter import export
    from hwamei.export.request import ExportRequest
    from hwamei.job import Job
    from hwamei.studio.core import Studio
    from hwamei.studio.synthesis.options import SpeechOptions

    folder, cases = arguments.folder, []
    folder.mkdir(exist_ok=True)
    studio = Studio(folder / "home")

    def save(document: Document, voice: str, path: Path) -> None:
        options = SpeechOptions(studio.voices.find(voice))
        export(studio, document, ExportRequest(path, options, overwrite=True), Job(on_notice=print))

    for language in ("en", "zh"):
        speakers = sorted((arguments.speech / language).iterdir())
        for index in np.unique(np.linspace(0, len(speakers) - 1, arguments.speakers).round().astype(int)):
            name, original = speakers[index].name, folder / f"{speakers[index].name}.wav"
            paths = (path for path in sorted(speakers[index].iterdir()) if path.suffix != ".txt")
            joined(paths, REFERENCE_S, folder / "reference.wav")
            joined(paths, SHORTEST_S, original)
            if name not in (voice.name for voice in studio.voices.all()):
                studio.cloning.clone(folder / "reference.wav", name)
            _, transcript = studio.documents.load(studio.transcribing.add(original, Job(), reuse=True).id)
            assert transcript.recording
            words = transcript.recording.words
            cuts = [at for at in range(1, len(words)) if words[at].start_s - words[at - 1].end_s >= PAUSE_S]
            phrases = [words[a:b] for a, b in itertools.pairwise([0, *cuts, len(words)]) if b - a >= FEWEST_WORDS]
            phrase = phrases[len(phrases) // 2]
            text, span_s = text_of(phrase), (phrase[0].start_s, phrase[-1].end_s)
            patch = Document(text, cues=(Cue(1, *span_s, 0, len(text)),), recording=linked(original))
            save(patch, name, folder / f"{name}.mended.wav")
            if arguments.again:
                revoiced = dataclasses.replace(transcript.recording, keeps_sound=False)
                save(dataclasses.replace(transcript, recording=revoiced), arguments.again, folder / f"{name}.again.wav")
            cases.append({"name": name, "language": language, "text": text, "span_s": span_s})
            (folder / "cases.json").write_text(json.dumps(cases))


def powers_of(sound: Sound) -> Sound:
    """Returns the power of every 10 ms."""
    hop = JUDGE_RATE_HZ // 100
    return np.asarray(sound[: len(sound) // hop * hop].reshape(-1, hop).var(axis=1) + 1e-12)


def level_and_pitch(sound: Sound) -> tuple[float, float]:
    """Returns the level in dB of all within 25 dB of the loud parts, and Praat's median pitch in semitones."""
    if len(sound) < JUDGE_RATE_HZ / 4:
        return np.nan, np.nan
    powers = powers_of(sound)
    pitch = importlib.import_module("parselmouth").Sound(sound.astype(float), JUDGE_RATE_HZ).to_pitch(0.01, 60, 500)
    pitch_hz = pitch.selected_array["frequency"]
    if (pitch_hz > 0).sum() < FEWEST_VOICED_FRAMES:  # A phrase may have no neighbours.
        return np.nan, np.nan
    level_db = 10 * np.log10(powers[powers > np.percentile(powers, 95) / 10**2.5].mean())
    return float(level_db), float(12 * np.log2(np.median(pitch_hz[pitch_hz > 0])))


def delays_ms(original: Sound, again: Sound) -> list[int]:
    """Returns for every two seconds of speech by how much its loudness is later than the original's."""
    theirs, ours = (np.sqrt(np.sqrt(powers_of(sound))) for sound in (original, again))
    ours = np.pad(ours, (30, len(theirs)))
    parts = ((at, theirs[at : at + 200]) for at in range(0, len(theirs) - 200, 200))
    fits = (
        np.correlate(ours[at : at + 260], part - part.mean()) for at, part in parts if part.std() > theirs.std() / 2
    )
    return [10 * (int(fit.argmax()) - 30) for fit in fits]


def naturalness(sound: Sound) -> float:
    return float(_network("distillmos")(importlib.import_module("torch").from_numpy(sound)[None]))


def words_heard(text: str, sound: Sound, language: str) -> tuple[int, int]:
    """Counts the words, or syllables, of the text that Whisper small hears in the sound, and all of them."""
    whisper, processor = _network("whisper")
    features = processor(sound, sampling_rate=JUDGE_RATE_HZ, return_tensors="pt").input_features
    heard = processor.batch_decode(whisper.generate(features, language=language), skip_special_tokens=True)[0]
    print(f"{text} | {heard}")
    if language == "en":
        wanted, found = (processor.tokenizer.normalize(each).split() for each in (text, heard))
    else:
        pinyin = importlib.import_module("pypinyin").lazy_pinyin
        wanted, found = (pinyin(re.sub(r"\W", "", each)) for each in (text, heard))
    return sum(run.size for run in difflib.SequenceMatcher(None, wanted, found).get_matching_blocks()), len(wanted)


@functools.cache
def _network(name: str) -> Any:
    importlib.import_module("torch").set_grad_enabled(False)
    if name == "distillmos":
        return importlib.import_module(name).ConvTransformerSQAModel().eval()
    transformers = importlib.import_module("transformers")
    kinds = transformers.WhisperForConditionalGeneration, transformers.WhisperProcessor
    return tuple(kind.from_pretrained("openai/whisper-small") for kind in kinds)


def score(arguments: argparse.Namespace) -> None:
    rows: list[dict[str, Any]] = []
    for case in json.loads((arguments.folder / "cases.json").read_text()):
        path, language = arguments.folder / case["name"], case["language"]
        (before, rate_hz), (after, _) = (soundfile.read(f"{path}{end}.wav", dtype="float32") for end in ("", ".mended"))
        shared = min(len(before), len(after))
        head = int(np.argmax(before[:shared] != after[:shared])) / rate_hz
        tail = int(np.argmax(before[::-1][:shared] != after[::-1][:shared])) / rate_hz
        spill_s = max(case["span_s"][0] - head, len(before) / rate_hz - tail - case["span_s"][1])
        before, after = (soxr.resample(sound, rate_hz, JUDGE_RATE_HZ) for sound in (before, after))
        first, last, reach = (round(time_s * JUDGE_RATE_HZ) for time_s in (head, tail, NEIGHBOURS_S))
        old, new = (np.array(level_and_pitch(sound[first : len(sound) - last])) for sound in (before, after))
        around = level_and_pitch(np.r_[before[:first][-reach:], before[len(before) - last :][:reach]])
        row = {"language": language, "changed beyond the phrase, s": spill_s}
        for index, kind in enumerate(("level, dB", "pitch, semitones")):
            row[f"{kind}: patch to old phrase"] = abs(new[index] - old[index])
            row[f"{kind}: patch to neighbours"] = abs(new[index] - around[index])
            row[f"{kind}: old phrase to neighbours"] = abs(old[index] - around[index])
        row["change of length, s"] = abs(len(after) - len(before)) / JUDGE_RATE_HZ
        if not arguments.quick:
            row["Distill-MOS, original"] = naturalness(before)
            row["Distill-MOS, fall"] = row["Distill-MOS, original"] - naturalness(after)
            row["words or syllables heard"], row["of"] = words_heard(case["text"], after, language)
        if (again := Path(f"{path}.again.wav")).exists():
            delays = delays_ms(before, soxr.resample(*soundfile.read(again, dtype="float32"), JUDGE_RATE_HZ))
            row["said again: mean offset, ms"], row["largest offset, ms"] = (
                np.mean(np.abs(delays)),
                max(map(abs, delays)),
            )
        print(case["name"], *(f"{value:.2f}" for value in list(row.values())[1:]))
        rows.append(row)
    for language, group in itertools.groupby(rows, lambda row: row.pop("language")):
        own = list(group)
        print(f"{language}, {len(own)} recordings: mean, largest")
        for key in own[0]:
            print(f"  {key}: {np.nanmean([row[key] for row in own]):.2f}, {np.nanmax([row[key] for row in own]):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    steps = parser.add_subparsers(required=True)
    making, scoring = steps.add_parser("make"), steps.add_parser("score")
    making.add_argument("speech", type=Path)
    making.add_argument("--speakers", type=int, default=10, help="of each language")
    making.add_argument("--again", metavar="VOICE")
    scoring.add_argument("--quick", action="store_true", help="without Distill-MOS and Whisper")
    for step, run in ((making, make), (scoring, score)):
        step.add_argument("folder", type=Path)
        step.set_defaults(run=run)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
