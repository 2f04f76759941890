"""Tones, questions, directions and speed, measured in the sound of the real model."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.cloning.match.pitch import track_pitch
from hwamei.engines.kokoro.finishing import finished, levelling_gain
from hwamei.engines.kokoro.melody.intonation import is_list_item
from hwamei.engines.kokoro.melody.phrases import phrases_of
from hwamei.engines.kokoro.melody.planner import Planner
from hwamei.engines.kokoro.melody.questions import is_yes_no
from hwamei.engines.kokoro.passages import passages
from hwamei.engines.kokoro.phonemes import phonemize
from hwamei.engines.kokoro.voicing import Blend
from hwamei.engines.protocol import Delivery
from hwamei.job import Job
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import Direction
from support.kokoro import engine, frame_levels_db, preset, synthesizer

HEART, MICHAEL, YUNXI, XIAOYI = "af_heart", "am_michael", "zm_yunxi", "zf_xiaoyi"


@dataclass
class Said:
    samples: np.ndarray
    semitones: np.ndarray
    """Above the middle of the voice, for each frame. NaN where it is unvoiced or faint."""
    words: dict

    @property
    def duration_s(self):
        return len(self.samples) / 24_000

    @property
    def curve(self):
        return self.semitones[np.isfinite(self.semitones)]

    @property
    def ending(self):
        return np.median(self.curve[-6:])

    @property
    def range_semitones(self):
        """Between the quartiles, because the pitch heard in a creak is a matter of chance."""
        return np.ptp(np.percentile(self.curve, [25, 75]))

    @property
    def level_db(self):
        return 20 * np.log10(self.samples.std())

    @property
    def longest_pause_s(self):
        return np.diff(np.flatnonzero(frame_levels_db(self.samples) > -45)).max() / 80

    def word(self, text):
        start, stop = (round(80 * time_s) for time_s in self.words[text])
        return Said(self.samples[300 * start : 300 * stop], self.semitones[start:stop], {})


def say(text, voice, directed="", direction=None, is_heading=False, **delivery):
    """`direction` applies to the words in the part `directed`, or to all."""
    (sentence,) = read_sentences(text)
    start = text.index(directed)
    span = range(start, start + len(directed or text))
    words = [
        replace(word, direction=direction) if direction and word.start in span else word for word in sentence.words
    ]
    sentence = replace(sentence, words=tuple(words), is_heading=is_heading)
    blocks = list(engine().speak(sentence, preset(voice), Delivery(**delivery), Job()))
    samples = np.concatenate([block.samples for block in blocks])
    pitch_hz, levels_db = track_pitch(samples), frame_levels_db(samples)
    pitch_hz = np.where((pitch_hz > 0) & (levels_db > levels_db.max() - 22), pitch_hz, np.nan)
    times = {text[word.start : word.end]: (word.start_s, word.end_s) for word in blocks[0].words}
    return Said(samples, 12 * np.log2(pitch_hz / base_voices()[voice].pitch_hz), times)


def passage_of(text):
    return next(passages(phonemize(next(read_sentences(text)))))


def shape(said):
    return np.interp([0.1, 0.5, 0.9], np.linspace(0, 1, len(said.curve)), said.curve)


@pytest.mark.parametrize("voice", [YUNXI, XIAOYI, HEART])
def test_a_lone_syllable_has_its_tone(voice):
    level, rising, low, falling = (shape(say(text, voice)) for text in "汤糖躺烫")
    assert level.min() > 2.5 and np.ptp(level) < 1.5
    assert rising[0] < 0 and rising[2] - rising[0] > 3.5
    assert low[1] < -4 and low[1] < min(low[0], low[2])
    assert falling[0] > 3 and falling[0] - falling[2] > 6


def test_two_syllables_have_their_tones():
    buy, sell = shape(say("买米。", YUNXI)), shape(say("卖米。", YUNXI))
    assert sell[0] - buy[0] > 4
    assert max(buy[2], sell[2]) < -1


@pytest.mark.parametrize(("voice", "text"), [(HEART, "Each."), (MICHAEL, "Go."), (YUNXI, "吃。"), (XIAOYI, "雨。")])
def test_a_lone_word_is_as_loud_as_a_sentence(voice, text):
    assert 20 * np.log10(levelling_gain(say(text, voice).samples)) == pytest.approx(0, abs=5)


def test_a_short_word_gains_no_syllable():
    # A vowel after the last consonant would be voiced.
    for text in "Touch.", "Fish.":
        said = say(text, HEART)
        hiss = np.argmax(np.abs(np.diff(said.samples.reshape(-1, 300))).mean(axis=1) * np.isnan(said.semitones))
        is_voiced = np.isfinite(said.semitones[max(hiss, len(said.semitones) // 2 + 4) :])
        assert not (is_voiced[1:] & is_voiced[:-1]).any()  # The tracker finds a lone frame of pitch in some hisses.
    said = say("关灯。", YUNXI)
    assert np.flatnonzero(frame_levels_db(said.samples) > -50)[-1] - np.flatnonzero(np.isfinite(said.semitones))[-1] < 6


@pytest.mark.parametrize("voice", [HEART, MICHAEL])
@pytest.mark.parametrize("text", ["Tea", "You locked the door", "Is the last train from the city usually early"])
def test_a_yes_no_question_rises(voice, text):
    assert say(f"{text}?", voice).ending - say(f"{text}.", voice).ending > 5


@pytest.mark.parametrize("text", ["Where did you put the key?", "Tea or coffee?"])
def test_other_questions_fall(text):
    assert say(text, HEART).ending < -1


def test_a_mandarin_question_ends_higher_and_keeps_its_tone():
    stated, asked = (say(f"你不去{mark}", YUNXI) for mark in "。？")
    assert asked.ending - stated.ending > 3
    assert asked.curve[-18:].max() - asked.curve[-2] > 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You know what he did?", True),
        ("When you get home, will you call me?", True),
        ("That is how it works, isn't it?", True),
        ("Did you eat or drink anything?", True),
        ("Can't you see why?", True),
        ("What?", True),
        ("And where's the key, Tom?", False),
        ("If it rains, what do we do?", False),
        ("To whom did she write?", False),
        ("Is it red or green?", False),
        ("你知道他是谁吗？", True),
        ("你要走？", True),
        ("你去哪里？", False),
        ("你去不去？", False),
    ],
)
def test_the_words_tell_the_kind_of_question(text, expected):
    assert is_yes_no(phrases_of(passage_of(text))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We need eggs, milk, and bread.", [True, True, False]),
        ("We need eggs, milk and bread.", [True, False]),
        ("It was late, and we left.", [False, False]),
        ("If it is dry, we will walk there and back.", [False, False]),
    ],
)
def test_the_items_of_a_list_are_found(text, expected):
    phrases = phrases_of(passage_of(text))
    assert [is_list_item(phrases, index) for index in range(len(phrases))] == expected


@given(st.text("好的嗯儿啊了不一 Hma'x-，、？！（）“”—…1", min_size=1, max_size=20))
def test_every_word_is_in_one_phrase_and_holds_its_syllables(text):
    for passage in (passage for sentence in read_sentences(text) for passage in passages(phonemize(sentence))):
        words = [word for phrase in phrases_of(passage) for word in phrase.words]
        assert [index for word in words for index in word.symbols] == [i for i, w in enumerate(passage.owners) if w]
        for word in words:
            assert all(syllable.rhyme and set(syllable.rhyme) <= set(word.symbols) for syllable in word.syllables)


def test_an_exclamation_is_higher_and_louder():
    plain, exclaimed = (say(f"We won the game{mark}", MICHAEL) for mark in ".!")
    assert np.median(exclaimed.curve) - np.median(plain.curve) > 1
    assert exclaimed.level_db - plain.level_db > 1


def test_an_aside_is_lower_and_softer_and_a_heading_slower():
    plain, aside = (
        say(text, HEART) for text in ("My uncle, a lonely man, sells fish.", "My uncle (a lonely man) sells fish.")
    )
    assert plain.word("lonely").level_db - aside.word("lonely").level_db > 1
    assert np.median(aside.word("lonely").curve) < np.median(aside.word("uncle").curve) - 1
    assert say("The long road", HEART, is_heading=True).duration_s > 1.05 * say("The long road", HEART).duration_s


@pytest.mark.parametrize(("voice", "text"), [(HEART, "Oh, I know."), (YUNXI, "好，我们来。"), (XIAOYI, "牛奶、柠檬。")])
def test_a_short_sentence_pauses_where_a_reader_would(voice, text):
    assert say(text, voice).longest_pause_s > 0.07


@pytest.mark.parametrize(("voice", "text"), [(HEART, "Hmm."), (MICHAEL, "Oh."), (YUNXI, "嗯。"), (XIAOYI, "哎呀！")])
def test_an_interjection_is_held(voice, text):
    assert 0.3 < np.sum(frame_levels_db(say(text, voice).samples) > -40) / 80 < 0.9


@pytest.mark.parametrize(
    ("voice", "text", "word"),
    [(MICHAEL, "She took the yellow one home.", "yellow"), (XIAOYI, "我们今天去公园。", "今天")],
)
def test_a_stressed_word_is_higher_louder_and_longer_in_an_unbroken_sentence(voice, text, word):
    plain, stressed = say(text, voice), say(text, voice, word, Direction(stressed=True))
    before, after = plain.word(word), stressed.word(word)
    assert np.percentile(after.curve, 90) - np.percentile(before.curve, 90) > 1.5
    assert after.level_db - before.level_db > 1.5
    assert after.duration_s > 1.15 * before.duration_s
    assert stressed.duration_s - plain.duration_s < 0.25


def test_pitch_volume_and_speed_change_only_the_directed_words():
    text = "We were all alone in the morning rain."
    plain, directed = say(text, HEART), say(text, HEART, "all alone", Direction(False, 4, -6, 0.5))
    # A word that is higher and slower is also a little louder.
    as_loud = say(text, HEART, "all alone", Direction(False, 4, 0, 0.5))
    for word, semitones, gain_db, factor in ("were", 0, 0, 1), ("alone", 4, -6, 2), ("morning", 0, 0, 1):
        before, after = plain.word(word), directed.word(word)
        assert np.median(after.curve) - np.median(before.curve) == pytest.approx(semitones, abs=0.8)
        assert after.level_db - as_loud.word(word).level_db == pytest.approx(gain_db, abs=1)
        assert after.duration_s == pytest.approx(factor * before.duration_s, rel=0.15)


def test_each_mood_has_its_own_pitch_range_pace_and_level():
    moods = None, "lively", "calm", "sad", "stern"
    plain, lively, calm, sad, stern = (
        say("We are leaving in the morning.", HEART, "", Direction(mood=m)) for m in moods
    )
    for measure in lambda said: np.median(said.curve), lambda said: said.range_semitones, lambda said: -said.duration_s:
        assert measure(lively) > measure(plain) > measure(calm) > measure(sad)
    assert stern.level_db > plain.level_db > calm.level_db > sad.level_db
    assert np.median(stern.curve) < np.median(plain.curve) - 1


def test_the_loudest_volume_does_not_clip():
    plain, loud = (say("We are all on our way.", MICHAEL, "", Direction(volume_db=db)) for db in (0, 12))
    assert loud.level_db - plain.level_db > 4
    assert np.abs(loud.samples).max() <= 0.801


@given(cuts=st.lists(st.integers(0, 30_000), max_size=5))
def test_volume_does_not_depend_on_the_blocks(cuts):
    noise, gain_db = np.random.default_rng(0).standard_normal(30_000, np.float32), np.linspace(-24, 12, 100)
    whole, pieces = (
        np.concatenate(list(finished(np.split(noise, sorted(at)), len(noise), 0.1, 0, gain_db))) for at in ([], cuts)
    )
    np.testing.assert_allclose(pieces, whole, atol=1e-6)
    assert len(whole) == len(noise)


@pytest.mark.parametrize("speed", [2, 4])
def test_fast_speech_has_its_true_speed_its_pitch_and_its_word_times(speed):
    text = "After the long winter, six ships sailed south."
    plain, fast = say(text, HEART), say(text, HEART, speed=speed)
    assert fast.duration_s * speed == pytest.approx(plain.duration_s, rel=0.02)
    assert np.median(fast.curve) == pytest.approx(np.median(plain.curve), abs=1.5)
    assert fast.words["south"][0] * speed == pytest.approx(plain.words["south"][0], rel=0.08)
    assert np.isfinite(fast.word("long").semitones).mean() > 0.7 > np.isfinite(fast.word("six").semitones).mean()


def test_a_plan_takes_given_durations_and_pitch():
    planner, passage = Planner(synthesizer(), Blend({HEART: 1}), 0), passage_of("All alone.")
    timing = planner.timing(passage, "en", Job())
    durations = np.concatenate([timing.durations[:1], 2 * timing.durations[1:]])
    plan = planner.bare_plan(passage, "en", replace(timing, durations=durations), Job())
    assert np.array_equal(plan.prosody.durations[: len(passage.phonemes)], durations[: len(passage.phonemes)])
    pitch_hz = plan.with_semitones(np.full(len(plan.stretch), 12.0)).prosody.pitch_hz
    assert pitch_hz[pitch_hz > 60] == pytest.approx(2 * base_voices()[HEART].pitch_hz, rel=1e-4)
