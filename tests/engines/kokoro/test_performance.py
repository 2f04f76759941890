"""A performance's timing, pitch, pauses and loudness, measured in the sound of the real model."""

import functools
from dataclasses import replace

import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.engines.protocol import Delivery, Reference, Speaker
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.text.sentences.reader import read_sentences
from support.builtin_speech import builtin_speech
from support.kokoro import engine, frame_levels_db, preset
from support.performing import LINES, RATE_HZ, longest_pause_s, melody_match, odd_take, pitch_of


def measured(clip, text):
    sentences = tuple(read_sentences(text))
    return engine().measure_performances(Reference(clip, 11_000, sentences[0].language, sentences), Job())


@functools.cache
def performance_of(language):
    return measured(odd_take(language).clip, LINES[language])[0]


def said(text, speaker, performance, british=False, **delivery):
    (sentence,) = read_sentences(text, is_british=lambda _: british)
    blocks = list(engine().speak(sentence, speaker, Delivery(performance=performance, **delivery), Job()))
    return np.concatenate([block.samples for block in blocks]), blocks[0].words


def median_hz(samples):
    return np.nanmedian(pitch_of(samples))


@pytest.mark.parametrize(
    ("language", "voice"),
    [("en", "am_michael"), ("en", "bf_emma"), ("en", "af_heart"), ("zh", "zm_yunxi")],
)
def test_another_voice_takes_the_timing_and_melody_in_its_own_register(language, voice):
    take = odd_take(language)
    samples, words = said(LINES[language], preset(voice), performance_of(language), voice[0] == "b")
    plain, _ = said(LINES[language], preset(voice), None)
    assert melody_match(take.samples, samples) > 0.85
    assert melody_match(take.samples, plain) < 0.6
    assert abs(12 * np.log2(median_hz(samples) / median_hz(plain))) < 2.5
    assert longest_pause_s(samples) == pytest.approx(longest_pause_s(take.samples), abs=0.12)
    assert longest_pause_s(plain) < 0.3 < longest_pause_s(samples)
    starts_s = np.array([word.start_s for word in words]) - take.word_starts_s
    assert np.abs(starts_s - np.median(starts_s)).max() < 0.11


def test_a_clone_and_a_blend_follow_it_too():
    text = "Please bring the blue folder from my office. We shall need it for the meeting on Thursday."
    clip = builtin_speech("bm_george")
    clone = Speaker(engine().enrol(Reference(clip, 11_000, "en", tuple(read_sentences(text))), Job()))
    for speaker in (clone, Speaker(blend={"af_heart": 1, "am_puck": 1}, pitch_semitones=2)):
        assert melody_match(odd_take("en").samples, said(LINES["en"], speaker, performance_of("en"))[0]) > 0.85


def test_the_loudness_of_one_phrase_against_another_is_followed():
    def rise_db(gain):
        samples = odd_take("en").clip.samples.copy()
        samples[round(1.7 * RATE_HZ) :] *= gain  # From within its pause.
        performance = measured(Clip(samples, RATE_HZ), LINES["en"])[0]
        first, second = np.split(frame_levels_db(said(LINES["en"], preset("am_michael"), performance)[0]), [110])
        return np.percentile(second, 85) - np.percentile(first, 85)

    assert rise_db(4) - rise_db(1) == pytest.approx(12, abs=3)


def test_speed_and_pitch_apply_on_top_but_stress_and_mood_do_not():
    say = functools.partial(said, speaker=preset("am_michael"), performance=performance_of("en"))
    usual, _ = say(LINES["en"])
    assert len(say(LINES["en"], speed=2)[0]) == pytest.approx(len(usual) / 2, rel=0.02)
    assert 12 * np.log2(median_hz(say("[[pitch +4]]" + LINES["en"])[0]) / median_hz(usual)) == pytest.approx(4, abs=0.7)
    assert np.array_equal(say("[[mood sad]]" + LINES["en"].replace("boat", "*boat*").replace(".", "!"))[0], usual)


def test_each_sentence_has_its_own_part_and_the_pause_after_it():
    first, second = odd_take("en"), odd_take("en", "Nobody saw it again.")
    cough = np.sin(np.arange(RATE_HZ // 4) * 0.04) * np.random.default_rng(0).normal(0.05, 0.01, RATE_HZ // 4)
    gap = np.zeros(round(1.2 * RATE_HZ))
    clip = Clip(np.concatenate([cough, gap, first.samples, gap, second.samples]).astype(np.float32), RATE_HZ)
    performances = measured(clip, f"{LINES['en']} Nobody saw it again.")
    assert [each.pause_after_s for each in performances] == [pytest.approx(1.25, abs=0.25), None]
    assert melody_match(first.samples, said(LINES["en"], preset("am_puck"), performances[0])[0]) > 0.85
    assert melody_match(second.samples, said("Nobody saw it again.", preset("am_puck"), performances[1])[0]) > 0.85


@pytest.mark.parametrize(("language", "text"), [("en", "Really?"), ("en", "I."), ("zh", "好。")])
def test_a_lone_word(language, text):
    take = odd_take(language, text)
    samples, _ = said(text, preset({"en": "am_michael", "zh": "zm_yunxi"}[language]), measured(take.clip, text)[0])
    assert melody_match(take.samples, samples) > 0.85
    assert len(samples) / RATE_HZ == pytest.approx(len(take.samples) / RATE_HZ, abs=0.2)


@pytest.mark.parametrize("text", ["A.", "The [[little|very very small indeed]] boat sailed far away over the water."])
def test_a_reading_that_changed_since_is_still_said(text):
    samples, words = said(text, preset("am_michael"), replace(performance_of("en"), wording=""))
    assert np.isfinite(samples).all() and samples.std() > 0.005 and words


def test_a_recording_that_cannot_hold_the_text_is_refused():
    with pytest.raises(InputError, match="too short"):
        measured(odd_take("en", "Really?").clip, LINES["en"] * 3)
