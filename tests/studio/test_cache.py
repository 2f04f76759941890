import dataclasses

import numpy as np
import pytest

from hwamei.documents.document import Document
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.system import paths
from hwamei.voices.voice import VoiceSettings
from support.decoded import joined
from support.speaking import speak


@pytest.fixture
def sentence_cache():
    """On, as it is for users."""


@pytest.fixture
def made(tone_engine):
    """Speaks in a new process's place, and gives the sentences that the engine had to make."""

    def made(text, *voice, **choices):
        tone_engine.sentences.clear()
        made.chunks = list(speak(Studio(), text, *voice, **choices))
        return [sentence.text for sentence in tone_engine.sentences]

    return made


def files(home):
    return list(home.glob("speech-cache/*"))


@pytest.mark.parametrize("speed", [1, 3])
@pytest.mark.parametrize("ahead", [0, 2])
def test_a_sentence_is_made_once_wherever_it_stands(made, studio, tone_engine, speed, ahead):
    tone_engine.sentences_ahead = lambda: ahead
    text = "New 😀 words. One two. 三个人。"
    made("One two. 三个人。", speed=speed)
    assert made(text, speed=speed) == ["New 😀 words."]
    cached = made.chunks

    studio.settings.update(speech_cache_mb=0)
    assert len(made(text, speed=speed)) == 3
    assert np.array_equal(joined(cached).samples, joined(made.chunks).samples)
    assert [word for chunk in cached for word in chunk.words] == [word for chunk in made.chunks for word in chunk.words]


def test_whatever_changes_the_sound_makes_it_again(made, studio, monkeypatch):
    voice = studio.voices.design("Mine", VoiceSettings(blend={"tone_en": 1.0}), "en")
    assert made("Hello.", voice)
    assert not made("Hello.", studio.voices.rename(voice.id, "Ours"), speed=1.0)
    for choice in ({"speed": 1.1}, {"seed": 1}, {"options": {"steps": 8}}):
        assert made("Hello.", voice, **choice)
    assert made("Hello.")
    assert made("Hello.", studio.voices.adjust(voice, dataclasses.replace(voice.settings, pitch_semitones=1)))
    studio.pronunciations.change(lambda listed: listed.with_entry("hello", "hullo"))
    assert made("Hello.")
    monkeypatch.setattr(paths, "program_stamp", lambda: "the next release")
    assert made("Hello.")


def test_a_sentence_that_was_cut_short_or_damaged_is_made_again(made, studio, home):
    chunks = speak(studio, "One two three.")
    next(chunks)
    chunks.close()
    assert made("One two three.")
    content = bytearray(files(home)[0].read_bytes())
    content[len(content) // 2] ^= 1
    files(home)[0].write_bytes(content)
    assert made("One two three.")
    assert not made("One two three.")


def test_the_least_recently_used_go_when_it_is_full(made, studio, home):
    studio.settings.update(speech_cache_mb=1)
    first, second, third = (f"{word} " * 20 + "end." for word in ("One", "Two", "Three"))
    for text in (first, second, first, third):
        made(text)
    assert sum(path.stat().st_size for path in files(home)) <= 1e6
    assert [bool(made(text)) for text in (first, third, second)] == [False, False, True]


def test_speech_goes_on_where_nothing_can_be_kept(made, home):
    (home / "speech-cache").touch()
    assert made("Hello.") == made("Hello.") == ["Hello."]


def test_deleting_a_voice_deletes_what_it_said(made, studio, home):
    made("Hello.")
    kept = files(home)
    voice = studio.voices.design("Mine", VoiceSettings(blend={"tone_en": 1.0}), "en")
    made("Hello.", voice)
    studio.voices.delete(voice.id)
    assert files(home) == kept


def test_warming_up_always_exercises_the_engine(studio, tone_engine):
    for _ in range(2):
        studio.speech.warm_up(SpeechOptions(), Job())
    assert len(tone_engine.sentences) == 4


@pytest.mark.parametrize("forever", [False, True])
def test_deleting_a_document_erases_its_speech_and_keeps_that_of_others(studio, home, made, forever):
    diary, book = (studio.documents.add(Document(text)).id for text in ("My secret.", "A book."))
    for text, document_id in (
        ("My secret.", diary),
        ("Since removed.", diary),
        ("Not saved yet.", ""),
        ("A book.", book),
    ):
        list(studio.speech.speak(text, SpeechOptions(document_id=document_id)))
    assert len(files(home)) == 4
    studio.documents.delete(diary, forever=forever)
    assert len(files(home)) == 1 and made("A book.") == []
