import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.talk.completion import Vocabulary, completions

KNOWN = ["Could you open the window?", "I take my medication at NOON.", "请把窗户打开，谢谢。", "Could we go?"]
VOCABULARY = Vocabulary.load()


def offered(typed, known=(), most=5):
    return [each.line for each in completions(typed, known, VOCABULARY, most)]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("could", ["Could you open the window?", "Could we go?", "couldn't "]),
        ("Where is my Med", ["Where is my Medication ", "Where is my Media "]),
        ("At noo", ["At noon "]),
        ("请把", ["请把窗户打开，谢谢。", "请把窗户打开"]),
        ("麻烦你把窗", ["麻烦你把窗户打开", "麻烦你把窗口"]),
    ],
)
def test_the_users_own_lines_and_words_come_before_the_dictionarys(typed, first):
    assert offered(typed, KNOWN)[: len(first)] == first


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("See you tom", "See you tomorrow "),
        ("bec", "because "),
        ("I REA", "I REALLY "),
        ("I don’", "I don’t "),
        ("我要去医", "我要去医院"),
        ("真不好", "真不好意思"),
        ("我用comput", "我用computer "),
    ],
)
def test_the_commonest_word_comes_first(typed, first):
    assert offered(typed)[0] == first


@pytest.mark.parametrize("typed", ["", " ", "Could we go?", "Hello ", "the 3r", "你好。", "fuc"])
def test_nothing_is_offered(typed):
    assert offered(typed, KNOWN) == []


def test_many_lines_leave_room_for_words_and_the_users_own_swearing_is_completed():
    labels = [each.label for each in completions("Th", [f"Then {n}" for n in range(9)], VOCABULARY, 4)]
    assert labels == ["Then 0", "Then 1", "Then", "The"]
    assert offered("Oh fuc", ["Well, fuck."]) == ["Oh fuck "]


@given(st.lists(st.sampled_from([*"[]|.? 。”(\\$1'\n", "[[pause 1s]]", "Co", "窗户", "İ", "😀"])).map("".join))
def test_no_typing_is_lost(typed):
    lines = offered(typed, KNOWN)
    assert all(line.lower().startswith((typed.lower(), typed.lstrip().lower())) for line in lines)
    assert len(set(lines)) == len(lines) <= 5
