"""Gives each phrase the ending that its punctuation and its words call for."""

import re
from collections.abc import Sequence

import numpy as np

from hwamei.engines.kokoro.melody.expression import interjection_s
from hwamei.engines.kokoro.melody.phrases import Phrase, Syllable
from hwamei.engines.kokoro.melody.plan import Plan, smoothed
from hwamei.engines.kokoro.melody.questions import is_yes_no
from hwamei.engines.kokoro.melody.tones import tone_weight

# Semitones above the middle of the voice, by the share of the way from the nuclear vowel to the end of the phrase.
_FALL = {0.0: 2.0, 0.2: 2.5, 0.6: -1.5, 1.0: -4.0}
_WH_FALL = {0.0: 0.5, 0.6: -3.0, 1.0: -4.5}
_LIST_RISE = {0.0: -1.0, 0.3: -0.5, 1.0: 3.0}
_LONGEST_FALL_FRAMES = 28
_RISE = {0.0: 0.0, 0.55: 0.7, 1.0: 1.0}
"""Likewise, as shares of the height at its end."""
_RISE_ABOVE_ACCENT_SEMITONES, _RISE_LIMITS_SEMITONES = 6.0, (7.0, 9.0)
_PARTIAL_WEIGHT = 0.7
_SYLLABLE_COUNTS, _FALL_WEIGHTS = (2, 5), (0.8, 0.0)
"""Kokoro ends a longer statement well by itself."""
_MANDARIN_RAISE_SEMITONES, _MANDARIN_WH_RAISE_SEMITONES = 4.5, 2.3
_MANDARIN_OPENING_SHARE = 0.2
_LONGEST_ITEM_WORDS = 3
_WEAK_WORD = re.compile("me|you|him|her|it|us|them|one|there|now|yet|please|to|for|of|at|in|on|with|from|about|a|the")
"""At the end of a phrase it leans on the word before."""


def with_intonation(plan: Plan) -> Plan:
    first = 0
    for index, phrase in enumerate(plan.phrases):
        if phrase.syllables:
            plan = _with_ending(plan, plan.phrases[first : index + 1], is_list_item(plan.phrases, index))
        if set(phrase.marks_after) & set(".!?:;"):
            first = index + 1
    return plan


def _with_ending(plan: Plan, clause: Sequence[Phrase], is_listed: bool) -> Plan:
    phrase = clause[-1]
    if "?" in phrase.marks_after:
        return _asked(plan, phrase, is_yes_no(clause))
    if phrase.is_mandarin:
        return plan
    if interjection_s(phrase):
        return _with_tune(plan, phrase, _FALL, _FALL_WEIGHTS[0])
    if is_listed:
        return _with_tune(plan, phrase, _LIST_RISE, _PARTIAL_WEIGHT)
    weight = float(np.interp(plan.syllable_count, _SYLLABLE_COUNTS, _FALL_WEIGHTS))
    return _with_tune(plan, phrase, _FALL, weight) if weight and phrase is plan.phrases[-1] else plan


def _asked(plan: Plan, phrase: Phrase, rises: bool) -> Plan:
    if not (rises or phrase.is_mandarin):
        return _with_tune(plan, phrase, _WH_FALL, _PARTIAL_WEIGHT)
    # A short Mandarin passage got both with its tones.
    if not (phrase.is_mandarin and tone_weight(plan)):
        plan = plan.with_clear_voice(phrase.syllables[-2:])
        plan = plan.with_clean_ending() if phrase is plan.phrases[-1] else plan
    if phrase.is_mandarin:
        return _raised(plan, phrase, _MANDARIN_RAISE_SEMITONES if rises else _MANDARIN_WH_RAISE_SEMITONES)
    # The rise must clear the accent that the voice would have given a statement.
    accent = float(plan.semitones[plan.voiced_span(_nucleus(phrase))].max())
    height = float(np.clip(accent + _RISE_ABOVE_ACCENT_SEMITONES, *_RISE_LIMITS_SEMITONES))
    return _with_tune(plan, phrase, {share: height * part for share, part in _RISE.items()}, 1)


def is_list_item(phrases: Sequence[Phrase], index: int) -> bool:
    """Returns whether short items follow this phrase, up to one that "and" or "or" brings in."""
    for count, phrase in enumerate(phrases[index + 1 :], 1):
        if phrase.marks_before != ",":
            break
        if phrase.spellings[0] in ("and", "or"):
            return count > 1 or (index > 0 and is_list_item(phrases, index - 1))
        if {"and", "or"} & set(phrase.spellings[:_LONGEST_ITEM_WORDS]):
            return True
        if len(phrase.words) > _LONGEST_ITEM_WORDS:
            break
    return False


def _nucleus(phrase: Phrase) -> Syllable:
    """Returns the syllable with the phrase's last accent."""
    words = [word for word in phrase.words if word.syllables]
    accented = [word for word in words if not _WEAK_WORD.fullmatch(word.word.spoken.lower())]
    word = ([word for word in words if word.word.direction.stressed] or accented or words)[-1]
    return ([syllable for syllable in word.syllables if syllable.is_strong] or word.syllables)[-1]


def _with_tune(plan: Plan, phrase: Phrase, tune: dict[float, float], weight: float) -> Plan:
    tail = slice(plan.voiced_span(_nucleus(phrase)).start, plan.voiced_span(phrase.syllables[-1]).stop)
    length = tail.stop - 1 - tail.start
    frames = tail.start + np.array(list(tune)) * (min(length, _LONGEST_FALL_FRAMES) if tune[1] < 0 else length)
    span = slice(tail.start - 2, plan.span(phrase.symbols).stop)
    return plan.with_contour(frames, list(tune.values()), span, weight)


def _raised(plan: Plan, phrase: Phrase, semitones: float) -> Plan:
    """Lifts the phrase more and more toward its last syllable, which keeps the shape of its tone."""
    span, last = plan.span(phrase.symbols), plan.voiced_span(phrase.syllables[-1])
    before = plan.voiced_span(phrase.syllables[max(0, len(phrase.syllables) - 3)]).start
    shares = np.interp(
        np.arange(len(plan.stretch)), [before - 1, last.start, last.stop], [_MANDARIN_OPENING_SHARE, 0.8, 1.1]
    )
    return plan.with_semitones(plan.semitones + semitones * smoothed(shares) * plan.mask(span))
