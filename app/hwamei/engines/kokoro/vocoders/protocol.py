"""What both vocoders take and offer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.engines.kokoro.layout import Floats
from hwamei.job import Job

NO_STATISTICS = np.zeros(0, np.float32)
"""What a stored voice holds if the full vocoder was never calibrated for it."""


@dataclass(frozen=True, eq=False)
class VocoderInput:
    """A whole sentence, with one row of features and one pitch for each frame."""

    features: Floats
    pitch_hz: Floats
    timbre: Floats
    seed: int


class Vocoder(Protocol):
    @property
    def statistics(self) -> Floats:
        """The calibration to store with a voice, so that it need not be measured again."""
        ...

    def blocks(self, sentence: VocoderInput, frames: range, urgent: bool, job: Job) -> Iterator[Samples]:
        """Yields the sound of `frames` in blocks of whole frames. `urgent` makes the first blocks small."""
        ...
