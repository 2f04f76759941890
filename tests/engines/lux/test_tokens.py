import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwamei.engines.lux import duration
from hwamei.engines.lux.pieces import LONGEST_S, pieces_of
from hwamei.engines.lux.tokens import MARKS, Tokenizer
from support.fake_models.lux import TABLE
from support.lux_inputs import words_of


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    path = tmp_path_factory.mktemp("lux") / "tokens.txt"
    path.write_bytes(TABLE)
    return Tokenizer(path)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("你好", "n0 i2 h0 ao3 ."),
        ("一个，不是！", "y0 i2 g0 e4 , b0 u2 sh0 i4 !"),
        ("“月、绿……去？”", "y0 ue4 , l0 v4 , q0 u4 ?"),
        ("哪儿", "n0 a3 er5 ."),
        ("[[行|hang2]]", "h0 ang2 ."),
        ("[[瓜|gua5]]", "g0 ua1 ."),
        ("3个cat", "s0 an1 g0 e4 k ˈ æ t ."),
    ],
)
def test_mandarin_is_initials_and_toned_finals(tokenizer, text, tokens):
    assert tokenizer.tokens(words_of(text)) == tokens.split()


@pytest.mark.parametrize(
    ("text", "ipa"),
    [
        ("Hello, world", "həlˈoʊ, wˈɜːld."),
        ('"A bird (in the hand)!"', "ɐ bˈɜːd, ɪnðə hˈænd!"),
        ("A [[tomato|/təˈmɑtoʊ/]] fell.", "ɐ təmˈɑːtoʊ fˈɛl."),
        ("The [[herb|/ˈɝb/]] grew.", "ðɪ ˈɜːb ɡɹˈuː."),
        ("They [[read|/ˈrɛd/]] books.", "ðeɪ ɹˈɛd bˈʊks."),
        ("Zezbizz [[read|/ˈrɛd/]].", "zˈɛzbɪz ɹˈɛd."),
    ],
)
def test_english_is_espeak_ipa_with_the_readings_that_were_decided(tokenizer, text, ipa):
    assert "".join(tokenizer.tokens(words_of(text))) == ipa


@settings(max_examples=50)
@given(
    st.lists(st.sampled_from([*"嗯哟儿好，。…“(-!é7 ", "cat ", "US ", "read ", "Ж", "🐦"]), max_size=12).map("".join)
)
def test_any_text_with_a_word_gives_known_tokens_that_end_with_a_mark(tokenizer, text):
    words = words_of(text)
    tokens = tokenizer.tokens(words)
    assert bool(tokens) == any(word.kind in ("zh", "en") for word in words)
    assert len(tokenizer.ids(tokens)) == len(tokens)
    assert not tokens or (tokens[0] not in MARKS and "".join(tokens).strip()[-1] in MARKS)


@pytest.mark.parametrize("clause", ["我们今天去公园看花，", "我们今天去公园看花"])
def test_a_long_sentence_is_cut_without_losing_a_syllable(tokenizer, clause):
    words = words_of(clause * 9)
    pieces = pieces_of(words, tokenizer)
    assert len(pieces) > 2 and all(duration.usual_s(piece) <= LONGEST_S for piece in pieces)
    sounds = [token for piece in pieces for token in piece if token not in MARKS]
    assert sounds == [token for token in tokenizer.tokens(words) if token not in MARKS]
    if clause.endswith("，"):
        assert {tuple(piece[-3:]) for piece in pieces} == {("h0", "ua1", ",")}


def test_a_voice_keeps_its_pace_in_the_other_language(tokenizer):
    english = tokenizer.tokens(words_of("The ferry leaves the harbour at seven every morning."))
    chinese = tokenizer.tokens(words_of("渡轮每天早上七点离开港口。"))
    assert 4 < 12 / duration.usual_s(chinese) * duration.slowness(english, 3.0) < 5.5
    assert duration.slowness(english, 30) == duration.slowness(english, 10) == 1.5
