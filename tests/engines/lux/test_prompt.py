import dataclasses

import pytest

from hwamei.engines.lux.prompt import choose_prompt
from support.lux_inputs import WORD_S, reference_of


def spoken(prompt):
    return " ".join(word.spoken for word in prompt.words)


def sounding_words(prompt):
    return (prompt.clip.samples != 0).sum() / prompt.clip.rate_hz / WORD_S


def test_a_whole_sentence_of_the_right_length_is_taken_with_exactly_its_sound():
    script = "So " * 18 + "be it. / The old dog slept by the fire all night long. / " + "Then more " * 10 + "came."
    prompt = choose_prompt(reference_of(script))
    assert spoken(prompt) == "The old dog slept by the fire all night long ."
    assert sounding_words(prompt) == pytest.approx(10, abs=0.1)
    assert prompt.is_cut_at_pauses


def test_a_pause_counts_for_more_than_a_full_stop_or_the_length():
    prompt = choose_prompt(
        reference_of("One cat sat on the mat by the red door. It was warm and soft so / " + "we " * 24)
    )
    assert spoken(prompt).endswith("soft so") and prompt.is_cut_at_pauses


def test_the_end_of_a_recording_that_stops_in_mid_word_is_passed_over():
    reference = reference_of("Then 2 of us went to the sea to swim. / Now we sell small red kites to children there.")
    stopped = dataclasses.replace(reference, clip=reference.clip.between(0, reference.heard[-1].end_s))
    assert spoken(choose_prompt(reference)).startswith("Now")
    assert spoken(choose_prompt(stopped)).startswith("Then")


def test_speech_without_a_pause_is_cut_all_the_same_and_says_so():
    prompt = choose_prompt(reference_of("we talk on and " * 10))
    assert 3 <= prompt.clip.duration_s <= 5.3 and not prompt.is_cut_at_pauses
    assert sounding_words(prompt) == pytest.approx(len(prompt.words), abs=0.1)


def test_a_stretch_with_digits_is_passed_over_and_later_words_keep_their_times():
    script = "In 1998 we sold 4,286 boats to the people there. / Now we sell small red kites to children instead."
    prompt = choose_prompt(reference_of(script))
    assert spoken(prompt) == "Now we sell small red kites to children instead ."
    assert sounding_words(prompt) == pytest.approx(9, abs=0.1)


def test_words_that_were_not_heard_are_passed_over():
    reference = reference_of("The old dog slept by the fire all night. / Now we sell small red kites to children too.")
    heard = list(reference.heard)
    heard[3] = dataclasses.replace(heard[3], end_s=heard[3].start_s)
    heard[4] = dataclasses.replace(heard[4], start_s=heard[3].start_s)
    assert spoken(choose_prompt(dataclasses.replace(reference, heard=tuple(heard)))).startswith("Now")


def test_chinese_keeps_the_readings_of_the_transcript():
    prompt = choose_prompt(
        reference_of("好 " * 20 + "好。 / 他 说 这 一 [[行|hang2]] 字 写 得 很 好。 / " + "看 " * 20)
    )
    assert spoken(prompt).replace(" ", "") == "他说这一行字写得很好。"
    assert "hang2" in [syllable for word in prompt.words for syllable in word.pinyin]
