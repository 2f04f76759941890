"""Checks Hwamei against public test sets and real speakers, which are too large to keep in the repository.

    python benchmarks/public_data.py DATA

DATA holds text/cpp, text/sentence-boundaries, engines/zipvoice-luxtts, formats and speech. The exit status is 1 if any
check fails.
"""

import argparse
import difflib
import json
import re
import sys
from pathlib import Path

import numpy as np
import soundfile
from recordings import fidelity_db

from hwamei.audio.channels import to_mono
from hwamei.audio.clip import Clip
from hwamei.audio.files.decode import decode
from hwamei.audio.recording.assess import assess
from hwamei.audio.recording.clean import clean
from hwamei.audio.recording.speaker_filter import SpeakerFilter
from hwamei.engines.lux.features import RATE_HZ, griffin_lim, log_mel
from hwamei.engines.lux.tokens import Tokenizer
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.recognition.recogniser import MODEL_ID, Recogniser
from hwamei.system import paths
from hwamei.text.mandarin.syllables import parse_syllable
from hwamei.text.sentences.reader import read_sentences


def a_tenth_of_cpp_is_read_right(data: Path) -> None:
    folder = data / "text" / "cpp"
    sentences, labels = ((folder / name).read_text("utf-8").splitlines()[::10] for name in ("dev.sent", "dev.lb"))
    right = 0
    for marked, label in zip(sentences, labels, strict=True):
        offset = marked.index("▁")
        words = [word for sentence in read_sentences(marked.replace("▁", ""), "zh") for word in sentence.words]
        found = [word.pinyin[offset - word.start :][:1] for word in words if word.start <= offset < word.end]
        right += (parse_syllable(label),) in found
    assert right / len(labels) >= 0.96, f"{right} of {len(labels)}"


def sentences_end_as_the_golden_rules_say(data: Path) -> None:
    for path in _files(data / "text" / "sentence-boundaries", "*.jsonl"):
        for rule in map(json.loads, path.read_text("utf-8").splitlines()):
            assert [sentence.text for sentence in read_sentences(rule["text"])] == rule["sentences"], rule["text"]


def luxtts_has_ids_for_every_syllable(data: Path) -> None:
    folder = data / "engines" / "zipvoice-luxtts"
    tokenizer, (hello,) = Tokenizer(folder / "tokens.txt"), read_sentences("你好")
    assert tokenizer.ids([*tokenizer.tokens(hello.words)[:-1], " ", "ˈ", "ɡ"]) == [276, 220, 218, 181, 3, 120, 66]
    for syllable in (folder / "pinyin.txt").read_text("utf-8").split():
        parts = tokenizer.parts(syllable if syllable[-1].isdigit() else f"{syllable}5")
        assert len(tokenizer.ids(parts)) == len(parts) and parts[-1].rstrip("5")[-1] == syllable[-1], syllable


def format_samples_decode_and_agree_with_libsndfile(data: Path) -> None:
    samples = _files(data / "formats", "*/*.*")
    assert len(samples) >= 30
    for path in samples:
        clip = decode(path)
        assert np.abs(clip.samples).max() > 0, path.name
        if path.suffix in (".wav", ".flac"):
            expected, rate_hz = soundfile.read(path, dtype="float32", always_2d=True)
            assert clip.rate_hz == rate_hz, path.name
            np.testing.assert_allclose(clip.samples, to_mono(expected, rate_hz), atol=1e-3, err_msg=path.name)


def speakers_lose_no_speech_and_are_seldom_warned(data: Path) -> None:
    clips = [decode(path) for path in _files(data / "speech" / "single", "*")[::10]]
    assert sum(bool(assess(clip).advice) for clip in clips) <= 2
    # The difference between neighbouring samples leaves out the rumble that cleaning is meant to remove.
    for clip in clips:
        assert fidelity_db(np.diff(clean(clip).samples), np.diff(clip.samples)) > 15


def speakers_are_kept_through_a_change_of_microphone(data: Path) -> None:
    for speaker in _files(data / "speech" / "long" / "zh", "commonvoice-*"):
        parts = [decode(path).resampled(16_000).samples for path in _files(speaker, "*.mp3")[-12:]]
        whole, notices = Clip(np.concatenate(parts), 16_000), list[Message]()
        list(SpeakerFilter([whole.between(0, 14)], 600).segments(whole, Job(on_notice=notices.append)))
        assert not any("another voice" in str(notice) for notice in notices), speaker.name


def speakers_are_understood_even_after_griffin_lim(data: Path) -> None:
    store = ModelStore(paths.models_folder())
    store.install(MODEL_ID, Job())
    for speaker in ("en/vctk-p228", "zh/aishell1-S0150"):
        path = _files(data / "speech" / speaker, "*.txt")[2]
        rebuilt = griffin_lim(log_mel(decode(path.with_suffix(".wav")).resampled(RATE_HZ).samples), Job())
        transcript = Recogniser(store, 0, Job()).transcribe(Clip(rebuilt, RATE_HZ), Job())
        said, heard = (re.sub(r"\W", "", text.lower()) for text in (path.read_text("utf-8"), transcript.text))
        assert transcript.language == speaker[:2] and difflib.SequenceMatcher(None, said, heard).ratio() > 0.85, heard


def _files(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern)) or sys.exit(f"{folder} holds no {pattern}")


CHECKS = (
    a_tenth_of_cpp_is_read_right,
    sentences_end_as_the_golden_rules_say,
    luxtts_has_ids_for_every_syllable,
    format_samples_decode_and_agree_with_libsndfile,
    speakers_lose_no_speech_and_are_seldom_warned,
    speakers_are_kept_through_a_change_of_microphone,
    speakers_are_understood_even_after_griffin_lim,
)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_folder", type=Path)
    data, status = parser.parse_args().data_folder, 0
    for check in CHECKS:
        try:
            check(data)
            print(f"ok      {check.__name__}")
        except AssertionError as error:
            print(f"FAILED  {check.__name__}: {error}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
