import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.talk.lines import completions, ends_sentence

KNOWN = ["Could you open the window?", "I take my medication at noon.", "请把窗户打开，谢谢。", "Could we go?"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("could", ["Could you open the window?", "Could we go?"]),
        ("Where is my Med", ["Where is my Medication"]),
        ("请把", ["请把窗户打开，谢谢。", "请把窗户打开"]),
        ("麻烦你把窗", ["麻烦你把窗户打开"]),
        ("Could we go?", []),
        (" ", []),
    ],
)
def test_lines_and_words_are_completed(typed, expected):
    assert completions(typed, KNOWN, 3) == expected


@pytest.mark.parametrize(
    "typed",
    [
        "I am here. ",
        "Really? ",
        "[[pause 1s]] Well [[pause 1s]] no. ",
        "你好。",
        "他说：“走吧！”",
        'One. He said "go." ',
    ],
)
def test_a_sentence_is_complete(typed):
    assert ends_sentence(typed)


@pytest.mark.parametrize("typed", ["I am here.", "Ask Dr. ", "It is 3.", "你好，", "... ", "Yes. Ask Mr. ", ""])
def test_a_sentence_may_go_on(typed):
    assert not ends_sentence(typed)


@given(st.lists(st.sampled_from([*"[]|.? 。”(\\$1", "[[pause 1s]]", "Co", "窗户", "İ"])).map("".join))
def test_no_typing_is_lost_or_trips_them(typed):
    assert not ends_sentence(typed) or typed.strip()
    assert all(
        line.lower().startswith((typed.lower(), typed.lstrip().lower())) for line in completions(typed, KNOWN, 3)
    )
