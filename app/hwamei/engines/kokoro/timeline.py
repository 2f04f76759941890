"""Where a passage's sound and its words lie, known from its prosody before any of it is generated."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro.layout import FRAME_SAMPLES, FRAMES_PER_STEP, RATE_HZ
from hwamei.engines.kokoro.passages import Passage
from hwamei.engines.kokoro.synthesizer import Prosody
from hwamei.engines.protocol import WordTime

_FRAME_S = FRAME_SAMPLES / RATE_HZ
# Kokoro's energy is near 7 in a vowel. The weakest "f" or "s" lies within the margin of a faint frame.
SILENT_ENERGY, FAINT_ENERGY, CLEAR_ENERGY = -9, -4, 0
_MARGIN_FRAMES = 3
_LONGEST_LEAD_STEPS = 3


def sounding_steps(prosody: Prosody) -> range:
    """Returns the steps between Kokoro's silences: a third of a second before a sentence, and up to one after it."""
    sounding, step_count = np.flatnonzero(prosody.energy > FAINT_ENERGY), len(prosody.text_features)
    if not len(sounding):
        return range(step_count)
    first, last = (int(frame) // FRAMES_PER_STEP for frame in sounding[[0, -1]] + (-_MARGIN_FRAMES, _MARGIN_FRAMES))
    return range(max(0, first), min(step_count, last + 1))


def onset_steps(passage: Passage, prosody: Prosody, steps: range) -> NDArray[np.int64]:
    """Returns the step at which each symbol begins to sound, and then the end. Marks and spaces take no time."""
    # The sound runs ahead of the durations: a symbol begins a step before the duration of the one before it does.
    # A pause is booked on the last sound before it, so of a long duration only the end belongs to the next word.
    durations = prosody.durations[: len(passage.owners)]
    is_first = [before is None for before in (None, *passage.owners[:-1])]
    lead_steps = np.where(is_first, np.minimum(durations, _LONGEST_LEAD_STEPS), durations) + 1
    onsets = np.where([bool(word) for word in passage.owners], np.cumsum(durations) - lead_steps, steps.stop)
    return np.minimum.accumulate(np.clip([*onsets, steps.stop], steps.start, steps.stop)[::-1])[::-1]


def word_times(passage: Passage, prosody: Prosody, steps: range) -> Iterator[WordTime]:
    """Yields each word's time, counted from the first of `steps`."""
    onsets = FRAMES_PER_STEP * (onset_steps(passage, prosody, steps) - steps.start)
    is_clear = prosody.between(steps.start, steps.stop).energy > CLEAR_ENERGY
    owners = passage.owners
    firsts = [(word, index) for index, word in enumerate(owners) if word and (not index or owners[index - 1] != word)]
    edges = [*(int(onsets[index]) for _, index in firsts), len(is_clear)]
    for (word, _), (start, end) in zip(firsts, itertools.pairwise(edges), strict=True):
        if len(clear := np.flatnonzero(is_clear[start:end])):
            start, end = start + int(clear[0]), start + int(clear[-1]) + 1
        yield WordTime(word.start, word.end, start * _FRAME_S, end * _FRAME_S)


def merged(times: Iterable[WordTime]) -> tuple[WordTime, ...]:
    """Returns one time for each span of typed text: a number that is said as several words is one."""
    words: list[WordTime] = []
    for time in times:
        if words and (words[-1].start, words[-1].end) == (time.start, time.end):
            time = WordTime(time.start, time.end, words.pop().start_s, time.end_s)
        words.append(time)
    return tuple(words)
