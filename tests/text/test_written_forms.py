import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.text.sentences.reader import read_sentences
from support.reading import check_sentences, said

DATA = Path(__file__).parent / "data"


def rows(name, separator):
    lines = (DATA / name).read_text("utf-8").splitlines()
    return [line.split(separator) for line in lines if line and not line.startswith("#")]


@pytest.mark.parametrize(("written", "spoken"), rows("written_forms.txt", " => "))
def test_a_written_form_is_said_as_a_person_would(written, spoken):
    assert said(written) == spoken


@pytest.mark.parametrize(("text", "pattern"), rows("reported_readings.tsv", "\t"))
def test_a_fault_that_speech_programs_are_known_for_is_absent(text, pattern):
    pinyin = " ".join(syllable for sentence in read_sentences(text) for syllable in sentence.pinyin)
    assert re.search(pattern, f"{said(text)} {pinyin}", re.IGNORECASE)


def test_each_term_of_a_formula_keeps_its_own_offsets():
    text = r"If $n \leq \frac{1}{2}$ stop."
    (sentence,) = read_sentences(text)
    typed = {word.spoken: text[word.start : word.end] for word in sentence.words}
    assert [typed[word] for word in ("n", "less", "half", "stop")] == ["n", r"\leq", r"\frac{1}{2}", "stop"]


def test_a_formula_that_arrives_in_pieces_is_one_sentence():
    text = "So\n$$\nn! = 1. \\quad x\n$$\nholds. Next."
    assert [s.words for s in read_sentences(iter(text))] == [s.words for s in read_sentences(text)]


def test_a_formula_nested_beyond_reason_is_still_said():
    assert said("$" + "{" * 250 + "x+1$") == "x plus one"


FORMULAS = st.recursive(
    st.sampled_from("37xy"),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["{}+{}", "({})-{}", "{} = {}", r"\frac{{{}}}{{{}}}", "{} ^{{{}}}", r"\sqrt{{{}}} \cdot {}"]),
        inner,
        inner,
    ),
    max_leaves=12,
)


@given(FORMULAS, st.sampled_from(["So ${}$ holds.", "所以${}$成立。"]))
def test_no_variable_of_a_formula_is_lost(formula, frame):
    text = frame.format(formula)
    sentences = list(read_sentences(text))
    check_sentences(text, sentences)
    words = [word.spoken for sentence in sentences for word in sentence.words]
    assert [words.count(name) for name in "xy"] == [formula.count(name) for name in "xy"]
    assert not re.search(r"[\\${}^]|dollar|美元", " ".join(words))


FRAGMENTS = [
    *(r"\frac", r"\sqrt", r"\sum", r"\lim", r"\text", r"\(", r"\)", "$$", "sin", "12", "345", "kg", "c.", "IV", "mmHg"),
    *("图", "比", "成绩", "日期", "一", "年", "Figure ", "word "),
    *"xa2$^_{}[]()|+-=/:.,'\"°×○²³₁* \n",
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join), st.sampled_from(["en", "zh"]))
def test_any_mix_of_notations_keeps_its_offsets_in_order(text, language):
    sentences = list(read_sentences(text.replace("[[", "[ ["), language))
    check_sentences(text.replace("[[", "[ ["), sentences)
    starts = [word.start for sentence in sentences for word in sentence.words]
    assert starts == sorted(starts)


@given(st.integers(1000, 10**12), st.sampled_from(["About {} came.", "约有{}人。"]))
def test_spaces_group_digits_as_commas_do(value, frame):
    grouped = f"{value:,}"
    assert said(frame.format(grouped.replace(",", "\u202f"))) == said(frame.format(grouped))
