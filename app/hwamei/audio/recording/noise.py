"""Measuring steady background noise, and turning it down."""

from dataclasses import dataclass

import numpy as np

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import FRAME_S, Contour
from hwamei.audio.spectrum import ShortTimeTransform

_WINDOW_S = 0.04
_QUIETEST_SHARE = 0.08
_LOWEST_AUDIBLE_HZ = 100
_HIGHEST_SNR_DB = 60.0
_SMOOTHING = 0.9


@dataclass(frozen=True, eq=False)
class Powers:
    """Mean power by frequency."""

    frequencies_hz: Samples
    speech: Samples
    """While the person speaks, the noise included."""
    noise: Samples

    @property
    def snr_db(self) -> float:
        audible = self.frequencies_hz >= _LOWEST_AUDIBLE_HZ
        noise = max(float(self.noise[audible].sum()), 1e-30)
        ratio = (float(self.speech[audible].sum()) - noise) / noise
        return min(float(10 * np.log10(max(ratio, 0.01))), _HIGHEST_SNR_DB)


def measure_powers(clip: Clip, contour: Contour) -> Powers:
    """Measures the spectra of speech and noise. The noise is read from the quietest frames."""
    transform = ShortTimeTransform(clip.rate_hz, _WINDOW_S)
    power = np.square(np.abs(transform.forward(clip.samples)))
    frame = np.minimum(np.arange(len(power)) * transform.hop / clip.rate_hz / FRAME_S, len(contour) - 1).astype(int)
    speech, sounding = contour.speech()[frame], contour.sounding[frame]
    # Frames at the edge of digital silence are partly empty, and would understate the noise.
    inside = np.convolve(~sounding, np.ones(9))[4:-4] == 0
    candidates = power[inside] if inside.any() else power
    loudness = candidates[:, transform.frequencies_hz >= _LOWEST_AUDIBLE_HZ].sum(axis=1)
    noise = candidates[loudness <= np.quantile(loudness, _QUIETEST_SHARE)].mean(axis=0)
    return Powers(transform.frequencies_hz.astype(np.float32), power[speech | ~speech.any()].mean(axis=0), noise)


def denoised(clip: Clip, noise_power: Samples, reduction_db: float) -> Clip:
    """A Wiener filter that takes off at most `reduction_db`, since a deeper cut would eat the voice's weak sounds."""
    transform = ShortTimeTransform(clip.rate_hz, _WINDOW_S)
    spectra = transform.forward(clip.samples)
    over_noise = np.square(np.abs(spectra)) / np.maximum(noise_power, 1e-12 * noise_power.max() + 1e-30)
    # Run in one direction only, the estimate lags and blunts the start of every syllable.
    snr = (_tracked_snr(over_noise) + _tracked_snr(over_noise[::-1])[::-1]) / 2
    gain = np.maximum(snr / (1 + snr), 10 ** (-reduction_db / 20))
    return Clip(transform.inverse(spectra * gain, len(clip.samples)), clip.rate_hz)


def _tracked_snr(over_noise: Samples) -> Samples:
    """Ephraim and Malah's decision-directed estimate, which keeps the remaining noise from warbling."""
    snr = np.empty_like(over_noise)
    previous = np.zeros_like(over_noise[0])
    for index, frame in enumerate(over_noise):
        snr[index] = _SMOOTHING * previous + (1 - _SMOOTHING) * np.maximum(frame - 1, 0)
        previous = np.square(snr[index] / (1 + snr[index])) * frame
    return snr
