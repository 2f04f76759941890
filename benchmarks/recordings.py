"""Measures the preparation of recordings on real speech: repairs, advice, and the search through a long file.

    python benchmarks/recordings.py FOLDER [--long | --sift | --verify | --music FOLDER]

FOLDER holds one FLAC file per speaker, such as utterances of LibriSpeech. For --sift and --verify it holds a
folder per language, and in each a folder of utterances per speaker.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import zlib
from collections import defaultdict
from collections.abc import Callable
from itertools import cycle, pairwise, product
from pathlib import Path

import numpy as np
import psutil

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import FRAME_S, contour_of
from hwamei.audio.files.decode import decode, open_sound
from hwamei.audio.files.encode import FileEncoder
from hwamei.audio.recording.assess import assess
from hwamei.audio.recording.clean import clean
from hwamei.audio.recording.excerpt import read_excerpt
from hwamei.audio.recording.interference import Timbre
from hwamei.audio.recording.speaker_filter import SpeakerFilter
from hwamei.job import Job

Damage = Callable[[Clip], Samples]


def with_noise(snr_db: float, slope: float) -> Damage:
    """Adds noise. `slope` is 0 for white noise and 0.5 for pink."""

    def damage(clip: Clip) -> Samples:
        count = len(clip.samples)
        shape = np.maximum(np.fft.rfftfreq(count, 1 / clip.rate_hz), 100) ** -slope
        noise = np.fft.irfft(np.fft.rfft(np.random.default_rng(0).normal(size=count)) * shape, count)
        return np.asarray(clip.samples + noise * clip.samples.std() / noise.std() / 10 ** (snr_db / 20), np.float32)

    return damage


def clipped_by_12_db(clip: Clip) -> Samples:
    return np.clip(clip.samples * 4 / np.abs(clip.samples).max(), -1, 1)


DAMAGES: dict[str, Damage] = {
    "white noise at 20 dB": with_noise(20, 0),
    "white noise at 10 dB": with_noise(10, 0),
    "pink noise at 20 dB": with_noise(20, 0.5),
    "pink noise at 10 dB": with_noise(10, 0.5),
    "clipped by 12 dB": clipped_by_12_db,
}


def fidelity_db(samples: Samples, original: Samples) -> float:
    """Returns the scale-invariant signal-to-distortion ratio at the best alignment. Trimmed speech counts as lost."""
    size = 2 ** (len(samples) + len(original)).bit_length()
    overlap = np.fft.irfft(np.fft.rfft(original, size) * np.fft.rfft(samples, size).conj()).max()
    share = overlap**2 / np.square(samples, dtype=float).sum() / np.square(original, dtype=float).sum()
    return float(10 * np.log10(share / (1 - share)))


def measure_repairs(clips: list[Clip]) -> None:
    print(f"As recorded, {sum(bool(assess(clip).advice) for clip in clips)} of {len(clips)} speakers get advice.")
    # Cleaned first, so that the removal of a recording's own rumble is not scored as distortion.
    originals = [clean(clip) for clip in clips[::6]]
    for name, damage in DAMAGES.items():
        rows = []
        for original in originals:
            damaged = Clip(damage(original), original.rate_hz)
            before_db, after_db = (fidelity_db(clip.samples, original.samples) for clip in (damaged, clean(damaged)))
            rows.append((before_db, after_db, bool(assess(damaged).advice)))
        before_db, after_db, advised = np.mean(rows, axis=0)
        print(f"{name}: {before_db:.1f} dB, cleaned {after_db:.1f} dB; advice for {advised:.0%} of {len(rows)}")


def measure_interference(clips: list[Clip], tunes: list[Clip]) -> None:
    def level(clip: Clip) -> Samples:
        samples = clip.resampled(16_000).samples
        return samples / samples.std() / 20

    def report(name: str, words: str, mixes: list[Samples]) -> None:
        count = sum(words in str(list(map(str, assess(Clip(mix, 16_000)).advice))) for mix in mixes)
        print(f"{name}: {count} of {len(mixes)} are told of {words}")

    voices, music = [level(clip.between(0, 15)) for clip in clips], [level(tune) for tune in tunes]
    for words in ("more than one speaker", "music"):
        report("alone", words, voices)
    mixes = [np.concatenate([one[: 8 * 16_000], other[16_000 : 6 * 16_000]]) for one, other in pairwise(voices)]
    report("8 s of one speaker and 5 s of another", "more than one speaker", mixes)
    for below_db in (10, 20):
        pairs = zip(voices, cycle(music))
        mixes = [voice + np.resize(tune, len(voice)) * 10 ** (-below_db / 20) for voice, tune in pairs]
        report(f"music {below_db} dB under the speech", "music", mixes)


def on_another_microphone(samples: Samples, seed: int) -> Samples:
    """Applies a tone curve that wanders by 5 dB, at 16 kHz."""
    mel = np.log1p(np.fft.rfftfreq(len(samples), 1 / 16_000) / 700)
    gain_db = np.interp(mel, np.linspace(0, mel[-1], 12), np.random.default_rng(seed).normal(0, 5, 12))
    changed = np.fft.irfft(np.fft.rfft(samples) * 10 ** (gain_db / 20), len(samples))
    return np.asarray(changed * samples.std() / changed.std(), np.float32).clip(-1, 1)


def measure_sifting(folder: Path) -> None:
    rate_hz, gap = 16_000, np.zeros(8_000, np.float32)

    def reading(speaker: Path) -> Samples:
        files = [path for path in sorted(speaker.iterdir()) if path.suffix != ".txt"]
        samples = np.concatenate([decode(path).resampled(rate_hz).samples for path in files])[: 120 * rate_hz]
        return samples / samples.std() / 20

    def kept(samples: Samples, first: Clip) -> np.ndarray:
        """With the pauses masked, since leaving them out loses nothing."""
        is_kept, content = np.zeros(len(samples), bool), samples.tobytes()
        for clip in (first, *SpeakerFilter([first], 600).segments(Clip(samples, rate_hz), Job())):
            start = content.index(clip.samples.tobytes()) // samples.itemsize
            is_kept[start : start + len(clip.samples)] = True
        speech = contour_of(Clip(samples, rate_hz)).speech().repeat(round(FRAME_S * rate_hz))
        return np.ma.array(is_kept, mask=~np.resize(speech, len(samples)))

    for language in sorted(folder.iterdir()):
        readings = {speaker.name: reading(speaker).clip(-1, 1) for speaker in sorted(language.iterdir())}
        for (name, own), (_, other) in pairwise([*readings.items(), next(iter(readings.items()))]):
            alone = kept(own, read_excerpt(Clip(own, rate_hz), None, Job()))
            pairs = zip(np.split(own[: 80 * rate_hz], 4), np.split(other[: 40 * rate_hz], 4), strict=True)
            parts = [part for mine, theirs in pairs for part in (mine, gap, theirs, gap)]
            role = np.concatenate([np.full(len(part), index % 4) for index, part in enumerate(parts)])
            mixed = kept(np.concatenate(parts), Clip(own[: 14 * rate_hz], rate_hz))
            half = len(own) // 2
            moved = np.concatenate([own[:half], gap, on_another_microphone(own[half:], zlib.crc32(name.encode()))])
            after_move = kept(moved, Clip(own[: 14 * rate_hz], rate_hz))[half:]
            print(
                f"{name}: alone {alone.mean():.0%} kept; on another microphone {after_move.mean():.0%}; "
                f"alternating {mixed[role == 0].mean():.0%}, "
                f"and {mixed[role == 2].mean():.0%} of the other speaker"
            )


def measure_verification(folder: Path) -> None:
    """Checks each speaker's later utterances against the first 14 s of everyone with their language."""
    accepted: dict[str, list[bool]] = defaultdict(list)
    for language in sorted(folder.iterdir()):
        firsts, trials = {}, []
        for speaker in sorted(language.iterdir()):
            files = [path for path in sorted(speaker.iterdir()) if path.suffix != ".txt"][:12]
            utterances, first = [decode(path).resampled(16_000) for path in files], np.zeros(0, np.float32)
            while len(utterances) > 1 and len(first) < 14 * 16_000:
                first = np.concatenate([first, utterances.pop(0).samples])
            firsts[speaker] = Timbre.of(Clip(first, 16_000).between(0, 16))
            for clip in (each.between(0, 20) for each in utterances if each.duration_s >= 3):
                moved = Clip(on_another_microphone(clip.samples, len(trials)), 16_000)
                trials.append((speaker, Timbre.of(clip), Timbre.of(moved)))
        for (owner, first_timbre), (speaker, timbre, moved_timbre) in product(firsts.items(), trials):
            is_same = first_timbre.is_same_speaker(timbre)
            accepted["own" if speaker == owner else "strangers"].append(is_same)
            if speaker == owner:
                accepted["own, on another microphone"].append(first_timbre.is_same_speaker(moved_timbre))
            elif first_timbre.pitch_gap_semitones(firsts[speaker]) < 3:
                accepted["strangers within 3 semitones"].append(is_same)
    for name, verdicts in accepted.items():
        print(f"{name}: {sum(verdicts)} of {len(verdicts)} accepted")


