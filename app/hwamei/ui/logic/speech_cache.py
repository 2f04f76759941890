"""Sentences that have been made, so that replaying them or editing their neighbours makes nothing again."""

import threading
from collections import OrderedDict
from collections.abc import Hashable

from hwamei.audio.clip import Samples
from hwamei.text.units import Sentence

LIMIT_BYTES = 40_000_000
"""About seven minutes at 24 kHz."""


def sound_key(sentence: Sentence) -> Hashable:
    """All that shapes the sentence's sound, and nothing of where it stands or of the pause after it."""
    words = tuple((word.spoken, word.kind, word.pinyin, word.sounded_pinyin, word.phonemes) for word in sentence.words)
    return sentence.spoken, sentence.language, sentence.voice, words


class SpeechCache:
    """Drops the least recently used. Any thread may use it."""

    def __init__(self, limit_bytes: int = LIMIT_BYTES) -> None:
        self.size_bytes = 0
        self._limit_bytes = limit_bytes
        self._sounds: OrderedDict[Hashable, Samples] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Samples | None:
        with self._lock:
            if key in self._sounds:
                self._sounds.move_to_end(key)
            return self._sounds.get(key)

    def put(self, key: Hashable, samples: Samples) -> None:
        with self._lock:
            if key not in self._sounds:
                self._sounds[key] = samples
                self.size_bytes += samples.nbytes
            while self.size_bytes > self._limit_bytes:
                self.size_bytes -= self._sounds.popitem(last=False)[1].nbytes
