"""Estimates how long a text should take. LuxTTS has no duration model: it fills whatever time it is given.

Its makers scale the prompt's time per token. That fails across languages, since a pinyin token lasts about twice as
long as an IPA letter, so each kind of token has its usual time here, and the prompt only sets the speaker's pace.
"""

from collections.abc import Sequence

from hwamei.engines.lux.features import FRAMES_PER_S
from hwamei.engines.lux.tokens import MARKS

_LETTER_S = 0.055
_SYLLABLE_S = 0.25
_PAUSE_S = 0.25
_PACE_LIMITS = (0.7, 1.5)
_MARGIN_S = 0.25
_SHORTEST_S = 0.9


def usual_s(tokens: Sequence[str]) -> float:
    """Returns an average speaker's time for the tokens, from the first sound to the last."""
    return max(sum(map(_usual_token_s, tokens)) - _PAUSE_S, _LETTER_S)


def slowness(tokens: Sequence[str], taken_s: float) -> float:
    """Returns the time taken over the usual time. It is limited, so a wrong transcript cannot make a voice race."""
    return min(max(taken_s / usual_s(tokens), _PACE_LIMITS[0]), _PACE_LIMITS[1])


def frames_for(tokens: Sequence[str], slowness: float, speed: float) -> int:
    """Returns the frames to generate, with a margin and a floor: given fewer, the model leaves a lone word unsaid."""
    return round(max(usual_s(tokens) * slowness / speed + _MARGIN_S, _SHORTEST_S) * FRAMES_PER_S)


def _usual_token_s(token: str) -> float:
    if token in MARKS:
        return _PAUSE_S
    if len(token) == 1:
        return _LETTER_S
    return 0 if token.endswith("0") else _SYLLABLE_S
