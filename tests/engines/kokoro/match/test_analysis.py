import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.engines.kokoro.cloning.match.envelope import envelopes, levels_db
from hwamei.engines.kokoro.cloning.match.frames import DB_PER_NEPER, HOP, POINT_HZ, RATE_HZ
from hwamei.engines.kokoro.cloning.match.pitch import track_pitch
from hwamei.engines.kokoro.cloning.match.recording import analysed, talking_frames
from hwamei.errors import InputError
from support.made_speech import made_speech, with_noise


def resonances(frequency_hz):
    return 0.1 + sum(1 / np.hypot(1, (frequency_hz - formant) / 300) for formant in (700, 2400))


def vowel(pitch_hz):
    """Its power per hertz follows `resonances` at any pitch. `pitch_hz` has one value per frame."""
    phase = 2 * np.pi * np.cumsum(np.repeat(pitch_hz, HOP)) / RATE_HZ
    harmonics = np.arange(1, 6000 // pitch_hz.max())
    amplitudes = resonances(harmonics * pitch_hz.mean()) * np.sqrt(pitch_hz.mean()) / 500
    return (amplitudes @ np.cos(np.outer(harmonics, phase))).astype(np.float32)


@pytest.mark.parametrize("centre_hz", [70, 120, 220, 450])
def test_pitch_follows_a_glide_in_noise(centre_hz):
    wanted = centre_hz * np.linspace(0.9, 1.1, 80)
    found = track_pitch(with_noise(Clip(vowel(wanted), RATE_HZ), snr_db=10).samples)
    assert found[3:-3] == pytest.approx(wanted[3:-3], rel=0.02)


@pytest.mark.parametrize("pitch_hz", [80, 130, 250])
def test_envelope_and_level_do_not_depend_on_pitch(pitch_hz):
    pitch = np.full(20, pitch_hz, np.float32)
    samples = vowel(pitch)
    envelope = envelopes(samples, pitch)[4:-4]
    band = (POINT_HZ > 300) & (POINT_HZ < 5000)
    error_db = DB_PER_NEPER * (envelope - np.log(resonances(POINT_HZ)))[:, band]
    assert np.abs(error_db - error_db.mean()).max() < 1.5
    assert levels_db(envelope) == pytest.approx(20 * np.log10(samples.std()), abs=1)


def test_a_quiet_take_is_analysed_like_a_loud_one():
    clip = made_speech(3)
    loud, quiet = (analysed(Clip(clip.samples * gain, clip.rate_hz), 12_000) for gain in (1, 0.03))
    assert np.array_equal(loud.speech, quiet.speech)
    assert np.abs(loud.envelope - quiet.envelope).max() < 0.01


@pytest.mark.parametrize("level", [0, 0.1])
def test_a_recording_without_pitch_is_refused(level):
    samples = np.random.default_rng(0).normal(0, level, 3 * RATE_HZ).astype(np.float32)
    with pytest.raises(InputError, match="whisper"):
        analysed(Clip(samples, RATE_HZ), 12_000)


def test_no_pitch_is_so_low_that_kokoro_would_take_it_for_unvoiced():
    pitch_hz = track_pitch(vowel(np.linspace(75, 55, 160)))
    assert 60 < pitch_hz[pitch_hz > 0].min() < 65


def test_digital_silence_is_not_taken_for_the_noise():
    clip = with_noise(made_speech(4), snr_db=30)
    padded = Clip(np.pad(clip.samples, RATE_HZ), RATE_HZ)
    plain_db, padded_db = levels_db(np.stack([analysed(take, 12_000).noise for take in (clip, padded)]))
    assert padded_db == pytest.approx(plain_db, abs=4)


def test_talking_time_counts_closures_but_not_pauses():
    speech = np.repeat([False, True, False, True, False, True], [30, 20, 5, 20, 40, 10])
    assert talking_frames(speech) == pytest.approx(55, abs=1)
