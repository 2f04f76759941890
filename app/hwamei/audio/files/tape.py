"""Reads a long recording from start to end, with all of its channels, and holds only the part that is in use."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.audio.files.decode import Sound, open_sound
from hwamei.job import Job


class Tape:
    """Gives a recording's samples by their index, with a column for each channel. It cannot be wound back."""

    def __init__(self, sound: Sound, start_s: float, job: Job) -> None:
        self.sound = sound
        self.rate_hz = sound.rate_hz
        self.position = round(start_s * sound.rate_hz)
        """The first sample that can still be read."""
        self._blocks = sound.played_blocks(start_s, job)
        self._held = next(self._blocks, np.zeros((0, 1), np.float32))
        self.channel_count: int = self._held.shape[1]

    def peek(self, end: int) -> Samples:
        """Returns the sound from `position` to `end`, or as much as the file has."""
        blocks, wanted = [self._held], max(0, end - self.position)
        while sum(map(len, blocks)) < wanted and (block := next(self._blocks, None)) is not None:
            blocks.append(block)
        self._held = np.concatenate(blocks) if len(blocks) > 1 else self._held
        return self._held[:wanted]

    def take(self, end: int) -> Samples:
        """Like `peek`, and moves on past that sound."""
        taken = self.peek(end)
        self._held, self.position = self._held[len(taken) :], self.position + len(taken)
        return taken

    def play(self, end: float = np.inf) -> Iterator[Samples]:
        """Takes the sound up to `end`, a second at a time."""
        while len(samples := self.take(int(min(end, self.position + self.rate_hz)))):
            yield samples

    def wind(self, end: int) -> None:
        for _ in self.play(end):
            pass


@contextlib.contextmanager
def open_tape(path: Path, job: Job, start_s: float = 0.0) -> Iterator[Tape]:
    with open_sound(path, job) as sound:
        yield Tape(sound, max(0.0, start_s), job)
