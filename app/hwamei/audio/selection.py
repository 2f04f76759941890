"""Choosing the excerpt of a recording that will make the best voice."""

import numpy as np

from hwamei.audio.contour import FRAME_S, Contour

IDEAL_S = 14
LONGEST_WHOLE_S = 20
"""Speech up to this long is kept whole, so that a transcript of the recording still fits it."""

_SHORTEST_WHOLE_S = 3
_SHORTEST_S = 11
_LONGEST_S = 16.5
_MARGIN_S = 0.3
_SEARCH_STEP_S = 2
_FINALIST_COUNT = 8
_PAUSE_WINDOW_S = 0.2


def best_span_s(contour: Contour) -> tuple[float, float]:
    """Returns the start and end of the clearest excerpt, or of all the speech if it is short."""
    if contour.duration_s <= LONGEST_WHOLE_S:
        return 0.0, contour.duration_s
    spoken = np.flatnonzero(contour.speech()) * FRAME_S
    if len(spoken) and spoken[-1] - spoken[0] <= LONGEST_WHOLE_S:
        margin_s = max(_MARGIN_S, _SHORTEST_WHOLE_S - (spoken[-1] - spoken[0]))
        start_s, end_s = spoken[0] - margin_s, spoken[-1] + FRAME_S + margin_s
    else:
        first, end = _best_frames(contour)
        start_s, end_s = first * FRAME_S, end * FRAME_S
    return max(0.0, round(float(start_s), 2)), min(contour.duration_s, round(float(end_s), 2))


def _best_frames(contour: Contour) -> tuple[int, int]:
    """Each window is judged on its own, because level and noise change over a long recording."""
    length = frames_in(IDEAL_S)
    ceiling = float(contour.peak.max())
    firsts = range(0, len(contour) - length + 1, frames_in(_SEARCH_STEP_S))
    ranked = sorted(firsts, key=lambda first: -speech_quality(contour.part(first, first + length), ceiling))
    finalists = [_cut_at_pauses(contour, first) for first in ranked[:_FINALIST_COUNT]]
    _, first, end = max(finalists, key=lambda cut: cut[0] + speech_quality(contour.part(*cut[1:]), ceiling))
    return first, end


def is_clearer(quality: float, usual_quality: float) -> bool:
    """Whether a channel or track has so much better speech that it should be taken instead of the usual one."""
    return quality > 1.5 * usual_quality + 0.02


def speech_quality(window: Contour, ceiling: float = np.inf) -> float:
    """From 0 to 1: how much of the window is clear speech. Peaks near `ceiling` are taken for overloaded."""
    speech = window.speech()
    if not speech.any():
        return 0.0
    amount = min(speech.mean() / 0.85, 1)
    # Music, noise and echo all fill the gaps between syllables.
    clarity = np.clip((window.loud_db - window.noise_db) / 45, 0, 1)
    voicing = min(window.voiced[speech].mean() / 0.5, 1)
    # Speech swells and fades several times a second, where an instrument holds its notes.
    liveliness = min(np.abs(np.diff(window.level_db))[speech[1:]].clip(max=10).mean() / 2.5, 1)
    overloaded = (window.peak[speech] > 0.85 * ceiling).mean()
    return float(amount * clarity * voicing * liveliness * (1 - min(2 * overloaded, 0.7)))


def _cut_at_pauses(contour: Contour, first: int) -> tuple[float, int, int]:
    """Moves both ends of a window to the deepest pauses nearby. Gives the merit of the cuts, and their frames."""
    reach = frames_in(3)
    offset = max(0, first - reach)
    around = contour.part(offset, first + frames_in(IDEAL_S) + reach)
    width = frames_in(_PAUSE_WINDOW_S) + 1
    depth = np.clip((around.loud_db - around.level_db) / max(min(around.loud_db - around.noise_db, 40), 1), 0, 1)
    # The ends of the recording are as good as a pause; the ends of the part that is looked at are not.
    beyond = (float(offset == 0), float(offset + len(around) == len(contour)))
    padded = np.pad(depth, width // 2, constant_values=beyond)
    pause = np.convolve(padded, np.hanning(width + 2)[1:-1] / np.hanning(width + 2).sum(), "valid")
    pause += 0.2 * ~around.speech()

    starts = np.arange(min(2 * reach, len(around)))[:, np.newaxis]
    ends = np.arange(len(around))[np.newaxis]
    length_s = (ends - starts) * FRAME_S
    merit = 0.5 * (pause[starts] + pause[ends]) - 0.02 * np.abs(length_s - IDEAL_S)
    merit[(length_s < _SHORTEST_S) | (length_s > _LONGEST_S)] = -np.inf
    start, end = np.unravel_index(merit.argmax(), merit.shape)
    return float(merit[start, end]), offset + int(start), offset + int(end) + 1


def frames_in(duration_s: float) -> int:
    return round(duration_s / FRAME_S)
