"""Shortcuts from plain text to words, without the reader."""

from hwamei.engines.kokoro.phonemes import phonemize
from hwamei.text.pronounce import pronounce
from hwamei.text.units import Piece, Sentence


def words_of(text):
    return pronounce([Piece(0, len(text), text)])


def kokoro_symbols(text):
    sentence = Sentence(0, len(text), text, text, "en", words_of(text), 0.0)
    return "".join(symbols for symbols, _ in phonemize(sentence))
