import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.studio.enrolment import transcripts
from hwamei.text.units import TimedWord


@pytest.mark.parametrize(
    ("text", "language"), [("我用 iPhone 打电话", "zh"), ("The word 你好 is a greeting", "en"), ("72", "en")]
)
def test_language_is_that_of_most_words(text, language):
    assert transcripts.language_of(text) == language


@pytest.mark.parametrize(
    ("expected", "heard", "said"),
    [
        ("春天的早晨，暖风吹过窗外。", "春天的早陳 暖風吹過窗外", "春天的早晨，暖风吹过窗外。"),
        ("春天的早晨，暖风吹过窗外。", "春天的早晨", "春天的早晨，"),
        ("春天的早晨，暖风吹过窗外。", "我们明天开会", None),
        ("One two three. Four five six. Seven eight nine.", "four five six", "Four five six."),
        ("“Well, I think so,” he said.", "will I think so he set", "“Well, I think so,” he said."),
        ("Good morning.", "good morning and welcome to the show my friends", None),
    ],
)
def test_the_part_that_was_said_is_found(expected, heard, said):
    assert transcripts.part_that_was_said(expected, heard) == said


WORDS = st.lists(st.sampled_from(["a", "cat", "sat,", "好", "你好", "it's", "x-ray"]), min_size=1, max_size=12)


@given(WORDS, WORDS)
def test_every_word_of_a_transcript_gets_a_time_in_order(written, heard):
    timed = transcripts.timed_words(" ".join(written), [TimedWord(word, n, n + 0.9) for n, word in enumerate(heard)])
    assert "".join(word.text for word in timed) == "".join(written)
    times_s = [time_s for word in timed for time_s in (word.start_s, word.end_s)]
    assert all(before <= after + 1e-9 for before, after in itertools.pairwise([0, *times_s, len(heard)]))
