import tracemalloc

import numpy as np
import pytest
import soundfile

from hwamei.audio.clip import Clip
from hwamei.audio.recording import excerpt as reference
from hwamei.audio.recording.excerpt import read_excerpt, survey
from hwamei.errors import Cancelled, InputError
from hwamei.job import Job
from support.made_speech import made_speech, with_noise

RATE_HZ = 16_000


def speech(duration_s, seed=0):
    return made_speech(duration_s, RATE_HZ, seed=seed).samples


def clip_of(*parts):
    return Clip(np.concatenate(parts).astype(np.float32), RATE_HZ)


def times_s(duration_s):
    return np.arange(duration_s * RATE_HZ) / RATE_HZ


def noise(duration_s, level, top_hz=RATE_HZ):
    white = np.random.default_rng(1).normal(size=duration_s * RATE_HZ)
    shaped = np.fft.irfft(np.fft.rfft(white) / np.hypot(1, (np.fft.rfftfreq(len(white), 1 / RATE_HZ) / top_hz) ** 4))
    return shaped * level / shaped.std()


def music(duration_s):
    """Plucked notes, two a second."""
    note_s = times_s(1)[: RATE_HZ // 2]
    pitches_hz = 220 * 2 ** (np.random.default_rng(2).integers(0, 12, 2 * duration_s) / 12)
    notes = [sum(np.sin(2 * np.pi * pitch * n * note_s) / n for n in range(1, 7)) for pitch in pitches_hz]
    return 0.2 * (np.array(notes) * np.exp(-5 * note_s)).ravel()


@pytest.mark.parametrize("duration_s", [3, 14, 20])
def test_a_take_is_kept_whole(duration_s):
    take = clip_of(speech(duration_s))
    np.testing.assert_array_equal(read_excerpt(take, None, Job()).samples, take.samples)


def test_all_the_speech_of_a_take_is_kept_when_only_silence_makes_it_long():
    start_s, end_s = survey(clip_of(noise(9, 1e-4), speech(18), noise(9, 1e-4)), Job()).best_s
    assert 8.5 < start_s < 9.1
    assert 26.6 < end_s < 27.6


def test_a_few_words_amid_silence_are_not_called_too_short():
    assert read_excerpt(clip_of(noise(15, 1e-4), speech(2), noise(15, 1e-4)), None, Job()).duration_s >= 3


@pytest.mark.parametrize("gain", [1, 0.003])
def test_the_clear_speech_is_chosen_and_cut_at_pauses(gain):
    noisy = with_noise(clip_of(speech(20, seed=1)), 12).samples
    clipped = np.clip(speech(20, seed=2) * 8, -1, 1)
    recording = clip_of(music(20), noisy, np.zeros(5 * RATE_HZ), speech(25), clipped, noise(20, 0.1))
    recording = Clip(recording.samples * gain, RATE_HZ)
    start_s, end_s = survey(recording, Job()).best_s
    assert 44 < start_s < end_s < 70.2
    assert 11 <= end_s - start_s <= 17
    for cut_s in (start_s, end_s):
        assert np.abs(recording.between(cut_s - 0.05, cut_s + 0.05).samples).max() < 0.005 * gain


def test_a_long_file_is_read_in_little_memory_and_gives_the_same_as_its_samples(tmp_path):
    dull = with_noise(clip_of(speech(30, seed=1)), 10).samples
    recording = clip_of(np.tile(dull, 16), speech(20), np.tile(dull, 4))
    soundfile.write(tmp_path / "long.wav", recording.samples, RATE_HZ, "FLOAT")
    progress = []
    tracemalloc.start()
    found = survey(tmp_path / "long.wav", Job(progress.append))
    stretch = read_excerpt(tmp_path / "long.wav", found.best_s, Job())
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < recording.samples.nbytes / 2
    assert 479.5 < found.best_s[0] < found.best_s[1] < 500.5
    np.testing.assert_array_equal(stretch.samples, recording.between(*found.best_s).samples)
    assert found.duration_s == progress[-1].done == progress[-1].total == 620
    assert 10_000 <= len(found.peaks) <= 20_000
    assert found.peaks.max() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (np.zeros(0), "only 0.0 s long"),
        (speech(2.9), "only 2.9 s long"),
        (np.zeros(5 * RATE_HZ), "is silent"),
        (np.zeros(40 * RATE_HZ), "is silent"),
        (np.full(5 * RATE_HZ, 0.3), "is silent"),
        (noise(10, 0.1), "only noise"),
        (noise(40, 0.1), "only noise"),
        (noise(10, 0.1, top_hz=100), "only noise"),
        (noise(10, 0.1, top_hz=600) * (np.sin(18 * times_s(10)) > 0), "only noise"),
        (0.1 * np.sign(np.sin(2 * np.pi * 100 * times_s(10))) + noise(10, 0.003), "only noise"),
        (np.concatenate([speech(0.6), noise(9, 1e-4)]), "almost no speech"),
    ],
    ids=["empty", "short", "zeros", "long zeros", "offset", "hiss", "long hiss", "rumble", "bursts", "hum", "a word"],
)
def test_what_cannot_make_a_voice_is_refused_with_the_cause(samples, cause):
    with pytest.raises(InputError, match=cause):
        read_excerpt(clip_of(samples), None, Job())


@pytest.mark.parametrize("span_s", [(0, 2), (5, 1), (-1, 5), (0, 31), (0, float("nan")), (9, 14), (20, 30)], ids=str)
def test_an_impossible_selection_is_refused(span_s):
    with pytest.raises(InputError, match="part"):
        read_excerpt(clip_of(speech(10)), span_s, Job())


def test_a_float_recording_past_full_scale_is_brought_back_unclipped():
    loud = clip_of(speech(4) * 30_000)
    np.testing.assert_allclose(read_excerpt(loud, None, Job()).samples, speech(4) * 2, atol=2e-3)


@pytest.mark.parametrize("name", ["a.flac", "a.wav"])
def test_a_recording_past_the_limit_is_refused_before_it_is_read(tmp_path, monkeypatch, name):
    monkeypatch.setattr(reference, "LONGEST_RECORDING_S", 10)
    soundfile.write(tmp_path / name, np.zeros(80 * 8_000), 8_000)
    progress = []
    with pytest.raises(InputError, match="longer than"):
        survey(tmp_path / name, Job(progress.append))
    assert progress == []


def test_a_survey_can_be_cancelled():
    job = Job(lambda progress: job.cancel())
    with pytest.raises(Cancelled):
        survey(clip_of(speech(10)), job)
