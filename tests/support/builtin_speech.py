"""Speech with real words, for tests that need a recording. The built-in voices make each once in a run."""

import functools

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.text.sentences.reader import read_sentences
from support import kokoro

TEXTS = {
    "en": "Please bring the blue folder from my office. We shall need it for the meeting on Thursday.",
    "zh": "我们明天一起去学校。下午还要到图书馆看书。",
}
SPEAKERS = {"bm_george": "en", "af_heart": "en", "zf_xiaoxiao": "zh", "zm_yunxi": "zh"}
_PAUSE_S = 0.4
_ROOM_NOISE = 1e-4


@functools.cache
def builtin_speech(preset_id, text=None):
    """The text, or else that of the voice's language, with pauses and the faint noise of a quiet room."""
    rate_hz = kokoro.engine().rate_hz
    pieces = [pause := np.zeros(round(_PAUSE_S * rate_hz))]
    for sentence in read_sentences(text or TEXTS[SPEAKERS[preset_id]]):
        pieces += [kokoro.sound_of(sentence.text, kokoro.preset(preset_id)), pause]
    samples = np.concatenate(pieces)
    samples += np.random.default_rng(0).normal(0, _ROOM_NOISE, len(samples))
    return Clip(samples.astype(np.float32), rate_hz)
