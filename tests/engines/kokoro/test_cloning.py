"""A stock voice that clones are not built on stands in for the person."""

from functools import cache

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from hwamei.audio.clip import Clip
from hwamei.engines.kokoro.cloning import enrol
from hwamei.engines.kokoro.cloning.base_style import range_octaves
from hwamei.engines.kokoro.cloning.match.frames import DB_PER_NEPER, POINT_HZ, RATE_HZ
from hwamei.engines.protocol import Reference, Speaker
from hwamei.job import Job
from hwamei.text.sentences.reader import read_sentences
from support.kokoro import distance, engine, frame_levels_db, heard, preset, sound_of
from support.made_speech import in_a_room, with_noise

SCRIPT = "My brother keeps a jar of fresh honey on the shelf, and we all enjoy it with warm toast on Sunday."
OTHER_WORDS = "Nobody could explain why the village clock had stopped at exactly a quarter past nine that night."
SENTENCE = "She found a small boat near the bridge, and rowed it home."
PERSON = "bf_isabella"


@cache
def take():
    return Clip(sound_of(SCRIPT, preset(PERSON), speed=0.85), RATE_HZ)


def enrolled(clip, transcript, bandwidth_hz=12_000):
    notices = []
    reference = Reference(clip, bandwidth_hz, "en", tuple(read_sentences(transcript)))
    return engine().enrol(reference, Job(on_notice=notices.append)), [str(notice) for notice in notices]


@cache
def enrolment():
    arrays, notices = enrolled(take(), SCRIPT)
    assert not notices
    return arrays


@cache
def clone_saying(text, likeness=1.0):
    return sound_of(text, Speaker(enrolment(), likeness=likeness))


@cache
def person_saying(text):
    return sound_of(text, preset(PERSON), speed=0.85)


def unlikeness(samples):
    return distance(samples, person_saying(SENTENCE))


def test_the_clone_is_nearer_to_the_person_the_higher_its_likeness():
    plain, half, full = (unlikeness(clone_saying(SENTENCE, likeness)) for likeness in (0.0, 0.5, 1.0))
    assert full < 0.9 * plain
    assert half < plain


def test_the_clone_has_the_pitch_range_and_pace_of_the_person():
    clone, person = heard(clone_saying(SENTENCE)), heard(take().samples)
    assert clone.centre_hz == pytest.approx(person.centre_hz, rel=0.06)
    assert range_octaves(clone.pitch_hz) == pytest.approx(range_octaves(person.pitch_hz), rel=0.3)
    assert len(clone_saying(SENTENCE)) == pytest.approx(len(person_saying(SENTENCE)), rel=0.15)


@pytest.mark.parametrize("text", [SENTENCE, "我们明天上午在公园门口见面。", "请把 email 发给 Michael 看一下。"])
def test_every_language_comes_at_the_same_level_and_pitch(text):
    samples = clone_saying(text)
    levels = frame_levels_db(samples)
    assert 10 * np.log10(np.mean(10 ** (levels[levels > -50] / 10))) == pytest.approx(-20, abs=3)
    assert heard(samples).centre_hz == pytest.approx(heard(take().samples).centre_hz, rel=0.1)


@pytest.mark.parametrize("transcript", [OTHER_WORDS, "Hello.", SCRIPT * 20])
def test_a_wrong_transcript_is_reported_and_left_out(transcript):
    arrays, notices = enrolled(take(), transcript)
    assert ["was not used" in notice for notice in notices] == [True]
    assert np.array_equal(arrays["match.mapping.weights"], without_transcript()["match.mapping.weights"])


def test_a_partly_wrong_transcript_is_reported_and_the_rest_is_used():
    arrays, notices = enrolled(take(), SCRIPT[:38] + OTHER_WORDS[38:])
    assert ["Part of the transcript" in notice for notice in notices] == [True]
    assert unlikeness(sound_of(SENTENCE, Speaker(arrays))) < unlikeness(clone_saying(SENTENCE, 0.0))


@cache
def without_transcript():
    arrays, notices = enrolled(take(), "")
    assert not notices
    return arrays


def test_a_clone_without_a_transcript_still_beats_an_equaliser():
    assert unlikeness(sound_of(SENTENCE, Speaker(without_transcript()))) < unlikeness(clone_saying(SENTENCE, 0.0))


def test_the_noise_of_a_recording_stays_out_of_the_pauses():
    samples = sound_of("Yes... I think so.", Speaker(enrolled(with_noise(take(), snr_db=20), SCRIPT)[0]))
    assert np.percentile(frame_levels_db(samples), 5) < -55


def test_a_clone_from_a_room_is_nearer_to_the_person_for_having_the_echo_taken_off(monkeypatch):
    cleared = enrolled(in_a_room(take()), SCRIPT)[0]
    monkeypatch.setattr(enrol, "dereverberated", lambda clip: clip)
    echoing = enrolled(in_a_room(take()), SCRIPT)[0]
    assert unlikeness(sound_of(SENTENCE, Speaker(cleared))) < unlikeness(sound_of(SENTENCE, Speaker(echoing)))


def test_a_telephone_recording_gives_a_clone_with_natural_treble():
    def treble_db(samples):
        recording = heard(samples)
        spectrum = DB_PER_NEPER * recording.envelope[recording.speech].mean(axis=0)
        return spectrum[(POINT_HZ > 4500) & (POINT_HZ < 10_000)].mean() - spectrum[POINT_HZ < 2500].mean()

    clone = sound_of(SENTENCE, Speaker(enrolled(take().resampled(8000), SCRIPT, 3800)[0]))
    assert treble_db(clone) == pytest.approx(treble_db(person_saying(SENTENCE)), abs=8)


def test_cloning_keeps_numpy_to_one_thread_so_that_a_busy_core_cannot_stall_it(monkeypatch):
    def thread_counts(*_):
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    monkeypatch.setattr(enrol, "enrol", thread_counts)
    with threadpool_limits(2):
        assert enrolled(take(), SCRIPT)[0] <= {1}
