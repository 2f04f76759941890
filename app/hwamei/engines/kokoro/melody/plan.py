"""A passage's plan: the timing, pitch and level of every frame, before any sound is made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hwamei.engines.kokoro import timeline
from hwamei.engines.kokoro.layout import FRAMES_PER_STEP, VOICED_ABOVE_HZ, Floats
from hwamei.engines.kokoro.melody.phrases import Phrase, Syllable
from hwamei.engines.kokoro.passages import Passage
from hwamei.engines.kokoro.synthesizer import Prosody

Curve = NDArray[np.float64]
"""One value for each frame."""

FEWEST_SYMBOLS = 26
"""A shorter passage is padded: Kokoro normalises over time, and would spread it into the silence after it."""
_LOWEST_HZ, _HIGHEST_HZ = VOICED_ABOVE_HZ + 4, 580
_RHYME_ENERGY_RANGE = 4.0
_VOWEL_PERCENTILE, _FIRM_ENERGY, _FIRM_DB = 85, 1.3, 1.5
"""The energy that keeps a syllable from creaking, and the level that is taken off again for it."""
_RELEASE_FRAMES, _RING_FRAMES = 8, 6
"""The voice stops over the first, and the room that the decoder imagines needs the second to fall silent."""


@dataclass(frozen=True, eq=False)
class Plan:
    """All curves share the frames of `prosody`. Only `stretch` says how long those last in the end."""

    passage: Passage
    phrases: tuple[Phrase, ...]
    style: Floats
    prosody: Prosody
    padding: Prosody | None
    """Speech that the decoder sees after a short passage, and that is never heard."""
    steps: range
    """Those that hold sound. The silence around them is never generated."""
    centre_hz: float
    """The middle of the voice's range."""
    gain_db: Curve
    stretch: Curve
    """How many frames of sound each frame becomes."""

    @property
    def frames(self) -> slice:
        return slice(FRAMES_PER_STEP * self.steps.start, FRAMES_PER_STEP * self.steps.stop)

    @property
    def frame_count(self) -> int:
        """Of the finished sound."""
        return max(1, round(float(self.stretch[self.frames].sum())))

    @property
    def syllable_count(self) -> int:
        return sum(len(phrase.syllables) for phrase in self.phrases)

    @cached_property
    def onsets(self) -> NDArray[np.int64]:
        """The frame at which each symbol begins to sound, and then the end of the last."""
        return FRAMES_PER_STEP * timeline.onset_steps(self.passage, self.prosody, self.steps)

    @cached_property
    def semitones(self) -> Curve:
        """The pitch above `centre_hz`. It runs straight through unvoiced frames."""
        voiced = np.flatnonzero(self.prosody.pitch_hz > VOICED_ABOVE_HZ)
        if not len(voiced):
            return np.zeros(len(self.stretch))
        semitones = 12 * np.log2(self.prosody.pitch_hz[voiced] / self.centre_hz)
        return np.asarray(np.interp(np.arange(len(self.stretch)), voiced, semitones))

    def span(self, symbols: range) -> slice:
        """Returns the frames of those symbols. A word's last one sounds until the next word."""
        return slice(int(self.onsets[symbols.start]), int(self.onsets[symbols.stop]))

    def sounding_span(self, symbols: range) -> slice:
        """Returns the frames of those symbols without the pause after them."""
        span = self.span(symbols)
        clear = np.flatnonzero(self.prosody.energy[span] > timeline.CLEAR_ENERGY)
        return slice(span.start + int(clear[0]), span.start + int(clear[-1]) + 1) if len(clear) else span

    def voiced_span(self, syllable: Syllable) -> slice:
        """Returns the frames in which the syllable's pitch is heard: at least one."""
        span = self.span(syllable.rhyme)
        first = min(
            span.start + (FRAMES_PER_STEP if syllable.tone else 0), max(span.start, span.stop - 2), self.frames.stop - 1
        )
        energy = self.prosody.energy[first : max(span.stop, first + 1)]
        loud = np.flatnonzero(energy >= energy.max() - _RHYME_ENERGY_RANGE)
        return slice(first + int(loud[0]), first + int(loud[-1]) + 1)

    def with_semitones(self, semitones: Curve) -> "Plan":
        """Returns the plan with that pitch. Kokoro still decides which frames are voiced."""
        own_hz = self.prosody.pitch_hz
        limits_hz = np.minimum(own_hz, _LOWEST_HZ), np.maximum(own_hz, _HIGHEST_HZ)
        given_hz = np.clip(self.centre_hz * 2 ** (semitones / 12), *limits_hz)
        pitch_hz = np.where(own_hz > VOICED_ABOVE_HZ, given_hz, own_hz).astype(np.float32)
        return replace(self, prosody=replace(self.prosody, pitch_hz=pitch_hz))

    def with_contour(self, frames: ArrayLike, semitones: ArrayLike, span: slice, weight: float = 1.0) -> "Plan":
        """Returns the plan with its pitch in `span` drawn toward a line through those points."""
        drawn = smoothed(np.interp(np.arange(len(self.stretch)), np.asarray(frames), np.asarray(semitones)))
        return self.with_semitones(self.semitones + weight * self.mask(span) * (drawn - self.semitones))

    def with_clear_voice(self, syllables: Sequence[Syllable]) -> "Plan":
        """Returns the plan with those syllables voiced throughout. Kokoro may let them creak, which has no pitch."""
        pitch_hz, energy = self.prosody.pitch_hz.copy(), self.prosody.energy.copy()
        for span in map(self.voiced_span, syllables):
            pitch_hz[span] = self.centre_hz * 2 ** (self.semitones[span] / 12)
        gain_db = self.gain_db
        if syllables[-1].tone:
            # In Mandarin the decoder creaks on a weak last syllable, whatever pitch it is given.
            last, usual = self.voiced_span(syllables[-1]), np.percentile(energy[self.frames], _VOWEL_PERCENTILE)
            energy[last] = np.maximum(energy[last], usual + np.linspace(_FIRM_ENERGY, 0, last.stop - last.start))
            gain_db = gain_db - _FIRM_DB * self.mask(last)
        return replace(self, prosody=replace(self.prosody, pitch_hz=pitch_hz, energy=energy), gain_db=gain_db)

    def with_clean_ending(self) -> "Plan":
        """Returns the plan with its last vowel or nasal dying away, voiced to its end.

        Kokoro follows it with a breath or a creak, which after a drawn contour is heard as one more syllable.
        """
        phrase = self.phrases[-1]
        if not phrase.syllables or phrase.syllables[-1].rhyme.stop < phrase.symbols.stop:
            return self
        rhyme = self.voiced_span(phrase.syllables[-1])
        end = min(rhyme.stop + _RELEASE_FRAMES, self.frames.stop)
        release = np.clip((np.arange(len(self.stretch)) - rhyme.stop) / _RELEASE_FRAMES, 0, 1)
        pitch_hz, energy = self.prosody.pitch_hz.copy(), self.prosody.energy.copy()
        dying = energy[rhyme.stop - 1] * (1 - release) + timeline.SILENT_ENERGY * release
        energy[rhyme.stop :] = dying[rhyme.stop :]
        # Kokoro's curve is already on its way down to zero in the rhyme's last frames.
        held = max(rhyme.start, rhyme.stop - 3)
        pitch_hz[held:end], pitch_hz[end:] = self.centre_hz * 2 ** (self.semitones[held] / 12), 0
        prosody = replace(self.prosody, pitch_hz=pitch_hz, energy=energy)
        steps = range(self.steps.start, min(self.steps.stop, (end + _RING_FRAMES) // FRAMES_PER_STEP + 1))
        return replace(self, prosody=prosody, steps=steps)

    def mask(self, span: slice) -> Curve:
        """Returns 1 inside the span and 0 outside, with soft edges. The passage's own ends have no edge."""
        inside = np.zeros(len(self.stretch))
        inside[
            span.start if span.start > self.onsets[0] else 0 : span.stop if span.stop < self.frames.stop else None
        ] = 1
        return smoothed(inside)


def smoothed(curve: Curve) -> Curve:
    """Smooths over about 50 ms, which is as fast as a voice can change its pitch."""
    return np.asarray(
        np.convolve(np.concatenate([curve[[0, 0]], curve, curve[[-1, -1]]]), np.array([1, 2, 3, 2, 1]) / 9, "valid"),
        np.float64,
    )
