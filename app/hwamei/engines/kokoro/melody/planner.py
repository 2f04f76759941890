"""Plans passages in one voice: asks Kokoro for their prosody, then takes them through every step of the melody."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro.layout import CALIBRATION_PHONEMES, FRAMES_PER_STEP, Floats
from hwamei.engines.kokoro.melody import expression, intonation, pauses, takes, tempo, tones
from hwamei.engines.kokoro.melody.phrases import phrases_of
from hwamei.engines.kokoro.melody.plan import FEWEST_SYMBOLS, Plan
from hwamei.engines.kokoro.passages import Passage
from hwamei.engines.kokoro.synthesizer import Prosody, Synthesizer, Timing
from hwamei.engines.kokoro.timeline import CLEAR_ENERGY, sounding_steps
from hwamei.engines.kokoro.voicing import Voicing
from hwamei.job import Job
from hwamei.text.units import Sentence

_LONGEST_TAIL_STEPS = 7
_GAP_STEPS, _SWELL_STEPS = 10, 4
"""The silence between a short passage and its padding, and its end, which already swells toward the padding."""
_FASTEST_OWN_SPEEDS = {"en": 1.3, "zh": 1.15}
"""Any faster, and Kokoro swallows syllables. The rest is made up by `tempo`."""


class Planner:
    """Plans the passages of one voice. Any number of threads may use it at once."""

    def __init__(self, synthesizer: Synthesizer, voicing: Voicing, pitch_semitones: float) -> None:
        self._synthesizer = synthesizer
        self._voicing = voicing
        self._transposition = 2 ** (pitch_semitones / 12)
        self._registers: dict[str, float] = {}
        self._paddings: dict[str, Timing] = {}

    def plan(self, passage: Passage, sentence: Sentence, speed: float, job: Job) -> Plan:
        """Returns how to say a passage of the sentence, lasting exactly 1 / `speed` of its first take at speed 1."""
        language = sentence.language
        timing = self.timing(passage, language, job)
        usual = _shaped(self.bare_plan(passage, language, timing, job), sentence)
        if speed == 1 and sentence.take == 1:
            return usual
        lengths = timing.durations / min(speed, _FASTEST_OWN_SPEEDS[language])
        if sentence.take == 1:
            plan = self.bare_plan(passage, language, _rounded(timing, lengths), job)
        else:
            take = takes.Take(passage.phonemes, usual.style, language, sentence.take)
            lent = self._synthesizer.timing(timing.ids, take.style, self._voicing.pace(language), job=job)
            own = _rounded(timing, take.lengths(lengths, timing, lent))
            lent_prosody, _ = self._prosody(replace(lent, durations=own.durations), take.style, language, job)
            plan = take.with_melody(self.bare_plan(passage, language, own, job), lent_prosody)
        return tempo.lasting(_shaped(plan, sentence), usual.frame_count / speed)

    def timing(self, passage: Passage, language: str, job: Job) -> Timing:
        """Returns Kokoro's own durations, at the voice's pace."""
        timing = self._timing(passage.phonemes, self._style(passage, language), language, job)
        if len(passage.phonemes) < FEWEST_SYMBOLS:
            timing.durations[-2] = max(timing.durations[-2], _GAP_STEPS)
        return pauses.with_room_for_pauses(timing, phrases_of(passage))

    def bare_plan(self, passage: Passage, language: str, timing: Timing, job: Job) -> Plan:
        """Returns Kokoro's own melody over any durations. `Plan.with_semitones` then gives it any pitch."""
        style = self._style(passage, language)
        prosody, padding = self._prosody(timing, style, language, job)
        centre_hz, level = self._voicing.centre_hz * self._transposition, np.zeros(len(prosody.energy))
        steps = sounding_steps(prosody)
        if padding and len(clear := np.flatnonzero(prosody.energy > CLEAR_ENERGY)):
            # With speech to follow, the silence may never grow faint.
            steps = steps[: int(clear[-1]) // FRAMES_PER_STEP + _LONGEST_TAIL_STEPS - steps.start]
        return Plan(passage, phrases_of(passage), style, prosody, padding, steps, centre_hz, level, level + 1)

    def ordinary_plan(self, language: str, job: Job) -> Plan:
        """Returns Kokoro's own plan for an ordinary sentence, on which a voice is measured."""
        phonemes = CALIBRATION_PHONEMES[language]
        passage = Passage(phonemes, (None,) * len(phonemes))
        return self.bare_plan(passage, language, self.timing(passage, language, job), job)

    def register_semitones(self, language: str, job: Job) -> float:
        """Returns the voice's usual height in a language, above its centre. A sentence's own can be semitones off."""
        if language not in self._registers:
            plan = self.ordinary_plan(language, job)
            clear = plan.semitones[plan.prosody.energy > CLEAR_ENERGY]
            # Its first half is as long as most lines. Over the whole of it, the pitch sinks lower.
            self._registers[language] = float(np.median(clear[: len(clear) // 2]))
        return self._registers[language]

    def _style(self, passage: Passage, language: str) -> Floats:
        return self._voicing.style(language, max(len(passage.phonemes), FEWEST_SYMBOLS))

    def _timing(self, phonemes: str, style: Floats, language: str, job: Job) -> Timing:
        pace = self._voicing.pace(language)
        timing = self._synthesizer.timing(self._synthesizer.token_ids(phonemes), style, pace, job=job)
        # The opening silence keeps its usual length, because Kokoro fills a longer one with a grunt.
        timing.durations[0] = max(1, round(timing.durations[0] * pace))
        return timing

    def _prosody(self, timing: Timing, style: Floats, language: str, job: Job) -> tuple[Prosody, Prosody | None]:
        """Returns the passage's prosody, and that of the speech with which a short one is padded."""
        missing = FEWEST_SYMBOLS + 2 - len(timing.ids)
        end = int(timing.durations.sum() - min(_SWELL_STEPS, timing.durations[-2:].sum()))
        if missing > 0:
            if language not in self._paddings:
                padding_style = self._voicing.style(language, FEWEST_SYMBOLS)
                self._paddings[language] = self._timing(CALIBRATION_PHONEMES[language], padding_style, language, job)
            timing = timing.followed_by(self._paddings[language], slice(1, 1 + missing))
        whole = self._synthesizer.prosody(timing, style, job=job)
        pitch_hz = self._voicing.pitch(whole.pitch_hz, language) * self._transposition
        whole = replace(whole, pitch_hz=pitch_hz.astype(np.float32))
        if missing <= 0:
            return whole, None
        return whole.between(0, end), whole.between(end, len(whole.text_features))


def _shaped(plan: Plan, sentence: Sentence) -> Plan:
    plan = pauses.with_silent_pauses(plan)
    plan = intonation.with_intonation(tones.with_tones(plan))
    plan = expression.with_stress(expression.with_held_interjections(plan))
    return expression.with_manners(plan, sentence.is_heading)


def _rounded(timing: Timing, lengths: NDArray[np.float64]) -> Timing:
    """Rounds the lengths to at least one step each, with their sum kept. The opening silence stays as it is."""
    lengths = lengths[1:]
    steps = np.maximum(np.floor(lengths), 1).astype(np.int64)
    missing = round(float(lengths.sum())) - int(steps.sum())
    for _ in range(abs(missing)):
        owed = lengths - steps if missing > 0 else np.where(steps > 1, steps - lengths, -np.inf)
        if np.isfinite(owed[most := int(np.argmax(owed))]):
            steps[most] += np.sign(missing)
    return replace(timing, durations=np.concatenate([timing.durations[:1], steps]))
