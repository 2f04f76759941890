"""A passage's rhythm and melody: at a speed that is true, and in any number of takes."""

import zlib
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.layout import TIMBRE_SIZE, VOICED_ABOVE_HZ, Floats
from hwamei.engines.kokoro.synthesizer import Prosody, Synthesizer, Timing
from hwamei.engines.kokoro.timeline import sounding_steps
from hwamei.job import Job

# Two of the Chinese voices have the tones of a dialect, and so cannot lend a melody.
_LENDERS = {
    "en": ("af_heart", "am_michael", "af_bella", "am_puck", "af_aoede", "am_fenrir", "af_sarah", "af_kore"),
    "zh": ("zf_xiaoyi", "zm_yunxi", "zf_xiaoxiao", "zm_yunjian", "zm_yunxia", "zm_yunyang"),
}
_LIBERTIES = {"en": 1.0, "zh": 0.6}
"""How far a take departs from the first. Mandarin's tones bear less."""
_TOKENS_PER_SWAY = 14
"""About three syllables: what a speaker hurries, holds, lifts or drops as one."""
_TEMPO_SWAY = 0.12
_PITCH_SWAY_SEMITONES = 0.9
_SMOOTHED_FRAMES = 7
_FEWEST_VOICED_FRAMES = 8
_SPEED_TOLERANCE, _MOST_TRIES = 0.015, 4


class Reciter:
    """Plans one passage in one style."""

    def __init__(self, synthesizer: Synthesizer, phonemes: str, style: Floats, pace: float, job: Job) -> None:
        self._synthesizer = synthesizer
        self._phonemes = phonemes
        self._style = style
        self._pace = pace
        self._job = job
        self._usual = synthesizer.timing(synthesizer.token_ids(phonemes), style, pace, job=job)
        # The opening silence keeps its usual length, because Kokoro fills a longer one with a grunt.
        self._usual.durations[0] = max(1, round(self._usual.durations[0] * pace))

    def prosody(self, language: str, speed: float, take: int) -> Prosody:
        usual = self._said(self._usual, self._usual.durations, self._style)
        if speed == 1 and take == 1:
            return usual
        step_count = len(sounding_steps(usual)) / speed
        if take == 1:
            return self._lasting(step_count, self._usual.durations / speed)

        # Kokoro samples nothing, so a take is how another stock voice would deliver it, and a little of chance.
        random = np.random.default_rng([take, zlib.crc32(self._phonemes.encode())])
        style = self._lent_style(language, take)
        lent = self._synthesizer.timing(self._usual.ids, style, self._pace, job=self._job)
        tempo = np.log(lent.durations / self._usual.durations) + _TEMPO_SWAY * _sway(
            random, len(lent.ids), len(lent.ids)
        )
        lengths = np.exp(_LIBERTIES[language] * tempo) * self._usual.durations
        lengths *= self._usual.durations[1:].sum() / lengths[1:].sum()
        own = self._lasting(step_count, lengths / speed)
        melody_hz = self._said(lent, own.durations, style).pitch_hz
        sway = _PITCH_SWAY_SEMITONES / 12 * _sway(random, len(lent.ids), len(melody_hz))
        return replace(own, pitch_hz=_with_melody(own.pitch_hz, melody_hz, sway, _LIBERTIES[language]))

    def _lasting(self, step_count: float, lengths: NDArray[np.float64]) -> Prosody:
        """Kokoro's sound does not end where its durations do, so each try is measured and corrected."""
        tries, scale, too_short, too_long = [], 1.0, 0.0, np.inf
        for _ in range(_MOST_TRIES):
            durations = np.concatenate([self._usual.durations[:1], _whole_steps(scale * lengths[1:])])
            prosody = self._said(self._usual, durations, self._style)
            excess = len(sounding_steps(prosody)) / step_count
            tries.append((abs(excess - 1), prosody))
            if abs(excess - 1) <= max(_SPEED_TOLERANCE, 0.5 / step_count):
                break
            too_short, too_long = (too_short, scale) if excess > 1 else (scale, too_long)
            scale = scale / excess if too_short < scale / excess < too_long else (too_short + too_long) / 2
        return min(tries, key=lambda tried: tried[0])[1]

    def _said(self, timing: Timing, durations: NDArray[np.int64], style: Floats) -> Prosody:
        return self._synthesizer.prosody(replace(timing, durations=durations), style, job=self._job)

    def _lent_style(self, language: str, take: int) -> Floats:
        """Of each lender in turn, but for the one that is most like the voice itself."""
        own = self._style[TIMBRE_SIZE:]
        lent = [base_voices()[name].style(len(self._phonemes))[TIMBRE_SIZE:] for name in _LENDERS[language]]
        del lent[int(np.argmin([np.linalg.norm(each - own) for each in lent]))]
        return np.concatenate([self._style[:TIMBRE_SIZE], lent[(take - 2) % len(lent)]])


def _whole_steps(lengths: NDArray[np.float64]) -> NDArray[np.int64]:
    """At least one each, with their sum kept. Rounded one by one, short sounds would never get shorter."""
    steps = np.maximum(np.floor(lengths), 1).astype(np.int64)
    missing = round(float(lengths.sum())) - int(steps.sum())
    for _ in range(abs(missing)):
        owed = lengths - steps if missing > 0 else np.where(steps > 1, steps - lengths, -np.inf)
        if np.isfinite(owed[most := int(np.argmax(owed))]):
            steps[most] += np.sign(missing)
    return steps


def _sway(random: np.random.Generator, token_count: int, length: int) -> NDArray[np.float64]:
    """A slow curve about zero, with a spread of about one."""
    turns = np.clip(random.standard_normal(2 + token_count // _TOKENS_PER_SWAY), -1.5, 1.5)
    return np.asarray(np.interp(np.linspace(0, len(turns) - 1, length), np.arange(len(turns)), turns - turns.mean()))


def _with_melody(own_hz: Floats, melody_hz: Floats, sway_octaves: NDArray[np.float64], liberty: float) -> Floats:
    """The voice keeps its own height and range, and which frames are voiced."""
    is_voiced = own_hz > VOICED_ABOVE_HZ
    shared = np.flatnonzero(is_voiced & (melody_hz > VOICED_ABOVE_HZ))
    shift = sway_octaves
    if len(shared) >= _FEWEST_VOICED_FRAMES:
        own, melody = np.log2(own_hz[shared]), np.log2(melody_hz[shared])
        # Quartiles, because the curves swoop wherever voicing begins or ends.
        (own_low, own_middle, own_high), (low, middle, high) = (np.percentile(c, [25, 50, 75]) for c in (own, melody))
        aim = own_middle + (melody - middle) * min((own_high - own_low) / max(high - low, 1e-3), 2)
        windows = np.lib.stride_tricks.sliding_window_view(
            np.pad(aim - own, _SMOOTHED_FRAMES // 2, "edge"), _SMOOTHED_FRAMES
        )
        shift = shift + np.interp(np.arange(len(own_hz)), shared, np.clip(np.median(windows, axis=1), -0.4, 0.4))
    moved_hz = own_hz * 2 ** (liberty * shift)
    if is_voiced.any():
        moved_hz *= np.median(own_hz[is_voiced]) / np.median(moved_hz[is_voiced])
    return np.where(is_voiced, np.maximum(moved_hz, VOICED_ABOVE_HZ + 1), own_hz).astype(np.float32)
