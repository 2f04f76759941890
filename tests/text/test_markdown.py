import pytest

from hwamei.text.markdown import shown_text
from support.reading import said


@pytest.mark.parametrize(
    ("typed", "spoken"),
    [
        ('Read [the guide][1] first.\n\n[1]: https://example.org/a?b=3 "A. B"', "Read [the guide] first."),
        ("详情请看[安装说明][2]和问题。", "详情请看[安装说明]和问题。"),
        ("Take row[key][col] now.", "Take row[key][col] now."),
        ("[Ann]: see you there.", "[Ann]: see you there."),
        ("![A map. Old!](my map.png) ![[photo 1.png|300]]\n\n> [!NOTE]\n> Bring water.", "Bring water."),
        ("It is on ~~Monday~~ Tuesday, at <del>six</del> ten.", "It is on Tuesday, at ten."),
        ("~~The End~~", "The End"),
        ("Wow![[pause 1s]] Go.", "Wow! Go."),
        ("好。&nbsp;&nbsp;走。", "好。 走。"),
        ("第001章 重生\n第0105章 终\n请翻到第IV章。", "第一章 重生 第一百零五章 终 请翻到第四章。"),
        ("IV\n\nThe Rabbit\n\nXI\n\nChapter 07: An IV drip", "four The Rabbit eleven Chapter seven: An IV drip"),
    ],
)
def test_the_marks_and_numbers_of_a_document_are_read_as_they_are_meant(typed, spoken):
    assert said(typed) == spoken


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("*un*happy and un*real*, but 2*3*4", "unhappy and unreal, but 2*3*4"),
        ("Type `&amp;` for &amp;, and `a ~~b~~`", "Type &amp; for &, and a ~~b~~"),
    ],
)
def test_a_caption_shows_what_a_page_would(typed, shown):
    assert shown_text(typed) == shown
