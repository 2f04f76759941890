"""Takes a room's echo out of a recording, by weighted prediction error (Nakatani and others, 2010)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hwamei.audio.clip import Clip
from hwamei.audio.spectrum import ShortTimeTransform, Spectra

_WINDOW_S = 0.04
_HIGHEST_HZ = 12_000
_DELAY_FRAMES = 2
"""What arrives sooner than this counts as the voice itself."""
_ECHO_FRAMES = 36
_ROUNDS = 3
_LEAST_POWER_SHARE = 1e-3
_RIDGE = 1e-4


def dereverberated(clip: Clip) -> Clip:
    """Subtracts, at each frequency, what the last third of a second predicts. It needs no measure of the room."""
    transform = ShortTimeTransform(clip.rate_hz, _WINDOW_S)
    spectra = transform.forward(clip.samples)
    for index in np.flatnonzero(transform.frequencies_hz <= _HIGHEST_HZ):
        if level := np.abs(spectra[:, index]).max():
            spectra[:, index] = level * _unpredicted(spectra[:, index] / level)
    return Clip(transform.inverse(spectra, len(clip.samples)), clip.rate_hz)


def _unpredicted(heard: Spectra) -> Spectra:
    """Returns one frequency's frames, less their echo."""
    padded = np.pad(heard, (_ECHO_FRAMES + _DELAY_FRAMES - 1, 0))
    past = np.ascontiguousarray(sliding_window_view(padded, _ECHO_FRAMES)[: len(heard)])
    direct = heard
    for _ in range(_ROUNDS):
        # Echo shows best where the voice itself is quiet, so those frames count most.
        power = np.square(np.abs(direct))
        weighted = past.conj().T * (1 / np.maximum(power, _LEAST_POWER_SHARE * power.mean()))
        system = weighted @ past
        system += _RIDGE * max(system.diagonal().real.mean(), 1) * np.eye(_ECHO_FRAMES, dtype=np.float32)
        direct = heard - past @ np.linalg.solve(system, weighted @ heard)
    return direct
