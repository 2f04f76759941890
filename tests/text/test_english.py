import re
from pathlib import Path

import pytest

from hwamei.errors import EngineError, StorageError
from hwamei.text import espeak, table
from hwamei.text.english import fallback, tagger
from hwamei.text.english.symbols import from_ipa
from hwamei.text.pronunciations import Pronunciations
from hwamei.text.sentences.reader import read_sentences
from support.pronouncing import words_of

HETERONYMS = (Path(__file__).parent / "data" / "english_heteronyms.txt").read_text("utf-8").splitlines()[1:]


def phonemes(text):
    return " ".join(word.phonemes for word in words_of(text) if word.kind == "en")


def test_heteronyms_names_and_capitals_follow_their_context():
    wrong = []
    for line in HETERONYMS:
        marked, sound = line.split(" | ")
        [word] = [word for word in words_of(marked.replace("*", "")) if word.start == marked.index("*")]
        if sound not in word.phonemes:
            wrong.append((line, word.phonemes))
    assert not wrong


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the apple and the pear", "ði ˈæpᵊl ænd ðə pˈɛɹ"),
        ("to eat, to go, want to", "tʊ ˈit tə ɡˌO wˈɑnt tu"),
        ("A cat got an A", "ɐ kˈæt ɡɑt ɐn ˈA"),
        ("I can go, I can", "ˌI kæn ɡˌO ˌI kˈæn"),
        ("arrives", "əɹˈIvz"),
        ("James's dogs'", "ʤˈAmzᵻz dˈɔɡz"),
        ("don’t", "dˈOnt"),
        ("twenty-one", "twˌɛntiwˈʌn"),
        ("ChatGPT", "ʧˌætʤˌipˌitˈi"),
        ("NASA", "nˈæsə"),
        ("CPUs", "sˌipˌijˈuz"),
        ("the US told us", "ðə jˌuˈɛs tˈOld ˌʌs"),
        ("got a B", "ɡɑt ɐ bˈi"),
        ("w-what", "wəwˈʌt"),
        ("k", "kˈA"),
        ("I", "ˈI"),
        ("A B C", "ˈA bˈi sˈi"),
        ("Xiaoming", "ʃˌWmˈɪŋ"),
        ("perioperative", "pˌɛɹiˈɑpəɹəɾɪv"),
        ("multi-site", "mˌʌltisˈIt"),
        ("catheterisation", "kˌæθəɾəɹəzˈAʃən"),
        ("IgG", "ˌIʤˌiʤˈi"),
        ("the FA", "ði ˌɛfˈA"),
        ("breathed", "bɹˈiðd"),
        ("Beth", "bˈɛθ"),
        ("VODcasts", "vˌɑdkˈæsts"),
        ("nothin'", "nˈʌθɪn"),
        ("lamé", "læmˈA"),
        ("Awww", "ˈɔ"),
        ("hehehe", "hˌɛhˌɛhˈɛ"),
        ("the FAP gene", "ði ˌɛfˌApˈi ʤˈin"),
    ],
)
def test_words_sound_as_expected(text, expected):
    assert phonemes(text) == expected


@pytest.mark.parametrize(
    ("variant", "ordinary"),
    [
        ("café", "cafe"),
        ("cafe\u0301", "cafe"),
        ("ﬁne", "fine"),
        ("ｈｅｌｌｏ", "hello"),
        ("GIVE IT TO US", "give it to us"),
    ],
)
def test_other_ways_to_write_a_word_sound_the_same(variant, ordinary):
    assert phonemes(variant) == phonemes(ordinary)


def test_an_unknown_word_is_said_as_a_word():
    assert phonemes("blorvish") == "blˈɔɹvɪʃ"


def test_the_end_of_a_very_long_word_is_not_lost():
    assert phonemes("bla" * 100 + "foosh").endswith("ʃ")


def test_unknown_words_are_spelled_if_espeak_cannot_start(monkeypatch):
    def broken(*arguments):
        raise EngineError("broken")

    monkeypatch.setattr(espeak, "ipa_by_clause", broken)
    try:
        assert phonemes("zob") == "zˌiˌObˈi"
    finally:
        fallback.guess.cache_clear()


@pytest.mark.parametrize(
    ("ipa", "expected"), [("rɛd", "ɹɛd"), ("təˈmeɪ.toʊ", "təmˈAtO"), ("ɹˈɛd", "ɹˈɛd"), ("ʁuʒ", None), ("ˈ", None)]
)
def test_dictionary_ipa_is_converted(ipa, expected):
    assert from_ipa(ipa) == expected


@pytest.mark.parametrize(("drawn_out", "usual"), [("Sooo", "So"), ("goood", "good"), ("pleeease", "please")])
def test_a_word_that_is_drawn_out_is_still_that_word(drawn_out, usual):
    assert phonemes(drawn_out) == phonemes(usual)


def test_a_letter_that_names_something_is_no_stammer():
    assert phonemes("R-rated").startswith("ˈɑɹ")


def test_a_damaged_tagger_is_named(tmp_path, monkeypatch):
    (tmp_path / tagger.TAGGER_FILE).write_bytes((table.TABLES / tagger.TAGGER_FILE).read_bytes()[:5000])
    monkeypatch.setattr(table, "TABLES", tmp_path)
    with pytest.raises(StorageError, match="english_tagger"):
        tagger.EnglishTagger()


def unsure_words(text, **options):
    words = [word for sentence in read_sentences(text, **options) for word in sentence.words]
    assert all(word.unsure in ((), tuple(range(len(word.spoken)))) for word in words)
    return [word.spoken for word in words if word.unsure]


def test_guesses_and_close_calls_are_unsure():
    assert unsure_words("The blorvish-looking Vrantz's dog sat by that record player.") == [
        "blorvish-looking",
        "Vrantz's",
    ]
    assert unsure_words("I read it.") == ["read"]
    assert unsure_words("Please read it.") == []


def test_the_users_own_reading_is_never_unsure():
    listed = Pronunciations({"Vrantz": "vrahnts", "blorvish": "/blɔrvɪʃ/"})
    assert unsure_words("Vrantz is blorvish. I [[read|/rɛd/]] [[it|itt zorp]].", pronunciations=listed) == []


def test_minute_after_a_number_is_a_time():
    (sentence,) = read_sentences("It is a 35-minute routine.")
    assert re.search("m[ˈˌ]ɪnət", " ".join(sentence.phonemes))
