from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwamei.audio.clip import Clip
from hwamei.engines.kokoro.cloning.match.arrays import from_arrays, to_arrays
from hwamei.engines.kokoro.cloning.match.comparison import joined
from hwamei.engines.kokoro.cloning.match.conversion import Match, _steadied, converted, matched
from hwamei.engines.kokoro.cloning.match.envelope import cepstra, envelopes
from hwamei.engines.kokoro.cloning.match.frames import HOP, POINT_HZ, RATE_HZ
from hwamei.engines.kokoro.cloning.match.mapping import compared, described
from hwamei.engines.kokoro.cloning.match.pitch import track_pitch
from hwamei.engines.kokoro.cloning.match.prior import speaker_prior
from hwamei.engines.kokoro.cloning.match.recording import analysed
from hwamei.engines.kokoro.cloning.match.rendition import Rendition
from hwamei.job import Job
from support.made_speech import made_speech

FRAMES = 120


@cache
def source_and_match():
    samples = made_speech(3).samples
    pitch_hz = track_pitch(samples)
    features = np.random.default_rng(0).normal(size=(len(pitch_hz), 512)).astype(np.float32)
    rendition = Rendition(envelopes(samples, pitch_hz), pitch_hz, np.sign(pitch_hz) * 8, features)
    person = analysed(Clip(samples, 21_000), 10_000)
    return (
        samples[: FRAMES * HOP],
        rendition,
        matched(compared(rendition, person, speaker_prior(), same_words=True), Job()),
    )


def sound(cuts=(), match=None, frames=FRAMES):
    samples, rendition, own = source_and_match()
    curves = rendition.pitch_hz[:frames], rendition.energy[:frames], rendition.features[:frames]
    return np.concatenate(list(converted(np.split(samples[: frames * HOP], sorted(cuts)), *curves, match or own, 1)))


@settings(max_examples=10)
@given(st.lists(st.integers(0, FRAMES * HOP), min_size=1, max_size=8))
def test_blocks_give_the_sound_of_the_whole(cuts):
    assert np.abs(sound(cuts) - sound()).max() < 1e-4


@pytest.mark.parametrize("frames", [1, 2, 13, 14])
def test_a_very_short_sentence_keeps_its_length(frames):
    result = sound(frames=frames)
    assert len(result) == frames * HOP
    assert np.isfinite(result).all()


def test_sound_comes_out_within_a_fifth_of_a_second():
    samples, rendition, match = source_and_match()
    blocks = iter(np.split(samples, FRAMES))
    next(converted(blocks, rendition.pitch_hz, rendition.energy, rendition.features, match, 1))
    assert (FRAMES - len(list(blocks))) * HOP / RATE_HZ < 0.2


def test_only_narrow_and_fleeting_detail_above_the_bass_is_steadied():
    flicker, ripple = np.resize([1, -1], (20, 1)), np.resize([1, -1], len(POINT_HZ))
    left = np.abs(_steadied(flicker * ripple))[2:-2]
    assert left[:, POINT_HZ > 1200].max() < 0.15 and left[:, POINT_HZ < 500].min() > 0.99
    for kept in flicker + 0 * ripple, 0 * flicker + ripple:
        assert _steadied(kept) == pytest.approx(kept, abs=1e-4)


@cache
def comparison():
    samples, rendition, _ = source_and_match()
    return compared(rendition, analysed(Clip(samples, 21_000), 10_000), speaker_prior(), same_words=True)


@cache
def match_from_copies(count):
    return matched(joined([comparison()] * count), Job())


def test_much_speech_is_kept_in_bounded_space():
    sizes = [sum(array.nbytes for array in to_arrays(match_from_copies(count)).values()) for count in (24, 30)]
    assert sizes[0] == sizes[1] < 3.2e6


def test_frames_beyond_the_anchors_still_bring_the_fit_nearer():
    def error(match):
        description, pairs = described(comparison().rendition, match.baseline, speaker_prior()), comparison().pairs
        expected = match.mapping.expected(description, speaker_prior())[pairs.frames]
        return np.std(expected - cepstra(pairs.envelope, expected.shape[1]))

    assert len(match_from_copies(6).mapping.anchors) == 6 * len(comparison().pairs.frames)
    assert error(match_from_copies(30)) < error(match_from_copies(6)) < error(match_from_copies(1))


def test_a_stored_match_sounds_the_same(tmp_path):
    np.savez(tmp_path / "match.npz", **to_arrays(source_and_match()[2]))
    with np.load(tmp_path / "match.npz", allow_pickle=False) as arrays:
        assert np.array_equal(sound(match=from_arrays(Match, arrays)), sound())
