"""Puts the recording and the text into the forms that Pocket TTS was trained on."""

import re

import numpy as np

from hwamei.audio.clip import Clip, Samples
from hwamei.engines.loudness import near_loudest, power_of
from hwamei.engines.pocket.network import RATE_HZ

_LONGEST_VOICE_S = 30
_STEP_SAMPLES = RATE_HZ // 50
_SILENCE_DB = 35
_PAUSE_SAMPLES = round(0.08 * RATE_HZ)
# The model speaks as loudly as its prompt, and a cleaned recording is 3 dB below what engines give.
_PROMPT_GAIN = 1.41
_PLAIN_MARKS = str.maketrans("‘’“”，。！？；：、", "''\"\",.!?;:,")
_ENDING = re.compile(r"[,;:\-–— ]*(?P<closers>[\"')\]» ]*)$")


def voice_prompt(clip: Clip) -> Samples:
    """Ends the recording on 80 ms of silence. With less the model continues it, and with more it starts late."""
    samples = clip.between(0, _LONGEST_VOICE_S).resampled(RATE_HZ).samples
    steps = samples[: len(samples) - len(samples) % _STEP_SAMPLES].reshape(-1, _STEP_SAMPLES)
    last_loud = np.flatnonzero(near_loudest(power_of(steps), _SILENCE_DB))[-1]
    steps = steps[: last_loud + 1] * _PROMPT_GAIN
    steps[-1] *= np.linspace(1, 0, _STEP_SAMPLES, dtype=np.float32)
    return np.pad(steps.ravel(), (0, _PAUSE_SAMPLES))


def text_prompt(text: str) -> str:
    """Gives the text a capital and a final stop, without which the last word is often repeated."""
    text = " ".join(text.translate(_PLAIN_MARKS).split())
    text = text[:1].upper() + text[1:]
    return _ENDING.sub(_with_stop, text, count=1)


def _with_stop(ending: re.Match[str]) -> str:
    closers = ending["closers"].strip()
    if ending.string[: ending.start()].endswith(tuple(".!?…")):
        return closers
    return f".{closers}" if ending.start("closers") > ending.start() else f"{closers}."
