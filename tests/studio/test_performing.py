"""Performing from end to end, on the real model: the command, the API, the tag and what is refused."""

import functools
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

import hwamei
from hwamei.documents.document import Document
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.speech.performing import is_same_speech
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.directing import Part
from hwamei.text.sentences.reader import read_sentences
from support.commands import run  # noqa: F401
from support.decoded import decoded
from support.performing import LINES, RATE_HZ, longest_pause_s, melody_match, odd_take

FIXTURE = Path(__file__).parents[1] / "fixtures" / "performance-format-1"
LINE = LINES["en"]


@pytest.fixture
def sentence_cache():
    """On, since a performance must reach its key."""


@pytest.fixture
def tagged(home):
    """The text of a stored document in which the line has been performed."""
    shutil.copytree(FIXTURE, home / "documents" / "0123456789ab")
    return (FIXTURE / "text.txt").read_text("utf-8")


def sound(chunks):
    return np.concatenate([chunk.samples for chunk in chunks if not chunk.is_pause])


def test_say_like_with_no_text_says_the_recordings_words(run, tmp_path):  # noqa: F811
    take = odd_take("en").saved(tmp_path / "take.flac")
    outcome = run("say", "--like", take, "--voice", "am_michael", "-o", "out.wav", "--subtitles", "srt")
    assert outcome.status == 0, outcome.err
    assert "little boat" in (tmp_path / "out.srt").read_text("utf-8").lower()
    assert melody_match(odd_take("en").samples, decoded(tmp_path / "out.wav").samples) > 0.85


