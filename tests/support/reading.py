"""What must hold for the reading of any text."""

import re

from hwamei.text.sentences.cutting import MAX_PHONEMES, phoneme_count
from hwamei.text.sentences.reader import read_sentences


def said(text, language="en", pronunciations=None):
    return " ".join(sentence.spoken for sentence in read_sentences(text, language, pronunciations))


def check_sentences(text, sentences):
    position = 0
    for sentence in sentences:
        assert position <= sentence.start <= sentence.end <= len(text)
        assert sentence.text == text[sentence.start : sentence.end]
        assert sum(map(phoneme_count, sentence.words)) <= MAX_PHONEMES
        assert not re.search("[0-9\x02\x03]", sentence.spoken)
        assert sentence.words or sentence.pause_is_timed
        position = sentence.end


def uncovered(text, sentences):
    """The characters that lie in no sentence."""
    edges = [0, *(edge for sentence in sentences for edge in (sentence.start, sentence.end)), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
