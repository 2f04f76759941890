from hypothesis import given
from hypothesis import strategies as st

from hwamei.engines.kokoro.passages import passages
from hwamei.text.units import Word


def spelling_of(tokens):
    spelling = []
    for index, token in enumerate(tokens):
        if spelling and token.isalpha():
            spelling.append((" ", None))
        spelling.append((token, Word(index, index + 1, token, "en" if token.isalpha() else "mark")))
    return spelling


words = st.one_of(st.integers(1, 30), st.integers(200, 1200)).map(lambda length: "a" * length)


@given(st.lists(st.one_of(words, st.sampled_from([",", ".", "”", ")", "“"])), max_size=80))
def test_every_sound_is_kept_in_passages_that_fit(tokens):
    spelling = spelling_of(tokens)
    parts = list(passages(spelling))
    assert all(len(part.phonemes) == len(part.owners) <= 510 for part in parts)
    owners = [word for part in parts for word in part.owners if word]
    assert owners == [word for symbols, word in spelling if symbols.isalpha() for _ in symbols]


def test_a_long_sentence_is_cut_after_a_mark():
    first, second = passages(spelling_of(["abcd"] * 70 + [","] + ["abcd"] * 70))
    assert first.phonemes == " ".join(["abcd"] * 70) + ","
    assert second.phonemes == " ".join(["abcd"] * 70) + "."


def test_marks_alone_make_no_passage():
    assert list(passages(spelling_of(["…", "!"]))) == []
