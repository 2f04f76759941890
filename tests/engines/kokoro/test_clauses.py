"""A long sentence is decoded in two clauses, on the real model."""

import numpy as np
import pytest

from hwamei.engines.kokoro import clauses
from hwamei.engines.kokoro.cloning.match.envelope import envelopes, is_speech
from hwamei.engines.kokoro.cloning.match.frames import DB_PER_NEPER
from hwamei.engines.kokoro.cloning.match.pitch import track_pitch
from hwamei.engines.protocol import Delivery
from hwamei.job import Job
from hwamei.text.sentences.reader import read_sentences
from support import kokoro

LONG = (
    "When the committee finally met on a wet morning in the autumn, nobody could remember why the bridge had been "
    "closed, or who had been asked to look after the keys, and so they decided to walk down and see it for themselves."
)
VOICE = kokoro.preset("am_michael")


@pytest.fixture
def decoded_steps(monkeypatch):
    kokoro.sound_of("Yes.", VOICE)  # A voice's first sentence also measures its level.
    counts, decode = [], kokoro.synthesizer().decode

    def counted(prosody, *arguments, **keywords):
        counts.append(len(prosody.text_features))
        return decode(prosody, *arguments, **keywords)

    monkeypatch.setattr(kokoro.synthesizer(), "decode", counted)
    return counts


def test_a_long_sentence_sounds_before_its_rest_is_decoded_and_much_as_if_whole(decoded_steps, monkeypatch):
    (sentence,) = read_sentences(LONG)
    blocks = kokoro.engine().speak(sentence, VOICE, Delivery(), Job())
    sounds = [next(blocks).samples]
    assert len(decoded_steps) == 1
    cut = np.concatenate(sounds + [block.samples for block in blocks])

    monkeypatch.setattr(clauses, "_FEWEST_LATER_FRAMES", 10_000)
    whole = kokoro.sound_of(LONG, VOICE)
    opening_steps, _, all_steps = decoded_steps
    assert opening_steps < 0.5 * all_steps
    assert len(cut) == len(whole)
    ours, theirs = (envelopes(sound, track_pitch(whole)) for sound in (cut, whole))
    assert DB_PER_NEPER * np.abs(ours - theirs)[is_speech(theirs)].mean() < 4


def test_a_sentence_of_ordinary_length_is_decoded_whole(decoded_steps):
    kokoro.sound_of("When the rain had stopped and the streets were dry again, we walked back to the station.", VOICE)
    assert len(decoded_steps) == 1
