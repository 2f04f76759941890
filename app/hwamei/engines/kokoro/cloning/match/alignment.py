"""Finds, for each frame of synthetic speech, how the person made the same sound."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro.cloning.match.envelope import cepstra
from hwamei.engines.kokoro.cloning.match.frames import (
    WIDEBAND_POINTS,
    Floats,
    Indices,
    Mask,
    smoothed,
    widened,
    with_context,
)
from hwamei.engines.kokoro.cloning.match.recording import AnalysedRecording, within_band
from hwamei.engines.kokoro.cloning.match.statistics import (
    covariance,
    mapped,
    matrix_power,
    squared_distances,
    transport,
)

NO_PARTNER = -1

_COEFFICIENTS = 20
_CONTEXT = (-2, 0, 2)
_EDGE_FRAMES = 3
_STALL_COST = 0.15
_SKIP_COST = 0.9
"""The most that passing over a frame can cost, so that words which only one side has are passed over whole."""
_DOUBT_WINDOW = (1.0,) * 81
_AGREEING_RANK = 0.115
_USELESS_RANK = 0.17
_NEIGHBOURS = 4


@dataclass(frozen=True, eq=False)
class Pairs:
    """The alignment of synthetic frames with the person's."""

    frames: Indices
    """The synthetic frames that are not in a pause."""
    envelope: Floats
    """The person's, for each of them."""
    partners: Indices
    """For each of them, the frame of the recording at the same point of the same word, or NO_PARTNER."""
    agreement: float
    """The share of the recording that was found to say the same words."""

    def only(self, kept: Mask) -> "Pairs":
        return Pairs(self.frames[kept], self.envelope[kept], self.partners[kept], self.agreement)


def paired(expected: Floats, speech: Mask, recording: AnalysedRecording, *, same_words: bool) -> Pairs:
    """Aligns synthetic frames with the recording.

    `expected` is the best guess so far at the person's envelope for each synthetic frame.

    Where the words agree, frames are paired in order. Elsewhere each takes the person's nearest sounds.
    """
    frames, heard = (np.flatnonzero(widened(mask, _EDGE_FRAMES)) for mask in (speech, recording.speech))
    ours = cepstra(within_band(expected, recording.band_points), _COEFFICIENTS)
    theirs = cepstra(within_band(recording.envelope, recording.band_points), _COEFFICIENTS)
    ours = mapped(ours, transport(ours[speech], theirs[recording.speech]))
    whitening = matrix_power(covariance(theirs[recording.speech]), -0.3)
    ours, theirs = (with_context(rows @ whitening, _CONTEXT) for rows in (ours, theirs))
    costs = np.sqrt(squared_distances(ours[frames], theirs[heard]))
    costs /= costs.mean()
    candidates = recording.envelope[heard, :WIDEBAND_POINTS]
    nearest = candidates[_nearest(costs)].mean(axis=1)
    partners = np.full(len(frames), NO_PARTNER)
    if not same_words:
        return Pairs(frames, nearest, partners, 0.0)

    rows, columns = warping_path(costs)
    # Between readings of the same words, few of the person's frames are nearer than the one on the path.
    ranks = (costs[rows] < costs[rows, columns][:, None]).mean(axis=1, dtype=np.float32)
    doubt = smoothed(ranks, _DOUBT_WINDOW)
    agreement = len(np.unique(columns[doubt < _AGREEING_RANK])) / len(heard)
    rows, columns = rows[doubt < _USELESS_RANK], columns[doubt < _USELESS_RANK]
    if len(rows):
        found, starts, counts = np.unique(rows, return_index=True, return_counts=True)
        nearest[found] = np.add.reduceat(candidates[columns], starts) / counts[:, None]
        partners[found] = heard[columns[starts + counts // 2]]
    return Pairs(frames, nearest, partners, agreement)


def _nearest(costs: Floats) -> Indices:
    """A bland frame is near to everything. Charging for that spreads the choice over all of the person's sounds."""
    popularity = np.partition(costs, _NEIGHBOURS, axis=0)[:_NEIGHBOURS].mean(axis=0)
    return np.argpartition(costs - popularity / 2, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]


def warping_path(costs: Floats) -> tuple[Indices, Indices]:
    """Dynamic time warping: the rows and columns of the cheapest path from the first corner to the last."""
    stalls = np.minimum(costs + _STALL_COST, _SKIP_COST)
    totals: NDArray[np.float64] = np.empty(costs.shape)
    totals[0] = np.cumsum(stalls[0])
    for row in range(1, len(costs)):
        entered = totals[row - 1] + stalls[row]
        entered[1:] = np.minimum(entered[1:], totals[row - 1, :-1] + 2 * costs[row, 1:])
        # Moving along the row is a running minimum once the row's own costs are taken out.
        along = np.cumsum(stalls[row], dtype=np.float64)
        totals[row] = along + np.minimum.accumulate(entered - along)
    row, column = costs.shape[0] - 1, costs.shape[1] - 1
    path = [(row, column)]
    while row or column:
        stall = stalls[row, column]
        _, row, column = min(
            (totals[row - 1, column - 1] + 2 * costs[row, column] if row and column else np.inf, row - 1, column - 1),
            (totals[row - 1, column] + stall if row else np.inf, row - 1, column),
            (totals[row, column - 1] + stall if column else np.inf, row, column - 1),
        )
        path.append((row, column))
    rows, columns = np.array(path[::-1]).T
    return rows, columns
