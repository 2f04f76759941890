"""Synthetic speech as the match sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from hwamei.engines.kokoro.cloning.match.frames import Floats


@dataclass(frozen=True, eq=False)
class Rendition:
    """Analysed synthetic speech, in one row per frame."""

    envelope: Floats
    pitch_hz: Floats
    energy: Floats
    features: Floats
    """What the synthesizer made the frame from."""


def joined(parts: Sequence[Rendition]) -> Rendition:
    return Rendition(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Rendition)))
