"""Text and recordings as the LuxTTS engine receives them."""

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.engines.protocol import Reference
from hwamei.text.markup import without_markup
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import TimedWord

RATE_HZ = 24000
WORD_S = 0.35


def words_of(text):
    return [word for sentence in read_sentences(text) for word in sentence.words]


def reference_of(script, pause_s=0.4):
    """A buzz for each word of `script`, and a pause at each ` / `. Spaces between Chinese characters are left out."""
    heard, parts = [], [np.zeros(RATE_HZ // 5)]
    for word in without_markup(script).split():
        start_s = sum(map(len, parts)) / RATE_HZ
        if word == "/":
            parts.append(np.zeros(round(pause_s * RATE_HZ)))
        else:
            heard.append(TimedWord(word, start_s, start_s + WORD_S))
            parts.append(0.2 * (np.arange(round(WORD_S * RATE_HZ)) % 200 / 200 - 0.5))
    clip = Clip(np.concatenate([*parts, parts[0]]).astype(np.float32), RATE_HZ)
    text = script.replace(" / ", " ")
    sentences = read_sentences(text if text[0].isascii() else text.replace(" ", ""))
    return Reference(clip, RATE_HZ / 2, "en", tuple(sentences), tuple(heard))
