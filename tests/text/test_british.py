import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.engines.lux.english import as_espeak
from hwamei.text.english.symbols import BRITISH_SYMBOLS, english_reading
from hwamei.text.pronounce import pronounce, readings_of
from hwamei.text.pronunciations import Pronunciations
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import Piece


def british(text, **forced):
    return " ".join(word.phonemes for word in pronounce([Piece(0, len(text), text, **forced)], True) if word.phonemes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a bath of hot water", "ɐ bˈɑːθ ɒv hˈɒt wˈɔːtə"),
        ("tomatoes", "təmˈɑːtQz"),
        ("the lieutenant's garages", "ðə lɛftˈɛnənts ɡˈaɹɑːʤɪz"),
        ("I want to", "ˌI wˈɒnt tuː"),
        ("They record a record", "ðˌA ɹɪkˈɔːd ɐ ɹˈɛkɔːd"),
        ("We resume", "wˌiː ɹɪzjˈuːm"),
        ("NZ", "ˌɛnzˈɛd"),
        ("nonoperative", "nˌɒnˈɒpəɹətɪv"),
        ("Chopin", "ʃˈQpan"),
        ("Hodgson", "hˈɒʤsən"),
        ("Xiaolong", "ʃˌWlˈʊŋ"),
        ("blorvish", "blˈɔːvɪʃ"),
    ],
)
def test_words_of_every_origin_sound_british(text, expected):
    assert british(text) == expected


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("on 03/04/2025", "on the third of April, twenty twenty-five"),
        ("on the 3-4-2025", "on the third of April, twenty twenty-five"),
        ("on 3/4/25", "on the third of April, twenty-five"),
        ("on 03.04.25", "on the third of April, twenty-five"),
        ("due 1/2", "due the first of February"),
        ("from 5/6 to 25/6", "from the fifth of June to the twenty-fifth of June"),
        ("on 12/25/2025", "on the twenty-fifth of December, twenty twenty-five"),
        ("add 3/4 of it", "add three quarters of it"),
        ("open until late 24/7", "open until late twenty-four seven"),
    ],
)
def test_a_british_voice_takes_the_day_first(written, spoken):
    [sentence] = read_sentences(written, is_british=lambda _: True)
    assert sentence.spoken == spoken


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("It seats 176 people.", "It seats one hundred and seventy-six people."),
        ("In 2005 it had 1,200.", "In two thousand and five it had one thousand two hundred."),
        (
            "It is 120,050 or 1,020,000.",
            "It is one hundred and twenty thousand and fifty or one million twenty thousand.",
        ),
        ("The 101st had a 100 s delay.", "The one hundred and first had a one hundred second delay."),
        ("It is £105, so $x=105$.", "It is one hundred and five pounds, so x equals one hundred and five."),
        ("He weighs 12st 4lb.", "He weighs twelve stone four pounds."),
        ("Cllr Jones met Supt Reed.", "Councillor Jones met Superintendent Reed."),
        ("I thank my hon. Friend.", "I thank my honorable Friend."),
        ("Call 999.", "Call nine nine nine."),
    ],
)
def test_a_british_voice_has_british_forms(written, spoken):
    [sentence] = read_sentences(written, is_british=lambda _: True)
    assert sentence.spoken == spoken


def test_the_accents_can_alternate():
    guesses = [pronounce([Piece(0, 8, word)], word < "g")[0].phonemes for word in ("florbish", "glorbish", "dlorbish")]
    assert ["ɹ" in sound for sound in guesses] == [False, True, False]


@pytest.mark.parametrize(
    ("written", "forced", "expected"),
    [
        ("read", "rɛd", "ɹˈɛd"),
        ("tomato", "təˈmeɪtoʊ", "təmˈAtQ"),
        ("tomato", "təˈmɑːtəʊ", "təmˈɑːtQ"),
        ("Bodnar", "ˈbɑdnɑr", "bˈɒdnɑː"),
        ("what", "wɒt", "wˈɒt"),
        ("Ayr", "eə", "ˈɛː"),
    ],
)
def test_a_forced_reading_in_either_accent_is_kept(written, forced, expected):
    assert british(written, phonemes=forced) == expected


def test_a_listed_reading_is_kept():
    listed = Pronunciations({"Zed": "/ziːd/", "SQL": "squirrel"})
    [sentence] = read_sentences("Zed's SQL", "en", listed, is_british=lambda _: True)
    assert sentence.phonemes == ["zˈiːdz", "skwˈɪɹəl"]


def test_an_offered_reading_can_be_forced():
    offered = [reading.strip("/") for reading in readings_of("close", is_british=True)]
    assert [british("close", phonemes=reading) for reading in offered] == ["klˈQs", "klˈQz"]
    assert [english_reading(reading) for reading in offered] == ["klˈOs", "klˈOz"]


def test_luxtts_is_given_sounds_that_it_knows():
    assert as_espeak(british("go far back")) == "ɡˌoʊ fˈɑː bˈæk"


@given(st.text(st.sampled_from("aeiouyrtdslwhnAOXé'- "), max_size=24))
def test_every_word_has_only_british_sounds(text):
    for word in pronounce([Piece(0, len(text), text)], True):
        assert word.kind != "en" or (word.phonemes and set(word.phonemes) <= BRITISH_SYMBOLS | {" "})
