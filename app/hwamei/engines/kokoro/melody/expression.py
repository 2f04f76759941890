"""Moves the pitch, range, pace and level of words: for the markup, and for what the punctuation implies."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hwamei.engines.kokoro.melody.phrases import Phrase, SpelledWord
from hwamei.engines.kokoro.melody.plan import Curve, Plan, smoothed
from hwamei.engines.kokoro.melody.tempo import at_least, duration_s, stretched


@dataclass(frozen=True)
class Manner:
    """A change to how words are said. Several add up."""

    pitch_semitones: float = 0.0
    range_scale: float = 1.0
    speed: float = 1.0
    volume_db: float = 0.0

    def __add__(self, other: "Manner") -> "Manner":
        return Manner(
            self.pitch_semitones + other.pitch_semitones,
            self.range_scale * other.range_scale,
            self.speed * other.speed,
            self.volume_db + other.volume_db,
        )


_MOODS = {
    None: Manner(),
    "lively": Manner(2.0, 1.35, 1.08, 1.5),
    "calm": Manner(-0.7, 0.8, 0.92, -1.5),
    "sad": Manner(-1.5, 0.6, 0.85, -3.0),
    "stern": Manner(-2.0, 0.8, 0.95, 2.0),
}
_EXCLAMATION = Manner(1.8, 1.25, 1.0, 2.0)
_ASIDE = Manner(-1.3, 0.75, 1.07, -2.0)
_QUOTATION = Manner(1.0, 1.1)
_HEADING = Manner(0.7, 1.15, 0.92, 1.0)
_AFTER_STRESS = Manner(-1.0, 0.75, 1.0, -1.0)
"""Speakers of both languages flatten what follows a stressed word, which is half of what makes it stand out."""
_NARROWEST_TONES = 0.7

_STRESS_PEAK_SEMITONES, _STRESS_LIFTS_SEMITONES = 6.0, (2.5, 6.0)
"""The accent reaches for this height in the voice, by a lift within these limits."""
_STRESS_DB, _STRESS_FACTOR, _MOST_STRESS_S = 3.0, 1.25, 0.2
_THIRD_TONE_STRESS_SEMITONES = -1.0
_ACCENT_RAMP_FRAMES = 5

_INTERJECTIONS_S = {
    r"h+m+|m+|u+m+|e+r+m*|u+h+|sh+|嗯|呃|唔": 0.45,
    r"o+h+|a+h+|o{2,}h*|a+w+|wow|whoa|ugh|phew|哦|噢|喔|啊|唉|哇|咦": 0.38,
    r"aha|uh-huh|uh-oh|mhm|mm-hmm|哎呀|哎哟|哎呦|啊呀": 0.55,
    r"ha-?ha|哈哈|呵呵|嘿嘿": 0.48,
    r"ha|huh|hey|哈|哼|嘿|哎": 0.24,
}
"""How long each sounds when it is set apart by punctuation."""


def with_manners(plan: Plan, is_heading: bool) -> Plan:
    """Follows each word's direction, and sets off exclamations, asides, quotations and headings."""
    semitones, gain_db = plan.semitones.copy(), plan.gain_db.copy()
    for manner, run in itertools.groupby(_manners(plan, is_heading), lambda pair: pair[0]):
        words = [word for _, word in run]
        span = plan.span(range(words[0].symbols.start, words[-1].symbols.stop))
        semitones += plan.mask(span) * (manner.pitch_semitones + (manner.range_scale - 1) * _about_middle(plan))
        gain_db += plan.mask(span) * manner.volume_db
        plan = stretched(plan, span, 1 / manner.speed)
    return replace(plan.with_semitones(semitones), gain_db=gain_db)


def _about_middle(plan: Plan) -> Curve:
    """Kokoro's curve swoops where voicing begins and ends, and that must not be widened with the melody."""
    return np.clip(plan.semitones, -6, 8)


