import re
from pathlib import Path

import pytest

from hwamei.text.mandarin import dictionary, rules
from hwamei.text.mandarin.syllables import parse_syllable
from hwamei.text.pronounce import pronounce
from hwamei.text.units import Piece
from support.pronouncing import words_of

EVERYDAY = (Path(__file__).parent / "data" / "everyday_mandarin.txt").read_text("utf-8").splitlines()[1:]
LABEL = re.compile(r"\(([a-z]+[1-5])\)")


def pinyin(text):
    return [syllable for word in words_of(text) for syllable in word.pinyin]


def sounded(words):
    return " ".join(syllable for word in words for syllable in word.sounded_pinyin)


def test_everyday_sentences_are_read_as_labelled():
    wrong = []
    for line in EVERYDAY:
        readings = pinyin(LABEL.sub("", line))
        for label in LABEL.finditer(line):
            position = sum(map(dictionary.is_chinese, line[: label.start()])) - 1
            if readings[position] != label[1]:
                wrong.append((line, label[1], readings[position]))
    assert not wrong


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("你好", "ni2 hao3"),
        ("展览馆", "zhan2 lan2 guan3"),
        ("小老虎", "xiao3 lao2 hu3"),
        ("我也很好", "wo2 ye3 hen2 hao3"),
        ("好，好", "hao3 hao3"),
        ("姐姐", "jie3 jie5"),
        ("哪里", "na2 li3"),
        ("一天", "yi4 tian1"),
        ("一样", "yi2 yang4"),
        ("一个", "yi2 ge4"),
        ("一", "yi1"),
        ("第一天", "di4 yi1 tian1"),
        ("一点钟", "yi1 dian3 zhong1"),
        ("十一个", "shi2 yi1 ge4"),
        ("一百一十一", "yi4 bai3 yi1 shi2 yi1"),
        ("一月一日", "yi1 yue4 yi1 ri4"),
        ("一九二一年", "yi1 jiu3 er4 yi1 nian2"),
        ("统一思想", "tong3 yi1 si1 xiang3"),
        ("看一看", "kan4 yi5 kan4"),
        ("一步一步", "yi2 bu4 yi2 bu4"),
        ("三比一战胜", "san1 bi3 yi1 zhan4 sheng4"),
        ("买一送一", "mai3 yi1 song4 yi1"),
        ("不去", "bu2 qu4"),
        ("不来", "bu4 lai2"),
        ("去不去", "qu4 bu5 qu4"),
        ("朋友", "peng2 you5"),
        ("桌子", "zhuo1 zi5"),
        ("哪儿", "na3 r5"),
        ("一点儿水", "yi4 dian2 r5 shui3"),
        ("女儿", "nv3 er2"),
        ("婴儿", "ying1 er2"),
    ],
)
def test_tones_are_sounded_as_in_speech(text, expected):
    assert sounded(words_of(text)) == expected


def test_dictionary_readings_come_before_sandhi():
    assert pinyin("你好，一个不是哪儿") == ["ni3", "hao3", "yi1", "ge4", "bu4", "shi4", "na3", "er5"]


@pytest.mark.parametrize(("spoken", "expected"), [("一点五", "yi1 dian2 wu3"), ("三点一", "san1 dian3 yi1")])
def test_one_keeps_its_tone_in_a_decimal(spoken, expected):
    assert sounded(pronounce([Piece(0, 3, spoken, numeric=True), Piece(3, 4, "倍")])) == expected + " bei4"


def test_a_forced_reading_wins_and_takes_part_in_sandhi():
    words = pronounce([Piece(0, 1, "银"), Piece(1, 13, "行", pinyin=("xing3",)), Piece(13, 14, "好")])
    assert sounded(words) == "yin2 xing2 hao3"
    assert sounded(pronounce([Piece(0, 9, "一", pinyin=("yi1",)), Piece(9, 10, "天")])) == "yi1 tian1"


@pytest.mark.parametrize(
    ("variant", "ordinary"),
    [("我們在圖書館裡學習", "我们在图书馆里学习"), ("⼈⺠银⾏", "人民银行"), ("人々", "人人"), ("\uf92c", "郎")],
)
def test_other_forms_of_a_character_sound_the_same(variant, ordinary):
    assert pinyin(variant) == pinyin(ordinary)


@pytest.mark.parametrize(
    ("traditional", "simplified"),
    [
        ("門前種著樹，代表著希望", "门前种着树，代表着希望"),
        ("她穿著睡衣，睡得著嗎", "她穿着睡衣，睡得着吗"),
        ("這是魯迅的著名著作，效果顯著", "这是鲁迅的著名著作，效果显著"),
        ("他所著的書", "他所著的书"),
        ("外面下著雨，房子著了", "外面下着雨，房子着了"),
        ("車伕揹著衞兵，在屋簷下的櫃枱旁敍舊", "车夫背着卫兵，在屋檐下的柜台旁叙旧"),
        ("他彷彿在找藉口，甚麼都不瞭解", "他仿佛在找借口，什么都不了解"),
    ],
)
def test_traditional_spellings_read_like_simplified_ones(traditional, simplified):
    assert pinyin(traditional) == pinyin(simplified)


def test_rare_characters_are_read():
    assert pinyin("龘 犇 𠮷 〇 㐀 𠀀") == ["da2", "ben1", "ji2", "ling2", "qiu1", "he1"]


def test_a_character_without_a_known_reading_is_reported_unless_the_user_gives_one():
    unknown = next(c for c in map(chr, range(0x2A700, 0x2B000)) if not dictionary.character(c))
    assert [word.kind for word in words_of(f"好{unknown}")] == ["zh", "foreign"]
    assert [word.pinyin for word in pronounce([Piece(0, 1, unknown, pinyin=("ma3",))])] == [("ma3",)]


def test_every_rule_compiles_and_gives_a_reading_of_its_character():
    for character in rules.rule_lines():
        assert {rule.reading for rule in rules.rules_for(character)} <= {*dictionary.readings(character)}, character


@pytest.mark.parametrize(
    ("written", "expected"),
    [("háng", "hang2"), ("Hang2", "hang2"), ("lü4", "lv4"), ("nǚ", "nv3"), ("lue4", "lve4"), ("jv3", "ju3"),
     ("de", "de5"), ("de0", "de5"), ("hāng2", None), ("hang7", None), ("red", None), ("", None), ("y1", None)],
)  # fmt: skip
def test_pinyin_is_accepted_in_its_usual_spellings(written, expected):
    assert parse_syllable(written) == expected
