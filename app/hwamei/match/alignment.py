"""Pairs the frames of two readings of the same words, by dynamic time warping."""

import numpy as np
from numpy.typing import NDArray

from hwamei.match.envelope import cepstra, is_speech
from hwamei.match.frames import Floats, Indices, with_context
from hwamei.match.statistics import covariance, mapped, matrix_power, squared_distances, transport

_STALL_COST = 0.15


def warping_path(costs: Floats) -> tuple[Indices, Indices]:
    """The rows and columns of the cheapest path from the first corner of `costs` to the last."""
    totals: NDArray[np.float64] = np.empty(costs.shape)
    totals[0] = np.cumsum(costs[0] + _STALL_COST)
    for row in range(1, len(costs)):
        entered = totals[row - 1] + costs[row] + _STALL_COST
        entered[1:] = np.minimum(entered[1:], totals[row - 1, :-1] + 2 * costs[row, 1:])
        # Moving along the row is a running minimum once the row's own costs are taken out.
        along = np.cumsum(costs[row] + _STALL_COST, dtype=np.float64)
        totals[row] = along + np.minimum.accumulate(entered - along)
    row, column = costs.shape[0] - 1, costs.shape[1] - 1
    path = [(row, column)]
    while row or column:
        _, row, column = min(
            (totals[row - 1, column - 1] + costs[row, column] if row and column else np.inf, row - 1, column - 1),
            (totals[row - 1, column] + _STALL_COST if row else np.inf, row - 1, column),
            (totals[row, column - 1] + _STALL_COST if column else np.inf, row, column - 1),
        )
        path.append((row, column))
    rows, columns = np.array(path[::-1]).T
    return rows, columns


def aligned_frames(source: Floats, target: Floats) -> tuple[Indices, Indices]:
    """Takes two sets of envelopes. Pauses are left out, since two readings seldom pause in the same places."""
    kept = [np.flatnonzero(is_speech(envelope)) for envelope in (source, target)]
    ours, theirs = cepstra(source, 20)[kept[0]], cepstra(target, 20)[kept[1]]
    whitening = matrix_power(covariance(theirs), -0.25)
    moved = with_context(mapped(ours, transport(ours, theirs)) @ whitening, (-2, 0, 2))
    costs = np.sqrt(squared_distances(moved, with_context(theirs @ whitening, (-2, 0, 2))))
    rows, columns = warping_path(costs / costs.mean())
    return kept[0][rows], kept[1][columns]
