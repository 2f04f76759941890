import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.audio.devices import tones
from support.made_speech import made_speech

RATE_HZ = 44_100


@pytest.mark.parametrize("late_s", [-0.13, -0.05, 0, 0.3, 0.7])
def test_a_start_tone_that_comes_late_is_cut_off_and_the_speech_is_whole(late_s):
    tone, speech = tones.tone(tones.START_HZ).resampled(RATE_HZ).samples, made_speech(2, RATE_HZ).samples
    lead = np.zeros(round((0.2 + late_s) * RATE_HZ))
    heard = np.concatenate([lead, tone / 10, np.zeros(RATE_HZ // 10), speech])[RATE_HZ // 5 :]
    noise = np.random.default_rng(0).normal(0, 1e-3, len(heard))
    kept = len(tones.after_start_tone(Clip((heard + noise).astype(np.float32), RATE_HZ)).samples)
    assert len(speech) <= kept <= len(speech) + RATE_HZ // 10


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(0),
        np.zeros(100),
        made_speech(2, RATE_HZ).samples,
        np.sin(2 * np.pi * 1568 * np.arange(99_999) / RATE_HZ),
    ],
    ids=["empty", "short", "speech", "whine"],
)
def test_a_take_without_the_tone_is_left_whole(samples):
    take = Clip(samples.astype(np.float32), RATE_HZ)
    assert tones.after_start_tone(take) is take