def test_the_api_follows_several_sentences_with_the_pause_between_them(tmp_path):
    first, second = odd_take("zh").samples, odd_take("zh", "下午还要到图书馆看书。").samples
    whole = np.concatenate([first, np.zeros(round(1.5 * RATE_HZ), np.float32), second])
    soundfile.write(tmp_path / "take.wav", np.pad(whole, RATE_HZ // 2), RATE_HZ)
    speak = functools.partial(hwamei.speak, LINES["zh"] + "下午还要到图书馆看书。", "zm_yunxi")
    assert longest_pause_s(np.concatenate([chunk.samples for chunk in speak()])) < 1
    samples = np.concatenate([chunk.samples for chunk in speak(like=tmp_path / "take.wav")])
    assert melody_match(whole, samples) > 0.85
    assert longest_pause_s(samples) == pytest.approx(longest_pause_s(whole), abs=0.2)


def test_a_british_voice_follows_an_american_speaker(tmp_path):
    take = odd_take("en", "Her daughter forgot her car.")
    like = take.saved(tmp_path / "take.wav")
    chunks = hwamei.speak("Her daughter forgot her car.", "bf_emma", like=like)
    assert melody_match(take.samples, sound(chunks)) > 0.85


def test_other_words_are_refused_with_what_was_heard(run, tmp_path):  # noqa: F811
    outcome = run("say", "My sister keeps bees in her garden.", "--like", odd_take("en").saved(tmp_path / "take.wav"))
    assert outcome.fails_with("does not match") and "little boat" in outcome.err.lower()


@pytest.mark.parametrize(
    ("text", "duration_s", "level", "words"),
    [
        ("Hi.", 2, 0, "No speech"),
        ("Hi.", 2, 0.1, "No speech"),
        ("Hi.", 0.001, 0, "No speech"),
        ("Hi.", 99, 0, "up to 30 s"),
    ],
)
def test_an_unusable_recording_is_refused(run, tmp_path, text, duration_s, level, words):  # noqa: F811
    soundfile.write(tmp_path / "take.wav", np.random.default_rng(0).normal(0, level, round(duration_s * 8000)), 8000)
    assert run("say", text, "--like", "take.wav", "-o", "out.wav").fails_with(words)
    assert not (tmp_path / "out.wav").exists()


@pytest.mark.parametrize(
    ("text", "words"), [("One more line. " * 50_000, "too long"), ("…", "nothing to say")], ids=len
)
def test_an_unusable_text_is_refused(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        hwamei.speak(text, like=odd_take("en").saved(tmp_path / "take.wav"))


def test_another_engine_refuses_a_recording_and_reports_a_tag(run, tone_engine, tagged):  # noqa: F811
    assert run("say", LINE, "--like", "take.wav").fails_with("cannot follow a performance")
    outcome = run("say", f"{tagged} {tagged}", "-o", "out.wav")
    assert (outcome.status, outcome.err.count("cannot follow a performance")) == (0, 1)


def test_a_stored_performance_reaches_an_export_in_any_voice(run, tagged, tmp_path):  # noqa: F811
    for voice in ("am_michael", "bf_emma"):
        outcome = run("say", "--document", "0123456789ab", "--voice", voice, "-o", "out.wav")
        assert (outcome.status, outcome.err) == (0, "")
        assert melody_match(odd_take("en").samples, decoded(tmp_path / "out.wav").samples) > 0.85


def test_it_applies_to_its_own_words_alone(tagged):
    studio = Studio()
    options = SpeechOptions(studio.voices.find("am_michael"))

    def said(text):
        notices = []
        chunks = list(studio.speech.speak(text, options, Job(on_notice=notices.append)))
        return sound(chunk for chunk in chunks if chunk.start == chunks[-1].start), " ".join(map(str, notices))

    plain, performed = said(LINE)[0], said(tagged)[0]
    assert len(performed) > len(plain) + RATE_HZ // 2
    assert np.array_equal(said(f"Listen. {tagged.replace(' over', ', over')}")[0], performed)
    assert np.array_equal(said(f"{tagged} {LINE}")[0], plain)
    edited, notice = said(tagged.replace("water", "sea"))
    assert np.array_equal(edited, said(LINE.replace("water", "sea"))[0]) and "no longer applies" in notice
    missing, notice = said(f"[[performance 00000000]]{LINE}")
    assert np.array_equal(missing, plain) and "not in this library" in notice
    assert studio.documents.add(Document(tagged)).opening.startswith("The little")


@pytest.mark.parametrize(
    ("text", "heard", "is_same"),
    [
        ("Their 2 knights rode by.", "There, two nights road by", True),
        ("他在银行工作。", "她再銀行工作", True),
        ("Hmm, I think we should wait.", "I think we should wait.", True),
        (f"{LINE} {LINE}", f"{LINE.replace('boat', 'goat')} {LINE}", True),
        ("Yes.", "No.", False),
        ("I love you so much.", "I love", False),
        (f"{LINE} It was never seen again. {LINE}", f"{LINE} {LINE}", False),
        ("今天天气很好。", "明年我要去上海。", False),
    ],
)
def test_words_are_compared_by_their_sounds(text, heard, is_same):
    assert is_same_speech(text, heard, "en") == is_same


@given(
    st.lists(st.sampled_from(["One two.", "你好。", " ", "\n", "\n# ", "[[take 2]]", "[[pause 1s]]"]), max_size=8),
    st.data(),
)
def test_the_tag_names_one_sentence_and_can_be_replaced_and_removed(pieces, data):
    def changed(text, caret, name):
        for start, end, written in reversed(Part(text, caret, caret).with_performance(name)):
            text = text[:start] + written + text[end:]
        return text

    def named(text, start=0):
        return [
            sentence for sentence in read_sentences(text, start=start) if sentence.words and sentence.performance_name
        ]

    text = "".join(pieces) + " The end."
    chosen = data.draw(st.sampled_from([sentence for sentence in read_sentences(text) if sentence.words]))
    tagged = changed(text, chosen.end - 1, "0a1b2c3d")
    (sentence,) = named(tagged)
    assert sentence.spoken == chosen.spoken
    assert [each.performance_name for each in named(tagged, sentence.start)] == ["0a1b2c3d"]
    assert changed(tagged, sentence.end - 1, "ffffffff") == tagged.replace("0a1b2c3d", "ffffffff")
    assert changed(tagged, sentence.end - 1, "") == text
