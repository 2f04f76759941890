"""With an engine that allows it, the next sentences are made while the present one is being read."""

import contextlib
import threading

import numpy as np
import pytest

from hwamei.errors import EngineError, InputError
from hwamei.job import Job
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.sentences.reader import read_sentences
from support.commands import wait_until
from support.fake_engine import WORD_S
from support.speaking import speak

TEXT = "One two. Three four. [[voice tone_zh]] Five six. Seven Привет eight. Nine ten. Eleven."


@pytest.fixture
def concurrent(tone_engine):
    tone_engine.sentences_ahead = lambda: 2
    return tone_engine


def test_the_sound_and_the_notices_are_the_same_and_each_sentence_is_made_once(studio, tone_engine):
    def heard():
        events = []
        for chunk in speak(studio, TEXT, job=Job(on_notice=lambda notice: events.append(str(notice)))):
            events.append((chunk.start, chunk.start_s, chunk.words, chunk.samples.tobytes()))
        return events

    alone = heard()
    tone_engine.sentences_ahead = lambda: 2
    assert heard() == alone
    assert len(tone_engine.sentences) == 2 * 6


@pytest.mark.parametrize(("word_count", "alone_s"), [(2, 2 * WORD_S), (9, 1)])
def test_nothing_is_begun_before_a_second_or_a_sentence_is_made(studio, tone_engine, word_count, alone_s):
    made_s, shared_from_s = 0, []
    tone_engine.sentences_ahead = lambda: shared_from_s.append(made_s) or 2
    with contextlib.closing(speak(studio, f"{'Word ' * (word_count - 1)}word. " * 10)) as chunks:
        while not shared_from_s:
            chunk = next(chunks)
            made_s += len(chunk.samples) / chunk.rate_hz
        assert shared_from_s[0] == pytest.approx(alone_s)
        wait_until(lambda: len(tone_engine.sentences) == 3)


def test_closing_stops_the_sentences_that_were_begun(studio, concurrent):
    hum, has_stopped = concurrent.speak, threading.Event()

    def watched(sentence, *others):
        try:
            yield from hum(sentence, *others)
        finally:
            if "forever" in sentence.text:
                has_stopped.set()

    concurrent.speak = watched
    chunks = speak(studio, "One two. On forever.")
    next(chunk for chunk in chunks if chunk.is_pause)
    wait_until(lambda: len(concurrent.sentences) == 2)
    assert not has_stopped.is_set()
    chunks.close()
    assert has_stopped.wait(30)


def test_a_failure_comes_after_the_sentences_before_it(studio, concurrent):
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


def test_text_that_is_still_arriving_is_never_waited_for(studio, tone_engine):
    tone_engine.sentences_ahead = lambda: pytest.fail("looked ahead")

    def arriving():
        yield "One two three.\n\n"
        raise AssertionError("asked too soon")

    chunks = speak(studio, arriving())
    assert all(np.any(next(chunks).samples) for _ in range(3))
    chunks.close()
