import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.talk.lines import ends_sentence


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
def test_no_typing_is_lost_or_trips_it(typed):
    assert not ends_sentence(typed) or typed.strip()