def measure_long_file(clips: list[Clip]) -> None:
    speech = np.concatenate([clip.resampled(48_000).samples for clip in clips])[: 600 * 48_000]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "two hours.flac")
        with FileEncoder(path, "flac", 48_000) as encoder:
            for _ in range(7200 * 48_000 // len(speech)):
                encoder.write(speech)
        # A process of its own, whose memory is not that of the speech held here.
        subprocess.run([sys.executable, __file__, path, "--search"], check=True)


def search(path: Path) -> None:
    started_s = time.process_time()
    with open_sound(path) as sound:
        duration_s = sum(map(len, sound.blocks())) / sound.rate_hz
    decoding_s = time.process_time() - started_s
    process, sizes_bytes = psutil.Process(), []
    excerpt = read_excerpt(path, None, Job(lambda _: sizes_bytes.append(process.memory_info().rss)))
    search_s = time.process_time() - started_s - decoding_s
    print(
        f"{excerpt.duration_s:.1f} s out of {duration_s / 3600:.1f} h: {search_s:.0f} CPU-s, "
        f"{search_s / decoding_s:.1f} times plain decoding, in {max(sizes_bytes) / 1e6:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path, metavar="FOLDER")
    parser.add_argument("--long", action="store_true", help="search two hours of speech instead")
    parser.add_argument("--sift", action="store_true", help="measure how much of a long recording is kept instead")
    parser.add_argument("--verify", action="store_true", help="measure the check of a recording's speaker instead")
    parser.add_argument("--music", type=Path, help="a folder of Ogg files: measure the advice on music and speakers")
    parser.add_argument("--search", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.search:
        search(arguments.path)
        return
    if arguments.sift or arguments.verify:
        (measure_sifting if arguments.sift else measure_verification)(arguments.path)
        return
    clips = [decode(path) for path in sorted(arguments.path.glob("*.flac"))]
    if arguments.music:
        tunes = [decode(path, 15, 30) for path in sorted(arguments.music.rglob("*.ogg"))]
        measure_interference(clips, [tune for tune in tunes if tune.duration_s >= 15])
    else:
        (measure_long_file if arguments.long else measure_repairs)(clips)


if __name__ == "__main__":
    main()
