"""Plans a passage with a person's timing, pitch, pauses and loudness in place of Kokoro's own."""

import difflib
import itertools
from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro.layout import FRAMES_PER_STEP
from hwamei.engines.kokoro.melody import expression, tempo
from hwamei.engines.kokoro.melody.phrases import phrases_of
from hwamei.engines.kokoro.melody.plan import Curve, Plan, smoothed
from hwamei.engines.kokoro.melody.planner import Planner
from hwamei.engines.kokoro.passages import Passage
from hwamei.engines.kokoro.synthesizer import Timing
from hwamei.engines.kokoro.timeline import CLEAR_ENERGY, SILENT_ENERGY
from hwamei.engines.protocol import Delivery
from hwamei.job import Job
from hwamei.text.performance import Performance
from hwamei.text.units import Word

LEAD_FRAMES = FRAMES_PER_STEP
"""A symbol's sound ends this long before Kokoro's duration for it begins."""

_SHORT_PASSAGE_LEAD_FRAMES = 1
"""A word or two sounds this much earlier still."""
_MOST_SETTLING_FRAMES = 4
_DB_PER_ENERGY = 10 / np.log(10)
_LOUDNESS_WINDOW_FRAMES = 33
"""About two syllables. Within less, levels tell of the person's mouth and not of their delivery."""
_MOST_GAIN_DB = 9
_FIRM_RANGE_DB = 8
_FRAMES_TO_HALF_TRUST = 120
_RELEASE_FRAMES, _ATTACK_FRAMES = 4, 3
_PAUSE_DB = -30


def plan(planner: Planner, passage: Passage, language: str, delivery: Delivery, job: Job) -> Plan:
    """Returns how to say the passage as it was performed. The markup's pitch, volume and speed apply on top."""
    performance = delivery.performance
    assert performance
    passage = _phrased_as(passage, performance)
    timing, origin = _timed(planner.timing(passage, language, job), passage, performance)
    plan = planner.bare_plan(passage, language, timing, job)
    if plan.padding:
        origin -= _SHORT_PASSAGE_LEAD_FRAMES
    times = np.arange(len(plan.stretch)) - origin
    plan = _with_voice(plan, performance, times, planner.register_semitones(language, job))
    plan = _with_pauses(plan, performance, times)
    plan = expression.with_manners(_lasting(plan, origin, origin + len(performance.semitones)), is_heading=False)
    return tempo.lasting(plan, plan.stretch[plan.frames].sum() / delivery.speed)


def phrased(passage: Passage, paused_after: Collection[int] = ()) -> Passage:
    """Returns the words with no marks but a comma after those of these indices, and a full stop."""
    phonemes = ""
    owners: list[Word | None] = []
    for index, (word, symbols) in enumerate(_words(passage)):
        gap = "" if not index else ", " if index - 1 in paused_after else " "
        phonemes += gap + symbols
        # The person has already put their own stress and mood into it.
        word = replace(word, direction=replace(word.direction, stressed=False, mood=None))
        owners += [None] * len(gap) + [word] * len(symbols)
    return Passage(phonemes + ".", (*owners, None))


def spaces_in(phonemes: str) -> NDArray[np.intp]:
    return np.flatnonzero([symbol == " " for symbol in phonemes])


def _words(passage: Passage) -> list[tuple[Word, str]]:
    runs = itertools.groupby(zip(passage.owners, passage.phonemes, strict=True), lambda pair: pair[0])
    return [(word, "".join(symbol for _, symbol in run).replace(" ", "")) for word, run in runs if word]


def _phrased_as(passage: Passage, performance: Performance) -> Passage:
    bare = phrased(passage).phonemes
    phrases = performance.phonemes.split(",")
    spaces = _places(bare, "".join(phrases))[spaces_in(bare)]
    pauses = itertools.accumulate(map(len, phrases[:-1] if len(spaces) else ()))
    return phrased(passage, {int(np.argmin(np.abs(spaces - pause))) for pause in pauses})


def _places(phonemes: str, performed: str) -> Curve:
    """Returns where each symbol lies among the performed ones, which another accent or reading spells otherwise."""
    pairs = {0: 0}
    for own, other, size in difflib.SequenceMatcher(None, phonemes, performed, autojunk=False).get_matching_blocks():
        pairs |= {own + offset: other + offset for offset in range(size)}
    pairs[len(phonemes) - 1] = len(performed) - 1
    return np.interp(range(len(phonemes)), list(pairs), list(pairs.values()))


def _timed(own: Timing, passage: Passage, performance: Performance) -> tuple[Timing, int]:
    """Returns the person's durations, and the frame of them at which the performance begins."""
    ends = np.interp(_places(passage.phonemes, performance.phonemes), range(len(performance.ends)), performance.ends)
    ends = _settled(ends, passage, np.cumsum(own.durations)[: len(ends)])
    # The silences on both sides keep Kokoro's own lengths. The one at the end is booked on the last sound.
    steps = _distinct((ends[:-1] - ends[0]) / FRAMES_PER_STEP)
    durations = np.concatenate([own.durations[:1], np.diff(steps), own.durations[len(steps) :]])
    return replace(own, durations=durations), round(FRAMES_PER_STEP * (durations[0] - steps[0]) - LEAD_FRAMES - ends[0])


