"""Readings that depend on grammar or on knowing a name, and the marks on those in doubt."""

import numpy as np
import pytest

from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.tagger import tagger
from hwamei.text.pronounce import pronounce
from hwamei.text.units import Piece
from support.pronouncing import words_of


def pinyin(text):
    return [syllable for word in words_of(text) for syllable in word.pinyin]


def marked(words):
    return "".join(word.spoken[index] for word in words for index in word.unsure)


@pytest.mark.parametrize("surname", ["曾zeng1", "任ren2", "单shan4", "解xie4", "查zha1", "仇qiu2", "朴piao2"])
@pytest.mark.parametrize("sentence", ["{}雪梅是我的邻居。", "{}建华昨天去了上海。", "我把钥匙交给了{}俊杰。"])
def test_a_surname_is_known_by_the_name_that_it_begins(surname, sentence):
    assert pinyin(sentence.format(surname[0]))[sentence.index("{")] == surname[1:]


def test_the_tagger_gives_only_readings_that_the_character_has():
    for character in map(chr, range(ord("一"), ord("龥"))):
        if learnt := tagger().readings(character):
            assert {*learnt} <= {*dictionary.readings(character)}, character


@pytest.mark.parametrize("text", ["长", "a 1\0\ud800😀长", "𠮷" * 3, "中华人民共和国" * 80])
def test_the_tagger_has_a_context_for_every_character(text):
    contexts = tagger().contexts(text)
    assert len(contexts) == len(text)
    assert np.isfinite(contexts).all()


def test_plain_text_has_no_marks():
    assert marked(words_of("今天的天气很好，我们都去银行办了一张卡。")) == ""


def test_a_reading_that_the_sentence_leaves_open_is_marked():
    assert marked(words_of("他在调。")) == "调"


def test_a_reading_that_the_user_gave_is_never_marked():
    assert marked(pronounce([Piece(0, 2, "他在"), Piece(2, 3, "调", pinyin=("diao4",)), Piece(3, 4, "。")])) == ""
