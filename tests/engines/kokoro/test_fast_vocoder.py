"""The shipped student, against the generator that taught it."""

import numpy as np
import pytest

from hwamei.engines.kokoro import preparation
from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.cloning.match.envelope import envelopes, is_speech
from hwamei.engines.kokoro.cloning.match.frames import DB_PER_NEPER, POINT_HZ, smoothed
from hwamei.engines.kokoro.cloning.match.pitch import track_pitch
from hwamei.engines.kokoro.vocoders import fast
from hwamei.job import Job
from support import kokoro

FULL = {"vocoder": "full"}


@pytest.fixture(scope="module")
def score():
    synthesizer, style = kokoro.synthesizer(), base_voices()["am_michael"].style(30)
    prosody = synthesizer.prosody(synthesizer.timing(synthesizer.token_ids("wi wɜɹ ˈɔl ˌɔn ˌWəɹ wˈA."), style), style)
    return synthesizer.decode(prosody, style), prosody.pitch_hz, style


def sound(features, pitch_hz, style, **choices):
    blocks = kokoro.synthesizer().generate(features, pitch_hz, style, fast.FastVocoder(), job=Job(), **choices)
    return np.concatenate(list(blocks))


@pytest.mark.parametrize("block_frames", [1, 7, 50])
def test_the_size_of_the_blocks_does_not_change_the_samples(score, monkeypatch, block_frames):
    whole = sound(*score)
    monkeypatch.setattr(fast, "_BLOCK_FRAMES", block_frames)
    assert np.abs(whole).max() > 0.05
    np.testing.assert_allclose(sound(*score), whole, atol=1e-5)
    np.testing.assert_allclose(sound(*score, frames=range(33, 61), urgent=True), whole[33 * 300 : 61 * 300], atol=1e-5)


def test_no_urgent_block_outlasts_the_sound_before_it(score):
    features, pitch_hz, style = score
    long_score = np.tile(features, (8, 1)), np.tile(pitch_hz, 8), style
    lengths = list(map(len, kokoro.synthesizer().generate(*long_score, fast.FastVocoder(), job=Job(), urgent=True)))
    assert len(lengths) > 5
    assert np.all(lengths[1:] <= np.cumsum(lengths)[:-1])


@pytest.mark.parametrize("centre_hz", [70, 130, 250, 390])
def test_it_speaks_at_any_pitch(score, centre_hz):
    features, pitch_hz, style = score
    heard_hz = track_pitch(sound(features, np.where(pitch_hz > 60, centre_hz, 0), style))
    assert np.median(heard_hz[heard_hz > 0]) == pytest.approx(centre_hz, rel=0.02)


@pytest.mark.parametrize(("voice", "text"), [("bf_emma", "She sells fresh fish."), ("zm_yunxi", "我想吃四个水饺。")])
def test_its_spectrum_follows_the_generators_up_to_the_top(voice, text):
    quick, full = (kokoro.sound_of(text, kokoro.preset(voice), options=options) for options in ({}, FULL))
    assert len(quick) == len(full) and not np.array_equal(quick, full)
    pitch_hz = track_pitch(full)
    ours, theirs = envelopes(quick, pitch_hz), envelopes(full, pitch_hz)
    # Smoothed, because two draws of the same noise differ by as much from frame to frame.
    errors_db = DB_PER_NEPER * smoothed(ours - theirs, (1,) * 5)[is_speech(theirs)]
    for band in (POINT_HZ < 4000, (POINT_HZ > 4000) & (POINT_HZ < 8000), (POINT_HZ > 8000) & (POINT_HZ < 11_500)):
        assert abs(errors_db[:, band].mean()) < 2.5
        assert np.abs(errors_db[:, band]).mean() < 4.5


@pytest.mark.parametrize(("full_cost", "same_as", "offered"), [(0.1, "full", {"vocoder": "fast"}), (0.6, "fast", {})])
def test_auto_is_full_unless_the_machine_is_too_slow(monkeypatch, full_cost, same_as, offered):
    monkeypatch.setattr(kokoro.synthesizer(), "full_cost", full_cost)
    auto, chosen = (
        kokoro.sound_of("Yes.", kokoro.preset("bf_emma"), options={"vocoder": v}) for v in ("auto", same_as)
    )
    np.testing.assert_array_equal(auto, chosen)
    assert kokoro.engine().quicker_options({"vocoder": "auto"}) == offered
    assert kokoro.engine().quicker_options(FULL) == {}
    assert kokoro.engine().resolved_options({"vocoder": "auto"}) == {"vocoder": same_as}
    assert kokoro.engine().resolved_options(FULL) == FULL


def test_each_machine_is_timed_once_even_if_it_shares_its_folders(monkeypatch):
    costs = iter([0.1, 0.9])
    monkeypatch.setattr(preparation, "_measured_cost", lambda *_: next(costs))
    for name, expected in ("desktop", 0.1), ("desktop", 0.1), ("laptop", 0.9), ("laptop", 0.9):
        monkeypatch.setattr("platform.node", lambda name=name: name)
        assert preparation.generator_cost(kokoro.store(), Job()) == expected


def test_the_weights_are_small():
    assert fast.GRAPH.stat().st_size < 15e6
