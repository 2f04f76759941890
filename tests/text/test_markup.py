import pytest

from hwamei.errors import InputError
from hwamei.text.markup import with_reading, without_markup
from hwamei.text.pronounce import readings_of
from hwamei.text.sentences.reader import read_sentences
from support.reading import said


@pytest.mark.parametrize(
    ("text", "pinyin"),
    [
        ("银[[行|xing2]]", "yin2 xing2"),
        ("【【行｜háng】】", "hang2"),
        ("[[长进|chang2jin4]]", "chang2 jin4"),
        ("[[银行|yínxíng]]", "yin2 xing2"),
        ("[[女的|nü3 de]]", "nv3 de5"),
        ("[[Xi|xi2]]先生", "xi2 xian1 sheng5"),
        ("[[110|一百一]]", "yi1 bai3 yi1"),
    ],
)
def test_an_inline_reading_has_the_last_word(text, pinyin):
    (sentence,) = read_sentences(text)
    assert sentence.pinyin[:2] == pinyin.split()[:2]
    assert len(sentence.pinyin) == len(pinyin.split())


def test_a_respelling_is_said_in_place_of_the_word_and_keeps_its_span():
    (sentence,) = read_sentences("Use [[SQL|sequel 2]] now")
    assert sentence.spoken == "Use sequel two now"
    assert [(word.start, word.end) for word in sentence.words[1:3]] == [(4, 20), (4, 20)]


@pytest.mark.parametrize("word", ["read", "行"])
def test_every_offered_reading_can_be_chosen(word):
    readings = readings_of(word)
    chosen = {next(read_sentences(with_reading(word, reading))).words for reading in readings}
    assert len({(words[0].phonemes, words[0].pinyin) for words in chosen}) == len(readings) > 1


def test_phonemes_stand_for_digits_too():
    (sentence,) = read_sentences("[[k8s|/keɪts/]]")
    assert [word.kind for word in sentence.words] == ["en"]
    assert "8" not in sentence.spoken


@pytest.mark.parametrize(
    ("tag", "seconds"),
    [("[[pause 1.5s]]", 1.5), ("[[Pause: 300ms]]", 0.3), ("【【停顿２秒】】", 2), ("[[pause]]", 1), ("[[pause 0]]", 0)],
)
def test_a_timed_pause_replaces_the_natural_one(tag, seconds):
    for text in (f"Wait {tag} go", f"Wait.{tag}go", f"Wait.\n\n{tag}\n\ngo"):
        first, second = read_sentences(text)
        assert (first.pause_after_s, first.pause_is_timed, second.spoken) == (seconds, True, "go")


def test_a_pause_with_no_words_before_it_is_a_sentence_of_its_own():
    pause, _ = read_sentences("[[pause 2s]]Go.")
    assert (pause.words, pause.pause_after_s, pause.text) == ((), 2, "[[pause 2s]]")


def test_a_voice_holds_until_the_next_switch():
    sentences = read_sentences("A1. [[voice Dr. Wu]]B. [[voice 小雨 (new)]]C! D [[voice]]E")
    assert [sentence.voice for sentence in sentences] == [None, "Dr. Wu", "小雨 (new)", "小雨 (new)", None]


@pytest.mark.parametrize(
    "text", ["a [sic] b", "[pause] a", "[[a, b], [c]]", "[[Home page]]", "【注意】好", "[[voices]]"]
)
def test_ordinary_brackets_are_left_alone(text):
    assert said(text) == without_markup(text) == text


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("[[pause soon]]", "pause 1.5s"),
        ("[[pause 61s]]", "60 seconds"),
        ("[[pause -1]]", "pause 1.5s"),
        ("[[银行|hang2]]", "one syllable"),
        ("[[行|hang9]]", "one syllable"),
        ("[[a|/你/]]", "IPA"),
        ("[[a| ]]", "reading"),
        (f"[[a|{'b' * 101}]]", "100 characters"),
    ],
)
def test_a_faulty_tag_is_explained(text, remedy):
    with pytest.raises(InputError, match=remedy):
        said(text)


def test_subtitles_show_the_text_without_markup():
    assert without_markup("[[voice A]] I [[read|red]] it [[pause 1s]] twice. [[pause 1s]]") == "I read it twice."


def test_a_new_reading_replaces_the_old():
    assert with_reading("[[行|xing2]]", "hang2") == "[[行|hang2]]"
    with pytest.raises(InputError):
        with_reading("two\nlines", "x")
