"""With an engine that allows it, the next sentences are made while the present one is being read."""

import threading

import numpy as np
import pytest

from hwamei.errors import EngineError, InputError
from hwamei.job import Job
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.sentences.reader import read_sentences
from support.commands import wait_until
from support.speaking import speak

TEXT = "One two. Three four. [[voice tone_zh]] Five six. Seven Привет eight. Nine ten. Eleven."


@pytest.fixture
def concurrent(tone_engine):
    tone_engine.sentences_ahead = lambda options: 2
    return tone_engine


def helpers():
    return [thread for thread in threading.enumerate() if thread.name == "hwamei-ahead"]


def test_the_sound_and_the_notices_are_the_same_and_each_sentence_is_made_once(studio, tone_engine):
    def heard():
        events = []
        for chunk in speak(studio, TEXT, job=Job(on_notice=lambda notice: events.append(str(notice)))):
            events.append((chunk.start, chunk.start_s, chunk.words, chunk.samples.tobytes()))
        return events

    alone = heard()
    tone_engine.sentences_ahead = lambda options: 2
    assert heard() == alone
    assert len(tone_engine.sentences) == 2 * 6


@pytest.mark.parametrize(("word_count", "blocks_alone"), [(2, 2), (9, 5)])
def test_nothing_is_begun_before_a_second_or_a_sentence_is_made(studio, concurrent, word_count, blocks_alone):
    chunks = speak(studio, f"{'Word ' * (word_count - 1)}word. " * 10)
    for _ in range(blocks_alone):
        next(chunks)
    assert not helpers() and len(concurrent.sentences) == 1
    next(chunks)
    wait_until(lambda: not helpers())
    assert len(concurrent.sentences) == 3
    chunks.close()


def test_closing_stops_the_sentences_that_were_begun(studio, concurrent):
    chunks = speak(studio, "One two. On forever.")
    next(chunks), next(chunks), next(chunks)
    assert helpers()
    chunks.close()
    wait_until(lambda: not helpers())


def test_a_failure_waits_for_its_turn(studio, concurrent):
    def unreadable():
        yield from read_sentences("One two. Three four.")
        raise InputError("The rest cannot be read.")

    for chunks, failure, words in [
        (speak(studio, "One two. Three four. Then explode."), EngineError, "Then explode"),
        (studio.speech.speak_sentences(unreadable(), SpeechOptions(), Job()), InputError, "cannot be read"),
    ]:
        pauses = []
        with pytest.raises(failure, match=words):
            pauses.extend(chunk for chunk in chunks if chunk.is_pause)
        assert len(pauses) == 2


def test_text_that_is_still_arriving_is_never_waited_for(studio, concurrent):
    def arriving():
        yield "One two three.\n\n"
        raise AssertionError("asked too soon")

    chunks = speak(studio, arriving())
    assert all(np.any(next(chunks).samples) for _ in range(3))
    assert not helpers()
    chunks.close()
