"""Small pieces of linear algebra over rows of frames."""

import numpy as np

from hwamei.engines.kokoro.cloning.match.frames import Floats


def squared_distances(rows: Floats, others: Floats) -> Floats:
    distances: Floats = np.maximum((rows**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * rows @ others.T, 0)
    return distances


def covariance(rows: Floats, floor: float = 0.01) -> Floats:
    centred = rows - rows.mean(axis=0)
    result: Floats = centred.T @ centred / len(rows) + floor * np.eye(rows.shape[1], dtype=np.float32)
    return result


def matrix_power(symmetric: Floats, exponent: float) -> Floats:
    values, vectors = np.linalg.eigh(symmetric.astype(np.float64))
    result: Floats = (vectors * np.maximum(values, 1e-9) ** exponent @ vectors.T).astype(np.float32)
    return result


def transport(source: Floats, target: Floats) -> Floats:
    """The affine map that gives `source` the mean and covariance of `target` while moving its rows least."""
    spread = covariance(source)
    root, inverse_root = matrix_power(spread, 0.5), matrix_power(spread, -0.5)
    linear = inverse_root @ matrix_power(root.astype(np.float64) @ covariance(target) @ root, 0.5) @ inverse_root
    return np.vstack([linear, target.mean(axis=0) - source.mean(axis=0) @ linear])


def mapped(rows: Floats, affine: Floats) -> Floats:
    """The last row of an affine map is its offset."""
    result: Floats = rows @ affine[:-1] + affine[-1]
    return result
