"""Stage directions are neither spoken nor cast, and no ordinary word in brackets is lost."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwamei.text.sentences.buffer import TextBuffer
from hwamei.text.sentences.directions import spans
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.sentences.speakers import find_speakers


def silent(text):
    return [text[span.start : span.end] for span in spans(TextBuffer(text)) if span.kind == "stage"]


@pytest.mark.parametrize(
    "text",
    [
        "{【片头音乐】}\n大家好。",
        "{【片头音乐】}大家好。{【片尾音乐渐弱】}",
        "大家好。{（停顿）}今天讲鸟。",
        "答案是{（停顿两秒）}不行。",
        "小雨：{（小声）}别出声。{（脚步声）}",
        "我也不知道{（笑）。}后来呢？",
        "开始。\n{【音乐】}\n{【画面：海边的日出】}\n{（众人大笑）}",
        "[[语速 1.2]]{（叹气）}算了。",
        "{[Intro music]}\nWelcome back. {(door slams)} Who is it? {(Pause.)} Me.",
        "It was great {(laughs)} and then {[pause]} it ended. {[APPLAUSE]}",
        "{[SFX: a train passes]}\nANNA: {(whispering)} not now.",
    ],
)
def test_directions_are_silent(text):
    assert silent(re.sub("[{}]", "", text)) == re.findall("{(.*?)}", text)


@pytest.mark.parametrize(
    "text",
    [
        "【影响】这项政策很重要。【相声】【心声】\n（第三声）（玩笑）（音响）",
        "【流行音乐】\n【音乐】周杰伦发新歌。",
        "汉语有四声（平声）。这个字读（轻声）。鲁迅（周树人）说过。",
        "点击【音乐】按钮，再点【掌声】。",
        "【掌声】是最好的奖励。（见古典音乐）（我笑了）",
        "笑声 (laughter) 和 laugh（笑）是一对。",
        "【画面：9分】【音效：8分】",
        "Press [Pause] or the left key (pause) to stop the hiss (static).",
        "He gave [the rings] away. [The crash] was loud. (See Chinese music.) (Classical music) (Saturn's rings)",
        "(I was laughing.) (Nobody laughs.) Call sleep(pause) or a[pause], or `(laughs)`.",
        "[Music](https://example.org) [[（笑）|笑]] [[Intro music]]",
    ],
)
def test_ordinary_words_in_brackets_are_spoken(text):
    assert silent(text) == []


def test_a_direction_is_in_no_sentence_and_a_notice_tells_of_it_once():
    notices = []
    read = [*read_sentences("【片头音乐】\n好的（笑）。答案是（停顿）不行。", "zh", on_notice=notices.append)]
    assert [each.text for each in read if each.words] == ["好的", "答案是", "不行。"]
    assert [each.pause_after_s for each in read[:3]] == [0.4, 0.2, 0.6]
    assert len(notices) == 1


def test_a_direction_is_not_cast_and_hides_no_speaker():
    script = "【片头音乐】\n【小雨】你好。\n（笑）阿明：早。\n【掌声】\n【掌声】\n【小雨】再见。\n阿明：（叹气）再见。"
    assert find_speakers(script) == {"小雨": 2, "阿明": 2}
    read = read_sentences("[[角色 小雨=A]][[角色 阿明=B]]\n" + script, "zh")
    assert [(each.voice, each.text) for each in read] == [
        ("A", "你好。"),
        ("B", "早。"),
        ("A", "再见。"),
        ("B", "再见。"),
    ]


PIECES = [
    "（笑）",
    "【音乐】",
    "(sighs)",
    "[pause]",
    "（停顿）",
    "（甲）",
    "好",
    "word ",
    "。",
    ". ",
    "\n",
    "(",
    "】",
    "，",
    " ",
]


@settings(max_examples=150, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_arriving_text_has_the_same_directions_and_every_other_word_is_kept(text):
    whole, arriving = (
        [(each.start, each.end, each.kind) for each in spans(TextBuffer(source))] for source in (text, iter(text))
    )
    assert [each for each in arriving if each[2] == "stage"] == [each for each in whole if each[2] == "stage"]
    spoken = "".join(text[start:end] for start, end, kind in whole if kind == "speech")
    assert re.findall("好|甲|word", spoken) == re.findall("好|甲|word", text)
