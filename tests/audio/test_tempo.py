import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwamei.audio.tempo import stretched

RATE_HZ = 24_000
TONE = (0.5 * np.sin(2 * np.pi * 200 * np.arange(2 * RATE_HZ) / RATE_HZ)).astype(np.float32)


@pytest.mark.parametrize("speed", [0.25, 0.5, 0.8, 1, 1.3, 2, 4])
def test_tempo_changes_and_pitch_does_not(speed):
    result = np.concatenate(list(stretched(np.array_split(TONE, 7), RATE_HZ, speed)))
    assert len(result) == round(len(TONE) / speed)
    assert np.abs(np.fft.rfft(result)).argmax() * RATE_HZ / len(result) == pytest.approx(200, abs=2)
    assert np.abs(np.diff(result[: len(result) * 9 // 10])).max() < 0.04


@pytest.mark.parametrize("speed", [0.25, 0.5, 2, 4])
def test_the_first_and_last_sounds_are_kept(speed):
    sound = TONE.copy()
    sound[RATE_HZ // 5 : -RATE_HZ // 5] = 0
    result = np.concatenate(list(stretched([sound], RATE_HZ, speed)))
    for half in np.array_split(result, 2):
        assert np.square(half).sum() * speed == pytest.approx(np.square(sound).sum() / 2, rel=0.3)


def test_sound_comes_out_while_more_goes_in():
    assert len(next(stretched(itertools.repeat(TONE[:6_000]), RATE_HZ, 1.5))) > 0


@settings(max_examples=30)
@given(st.lists(st.integers(0, 3_000), max_size=5), st.floats(0.25, 4))
def test_the_length_is_exact_for_any_blocks(lengths, speed):
    blocks = [TONE[:length] for length in lengths]
    assert sum(map(len, stretched(blocks, RATE_HZ, speed))) == round(sum(lengths) / speed)
