"""Tells a British accent from an American one, by whether r is sounded after a vowel.

An r pulls the third formant down toward the second, which empties the band where it usually lies. An American's
"morning" and "church" therefore hold a moment that is duller there than most words without an r, and a Briton's do not.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwamei.audio.clip import Clip
from hwamei.audio.contour import FRAME_S, contour_of
from hwamei.text.english import lexicon
from hwamei.text.units import TimedWord

_Floats = NDArray[np.float64]

_RATE_HZ, _HOP, _WINDOW, _FFT_SIZE = 8_000, 80, 240, 512
_PREDICTION_ORDER = 10
_VOWEL_RANGE_DB = 25
# As shares of the speaker's usual third formant.
_BAND_OF_R, _USUAL_BAND = (0.5, 0.78), (0.88, 1.12)
_HELD_FRAMES = 5
_WORD_DELAY_FRAMES = 2
"""The recogniser's times run a little early."""
_FEWEST_WORDS = 3
_LEAST_BRITISH_SHARE = 0.5


def sounds_british(clip: Clip, words: Sequence[TimedWord]) -> bool:
    """Tells whether the speaker leaves out r after vowels. With too few words to tell by, the answer is no."""
    with_r, without_r = _sorted_by_r(words)
    if min(len(with_r), len(without_r)) < _FEWEST_WORDS:
        return False
    level_db = _third_formant_db(clip)
    telling, others = (_lowest_in_each(level_db, group) for group in (with_r, without_r))
    if min(len(telling), len(others)) < _FEWEST_WORDS:
        return False
    return bool(np.mean(others < telling[:, None]) >= _LEAST_BRITISH_SHARE)


def _sorted_by_r(words: Sequence[TimedWord]) -> tuple[list[TimedWord], list[TimedWord]]:
    """Returns the words in which only an American says an r, and those in which nobody does."""
    with_r, without_r = [], []
    texts = [word.text.lower() for word in words]
    for word, text, following in zip(words, texts, [*texts[1:], "."], strict=False):
        letters = text.rstrip('.,;:!?"”)')
        american, british = lexicon.look_up(letters), lexicon.look_up(letters, True)
        if not (american and british):
            continue
        # Britons link an r to a following vowel, and the next word's own r may fall within this word's time.
        is_linked = american.usual.endswith("ɹ") and letters == text and following[0] in "aeiou"
        if "ɹ" not in american.usual:
            without_r.append(word)
        elif "ɹ" not in british.usual and not is_linked and "r" not in following[:3]:
            with_r.append(word)
    return with_r, without_r


def _third_formant_db(clip: Clip) -> _Floats:
    """Measures, every 10 ms, the third formant's usual band against the one below. It is NaN outside vowels."""
    samples = clip.resampled(_RATE_HZ).samples.astype(np.float64)
    emphasised = np.pad(samples[1:] - 0.97 * samples[:-1], _WINDOW // 2)
    frames = sliding_window_view(emphasised, _WINDOW)[::_HOP] * np.hamming(_WINDOW)
    contour = contour_of(clip)
    vowels = contour.voiced & (contour.level_db > contour.loud_db - _VOWEL_RANGE_DB)
    vowels = np.repeat(vowels, round(FRAME_S * _RATE_HZ / _HOP))[: len(frames)]
    power = np.square(np.abs(np.fft.rfft(frames[: len(vowels)], _FFT_SIZE))) + 1e-12
    usual_hz = _usual_third_formant_hz(power[vowels])
    if usual_hz is None:
        return np.zeros(0)
    shares = np.fft.rfftfreq(_FFT_SIZE, 1 / _RATE_HZ) / usual_hz
    usual, of_r = (power[:, (shares > low) & (shares < high)].mean(axis=1) for low, high in (_USUAL_BAND, _BAND_OF_R))
    level_db = np.where(vowels, 10 * np.log10(usual / of_r), np.nan)
    held_db: _Floats = np.convolve(level_db, np.full(_HELD_FRAMES, 1 / _HELD_FRAMES), "same")
    return held_db


def _usual_third_formant_hz(power: _Floats) -> float | None:
    """Finds the median, over the frames, of the third sharp pole of a linear prediction."""
    lags = np.arange(_PREDICTION_ORDER)
    found = []
    for correlation in np.fft.irfft(power[::3]):
        matrix = correlation[np.abs(lags[:, None] - lags)] + 1e-6 * correlation[0] * np.eye(len(lags))
        poles = np.roots([1, *-np.linalg.solve(matrix, correlation[lags + 1])])
        poles_hz = np.angle(poles[np.abs(poles) > np.exp(-np.pi * 500 / _RATE_HZ)]) * _RATE_HZ / (2 * np.pi)
        found += sorted(poles_hz[poles_hz > 200])[2:3]
    return float(np.median(found)) if found else None


def _lowest_in_each(level_db: _Floats, words: Sequence[TimedWord]) -> _Floats:
    lowest = []
    for word in words:
        first, last = (int(time_s * _RATE_HZ / _HOP) + _WORD_DELAY_FRAMES for time_s in (word.start_s, word.end_s))
        inside = level_db[first : last + 1]
        if len(inside := inside[np.isfinite(inside)]) >= 3:
            lowest.append(np.percentile(inside, 10))
    return np.array(lowest)
