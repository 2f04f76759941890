"""A hummed recording whose words and times are known, and its transcript."""

import dataclasses
import re
from pathlib import Path

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.documents.document import Recording
from hwamei.documents.outline import Outline
from hwamei.documents.positions import Edit, Snapshot
from hwamei.documents.recordings import linked
from hwamei.documents.transcripts import transcript_document
from hwamei.text.units import TimedWord

TALK = "We met on Monday, and it rained all day. Nobody had a coat. So we went home early."
WORD_S, PAUSE_S, NOISE = 0.24, 0.6, 3e-4


def words_of(text=TALK):
    """Each word lasts WORD_S, and a pause follows punctuation."""
    words, time_s = [], PAUSE_S
    for word in re.findall(r"[一-鿿][，。]?| \S+", " " * text[0].isascii() + text):
        words.append(TimedWord(word, round(time_s, 3), round(time_s + WORD_S, 3)))
        time_s += WORD_S + PAUSE_S * (not word[-1].isalnum())
    return tuple(words)


def hummed(rate_hz=16_000):
    words = words_of()
    samples = np.random.default_rng(0).normal(0, NOISE, round((words[-1].end_s + PAUSE_S) * rate_hz))
    times_s = np.arange(round(WORD_S * rate_hz)) / rate_hz
    hum = sum(np.sin(2 * np.pi * 200 * number * times_s) / number for number in range(1, 6))
    for word in words:
        start = round(word.start_s * rate_hz)
        samples[start : start + len(hum)] += 0.03 * hum * np.hanning(len(hum)) ** 0.2
    return Clip(samples.astype(np.float32), rate_hz)


def transcript(path=None, text=TALK):
    recording = linked(path) if path else Recording(Path("talk.wav"), "", False, ())
    return transcript_document(dataclasses.replace(recording, words=words_of(text)))


def retyped(document, old, new):
    """As the editor does it, so that the cues follow."""
    start, outline = document.text.index(old), Outline.of(document, Snapshot(document.text))
    edited = outline.after(Edit(start, len(old), len(new))).document(Snapshot(document.text.replace(old, new, 1)))
    return dataclasses.replace(edited, recording=document.recording)
