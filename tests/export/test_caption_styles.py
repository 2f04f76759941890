"""Captions for short videos: a number stays with its unit, and closing punctuation can go."""

import pytest

from hwamei.export.captions import captions_of, columns, columns_per_character
from hwamei.export.timeline import TimedSentence
from support.commands import run  # noqa: F401


def cut(text, width, **style):
    return [each.text for each in captions_of(TimedSentence(0, len(text), 1, 9, ()), text, width, **style)]


@pytest.mark.parametrize(
    "text",
    [
        "这台机器充满电以后可以连续工作|120分钟|以上",
        "我们今年的销售额已经突破了|3.5万元|大关",
        "新房子的面积差不多有|90 平方米|那么大",
        "他在那座城市里住了|三十多年|才离开",
        "今天我们接着讲|第12章|的内容",
        "The new bridge is nearly |15 km| from the station",
        "They paid about |$5 million| for the old house",
        "Each flat covers only |40 square meters| in all",
    ],
)
def test_a_number_stays_with_its_unit_at_every_width_that_holds_both(text):
    quantity = text.split("|")[1]
    for width in range(max(columns(quantity), 8), 40):
        assert any(quantity in caption for caption in cut(text.replace("|", ""), width)), width


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("大家好，欢迎来到我的频道。", ["大家好", "欢迎来到我的频道"]),
        ("一二三四五六七八。", ["一二三四五六七八"]),
        ("他说：“好的。”", ["他说：“好的”"]),
        ("真的吗？", ["真的吗？"]),
        ("Well, it is done.", ["Well, it is done"]),
        ("Come at 3 p.m.", ["Come at 3 p.m."]),
        ("And then...", ["And then..."]),
    ],
)
def test_closing_punctuation_is_dropped_and_takes_no_room(text, shown):
    assert cut(text, 16, drops_punctuation=True) == shown


def test_a_text_is_counted_in_the_characters_of_its_main_language():
    texts = "用 iPhone 拍视频。", "[[声音 晓伊]]This is the word 道 in a sentence.", "123"
    assert [*map(columns_per_character, texts)] == [2, 1, 1]


@pytest.mark.parametrize("length", [("--caption-characters", 12), ("--caption-preset", "vertical")])
def test_the_command_line_counts_characters_and_drops_punctuation(run, tone_engine, tmp_path, length):  # noqa: F811
    say = "say", "这款电饭煲现在只要299元，煮一锅饭只需要15分钟。", "-o", tmp_path / "a.wav", *length
    assert run(*say).fails_with("--subtitles")
    assert run(*say, "--subtitles", "srt", "--drop-punctuation").status == 0
    lines = (tmp_path / "a.srt").read_text("utf-8").splitlines()[2::4]
    assert lines == ["这款电饭煲现在只要299元", "煮一锅饭只需要15分钟"]
