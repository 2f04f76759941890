"""The shipped student, against the generator that taught it."""

import numpy as np
import pytest

from hwamei.engines.kokoro import INFO
from hwamei.engines.kokoro.cloning.match.envelope import envelopes, is_speech
from hwamei.engines.kokoro.cloning.match.frames import DB_PER_NEPER, POINT_HZ, smoothed
from hwamei.engines.kokoro.cloning.match.pitch import track_pitch
from hwamei.engines.kokoro.finishing import levelling_gain
from hwamei.engines.kokoro.layout import CALIBRATION_PHONEMES, TIMBRE_SIZE
from hwamei.engines.kokoro.vocoders import fast
from hwamei.engines.kokoro.voicing import Blend
from hwamei.engines.registry import checked_options
from hwamei.errors import Cancelled
from hwamei.job import Job
from support import kokoro


def decoded(voice, phonemes):
    synthesizer, style = kokoro.synthesizer(), Blend({voice: 1}).style("en", len(phonemes))
    prosody = synthesizer.prosody(synthesizer.timing(synthesizer.token_ids(phonemes), style), style)
    return synthesizer.decode(prosody, style), prosody.pitch_hz, style


@pytest.fixture(scope="module")
def score():
    return decoded("am_michael", "wi wɜɹ ˈɔl ˌɔn ˌWəɹ wˈA.")


@pytest.fixture(scope="module")
def generator():
    return kokoro.synthesizer().differentiable(Job())


def sound(features, pitch_hz, style, **choices):
    blocks = kokoro.synthesizer().generate(features, pitch_hz, style, job=Job(), **choices)
    return np.concatenate(list(blocks))


@pytest.mark.parametrize("block_frames", [1, 7, 50])
def test_the_size_of_the_blocks_does_not_change_the_samples(score, monkeypatch, block_frames):
    whole = sound(*score)
    monkeypatch.setattr(fast, "_BLOCK_FRAMES", block_frames)
    assert np.abs(whole).max() > 0.05
    np.testing.assert_allclose(sound(*score), whole, atol=1e-5)
    np.testing.assert_allclose(sound(*score, frames=range(33, 61), urgent=True), whole[33 * 300 : 61 * 300], atol=1e-5)


def test_a_spare_core_changes_no_sample_and_stops_with_the_job(score):
    features, pitch_hz, style = score
    sentence, job = fast.VocoderInput(features, pitch_hz, style[:TIMBRE_SIZE], 0), Job()
    alone, helped = (fast.FastVocoder(threads=n).blocks(sentence, range(len(features)), True, job) for n in (1, 2))
    for _ in range(2):
        np.testing.assert_array_equal(next(helped), next(alone))
    job.cancel()
    with pytest.raises(Cancelled):
        next(helped)


def test_no_urgent_block_outlasts_the_sound_before_it(score):
    features, pitch_hz, style = score
    long_score = np.tile(features, (8, 1)), np.tile(pitch_hz, 8), style
    lengths = list(map(len, kokoro.synthesizer().generate(*long_score, job=Job(), urgent=True)))
    assert len(lengths) > 5
    assert np.all(lengths[1:] <= np.cumsum(lengths)[:-1])


@pytest.mark.parametrize("centre_hz", [70, 130, 250, 390])
def test_it_speaks_at_any_pitch(score, centre_hz):
    features, pitch_hz, style = score
    heard_hz = track_pitch(sound(features, np.where(pitch_hz > 60, centre_hz, 0), style))
    assert np.median(heard_hz[heard_hz > 0]) == pytest.approx(centre_hz, rel=0.02)


@pytest.mark.parametrize(
    ("voice", "phonemes"), [("bf_emma", "ʃi sˈɛlz fɹˈɛʃ fˈɪʃ."), ("zm_yunxi", "wo↓ ɕja↓ŋ ꭧʰɨ→ ʂwei↗ʨjau↓.")]
)
def test_its_spectrum_follows_the_generators_up_to_the_top(generator, voice, phonemes):
    features, pitch_hz, style = decoded(voice, phonemes)
    timbre, source = style[:TIMBRE_SIZE], generator.source.spectrum(pitch_hz, 0)
    ordinary = decoded(voice, CALIBRATION_PHONEMES["zh" if voice[0] == "z" else "en"])
    statistics = generator.statistics(*ordinary[:2], timbre, Job())
    quick = sound(features, pitch_hz, style)
    full = generator.sound(features, source, timbre, statistics, range(len(features)), Job())
    quick, full = (samples * levelling_gain(samples) for samples in (quick, full))  # As the engine does.
    pitch_hz = track_pitch(full)
    ours, theirs = envelopes(quick, pitch_hz), envelopes(full, pitch_hz)
    # Smoothed, because two draws of the same noise differ by as much from frame to frame.
    errors_db = DB_PER_NEPER * smoothed(ours - theirs, (1,) * 5)[is_speech(theirs)]
    for band in (POINT_HZ < 4000, (POINT_HZ > 4000) & (POINT_HZ < 8000), (POINT_HZ > 8000) & (POINT_HZ < 11_500)):
        assert abs(errors_db[:, band].mean()) < 2.5
        assert np.abs(errors_db[:, band]).mean() < 4.5


@pytest.mark.parametrize("choice", ["auto", "fast", "full"])
def test_a_choice_of_vocoder_is_accepted_and_changes_nothing(choice):
    assert checked_options(INFO, {"vocoder": choice}) == checked_options(INFO, {})


def test_the_weights_are_small():
    assert fast.GRAPH.stat().st_size < 15e6