def _settled(ends: Curve, passage: Passage, own_ends: NDArray[np.int64]) -> Curve:
    """Keeps the times of the vowels and pauses, and moves the sounds between them toward Kokoro's own proportions.

    That takes out the alignment's small errors, which sound slurred, and leaves a sound that was really held.
    """
    phrases = phrases_of(passage)
    beats = {syllable.rhyme.start - 1 for phrase in phrases for syllable in phrase.syllables}
    edges = {phrase.symbols.stop + offset for phrase in phrases for offset in (-1, 0, 1)}
    anchors = sorted({0} | (beats | edges) & set(range(len(ends))))
    usual = np.interp(own_ends, own_ends[anchors], ends[anchors])
    return np.asarray(ends + np.clip(usual - ends, -_MOST_SETTLING_FRAMES, _MOST_SETTLING_FRAMES))


def _distinct(steps: Curve) -> NDArray[np.int64]:
    """Rounds times to steps that are at least one apart. Crowded ones spread both ways, so that none drifts."""
    slack = steps - np.arange(len(steps))
    balanced = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return np.asarray(np.round(balanced) + np.arange(len(steps)), np.int64)


def _with_voice(plan: Plan, performance: Performance, times: NDArray[np.int64], register_semitones: float) -> Plan:
    """Gives the plan the person's pitch, around the voice's register, and the loudness of their vowels."""
    voiced = {frame: pitch for frame, pitch in enumerate(performance.semitones) if pitch is not None}
    own = plan.prosody
    held = np.isin(times, list(voiced)) & (own.energy > CLEAR_ENERGY)
    if not held.any():
        return plan
    levels_db = np.interp(times, range(len(performance.levels_db)), performance.levels_db)
    usual_energy = np.median(own.energy[held])
    # Kokoro lets a phrase die away in a creak, which has no pitch. Where the person's voice held, so must this one.
    closing = _last_rhymes(plan) & np.isin(times, list(voiced))
    firm_energy = usual_energy + np.minimum(levels_db + _FIRM_RANGE_DB, 0) / _DB_PER_ENERGY
    energy = (own.energy + smoothed(closing * np.maximum(firm_energy - own.energy, 0))).astype(np.float32)
    # A few frames may be just one tone, and Kokoro's own height varies by sentence, which would hide the person's.
    trust = held.sum() / (held.sum() + _FRAMES_TO_HALF_TRUST)
    middle = register_semitones + trust * (np.median(plan.semitones[held]) - register_semitones)
    held |= closing
    pitch_hz = np.where(held, plan.centre_hz, own.pitch_hz).astype(np.float32)
    gain_db = _gain_db(levels_db, _DB_PER_ENERGY * (energy - usual_energy), held)
    plan = replace(plan, prosody=replace(own, pitch_hz=pitch_hz, energy=energy), gain_db=gain_db)
    return plan.with_semitones(middle + smoothed(np.interp(times, list(voiced), list(voiced.values()))))


def _last_rhymes(plan: Plan) -> NDArray[np.bool_]:
    """Returns which frames lie between the last vowel of a phrase and the next phrase."""
    inside = np.zeros(len(plan.stretch), bool)
    for phrase in plan.phrases:
        if phrase.syllables:
            inside[plan.span(range(phrase.syllables[-1].rhyme.start, phrase.symbols.stop))] = True
    return inside


def _gain_db(wanted_db: Curve, own_db: Curve, measured: NDArray[np.bool_]) -> Curve:
    """Returns the slow gain that brings one level to the other, where both were measured."""
    window = np.hanning(_LOUDNESS_WINDOW_FRAMES)
    wanted, own = (
        np.convolve(np.pad(measured * 10 ** (curve / 10), len(window) // 2), window, "valid")[measured]
        for curve in (wanted_db, own_db)
    )
    gain_db = np.clip(10 * np.log10(wanted / own), -_MOST_GAIN_DB, _MOST_GAIN_DB)
    return smoothed(np.interp(range(len(measured)), np.flatnonzero(measured), gain_db))


def _with_pauses(plan: Plan, performance: Performance, times: NDArray[np.int64]) -> Plan:
    """Silences the person's pauses, which Kokoro may fill by drawing out the sounds beside them."""
    own, silence = plan.prosody, np.zeros(len(times))
    for start, end in performance.pauses:
        silence += np.interp(times, [start, start + _RELEASE_FRAMES, end - _ATTACK_FRAMES - 1, end - 1], [0, 1, 1, 0])
    silence = np.minimum(silence, 1)
    energy = np.minimum(own.energy, own.energy + silence * (SILENT_ENERGY - own.energy)).astype(np.float32)
    prosody = replace(own, energy=energy, pitch_hz=np.where(silence == 1, 0, own.pitch_hz))
    return replace(plan, prosody=prosody, gain_db=plan.gain_db + _PAUSE_DB * silence**2)


def _lasting(plan: Plan, start: int, end: int) -> Plan:
    """Returns the plan sounding between two frames, or as far beyond as its clear sounds reach, and fading out."""
    frames = [start, end, *np.flatnonzero(plan.prosody.energy > CLEAR_ENERGY)]
    first, last = max(0, min(frames)) // FRAMES_PER_STEP, -(-min(max(frames), len(plan.stretch)) // FRAMES_PER_STEP)
    release = np.clip((np.arange(len(plan.stretch)) + 1 - FRAMES_PER_STEP * last) / _RELEASE_FRAMES + 1, 0, 1)
    return replace(plan, steps=range(int(first), int(last)), gain_db=plan.gain_db + _PAUSE_DB * release**2)
