"""Draws Mandarin's tones where Kokoro has too little context to say them."""

import numpy as np

from hwamei.engines.kokoro.melody.phrases import Phrase
from hwamei.engines.kokoro.melody.plan import Plan
from hwamei.engines.kokoro.melody.tempo import at_least

# Semitones above the middle of the voice, at five even points of the rhyme. They follow Chao's 55, 35, 214 and 51.
_FINAL_TONES = {
    1: (3.8, 4.0, 4.0, 4.0, 3.8),
    2: (-1.2, -1.8, -0.6, 2.2, 4.6),
    3: (-2.0, -4.8, -6.0, -4.6, -1.8),
    4: (5.5, 5.0, 2.2, -1.8, -5.5),
}
# Before another syllable the third tone stays low, and the fourth falls only halfway.
_INNER_TONES = {
    1: (3.6, 4.0, 4.0, 4.0, 4.0),
    2: (-1.2, -1.8, -0.8, 1.6, 3.6),
    3: (-1.6, -3.4, -4.8, -5.4, -5.0),
    4: (5.2, 5.2, 3.4, 0.8, -1.6),
}
_NEUTRAL_AFTER = {1: (1.5, -3.0), 2: (3.0, -2.0), 3: (-2.5, 1.0), 4: (-3.0, -5.0)}
_LONE_NEUTRAL = (0.0, -3.0)
_DECLINATION_SEMITONES = 0.4
"""From one syllable to the next."""
_SYLLABLE_COUNTS, _WEIGHTS = (4, 7), (1.0, 0.0)
_RHYME_S = {1: 0.3, 2: 0.24, 3: 0.21}
"""The least length of a final tone, by the number of syllables in the passage."""
_INNER_SHARE = 0.75


def tone_weight(plan: Plan) -> float:
    """Returns how far the drawn tones replace Kokoro's own, from 0 to 1."""
    return float(np.interp(plan.syllable_count, _SYLLABLE_COUNTS, _WEIGHTS))


def with_tones(plan: Plan) -> Plan:
    weight = tone_weight(plan)
    for phrase in plan.phrases if weight else ():
        if any(syllable.tone for syllable in phrase.syllables):
            plan = _with_phrase_tones(plan.with_clear_voice(phrase.syllables), phrase, weight)
    return plan.with_clean_ending() if weight and plan.phrases[-1].is_mandarin else plan


def _with_phrase_tones(plan: Plan, phrase: Phrase, weight: float) -> Plan:
    syllables = phrase.syllables
    frames: list[float] = []
    semitones: list[float] = []
    for index, syllable in enumerate(syllables):
        span, is_final = plan.voiced_span(syllable), index == len(syllables) - 1
        if not syllable.tone:
            shape = plan.semitones[span]
        elif syllable.is_strong:
            shape = np.array((_FINAL_TONES if is_final else _INNER_TONES)[syllable.tone])
            least_s = _RHYME_S.get(plan.syllable_count, 0) * (1 if is_final else _INNER_SHARE)
            plan = at_least(plan, span, least_s, greatest_factor=2.2)
        else:
            shape = np.array(_NEUTRAL_AFTER.get(syllables[index - 1].tone if index else 0, _LONE_NEUTRAL))
        frames += np.linspace(span.start, span.stop - 1, len(shape)).tolist()
        semitones += (shape - _DECLINATION_SEMITONES * (index - (len(syllables) - 1) / 2)).tolist()
    return plan.with_contour(frames, semitones, plan.span(phrase.symbols), weight)
