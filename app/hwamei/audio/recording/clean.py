"""Turning a recording into what an engine enrols from."""

import numpy as np

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import FRAME_S, contour_of
from hwamei.audio.recording.clipping import clipped_samples, declipped
from hwamei.audio.recording.noise import denoised, measure_powers
from hwamei.audio.spectrum import ShortTimeTransform

SPEECH_LEVEL_DB = -23
"""The RMS level of the speech in a cleaned recording."""

_HIGHEST_PEAK = 0.98
_MARGIN_S = 0.2
_FADE_S = 0.01
_RUMBLE_EDGE_HZ = (30, 60)
_DENOISE_BELOW_DB = 25
_WANTED_SNR_DB = 32
_MOST_REDUCTION_DB = 15


def clean(clip: Clip) -> Clip:
    """Repairs clipping, removes rumble, reduces loud noise, trims both ends and sets the level. The rate stays."""
    contour = contour_of(clip)
    if not contour.speech().any():
        return clip
    if (clipped := clipped_samples(clip.samples)).any():
        clip = declipped(clip, clipped)
    clip = _without_rumble(clip)
    powers = measure_powers(clip, contour)
    if powers.snr_db < _DENOISE_BELOW_DB:
        clip = denoised(clip, powers.noise, min(_WANTED_SNR_DB - powers.snr_db, _MOST_REDUCTION_DB))
    # Soft first and last sounds may only now stand out from the noise.
    speech = contour.speech() | contour_of(clip).speech()
    is_speech = speech[
        np.minimum(np.arange(len(clip.samples)) // (FRAME_S * clip.rate_hz), len(speech) - 1).astype(int)
    ]
    speech_rms = float(np.sqrt(np.mean(np.square(clip.samples[is_speech], dtype=np.float64))))
    first_s, last_s = (np.flatnonzero(speech)[[0, -1]] * FRAME_S).tolist()
    samples = _faded(clip.between(first_s - _MARGIN_S, last_s + FRAME_S + _MARGIN_S))
    gain = min(10 ** (SPEECH_LEVEL_DB / 20) / speech_rms, _HIGHEST_PEAK / float(np.abs(samples).max()))
    return Clip(samples * np.float32(gain), clip.rate_hz)


def _without_rumble(clip: Clip) -> Clip:
    transform = ShortTimeTransform(clip.rate_hz, window_s=0.15)
    spectra = transform.forward(clip.samples - clip.samples.mean())
    spectra *= np.interp(transform.frequencies_hz, _RUMBLE_EDGE_HZ, (0, 1)).astype(np.float32)
    return Clip(transform.inverse(spectra, len(clip.samples)), clip.rate_hz)


def _faded(clip: Clip) -> Samples:
    samples = clip.samples.copy()
    ramp = np.linspace(0, 1, round(_FADE_S * clip.rate_hz), dtype=np.float32)
    samples[: len(ramp)] *= ramp
    samples[-len(ramp) :] *= ramp[::-1]
    return samples
