import tracemalloc

import numpy as np
import pytest
import soxr

import hwamei
from hwamei.audio.loudness import loudness_lufs
from hwamei.job import Job
from support.decoded import decoded, sounding_spans_s
from support.made_speech import made_speech
from support.media import measured_lufs


def test_the_standards_own_tone_measures_what_it_should_and_pauses_do_not_count():
    tone = (10 ** (-23 / 20) * np.sin(2 * np.pi * 1000 * np.arange(48_000) / 48_000)).astype(np.float32)
    assert loudness_lufs([np.stack([tone, tone], axis=1)] * 2, 48_000) == pytest.approx(-23, abs=0.1)
    assert loudness_lufs([tone] * 10 + [tone / 30] * 5, 48_000) == pytest.approx(-26, abs=0.15)


@pytest.mark.parametrize(("suffix", "lufs"), [("wav", -14), ("wav", -30), ("mp3", -16), ("m4a", -16), ("opus", -16)])
def test_speech_reaches_the_loudness_without_clipping(tmp_path, suffix, lufs):
    clip, path = made_speech(4), tmp_path / f"a.{suffix}"
    hwamei.save([hwamei.Chunk(clip.samples, clip.rate_hz, 0, 0, 0)], path, loudness_lufs=lufs)

    saved = decoded(path)
    assert measured_lufs(path) == pytest.approx(lufs, abs=0.3)
    assert np.abs(soxr.resample(saved.samples, 1, 4)).max() < 10 ** (-1 / 20)
    assert list(tmp_path.iterdir()) == [path]


def test_levelling_moves_nothing_in_time(run_export):
    plain, level = (run_export("One two. [[pause 1s]] Three.", f"{n}.wav", loudness_lufs=n) for n in (None, -16))
    plain, level = decoded(plain.files[0]), decoded(level.files[0])
    assert len(level.samples) == len(plain.samples)
    assert np.array(sounding_spans_s(level)) == pytest.approx(np.array(sounding_spans_s(plain)), abs=0.001)


def test_silence_stays_silent_and_a_short_word_is_levelled(run_export):
    notices = []
    (path,) = run_export("[[pause 1s]]", job=Job(on_notice=notices.append), loudness_lufs=-14).files
    assert (decoded(path).samples.any(), notices) == (False, [])
    (path,) = run_export("Yes [[pause 0s]]", "short.wav", loudness_lufs=-30).files
    assert 0.02 < decoded(path).samples.max() < 0.1


def test_a_loudness_that_is_out_of_range_is_refused(tmp_path):
    with pytest.raises(hwamei.HwameiError, match="from -36 to -12"):
        hwamei.save([], tmp_path / "a.wav", loudness_lufs=float("nan"))


def test_levelled_speech_is_never_held_whole(run_export):
    run_export("Load.", "first.wav", loudness_lufs=-16)
    tracemalloc.start()
    try:
        (path,) = run_export("One two. [[pause 2s]] " * 20, loudness_lufs=-16).files
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < path.stat().st_size / 2
