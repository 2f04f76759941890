"""The real Whisper, on speech that the real Kokoro makes."""

import difflib
import re

import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.engines.lux.features import RATE_HZ, griffin_lim, log_mel
from hwamei.errors import Cancelled
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.recognition.recogniser import MODEL_ID, Recogniser
from hwamei.studio.core import Studio
from hwamei.system import paths
from support.builtin_speech import SPEAKERS, TEXTS, builtin_speech
from support.speaking import speak

ENGLISH = "My sister keeps bees behind the house."
CHINESE = "我们明天一起去学校。"


@pytest.fixture(scope="module")
def recogniser():
    store = ModelStore(paths.models_folder())
    store.install(MODEL_ID, Job())
    return Recogniser(store, 0, Job())


@pytest.fixture(scope="module")
def spoken(tmp_path_factory):
    studio = Studio(tmp_path_factory.mktemp("home"))
    return {
        text: np.concatenate([chunk.samples for chunk in speak(studio, text, job=Job()) if not chunk.is_pause])
        for text in (ENGLISH, CHINESE)
    }


def tune(duration_s):
    times_s = np.arange(duration_s * 24000) / 24000
    notes = np.take([0, 4, 7, 12, 7, 5, 2, 0], (2 * times_s).astype(int), mode="wrap")
    phase = 2 * np.pi * np.cumsum(220 * 2 ** (notes / 12)) / 24000
    return 0.2 * sum(np.sin(number * phase) / number for number in range(1, 5)) * np.exp(-3 * (times_s % 0.5))


def silence(duration_s):
    return np.zeros(round(duration_s * 24000), np.float32)


@pytest.mark.parametrize("greedy", [False, True])
def test_quiet_chinese_is_detected_and_written_in_simplified_characters(recogniser, spoken, greedy):
    transcript = recogniser.transcribe(Clip(spoken[CHINESE] / 100, 24000), Job(), greedy=greedy)
    assert (transcript.text, transcript.language) == (CHINESE, "zh")
    assert [word.text[0] for word in transcript.words] == list(CHINESE[:-1])


def test_words_are_timed_across_windows(recogniser, spoken):
    speech = spoken[ENGLISH]
    length_s = len(speech) / 24000
    clip = Clip(np.concatenate([silence(1), speech, silence(28 - length_s), speech]), 24000)
    transcript = recogniser.transcribe(clip, Job())
    assert (transcript.text.lower(), transcript.language) == (f"{ENGLISH} {ENGLISH}".lower(), "en")
    first, second = transcript.words[:7], transcript.words[7:]
    times_s = [first[0].start_s, first[-1].end_s, second[0].start_s, second[-1].end_s]
    assert times_s == pytest.approx([1, 1 + length_s, 29, 29 + length_s], abs=0.3)


@pytest.mark.parametrize(
    ("samples", "language"),
    [
        (silence(0), None),
        (silence(3), None),
        (silence(3) + np.nan, None),
        (np.random.default_rng(0).normal(0, 0.1, 96000), "zh"),
        (np.sin(np.arange(96000) / 12) * (np.arange(96000) % 8000 < 4000), None),
        (tune(10), None),
    ],
    ids=["empty", "silence", "not a number", "noise", "beeps", "music"],
)
def test_no_words_are_made_up(recogniser, samples, language):
    transcript = recogniser.transcribe(Clip(samples.astype(np.float32), 24000), Job(), language)
    assert (transcript.text, transcript.words) == ("", ())


def test_it_can_be_cancelled(recogniser, spoken):
    job = Job(on_progress=lambda _: job.cancel())
    with pytest.raises(Cancelled):
        recogniser.transcribe(Clip(spoken[ENGLISH], 24000), job)


@pytest.mark.parametrize("speaker", ["bm_george", "zf_xiaoxiao"])
def test_speech_is_understood_even_after_griffin_lim(recogniser, speaker):
    rebuilt = griffin_lim(log_mel(builtin_speech(speaker).resampled(RATE_HZ).samples), Job())
    transcript, language = recogniser.transcribe(Clip(rebuilt, RATE_HZ), Job()), SPEAKERS[speaker]
    said, heard = (re.sub(r"\W", "", text.lower()) for text in (TEXTS[language], transcript.text))
    assert transcript.language == language
    assert difflib.SequenceMatcher(None, said, heard).ratio() > 0.85
