from pathlib import Path

import pytest

from hwamei.errors import InputError
from support.books import check_structure, opened, titles
from support.reading import said

CASES = Path(__file__).parents[1] / "fixtures" / "documents"
PROSE = "\n　　小雨推开门。她没有说话。\n\n"


def case(name, **choices):
    return opened(CASES, name, (CASES / name).read_bytes(), **choices)


@pytest.mark.parametrize(
    ("name", "count", "last"),
    [
        ("novel-banner.txt", 6, "第五章 归来"),
        ("novel-zhengwen.txt", 5, "正文 第五章 归来"),
        ("novel-juan.txt", 5, "第一卷 山村 第五章 归来"),
        ("novel-jie.txt", 5, "第五节 归来"),
        ("novel-huihe.txt", 2, "第二章 结束"),
        ("nov.txt", 5, "第1200章 终"),
        ("en-title-hash.md", 6, "Chapter 5"),
        ("en-title-underline.txt", 6, "Chapter 5"),
    ],
)
def test_every_chapter_of_a_novel_is_found(name, count, last):
    document, _ = case(name)
    assert (len(document.chapters), document.chapters[-1].title) == (count, last)
    check_structure(document)


@pytest.mark.parametrize(
    "lines",
    [
        ["【第一章】", "【第二章】 归来", "【第三章 走】"],
        ["楔子", "第一章归来", "第 2 章：谁？", "番外 十年后"],
        ["第一回 甄士隐梦幻识通灵 贾雨村风尘怀闺秀", "第二回贾夫人仙逝扬州城"],
        ["卷一 第一章 起", "VIP章节 第两百章 落"],
        ["Prologue", "CHAPTER I. Down", "Chapter Twenty-One", "Chapter 30: the end"],
        ["Part One", "Part Two"],
        ["I", "II", "III"],
    ],
)
def test_titles_take_many_forms(tmp_path, lines):
    assert titles(opened(tmp_path, "a.txt", "".join(f"{line}\n{PROSE}" for line in lines))[0]) == lines


@pytest.mark.parametrize(
    "line",
    [
        "第二回合开始了",
        "第三章讲的是什么，他忘了",
        "第一节课下课了",
        "第二部手机也没电",
        "第一节 他写下这三个字",
        "Chapter 3 was dull",
        "Chapter and verse",
        "Part One of the plan failed",
        "X",
    ],
)
def test_prose_is_no_title(tmp_path, line):
    text = f"第一章 起{PROSE}{line}\n{PROSE}{line}\n{PROSE}第二章 落{PROSE}"
    assert titles(opened(tmp_path, "a.txt", text)[0]) == ["第一章 起", "第二章 落"]


def test_contents_volumes_and_repeated_titles_make_no_empty_chapters(tmp_path):
    contents = "目录\n第一章 起\n第二章 承\n第三章 转\n作者的话\n\n"
    text = f"{contents}第一卷 山\n第一章 起{PROSE}第二章 承\n第二章 承{PROSE}第三章 转{PROSE}"
    document, _ = opened(tmp_path, "a.txt", text)
    assert titles(document) == ["作者的话", "第一章 起", "第二章 承", "第三章 转"]
    assert [document.text[chapter.start :][:3] for chapter in document.chapters[1:]] == ["第一卷", "第二章", "第三章"]


def test_a_banner_in_every_chapter_hides_none(tmp_path):
    text = "".join(f"第{number}章 归来{PROSE}# 本书由某站整理\n" for number in "一二三")
    assert titles(opened(tmp_path, "a.txt", text)[0]) == ["第一章 归来", "第二章 归来", "第三章 归来"]


def test_countless_chapters_are_refused(tmp_path):
    with pytest.raises(InputError, match="100,000 chapters"):
        opened(tmp_path, "a.txt", "第一章\n" * 100_001)


def test_markdown_of_countless_lines_is_refused(tmp_path):
    with pytest.raises(InputError, match="500,000 lines"):
        opened(tmp_path, "a.md", "- a\n" * 500_001)


def test_a_file_cut_inside_a_character_opens():
    document, notices = case("novel-gbk-cut.txt")
    assert (document.encoding, len(document.chapters)) == ("gb18030", 100)
    assert "read as GB18030" in notices[0] and "line 399" in notices[1]


@pytest.mark.parametrize(
    ("name", "encoding", "words"),
    [("novel-gbk-one-bad-byte.txt", "gb18030", "小雨推开门"), ("utf8-one-cp1252-byte.txt", "utf-8", "didn’t come")],
)
def test_a_wrong_guess_is_named_and_can_be_overridden(name, encoding, words):
    assert "was read as" in case(name)[1][0]
    document, notices = case(name, encoding=encoding)
    assert words in document.text[-70:] and document.text.count("\ufffd") == 1
    assert len(notices) == 1


def test_only_the_words_of_a_readme_are_spoken():
    document, _ = case("readme.md")
    assert document.title == "My trip"
    assert said(document.text).split("two times three.") == [
        "My trip See the guide and [[Daily Notes]] or the plan. This is very nice, and so is ",
        " Item , Price Tea , three dollars Bring water.",
    ]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("---\ntitle: A\n\ntags:\n  - x\n---\nHello.", "Hello."),
        ('+++\ntitle = "A"\n[extra]\n+++\nHello.', "Hello."),
        ("---\nNote: this is prose\nand it goes on.\n---\nHello.", None),
        (
            "A [long\nlink][My Label] and ![a map][m], not a[i][j].\n\n[my label]:\n  a.html\n[m]: m.png",
            "A long\nlink and , not a[i][j].\n\n",
        ),
        ("1. a\n1. b\n   1. c\n   1. d\n1. e\n7. f", "1. a\n2. b\n   1. c\n   2. d\n3. e\n7. f"),
        ("9 m<sup>2</sup>, 10<sup>6</sup>. So.<sup>3</sup>", "9 m², 10⁶. So."),
        ("```\n[a]: b\n1. x\n1. y\n```\n<!--\nunseen\n-->\n", "```\n[a]: b\n1. x\n1. y\n```\n"),
    ],
)
def test_markdown_loses_only_what_is_not_shown(tmp_path, content, text):
    assert opened(tmp_path, "a.md", content)[0].text == (content if text is None else text)


def test_the_footnotes_of_markdown_are_left_out_with_a_notice(tmp_path):
    document, notices = opened(tmp_path, "a.md", "It fell.[^a]\n\n[^a]: In 1900.\n\n    Or later.\n\nThe end.")
    assert said(document.text) == "It fell. The end."
    assert notices == ["Footnotes and endnotes that were left out: 1."]
