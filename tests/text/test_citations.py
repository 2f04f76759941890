"""What stays in the text and is not spoken. The cases are model-written and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.text.sentences.reader import read_sentences
from support.reading import check_sentences, said

ENGLISH_LIST = """## 7 References

Brill, E. and Ngai, G. (1999). Man vs. machine. In Proc. ACL.

Eric Brill and Grace Ngai. 1999. Man vs. machine: A
case study in base noun phrase learning. In Proceedings
of ACL, pages 65–72.
[3] J. Smith, "A thing that is new," Nature, 2001.

4. Wang L, Li Y. Tone sandhi. J Phon. 2019;44:1-10.

Stuart Andrews and Thomas Hofmann.

2003. Support vector machines. In NIPS 15.

World Health Organization. (n.d.). Hearing. https://example.org/a

Appendix A

We prove it."""
CHINESE_LIST = """参考文献
[1] 张三. 语音合成[J]. 声学学报, 2019, 44(2): 1-10.
李四：《书》，北京：商务印书馆，2019年。
致谢
感谢大家。"""
REPLY = "<think>\nHm. Is it [[mood odd]] so?\n\nYes.\n</think>\n\nIt is. <thinking>More?</thinking> Goodbye."


def reading(text, **choices):
    notices = []
    sentences = read_sentences(text, on_notice=notices.append, **choices)
    return " ".join(sentence.spoken for sentence in sentences), [str(notice) for notice in notices]


@pytest.mark.parametrize(
    "citation",
    [
        "(Brill and Ngai, 1999)",
        "(Smith, 2004)",
        "(Chomsky 1965)",
        "[Vaswani et al., 2017]",
        "(Jasny, Chin, Chong, & Vignieri, 2011, p. 1225)",
        "(e.g., van der Berg et al. 2005a,b; Li & Wu, 2001: 23)",
        "(see Müller, 1998, 2003; O'Neil, in press)",
        "(Brill and\nNgai, 1999)",
        "[3, 7]",
        "[19, 6, 21]",
    ],
)
def test_a_citation_is_skipped_with_one_notice(citation):
    text = f"Tagging is hard {citation}, and parsing is worse {citation}."
    spoken, [notice] = reading(text)
    assert spoken == "Tagging is hard, and parsing is worse."
    assert "Citations" in notice
    assert [sentence.text for sentence in read_sentences(text)] == [text]
    spoken, notices = reading(text, citations=True)
    assert "hard," not in spoken
    assert not notices


@pytest.mark.parametrize(
    "citation", ["（张三，2019）", "(李四等, 2020)", "（王五和赵六，2021：23；Smith等，2019）", "（国家统计局，2020）"]
)
def test_a_chinese_citation_is_skipped(citation):
    assert said(f"这种行为{citation}很常见。") == "这种行为很常见。"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Brill and Ngai (1999) show it.", "Brill and Ngai"),
        ("It is shown in (Brill, 1995).", "Brill"),
        ("(Brill, 1995) shows it.", "Brill"),
        ("We met twice (Paris, 1999).", "Paris"),
        ("She loved the spa (Harrogate, 1999).", "Harrogate"),
        ("The study ended (May 1999).", "May"),
        ("Sort the numbers [19, 6, 21].", "nineteen"),
        ("The study used it (Windows 2000).", "Windows"),
        ("Elevator (1958) was followed by The Lovers (Les Amants, 1959).", "Amants"),
        ("A hit (Titanic, 1997).", "Titanic"),
        ("A play (Romeo and Juliet, 1597).", "Juliet"),
        ("A book (London and New York, 1999).", "London"),
        ("大会（北京，2019）开完了。", "北京，二零一九"),
        ("References\n\nA reference is an alias. In 1985, C++ added them.", "added them"),
        ("References\n\nAvailable on request.", "on request"),
        ("Notes\n\nBrill, E. (1999). Man vs. machine.", "machine"),
        ("Use `<think>` and `</think>`, or <think> and </think> tags.", "think and think, or think and think tags"),
        ("The <think> tag opens it.", "opens it"),
    ],
)
def test_words_are_kept_where_in_doubt(text, kept):
    spoken, notices = reading(text)
    assert kept in spoken
    assert not notices


@pytest.mark.parametrize(
    ("text", "spoken", "first_author"),
    [
        (ENGLISH_LIST, "seven References Appendix A We prove it.", "Brill"),
        (CHINESE_LIST, "参考文献 致谢 感谢大家。", "张三"),
    ],
)
def test_a_list_of_references_is_skipped_up_to_what_follows_it(text, spoken, first_author):
    said_by_default, [_] = reading(text)
    assert said_by_default == spoken
    assert first_author in reading(text, citations=True)[0]


def test_only_the_source_is_skipped_in_a_bracket_that_holds_more():
    assert said("It spreads (top row; Charles et al., 1991).") == "It spreads (top row)."


def test_prose_after_a_list_of_references_is_said():
    text = "Bibliography\n\nAde, B. (2001). Tides.\n\nWe are glad that this was possible in 2002, and it is done."
    assert said(text).startswith("Bibliography We are glad")


def test_a_reading_that_is_started_inside_the_list_says_it():
    assert "Nature" in reading(ENGLISH_LIST, start=ENGLISH_LIST.index("[3]"))[0]


def test_reasoning_is_skipped_with_one_notice():
    assert reading(REPLY) == ("It is. Goodbye.", ["The reasoning in a <think> block is skipped."])
    assert reading(REPLY, start=REPLY.index("Yes"))[0] == "It is. Goodbye."
    assert said("<think>The reply was cut off. So") == ""


@given(st.sampled_from([REPLY, ENGLISH_LIST, CHINESE_LIST]), st.integers(1, 40))
def test_the_same_is_skipped_when_text_arrives_in_pieces(text, size):
    assert said(text[start : start + size] for start in range(0, len(text), size)) == said(text)


def test_the_answer_after_reasoning_does_not_wait_for_the_rest():
    pieces = iter(["<thi", "nk>a. b.</thi", "nk>Yes. ", "It is.", " Unread."])
    assert next(read_sentences(pieces)).spoken == "Yes."
    assert " Unread." in pieces


@pytest.mark.parametrize(
    ("text", "spoken", "subject"),
    [
        ("It is ~~$40~~ $30, ~~not~~ now.", "It is thirty dollars, now.", "struck out"),
        ("价格~~100~~80元。", "价格八十元。", "struck out"),
        ("See https://www.example.org/2017/04/a_(long)_name.html?x=1,2. Go.", "See example dot org. Go.", "address"),
        (f"See https://example.org/?q={'a,' * 500}a now.", "See example dot org now.", "address"),
        ("见https://example.com/2017/04/16/a-long-name-of-it页面。", "见example 点 com页面。", "address"),
    ],
)
def test_whatever_else_is_left_out_has_a_notice(text, spoken, subject):
    words, [notice] = reading(text)
    assert words == spoken
    assert subject in notice


PARTS = [
    *(
        "<think>",
        "</think>",
        "References",
        "参考文献",
        "Brill",
        "张三",
        " and ",
        "et al.",
        "1999",
        "pó",
        "`",
        "~~",
        "✓",
    ),
    *"\n\n (),;（）[].",
]


@given(st.lists(st.sampled_from(PARTS), max_size=40).map("".join))
def test_any_mix_of_them_keeps_its_offsets(text):
    check_sentences(text, list(read_sentences(text)))
