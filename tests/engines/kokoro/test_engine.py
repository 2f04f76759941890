"""Built-in voices, on the real model."""

import numpy as np
import pytest

from hwamei.engines.kokoro import INFO, passages
from hwamei.engines.kokoro.base_voices import TABLE, base_voices
from hwamei.engines.protocol import Delivery, Speaker
from hwamei.errors import EngineError, UnknownVoiceError
from hwamei.job import Job
from hwamei.text.sentences.reader import read_sentences
from support.kokoro import blocks_of, engine, frame_levels_db, heard, preset, sound_of, synthesizer

RATE_HZ = 24_000
HEART, YUNXI = preset("af_heart"), preset("zm_yunxi")


def pitch_hz(samples):
    """The median over loud stretches, by autocorrelation."""
    stretches = [part for part in samples[: len(samples) // 1200 * 1200].reshape(-1, 1200) if part.std() > 0.08]
    periods = [50 + np.correlate(part, part, "full")[1249:1600].argmax() for part in stretches]
    return RATE_HZ / np.median(periods)


def treble_db(samples):
    power = np.abs(np.fft.rfft(samples)) ** 2
    return 10 * np.log10(power[len(power) // 3 :].sum() / power[: len(power) // 12].sum())


def test_the_table_holds_every_preset_and_is_small():
    assert len(base_voices()) == 54
    assert {voice.id for voice in INFO.presets} == {name for name in base_voices() if name[0] in "abz"}
    assert len({voice.name for voice in INFO.presets}) == len(INFO.presets)
    assert TABLE.stat().st_size < 2e6


@pytest.mark.parametrize(("speaker", "text"), [(HEART, "Fresh fish is what she likes."), (YUNXI, "四个孩子去上课。")])
def test_speech_is_level_and_has_little_silence_at_its_ends(speaker, text):
    blocks = blocks_of(text, speaker)
    levels_db = frame_levels_db(np.concatenate([block.samples for block in blocks]))
    audible = np.flatnonzero(levels_db > -55)
    assert 10 * np.log10(np.mean(10 ** (levels_db[audible] / 10))) == pytest.approx(-20, abs=2.5)
    assert 0 < audible[0] <= 10
    assert 0 < len(levels_db) - 1 - audible[-1] <= 16
    remaining_s = [sum(len(later.samples) for later in blocks[index + 1 :]) / RATE_HZ for index in range(len(blocks))]
    assert [block.remaining_s for block in blocks] == pytest.approx(remaining_s)


@pytest.mark.parametrize(("speaker", "text"), [(HEART, "A"), (HEART, "8"), (YUNXI, "啊"), (YUNXI, "是"), (YUNXI, "的")])
def test_one_character_is_audible(speaker, text):
    assert np.sum(frame_levels_db(sound_of(text, speaker)) > -32) >= 6


def test_word_times_follow_the_sound():
    text = "Sam, she said; go… 21 more."
    blocks = blocks_of(text, HEART, speed=0.8)
    words, levels_db = blocks[0].words, frame_levels_db(np.concatenate([block.samples for block in blocks]))
    assert [text[word.start : word.end] for word in words] == ["Sam", "she", "said", "go", "21", "more"]
    assert not any(block.words for block in blocks[1:])
    edges_s = [edge for word in words for edge in (word.start_s, word.end_s)]
    assert edges_s == sorted(edges_s)
    is_in_word = np.zeros(len(levels_db), bool)
    for word in words:
        frames = slice(round(word.start_s * 80), round(word.end_s * 80))
        assert np.mean(levels_db[frames] > -50) > 0.7
        is_in_word[frames] = True
    assert np.mean(is_in_word[levels_db > -35]) > 0.95


def test_urgency_changes_the_blocks_and_only_the_seed_changes_the_sound():
    text = "The tide is coming in."
    urgent, calm = (blocks_of(text, HEART, urgent=urgent) for urgent in (True, False))
    assert len(urgent[0].samples) < len(calm[0].samples)
    sound = np.concatenate([block.samples for block in urgent])
    assert np.abs(sound - np.concatenate([block.samples for block in calm])).max() < 1e-5
    assert np.abs(sound - sound_of(text, HEART, seed=2**63 - 1)).max() > 1e-3


def test_pitch_brightness_and_blends_do_what_they_say():
    text = "We were all on our way."
    plain = sound_of(text, HEART)
    changed = sound_of(text, preset("af_heart", pitch_semitones=-4, brightness=1))
    assert 12 * np.log2(pitch_hz(changed) / pitch_hz(plain)) == pytest.approx(-4, abs=0.7)
    assert treble_db(changed) - treble_db(plain) > 4
    blended = pitch_hz(sound_of(text, Speaker(blend={"af_heart": 2, "am_onyx": 2})))
    assert 1.1 * base_voices()["am_onyx"].pitch_hz < blended < 0.9 * pitch_hz(plain)


@pytest.mark.parametrize(("speaker", "text"), [(HEART, "Put the kettle on, will you?"), (YUNXI, "他把窗户关上了。")])
def test_speeds_are_true(speaker, text):
    speeds = [1, 0.9, *INFO.speed_limits]
    lengths = [speed * len(sound_of(text, speaker, speed=speed)) for speed in speeds]
    assert lengths == pytest.approx([lengths[0]] * len(speeds), rel=0.035)


@pytest.mark.parametrize(
    ("speaker", "text"), [(HEART, "I never said that we were leaving today."), (YUNXI, "我从来没有说过今天要走。")]
)
def test_a_take_has_its_own_rhythm_and_melody_in_the_same_voice_and_time(speaker, text):
    takes = [blocks_of(f"[[take {take}]]{text}", speaker) for take in (1, 2, 3)]
    sounds = [np.concatenate([block.samples for block in blocks]) for blocks in takes]
    assert np.array_equal(sounds[1], sound_of(f"[[take 2]]{text}", speaker))
    starts_s = [np.array([word.start_s for word in blocks[0].words]) for blocks in takes]
    curves_hz = [heard(sound).pitch_hz for sound in sounds]
    melodies = [word_semitones(curve_hz, blocks[0].words) for curve_hz, blocks in zip(curves_hz, takes, strict=True)]
    heights = [12 * np.log2(np.median(curve_hz[curve_hz > 0])) for curve_hz in curves_hz]
    for one, other in (0, 1), (0, 2), (1, 2):
        assert np.abs(starts_s[one] - starts_s[other]).max() >= 0.05
        assert np.abs(melodies[one] - melodies[other]).mean() > 0.7
        assert len(sounds[one]) == pytest.approx(len(sounds[other]), rel=0.04)
        assert abs(heights[one] - heights[other]) < 2


def word_semitones(curve_hz, words):
    middles = [40 * (word.start_s + word.end_s) for word in words]
    return 12 * np.log2(np.interp(middles, np.flatnonzero(curve_hz), curve_hz[curve_hz > 0]))


def test_a_sentence_past_the_limit_is_said_in_parts(monkeypatch):
    monkeypatch.setattr(passages, "MAX_PHONEMES", 16)
    blocks = blocks_of("Red green, blue gold.", HEART)
    duration_s = sum(len(block.samples) for block in blocks) / RATE_HZ
    assert [word.start for word in blocks[0].words] == [0, 4, 11, 16]
    assert duration_s - 0.3 < blocks[0].words[-1].end_s <= duration_s


@pytest.mark.parametrize("blend", [{}, {"af_heart": 0}, {"nobody": 1}])
def test_a_blend_of_nothing_is_refused(blend):
    with pytest.raises(UnknownVoiceError):
        next(engine().speak(next(read_sentences("Hi.")), Speaker(blend=blend), Delivery(), Job()))


@pytest.mark.parametrize("phonemes", ["a" * 511, "a☃"])
def test_phonemes_that_the_graph_cannot_take_are_refused(phonemes):
    with pytest.raises(EngineError):
        synthesizer().token_ids(phonemes)


@pytest.mark.parametrize("speaker", [HEART, YUNXI])
def test_slow_speech_opens_with_its_first_word(speaker):
    blocks = blocks_of("So we go.", speaker, speed=0.5)
    assert blocks[0].words[0].start_s < 0.15
