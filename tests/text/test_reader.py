import itertools
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwamei.errors import InputError
from hwamei.text.sentences.reader import read_sentences
from support.reading import check_sentences, said, uncovered


def texts(text, **options):
    return [sentence.text for sentence in read_sentences(text, **options)]


@pytest.mark.parametrize(
    "marked",
    [
        "It weighs 2.5 kg. |Go on.",
        "Ask Mr. J. R. Okafor. |He knows.",
        "We moved to the U.K. |It rained.",
        "The U.K. Parliament met at 9 a.m. Monday.",
        "Come by 6 p.m. |Dinner is at eight.",
        '"Stop!" he said. |"Why?" |She left.',
        "Well... maybe not... |Fine.",
        "Nobody knew what to believe in. |40% stayed at home.",
        "We lay in the sun. |12 of us burnt.",
        "She teaches art. |40% of the class fails.",
        "He is a good chap. |3 came after him.",
        "The vote was no. |200 people left.",
        "See art. 5 and fig. 3 for the no. 1 rule.",
        "Cut a 5 in. 2 ply strip, min. 40% wool.",
        "ok then. |see you soon",
        "1) Wash it |2) Dry it",
        "1. Go to step 2. |Then stop.",
        "他说：“你好。|我是小明。”|然后走了。",
        '他问："好吗？"|"好。"',
        "《你好！世界》好看吗？！|好看……真的。",
        "他喊着“快跑！”，冲了出去。",
        "你好.|今天3.5度!|真冷",
        "Introduction\n|The text starts here.",
        "Milk\n|Eggs\n|- tea",
        "床前明月光\n|疑是地上霜",
        "第一章 出发\n|天亮了。",
    ],
)
def test_boundaries(marked):
    assert texts(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("wrapped", "spoken"),
    [
        ("the old\nbridge", "the old bridge"),
        ("We drove to\nLondon   today.", "We drove to London today."),
        ("An exam-\nple, well-\nknown.", "An example, well-known."),
        ("Ask Mr.\nSmith.", "Ask Mister Smith."),
        ("我们明天要去银\n行取钱。", "我们明天要去银行取钱。"),
    ],
)
def test_wrapped_lines_are_joined(wrapped, spoken, line_end):
    assert [sentence.spoken for sentence in read_sentences(wrapped.replace("\n", line_end))] == [spoken]


