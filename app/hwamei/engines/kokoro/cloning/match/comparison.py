"""Synthetic speech beside the person's, frame by frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hwamei.engines.kokoro.cloning.match import rendition
from hwamei.engines.kokoro.cloning.match.alignment import NO_PARTNER, Pairs
from hwamei.engines.kokoro.cloning.match.recording import AnalysedRecording
from hwamei.engines.kokoro.cloning.match.rendition import Rendition


@dataclass(frozen=True, eq=False)
class Comparison:
    rendition: Rendition
    recording: AnalysedRecording
    pairs: Pairs


def joined(parts: Sequence[Comparison]) -> Comparison:
    recordings, pairs = [part.recording for part in parts], [part.pairs for part in parts]
    our_starts = np.cumsum([0, *(len(part.rendition.envelope) for part in parts)])[:-1]
    their_starts = np.cumsum([0, *(len(recording.envelope) for recording in recordings)])[:-1]
    partners = [
        np.where(own.partners == NO_PARTNER, NO_PARTNER, own.partners + start)
        for own, start in zip(pairs, their_starts, strict=True)
    ]
    return Comparison(
        rendition.joined([part.rendition for part in parts]),
        AnalysedRecording(
            np.concatenate([recording.envelope for recording in recordings]),
            np.concatenate([recording.pitch_hz for recording in recordings]),
            np.concatenate([recording.speech for recording in recordings]),
            min(recording.bandwidth_hz for recording in recordings),
        ),
        Pairs(
            np.concatenate([own.frames + start for own, start in zip(pairs, our_starts, strict=True)]),
            np.concatenate([own.envelope for own in pairs]),
            np.concatenate(partners),
            float(np.average([own.agreement for own in pairs], weights=[len(own.frames) for own in pairs])),
        ),
    )
