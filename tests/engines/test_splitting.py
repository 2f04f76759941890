from hypothesis import given
from hypothesis import strategies as st

from hwamei.engines.splitting import split_to_fit


def test_a_clause_is_preferred_to_the_middle():
    parts = split_to_fit("When it rains, we stay at home and read all day", lambda part: len(part) < 40)
    assert parts == ["When it rains,", "we stay at home and read all day"]


@given(st.text("ab ,。\n", max_size=200), st.integers(1, 30))
def test_every_part_fits_and_nothing_is_lost(text, limit):
    parts = split_to_fit(text, lambda part: len(part) <= limit)
    assert max(map(len, parts)) <= limit
    assert "".join("".join(parts).split()) == "".join(text.split())
