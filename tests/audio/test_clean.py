import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.audio.recording.assess import assess
from hwamei.audio.recording.clean import SPEECH_LEVEL_DB, clean
from support.builtin_speech import SPEAKERS, builtin_speech
from support.made_speech import made_speech, with_noise

# Faded out, because a take that ends in the middle of a vowel is faded by the cleaning.
SPEECH = made_speech(10, 16_000)
SPEECH.samples[-1_600:] *= np.linspace(1, 0, 1_600)


def changed(samples):
    return Clip(samples.astype(np.float32), SPEECH.rate_hz)


def fidelity_db(clip, original=SPEECH):
    """How far the original stands above what differs from it, whatever the trim and the gain."""
    size = 2 ** (len(clip.samples) + len(original.samples)).bit_length()
    products = np.fft.irfft(np.fft.rfft(original.samples, size) * np.fft.rfft(clip.samples, size).conj(), size)
    likeness = products.max() ** 2 / np.square(clip.samples, dtype=float).sum() / np.square(original.samples).sum()
    return 10 * np.log10(likeness / max(1 - likeness, 1e-9))


def advice_on(clip):
    return " ".join(map(str, assess(clip).advice))


def test_a_good_recording_gets_no_advice_and_only_a_new_level():
    assert assess(SPEECH).advice == ()
    cleaned = clean(SPEECH)
    assert fidelity_db(cleaned) > 35
    assert 20 * np.log10(cleaned.samples.std()) == pytest.approx(SPEECH_LEVEL_DB, abs=1.5)
    assert (cleaned.rate_hz, cleaned.samples.dtype) == (SPEECH.rate_hz, np.float32)


@pytest.mark.parametrize("recording", [SPEECH, with_noise(SPEECH, 10)], ids=["clean", "noisy"])
@pytest.mark.parametrize("gain_db", [-44, -30, 6])
def test_the_level_of_a_recording_makes_no_difference(recording, gain_db):
    other = changed(recording.samples * 10 ** (gain_db / 20))
    np.testing.assert_allclose(clean(other).samples, clean(recording).samples, atol=1e-3)
    assert assess(other).advice == assess(recording).advice


def test_silence_clicks_and_an_offset_are_trimmed_but_no_speech():
    room = np.random.default_rng(0).normal(0, 1e-4, 3 * SPEECH.rate_hz)
    room[24_000:24_020] = 0.9
    cleaned = clean(changed(np.concatenate([room, SPEECH.samples, room]) + 0.05))
    assert cleaned.duration_s == pytest.approx(10.2, abs=0.4)
    assert fidelity_db(cleaned) > 35


@pytest.mark.parametrize(("snr_db", "least_gain_db"), [(20, 3), (10, 6)])
def test_noise_is_measured_and_turned_down(snr_db, least_gain_db):
    noisy = with_noise(SPEECH, snr_db)
    assert assess(noisy).snr_db == pytest.approx(snr_db, abs=2.5)
    assert ("background noise" in advice_on(noisy)) == (snr_db == 10)
    assert fidelity_db(clean(noisy)) > snr_db + least_gain_db


def test_slight_noise_is_left_alone():
    noisy = with_noise(SPEECH, 30)
    assert fidelity_db(clean(noisy), noisy) > 35


def test_digital_silence_does_not_hide_the_noise():
    padded = changed(np.pad(with_noise(SPEECH, 10).samples, 2 * SPEECH.rate_hz))
    assert assess(padded).snr_db == pytest.approx(10, abs=2.5)


def test_clipping_is_named_and_repaired_at_any_level():
    clipped = changed(0.3 * np.clip(SPEECH.samples * 5, -1, 1))
    assert "too loud" in advice_on(clipped)
    assert "too loud" in advice_on(clipped.resampled(22_050))
    assert fidelity_db(clean(clipped)) > fidelity_db(clipped) + 3
    assert np.abs(clean(clipped).samples).max() < 1


def test_clipping_of_spoken_words_is_repaired_after_resampling():
    original = builtin_speech("bm_george").resampled(SPEECH.rate_hz)
    clipped = changed(np.clip(original.samples * 4 / np.abs(original.samples).max(), -1, 1)).resampled(22_050)
    original = original.resampled(22_050)
    assert fidelity_db(clean(clipped), original) > fidelity_db(clipped, original) + 4


def test_a_recording_that_only_touches_full_scale_is_not_called_clipped():
    assert advice_on(changed(SPEECH.samples / np.abs(SPEECH.samples).max())) == ""


def test_a_telephone_call_is_recognised_at_any_rate():
    call = SPEECH.resampled(8_000).resampled(48_000)
    assert assess(call).bandwidth_hz == pytest.approx(4_000, abs=250)
    assert "telephone" in advice_on(call)
    assert "telephone" not in advice_on(with_noise(SPEECH, 3))


def test_a_second_speaker_is_named_wherever_the_turn_falls():
    one, other = made_speech(9, 16_000).samples, made_speech(5, 16_000, pitch_hz=210, seed=1).samples
    for cut in (0, len(one) // 2, len(one)):
        assert "more than one speaker" in advice_on(changed(np.concatenate([one[:cut], other, one[cut:]])))


def test_music_under_the_speech_is_named_but_hum_is_not():
    times_s = np.arange(len(SPEECH.samples)) / SPEECH.rate_hz

    def with_tones(pitch_hz):
        tones = sum(np.sin(2 * np.pi * pitch_hz * ratio * times_s) for ratio in (1, 1.26, 1.5, 2, 3))
        return changed(SPEECH.samples + 0.1 * SPEECH.samples.std() * tones)

    assert "music" in advice_on(with_tones(262 * 2 ** (times_s // 0.9 * 5 % 12 / 12)))
    assert "music" not in advice_on(with_tones(200))


def test_too_little_speech_is_named():
    assert "only 3 s of speech" in advice_on(SPEECH.between(0, 4))


@pytest.mark.parametrize("sample_count", [0, 5, 16_000])
def test_nothing_breaks_on_silence(sample_count):
    silence = changed(np.zeros(sample_count))
    assert "No speech" in advice_on(silence)
    assert not clean(silence).samples.any()


@pytest.mark.parametrize("speaker", SPEAKERS)
def test_spoken_words_lose_no_speech_and_get_no_warning_but_of_their_length(speaker):
    clip = builtin_speech(speaker)
    assert [str(advice) for advice in assess(clip).advice if "s of speech" not in str(advice)] == []
    # The difference between neighbouring samples leaves out the rumble that cleaning is meant to remove.
    assert fidelity_db(changed(np.diff(clean(clip).samples)), changed(np.diff(clip.samples))) > 15
