"""Estimates from its characters how long a text lasts, so that a whole book need not be made first."""

import functools
import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from hwamei.documents.positions import Snapshot
from hwamei.job import Job
from hwamei.text.markup import TAG

# Of Kokoro's voices at normal speed, with the pauses.
_LETTER_S, _SYLLABLE_S, _DIGIT_S, _MARK_S, _LINE_BREAK_S = 0.074, 0.2, 0.25, 0.2, 0.15
_STEP_CHARACTERS = 16
_PIECE_CHARACTERS = 4096 * _STEP_CHARACTERS
"""Short enough that typing does not wait for one."""
_LAST_IN_TABLE = 0xFFFF
_TRUST_S = 20.0
"""The table counts for as much as this much of what a voice has really said."""
_PLAUSIBLE_RATIOS = (0.3, 3.0)


class UsualTimes:
    """Estimates when a typical voice reaches each point of a text."""

    def __init__(self, snapshot: Snapshot, job: Job) -> None:
        text, steps_s = snapshot.text, [np.zeros(1)]
        for start in range(0, len(text), _PIECE_CHARACTERS):
            job.check()
            each_s = _character_times_s(text[start : start + _PIECE_CHARACTERS])
            steps_s.append(np.add.reduceat(each_s, np.arange(0, len(each_s), _STEP_CHARACTERS)))
        self._times_s = np.cumsum(np.concatenate(steps_s))
        offsets = np.minimum(np.arange(len(self._times_s)) * _STEP_CHARACTERS, len(text))
        self._offsets = offsets.astype(float)
        self._snapshot = snapshot
        snapshot.offset(0)  # Its first use is slow, and this is not the window's thread.

    def between_s(self, start: int, end: int) -> float:
        """Returns the time from one position to another."""
        start_s, end_s = np.interp([*map(self._snapshot.offset, (start, end))], self._offsets, self._times_s)
        return float(end_s - start_s)


class Pace:
    """Learns, from what is heard, how many times slower than a typical voice one voice is."""

    def __init__(self) -> None:
        self._spoken_s = self._usual_s = _TRUST_S

    @property
    def ratio(self) -> float:
        return self._spoken_s / self._usual_s

    def learn(self, text: str, spoken_s: float) -> None:
        usual_s = float(_character_times_s(text).sum())
        least, most = _PLAUSIBLE_RATIOS
        # A long timed pause says nothing about the voice.
        if least * usual_s < spoken_s < most * usual_s:
            self._spoken_s += spoken_s
            self._usual_s += usual_s


def _character_times_s(text: str) -> NDArray[np.float64]:
    codes = np.frombuffer(TAG.sub(_blanked, text).encode("utf-32-le", "surrogatepass"), "<u4")
    return _table_s().take(codes, mode="clip")


def _blanked(tag: re.Match[str]) -> str:
    return (tag["written"] or "").ljust(len(tag[0]))


@functools.cache
def _table_s() -> NDArray[np.float64]:
    return np.array([_time_s(chr(code)) for code in range(_LAST_IN_TABLE + 1)])


def _time_s(character: str) -> float:
    if character.isalpha():
        return _SYLLABLE_S if unicodedata.east_asian_width(character) == "W" else _LETTER_S
    if character.isdigit():
        return _DIGIT_S
    return _MARK_S if character in ".,;:!?。，、；：！？" else _LINE_BREAK_S * (character == "\n")
