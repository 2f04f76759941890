"""Measures and sets loudness by ITU-R BS.1770. Sound passes block by block, mono or in two columns."""

import itertools
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.audio.filters import filtered

SILENCE_LUFS = -70.0

_OVERSAMPLING = 4
_SHORTEST_MEASURED_S = 0.5
_TOLERANCE_LU = 0.1
_MOST_TRIALS = 5
_MOST_EXTRA_GAIN_DB = 9.0


def loudness_lufs(blocks: Iterable[Samples], rate_hz: int) -> float:
    """Measures the integrated, gated loudness."""
    lufs = SILENCE_LUFS
    measured = filtered(_long_enough(blocks, rate_hz), rate_hz, [("ebur128", "metadata=1")])
    for frame in itertools.chain.from_iterable(measured):
        lufs = float(frame.metadata.get("lavfi.r128.I", lufs))
    return lufs


def amplified(blocks: Iterable[Samples], rate_hz: int, gain_db: float, ceiling_db: float) -> Iterator[Samples]:
    """Applies a gain, and limits peaks that would pass the ceiling, even between samples. Nothing moves in time."""
    chain = [
        ("volume", f"{gain_db}dB"),
        ("aresample", f"{rate_hz * _OVERSAMPLING}"),
        ("alimiter", f"limit={10 ** (ceiling_db / 20)}:level=false:latency=true"),
        ("aresample", f"{rate_hz}"),
        ("aformat", "sample_fmts=flt"),
    ]
    for frame in itertools.chain.from_iterable(filtered(blocks, rate_hz, chain)):
        samples = np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1)
        yield samples if samples.shape[1] > 1 else samples[:, 0]


def gain_to_reach(
    target_lufs: float, sound: Callable[[], Iterable[Samples]], rate_hz: int, ceiling_db: float
) -> tuple[float, float]:
    """Finds the gain in dB for `amplified`, and the loudness that it gives, by trial: limiting takes some away."""
    lufs = loudness_lufs(sound(), rate_hz)
    if lufs <= SILENCE_LUFS:
        return 0, lufs
    gain_db, slope = 0.0, 1.0
    highest_db = target_lufs - lufs + _MOST_EXTRA_GAIN_DB
    for trial in range(_MOST_TRIALS):
        step_db, before_lufs = min((target_lufs - lufs) / slope, highest_db - gain_db), lufs
        gain_db += step_db
        lufs = loudness_lufs(amplified(sound(), rate_hz, gain_db, ceiling_db), rate_hz)
        if abs(target_lufs - lufs) <= _TOLERANCE_LU or gain_db >= highest_db:
            break
        if trial:
            slope = min(max((lufs - before_lufs) / step_db, 0.1), 1)
    return gain_db, lufs


def _long_enough(blocks: Iterable[Samples], rate_hz: int) -> Iterator[Samples]:
    """Pads a short sound with silence, since the standard has no figure for less than 0.4 s."""
    missing, block = round(_SHORTEST_MEASURED_S * rate_hz), np.zeros(0, np.float32)
    for block in blocks:
        missing -= len(block)
        yield block
    yield np.zeros((max(missing, 0), *block.shape[1:]), np.float32)