@pytest.mark.parametrize(
    ("typed", "spoken"),
    [
        ("I *can't* stay", "I can't stay"),
        ("## A __big__ `deal`", "A big deal"),
        ('See [the map](https://a.example/b_(c).png "Map")', "See the map"),
        ("![A cat](data:image/png;base64," + "QUJD" * 5000 + ") It sat.", "It sat."),
        ("> - [x] done<br>~~twice~~ <!-- a note. Hidden -->", "done twice"),
        ("```python\nrun\n```\n\n---\n", "run"),
        ("Fish &amp; chips 👨‍👩‍👧 ❤️ yum", "Fish and chips yum"),
        ("ﬁne cafe\u0301", "fine café"),
        ("很*重要*的_事_😀。", "很重要的事。"),
        ("\x1b[32mAll done.\x1b[0m", "All done."),
        ("😀 ***", ""),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_marks_are_silent_and_words_are_kept(typed, spoken):
    assert said(typed) == spoken


@pytest.mark.parametrize(
    "text", ["好", "k", "再见", "Not just yet.", "早上好，会议马上开始。", "Please close the gate."]
)
def test_short_text_is_whole(text):
    (sentence,) = read_sentences(text)
    assert sentence.spoken == text
    assert all(word.pinyin or word.phonemes for word in sentence.words if word.kind != "mark")


def test_another_script_comes_through_to_be_reported():
    (sentence,) = read_sentences("Say привет and भारत and καλά.")
    assert [word.spoken for word in sentence.words if word.kind == "foreign"] == ["привет", "भारत", "καλά"]


def test_pauses_grow_from_clause_to_heading():
    clause = next(read_sentences("and then we walked along the river, " * 20)).pause_after_s
    heading, sentence, paragraph, _ = (s.pause_after_s for s in read_sentences("# Title\nOne. Two.\n\nThree."))
    assert 0 < clause < sentence < paragraph < heading


@pytest.mark.parametrize("unit", ["river ", "我们一起去公园散步", "7", "1,234,567 ", "x", "https://example.com/a/b/c "])
def test_a_run_on_passage_is_cut_and_loses_nothing(unit):
    text = unit * 200
    sentences = list(read_sentences(text))
    check_sentences(text, sentences)
    assert not uncovered(text, sentences).strip()
    if unit.endswith(" "):
        assert {word for sentence in sentences for word in sentence.text.split()} == {unit.strip()}


def test_a_run_on_passage_is_cut_at_its_clauses():
    assert all(text.endswith("，") for text in texts("我们沿着河边慢慢地走了很久，" * 60))


def test_reading_can_start_anywhere_in_the_voice_in_force():
    text = "One. [[voice Ann]] Two. Three [[行|hang2]]."
    (sentence,) = read_sentences(text, start=text.index("Three"))
    assert (sentence.start, sentence.voice) == (text.index("Three"), "Ann")
    assert said_from(text, text.index("hang2")) == said_from(iter(text), text.index("hang2")) == ["行."]
    assert said_from(text, 1000) == []


def said_from(text, start):
    return [sentence.spoken for sentence in read_sentences(text, start=start)]


@pytest.mark.parametrize(
    "first",
    ["Hello there.\n", "Come at 5 p.m.\n", '"Go!"\n', "Hello there. ", "你好。", "“你好。”", "# Title\n", "Hm...\n"],
)
def test_a_finished_sentence_does_not_wait_for_more(first):
    def pieces():
        yield first
        pytest.fail("waited for the next piece")

    assert next(read_sentences(pieces())).text == first.strip()


STORY = (
    "# Day 1\n\nDr. Li paid $3.50 at 2 p.m. on Main St. He left. [[voice 小雨]]他说：“第2个。”然后[[行|hang2]]了。"
    "《好！》不错。\nSee [a. B](http://x.io/a.b) on the old\nbridge [[pause 1s]] now! 1) one 2) two"
)


@settings(max_examples=50)
@given(st.lists(st.integers(0, len(STORY)), max_size=60))
def test_text_in_pieces_reads_as_the_whole_does(cuts):
    pieces = [STORY[start:end] for start, end in itertools.pairwise([0, *sorted(cuts), len(STORY)])]

    def outline(text):
        return [(s.start, s.end, s.words, s.voice, s.pause_is_timed) for s in read_sentences(text)]

    assert outline(pieces) == outline(STORY)


def test_offsets_stay_true_through_a_long_stream():
    text = "It is 5 km. 有2个。\n" * 200
    assert list(read_sentences(text.splitlines(keepends=True))) == list(read_sentences(text))


@given(st.text(), st.sampled_from(["en", "zh"]))
def test_any_text_gives_readings_or_a_clear_error(text, language):
    try:
        sentences = list(read_sentences(text, language))
    except InputError as error:
        assert "[[" in text, error
    else:
        check_sentences(text, sentences)


FRAGMENTS = [
    "word",
    "Mr.",
    "U.S.",
    "12",
    "3.5",
    "2024",
    "kg",
    "你好",
    "第",
    "个",
    "привет",
    *' \n.,!?:-/$%*#"“”()。，😀',
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=120).map("".join))
def test_every_speakable_character_is_in_one_sentence_and_one_word(text):
    sentences = list(read_sentences(text))
    check_sentences(text, sentences)
    assert not any(map(str.isalnum, uncovered(text, sentences)))
    spoken = {index for s in sentences for word in s.words for index in range(word.start, word.end)}
    assert all(index in spoken for index, character in enumerate(text) if character.isalnum())


def calls_made(work):
    """Counts work instead of timing it, so that a busy machine does not matter."""
    calls = itertools.count()
    sys.setprofile(lambda *_: next(calls))
    try:
        work()
    finally:
        sys.setprofile(None)
    return next(calls)


@pytest.mark.parametrize("unit", ["A cat sat. ", "word ", "你好", "1-", "[[a", "a\n"])
def test_work_grows_linearly_and_a_book_starts_like_a_paragraph(unit):
    paragraph, chapter, book = (unit * (length // len(unit)) for length in (900, 2700, 1_000_000))
    list(read_sentences(paragraph))
    assert calls_made(lambda: next(read_sentences(book))) <= 1.1 * calls_made(lambda: next(read_sentences(paragraph)))
    assert calls_made(lambda: list(read_sentences(chapter))) < 4.5 * calls_made(lambda: list(read_sentences(paragraph)))
