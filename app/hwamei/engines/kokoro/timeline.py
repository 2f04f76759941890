"""Where a passage's sound and its words lie, known from its prosody before any of it is generated."""

from collections.abc import Iterable, Iterator

import numpy as np

from hwamei.engines.kokoro.layout import FRAME_SAMPLES, FRAMES_PER_STEP, RATE_HZ
from hwamei.engines.kokoro.passages import Passage
from hwamei.engines.kokoro.synthesizer import Prosody
from hwamei.engines.protocol import WordTime

STEP_S = FRAMES_PER_STEP * FRAME_SAMPLES / RATE_HZ


def sounding_steps(prosody: Prosody) -> range:
    """Kokoro puts about a third of a second of silence before a sentence, and more after it."""
    loud = np.flatnonzero(prosody.energy > -3) // FRAMES_PER_STEP
    if not len(loud):
        return range(len(prosody.text_features))
    return range(max(0, int(loud[0]) - 2), min(len(prosody.text_features), int(loud[-1]) + 3))


def word_times(passage: Passage, prosody: Prosody, steps: range, offset_s: float) -> Iterator[WordTime]:
    """One for each symbol of a word, counted from `offset_s` at the first of `steps`."""
    edges = np.clip(np.cumsum(prosody.durations) - 2, steps.start, steps.stop)
    edges_s = (offset_s + (edges - steps.start) * STEP_S).tolist()
    for word, start_s, end_s in zip(passage.owners, edges_s, edges_s[1:], strict=False):
        if word:
            yield WordTime(word.start, word.end, start_s, end_s)


def merged(times: Iterable[WordTime]) -> tuple[WordTime, ...]:
    """One for each stretch of typed text: a number that is said as several words is one."""
    words: list[WordTime] = []
    for time in times:
        if words and (words[-1].start, words[-1].end) == (time.start, time.end):
            time = WordTime(time.start, time.end, words.pop().start_s, time.end_s)
        words.append(time)
    return tuple(words)
