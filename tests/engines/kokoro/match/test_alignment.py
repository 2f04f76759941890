import numpy as np
import pytest

from hwamei.engines.kokoro.cloning.match.alignment import paired, warping_path
from hwamei.engines.kokoro.cloning.match.envelope import cosine_basis
from hwamei.engines.kokoro.cloning.match.frames import POINT_HZ, WIDEBAND_POINTS, smoothed
from hwamei.engines.kokoro.cloning.match.recording import AnalysedRecording


def reading(seed, count=500):
    """Envelopes that wander as those of speech do. The seed stands for the words."""
    cepstra = smoothed(np.random.default_rng(seed).normal(0, 8, (count, 16)).astype(np.float32), (1, 2, 3, 2, 1))
    return cepstra @ cosine_basis(len(POINT_HZ), 16).T


def pairs_of(source, target, same_words=True):
    recording = AnalysedRecording(target, np.full(len(target), 100, np.float32), np.ones(len(target), bool), 7600)
    return paired(source, np.ones(len(source), bool), recording, same_words=same_words)


def test_the_path_passes_every_frame_in_order():
    rows, columns = warping_path(np.random.default_rng(0).random((40, 55), np.float32))
    assert (rows[0], columns[0], rows[-1], columns[-1]) == (0, 0, 39, 54)
    assert set(zip(np.diff(rows), np.diff(columns), strict=True)) <= {(0, 1), (1, 0), (1, 1)}


def test_another_voice_at_an_uneven_pace_is_paired_sound_by_sound():
    source = reading(1)
    voice = 1.3 * source + np.linspace(2, -2, len(POINT_HZ), dtype=np.float32)
    pairs = pairs_of(source, np.repeat(voice, np.where(np.arange(500) % 200 < 100, 1, 2), axis=0))
    assert pairs.agreement > 0.95
    assert np.median(np.abs(pairs.envelope - voice[:, :WIDEBAND_POINTS])) < 0.01


def test_other_words_are_noticed():
    assert pairs_of(reading(1), reading(2)).agreement < 0.15


def test_a_stretch_of_other_words_spoils_only_itself():
    source = reading(1)
    pairs = pairs_of(source, np.vstack([source[:300], reading(2, 200)]))
    assert pairs.agreement == pytest.approx(0.6, abs=0.15)
    assert np.median(np.abs(pairs.envelope[:250] - source[:250, :WIDEBAND_POINTS])) < 0.01


def test_words_that_were_never_said_are_passed_over():
    source = reading(1, 800)
    pairs = pairs_of(source, source[:400])
    assert pairs.agreement > 0.85
    assert np.median(np.abs(pairs.envelope[:350] - source[:350, :WIDEBAND_POINTS])) < 0.01


def test_without_the_words_sounds_are_found_in_any_order():
    source = reading(1)
    pairs = pairs_of(source, np.roll(source, 200, axis=0), same_words=False)
    wanted = source[:, :WIDEBAND_POINTS]
    assert np.std(pairs.envelope - wanted) < 0.6 * np.std(wanted)
