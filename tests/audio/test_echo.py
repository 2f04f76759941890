import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.audio.recording.echo import dereverberated
from support.made_speech import in_a_room, made_speech


def power_db(samples):
    return 10 * np.log10(np.mean(np.square(samples)))


@pytest.mark.parametrize("rate_hz", [8_000, 16_000, 44_100])
def test_the_echo_in_the_pauses_falls_and_the_speech_stays(rate_hz):
    dry = made_speech(8, rate_hz)
    heard = in_a_room(dry)
    cleared = dereverberated(heard)
    span = rate_hz // 10
    is_pause = np.convolve(np.abs(dry.samples) > 1e-3, np.ones(span), "same") == 0
    assert (cleared.rate_hz, cleared.samples.shape, cleared.samples.dtype) == (rate_hz, dry.samples.shape, np.float32)
    assert power_db(cleared.samples[is_pause]) < power_db(heard.samples[is_pause]) - 3
    assert power_db(cleared.samples) == pytest.approx(power_db(dry.samples), abs=1.5)


def test_speech_without_echo_keeps_its_colour():
    def octaves_db(clip):
        power = np.square(np.abs(np.fft.rfft(clip.samples)))
        levels = 10 * np.log10(np.add.reduceat(power, len(power) // 2 ** np.arange(6, 0, -1)))
        return levels - levels.mean()

    dry = made_speech(8, 16_000)
    assert octaves_db(dereverberated(dry)) == pytest.approx(octaves_db(dry), abs=2)


def test_the_level_makes_no_difference():
    heard = in_a_room(made_speech(4, 8_000))
    quiet = dereverberated(Clip(heard.samples / 1024, heard.rate_hz))
    assert 1024 * quiet.samples == pytest.approx(dereverberated(heard).samples, abs=1e-4)


@pytest.mark.parametrize(
    "samples", [np.zeros(8_000), np.eye(1, 8_000, 7_999)[0], np.sin(np.arange(8_000)), np.ones(300)]
)
def test_silence_a_click_a_tone_and_a_scrap_give_finite_sound(samples):
    cleared = dereverberated(Clip(samples.astype(np.float32), 8_000)).samples
    assert len(cleared) == len(samples) and np.isfinite(cleared).all()
