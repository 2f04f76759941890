"""What the page shows of a text, and where each character of it stands."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwamei.documents.positions import Span
from hwamei.ui.read.controllers.typesetting import Style, paragraphs

WRAPPED = (
    "We crossed where the water was widest, because there it was also\n"
    "shallowest, and went up through the alders on the farther side.\n"
    "Nobody met us."
)


def page(text, chapter_starts=()):
    return [(each.style, "".join(each.characters)) for each in paragraphs(text, Span(0, len(text)), chapter_starts)]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("[[voice Ann]]It is [[Leigh|lee]]. [[pause 1s]] Go.", "It is Leigh. Go."),
        ("A *very* **big** [dog](http://a.b/c) &amp; `a_b*c`.", "A very big dog & a_b*c."),
        ("2*3 is <b>six</b>, and ____ is [blank].", "2*3 is six, and ____ is [blank]."),
        ("他去了【【银行｜yin2 hang2】】，\n又回来了。", "他去了银行，又回来了。"),
        (WRAPPED, WRAPPED.replace("\n", " ")),
    ],
)
def test_markup_is_out_of_sight_and_wrapped_lines_are_joined(typed, shown):
    assert page(typed) == [(Style.BODY, shown)]


def test_headings_items_and_paragraphs_are_told_apart():
    text = "The Mill\n\n[[cast A = B]]\n\n## Dawn\n\n- one\n\n> Said he.\n\n* * *\n\n　　天亮了。\n他走了。"
    assert page(text, [0]) == [
        (Style.TITLE, "The Mill"),
        (Style.HEADING, "Dawn"),
        (Style.ITEM, "•\tone"),
        (Style.QUOTE, "Said he."),
        (Style.BREAK, "· · ·"),
        (Style.INDENTED, "天亮了。"),
        (Style.BODY, "他走了。"),
    ]


PIECES = [
    "mill",
    "山",
    "😀",
    " ",
    "\n",
    "\n\n",
    "*",
    "**",
    "# ",
    "- ",
    "|",
    ".",
    "。",
    "[[a|b]]",
    "[[pause]]",
    "`",
    "=== ",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join))
def test_no_word_is_lost_and_every_character_knows_its_place(text):
    shown = list(paragraphs(text, Span(0, len(text)), [0]))
    placed = [pair for each in shown for pair in zip(each.offsets, each.characters, strict=True)]
    assert [offset for offset, _ in placed] == sorted(offset for offset, _ in placed)
    assert {(offset, letter) for offset, letter in enumerate(text) if letter in "mil山😀"} <= set(placed)