def _manners(plan: Plan, is_heading: bool) -> Iterator[tuple[Manner, SpelledWord]]:
    has_narration = not all(word.is_quoted for phrase in plan.phrases for word in phrase.words)
    depth = 0
    for index, phrase in enumerate(plan.phrases):
        depth = max(0, depth + phrase.marks_before.count("(") - phrase.marks_before.count(")"))
        is_aside = (depth > 0 and len(plan.phrases) > 1) or _is_between_dashes(plan.phrases, index)
        follows_stress = False
        for word in phrase.words:
            direction = word.word.direction
            implied = {
                _HEADING: is_heading,
                _EXCLAMATION: "!" in phrase.marks_after,
                _ASIDE: is_aside,
                _QUOTATION: word.is_quoted and has_narration,
                _AFTER_STRESS: follows_stress and not direction.stressed and "?" not in phrase.marks_after,
            }
            asked = Manner(direction.pitch_semitones, 1, direction.speed, direction.volume_db) + _MOODS[direction.mood]
            manner = sum((manner for manner, applies in implied.items() if applies), asked)
            if word.word.kind == "zh":
                manner = replace(manner, range_scale=max(manner.range_scale, _NARROWEST_TONES))
            follows_stress |= direction.stressed
            yield manner, word


def _is_between_dashes(phrases: tuple[Phrase, ...], index: int) -> bool:
    is_opened = sum("—" in phrase.marks_after for phrase in phrases[:index]) % 2 == 1
    return is_opened and any("—" in phrase.marks_after for phrase in phrases[index:-1])


def with_stress(plan: Plan) -> Plan:
    """Makes each run of stressed words longer and louder, with a pitch accent on its strong syllables."""
    for phrase in plan.phrases:
        for is_stressed, run in itertools.groupby(phrase.words, lambda word: word.word.direction.stressed):
            if is_stressed:
                plan = _stressed(plan, list(run))
    return plan


def _stressed(plan: Plan, words: list[SpelledWord]) -> Plan:
    span = plan.sounding_span(range(words[0].symbols.start, words[-1].symbols.stop))
    accent = np.zeros(len(plan.stretch))
    for word in words:
        for syllable in [syllable for syllable in word.syllables if syllable.is_strong] or word.syllables[:1]:
            rhyme = plan.voiced_span(syllable)
            # A tone is stressed by going further the way that it goes: a fourth still ends low, and a third sinks.
            shares = {0: (0.8, 1, 0.9), 2: (0.2, 0.4, 1.2), 4: (1.2, 1, 0.2)}.get(syllable.tone, (1, 1, 1))
            height = float(np.clip(_STRESS_PEAK_SEMITONES - plan.semitones[rhyme].max(), *_STRESS_LIFTS_SEMITONES))
            height = _THIRD_TONE_STRESS_SEMITONES if syllable.tone == 3 else height
            corners = [
                rhyme.start - _ACCENT_RAMP_FRAMES,
                *np.linspace(rhyme.start, rhyme.stop, 3),
                rhyme.stop + _ACCENT_RAMP_FRAMES,
            ]
            bump = height * np.interp(np.arange(len(accent)), corners, [0, *shares, 0])
            accent = np.where(np.abs(bump) > np.abs(accent), bump, accent)
    plan = plan.with_semitones(plan.semitones + smoothed(accent))
    plan = replace(plan, gain_db=plan.gain_db + _STRESS_DB * plan.mask(span))
    return at_least(plan, span, duration_s(plan, span) + _MOST_STRESS_S, _STRESS_FACTOR)


def with_held_interjections(plan: Plan) -> Plan:
    """Lengthens each phrase that holds nothing but interjections. Kokoro hurries them like any short word."""
    for phrase in plan.phrases:
        if length_s := interjection_s(phrase):
            plan = at_least(plan, plan.sounding_span(phrase.symbols), length_s, greatest_factor=4)
    return plan


def interjection_s(phrase: Phrase) -> float:
    """Returns how long a person takes over the phrase if it is all interjections, and otherwise 0."""
    lengths_s = [
        next((length_s for pattern, length_s in _INTERJECTIONS_S.items() if re.fullmatch(pattern, spelling)), 0)
        for spelling in phrase.spellings
    ]
    return sum(lengths_s) if all(lengths_s) else 0
