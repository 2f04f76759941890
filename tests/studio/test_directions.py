"""What the studio does for an engine that cannot follow directions itself."""

import numpy as np
import pytest

from hwamei.studio.synthesis.options import SpeechOptions
from support.decoded import joined
from support.speaking import speak


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Say it [[speed 0.5]]very slowly[[speed]], right now.", ["Say it", "very slowly,", "right now."]),
        ("请你[[语速 0.5]]慢慢[[语速]]说这句话。", ["请你", "慢慢", "说这句话。"]),
    ],
)
def test_words_at_another_speed_are_a_phrase_of_one_sentence(studio, tone_engine, text, said):
    chunks = list(speak(studio, text))
    assert [sentence.spoken for sentence in tone_engine.sentences] == said
    assert [delivery.speed for delivery in tone_engine.deliveries] == [1, 0.5, 1]
    assert sum(chunk.is_pause for chunk in chunks) == len({(chunk.start, chunk.end) for chunk in chunks}) == 1


def test_volume_is_followed_without_clipping(studio):
    usual, quiet, loud = (joined(speak(studio, f"[[volume {db}]]One two.")).samples for db in ("+0", "-12", "+12"))
    assert 20 * np.log10(quiet.std() / usual.std()) == pytest.approx(-12, abs=0.2)
    assert loud.std() > 3 * usual.std() and np.abs(loud).max() < 1


def test_what_cannot_be_followed_and_an_unknown_tag_are_each_reported_once(studio, tone_engine, job, notices):
    list(speak(studio, "I *really* do. [[mood furious]]You *never* do.", job=job))
    assert [sentence.spoken for sentence in tone_engine.sentences] == ["I really do.", "You never do."]
    assert [sum(words in notice for notice in notices) for words in ("not stress", "furious")] == [1, 1]


def test_a_text_can_start_in_a_mood(studio):
    (sentence,) = studio.speech.read("Hello there.", SpeechOptions(mood="sad"))
    assert sentence.words[0].direction.mood == "sad"
