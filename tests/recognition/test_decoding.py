"""The parts around the network, which need no model."""

import itertools
import types

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.audio.contour import Contour
from hwamei.recognition.search import looped_tokens, search
from hwamei.recognition.timing import best_path, timed_words
from hwamei.recognition.transcript import spell_out

END = 9
VOCABULARY = types.SimpleNamespace(end=END, unspoken=[8])


class ScriptedDecoder:
    """`choices` gives the probabilities of what follows some tokens."""

    def __init__(self, choices):
        self.choices = choices

    def restart(self):
        self.rows = [()]

    def keep(self, hypotheses):
        self.rows = [self.rows[index] for index in hypotheses]

    def feed(self, tokens):
        self.rows = [(*row, *new) for row, new in zip(self.rows, tokens, strict=True)]
        return np.log([[self.choices(row[1:]).get(token, 1e-9) for token in range(END + 1)] for row in self.rows])


def searched(choices, most_tokens=100):
    return search(ScriptedDecoder(choices), VOCABULARY, [0], most_tokens).tokens


def test_the_search_looks_past_the_likeliest_first_token_and_never_writes_a_sound_effect():
    script = {(): {8: 0.5, 1: 0.3, 2: 0.2}, (1,): dict.fromkeys([3, 4, 5, 6], 0.25), (2,): {7: 1}}
    assert searched(lambda tokens: script.get(tokens, {END: 1})) == (2, 7)


def test_an_unlikely_early_end_does_not_cut_off_a_long_sentence():
    words = tuple(np.random.default_rng(0).integers(0, 7, 40).tolist())

    def choices(tokens):
        if len(tokens) == 1:
            return {words[1]: 0.95, END: 0.05}
        if len(tokens) == len(words):
            return {END: 1}
        return {words[len(tokens)]: 0.8, 7: 0.2} if tokens == words[: len(tokens)] else dict.fromkeys(range(8), 1 / 8)

    assert searched(choices) == words


def test_a_loop_is_cut_back_to_its_first_turn():
    assert searched(lambda tokens: {[1, 2, 3][len(tokens) % 3] if tokens else 7: 1}) == (7, 2, 3, 1)


def test_the_search_stops_at_its_limit():
    assert searched(lambda tokens: {len(tokens): 1}, most_tokens=5) == (0, 1, 2, 3, 4)


@pytest.mark.parametrize("tokens", [[1] * 8, [1, 2] * 5, [*range(10)] * 3])
def test_the_repeats_that_people_make_are_no_loop(tokens):
    assert looped_tokens(tokens) == 0


def test_chinese_is_simplified_and_punctuated_and_characters_may_straddle_tokens():
    split = "說".encode()
    text, spans = spell_out(["我們".encode(), split[:2], split[2:], b",", b" OK", "嗎?".encode()])
    assert text == "我们说， OK吗？"
    assert [(span.text, span.start, span.end) for span in spans] == [
        ("我", 0, 0.5),
        ("们", 0.5, 1),
        ("说，", 1, 3),
        ("OK", 4, 5),
        ("吗？", 5, 5.5),
    ]


def test_english_words_keep_their_inner_and_following_marks():
    text, spans = spell_out([b" It", b"'s", b" 1,", b"200", b",", b" well", b"-", b"known", b"."])
    assert text == "It's 1,200, well-known."
    assert [span.text for span in spans] == text.split()


@given(st.lists(st.binary(max_size=4) | st.text("好們a ,.'", max_size=3).map(str.encode), max_size=8))
def test_any_bytes_give_words_in_order(pieces):
    text, spans = spell_out(pieces)
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(pieces) + 1e-9]
    assert edges == sorted(edges) and all(span.text in text for span in spans)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_path_is_the_best_of_all(seed):
    fit = np.random.default_rng(seed).normal(size=(4, 7))

    def total(starts):
        return sum(fit[row, first:end].sum() for row, (first, end) in enumerate(itertools.pairwise([*starts, 7])))

    every = [(0, *cuts) for cuts in itertools.combinations_with_replacement(range(8), 3)]
    assert total(best_path(fit)) == pytest.approx(max(map(total, every)))


def test_a_pause_lies_between_words_though_the_decoder_moves_on_before_it():
    is_speech = np.repeat([False, True, False, True, False], [10, 30, 25, 30, 10])
    contour = Contour(np.where(is_speech, -20.0, -70.0), is_speech * 0.9, is_speech * 0.5, 2.1)
    scores = np.repeat(np.eye(3) * 5, [30, 62, 13], axis=1)[np.newaxis]
    words = timed_words(spell_out([b" one", b" two"])[1], scores, contour, start_s=30)
    assert [time_s for word in words for time_s in (word.start_s, word.end_s)] == pytest.approx(
        [30.2, 30.8, 31.3, 31.9]
    )
