import numpy as np
import pytest
import soundfile

from hwamei.audio.clip import Clip
from hwamei.audio.contour import contour_of
from hwamei.audio.recording.interference import Timbre
from hwamei.audio.recording.speaker_filter import SpeakerFilter
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.studio.cloning.scripts import reading_script
from support.builtin_speech import builtin_speech
from support.made_speech import made_speech, with_noise

RATE_HZ = 16_000


def joined(*clips):
    return Clip(np.concatenate([clip.samples for clip in clips]), RATE_HZ)


def sift(held, source, limit_s=600):
    notices = []
    clips = list(SpeakerFilter(held, limit_s).segments(source, Job(on_notice=notices.append)))
    return clips, sum(clip.duration_s for clip in clips), " ".join(map(str, notices))


@pytest.fixture(scope="module")
def reading():
    return made_speech(64, RATE_HZ)


@pytest.fixture(scope="module")
def first(reading):
    return reading.between(20.013, 34)


def test_all_the_rest_of_one_reader_is_taken_and_cut_at_pauses(reading, first):
    clips, total_s, told = sift([first], reading)
    assert (round(total_s), told) == (50, "")
    assert max(clip.duration_s for clip in clips) <= 20
    assert not contour_of(clips[-1]).speech()[:3].any()


def test_speech_that_is_held_is_known_again_in_a_quieter_lossy_copy(reading, first, tmp_path):
    with soundfile.SoundFile(tmp_path / "copy.ogg", "w", RATE_HZ, 1) as copy:
        # Vorbis puts all of one write on the stack, which is small on Windows.
        for block in np.array_split(reading.samples[123:] / 4, 50):
            copy.write(block)
    assert sift([first, *sift([first], reading)[0]], tmp_path / "copy.ogg") == ([], 0, "")
    assert sift([first], first) == ([], 0, "")


def test_another_voice_is_left_out_also_on_a_second_look(reading, first):
    other = made_speech(15, RATE_HZ, pitch_hz=220, seed=1)
    interview = joined(reading.between(0, 40), other, reading.between(40, 64))
    clips, total_s, told = sift([first], interview)
    assert 42 < total_s < 53
    assert "left out for what sounds like another voice" in told
    assert sift([first, *clips], interview)[1] == 0


def on_another_microphone(clip):
    frequencies_hz = np.fft.rfftfreq(len(clip.samples), 1 / RATE_HZ)
    gain_db = np.interp(frequencies_hz, [0, 400, 1000, 2000, 3000], [0, -8, 6, -10, 4])
    return Clip(np.fft.irfft(np.fft.rfft(clip.samples) * 10 ** (gain_db / 20)).astype(np.float32), RATE_HZ)


def test_the_speaker_is_known_on_another_microphone_and_a_stranger_on_it_is_not(reading, first):
    own, other = (on_another_microphone(made_speech(24, RATE_HZ, pitch_hz, seed=1)) for pitch_hz in (120, 170))
    assert not Timbre.of(first).resembles(Timbre.of(own))
    pause = Clip(np.zeros(2 * RATE_HZ, np.float32), RATE_HZ)
    _, total_s, told = sift([first], joined(reading, pause, own))
    assert (total_s, told) == (pytest.approx(50 + 24, abs=1), "")
    _, total_s, told = sift([reading], joined(other, pause, own))
    assert 20 < total_s < 28
    assert "another voice" in told and "unlike" not in told


def test_a_reader_of_real_words_is_kept_and_another_is_refused():
    first, later = (builtin_speech("zf_xiaoxiao", text).resampled(RATE_HZ) for text in (reading_script("zh"), None))
    _, total_s, told = sift([first], joined(first, later))
    assert "another voice" not in told and total_s > 0.8 * later.duration_s
    with pytest.raises(InputError, match="sounds like another person"):
        sift([first], builtin_speech("zm_yunxi"))


def test_a_noisy_part_and_long_silence_are_left_out(reading, first):
    silence = Clip(np.zeros(5 * RATE_HZ, np.float32), RATE_HZ)
    _, total_s, told = sift([first], joined(reading, silence, with_noise(made_speech(15, RATE_HZ, seed=1), 8)))
    assert round(total_s) in (50, 51)
    assert "left out" in told


def test_a_short_recording_is_kept_whole_with_advice(first):
    _, total_s, told = sift([first], with_noise(made_speech(4, RATE_HZ, seed=1), 8))
    assert total_s == 4
    assert "background noise" in told and "only" not in told


@pytest.mark.parametrize("duration_s", [3, 8, 25])
def test_another_person_is_refused_however_short_the_recording_and_the_speaker_is_not(first, duration_s):
    with pytest.raises(InputError, match="sounds like another person"):
        sift([first], made_speech(duration_s, RATE_HZ, pitch_hz=190, seed=1))
    assert sift([first], made_speech(duration_s, RATE_HZ, seed=1))[1] == pytest.approx(duration_s, abs=1)


def test_a_second_voice_in_a_short_recording_is_left_out(first):
    pause = Clip(np.zeros(2 * RATE_HZ, np.float32), RATE_HZ)
    both = joined(made_speech(9, RATE_HZ, seed=1), pause, made_speech(6, RATE_HZ, pitch_hz=220, seed=2))
    _, total_s, told = sift([first], both)
    assert 8 < total_s < 10
    assert "another voice" in told


def test_what_is_past_the_limit_is_left_out(reading, first):
    _, total_s, told = sift([first], reading, limit_s=60)
    assert 26 <= total_s <= 46
    assert "at most 1 minutes" in told


@pytest.mark.parametrize("duration_s", [0, 0.1, 5, 30])
def test_a_recording_with_no_speech_is_refused(first, duration_s):
    with pytest.raises(InputError):
        sift([first], Clip(np.zeros(round(duration_s * RATE_HZ), np.float32), RATE_HZ))
