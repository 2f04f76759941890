"""Further takes of a passage. Kokoro samples nothing, so each is another stock voice's delivery and some chance."""

import zlib
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.layout import TIMBRE_SIZE, VOICED_ABOVE_HZ, Floats
from hwamei.engines.kokoro.melody.plan import FEWEST_SYMBOLS, Plan
from hwamei.engines.kokoro.synthesizer import Prosody, Timing

# Two of the Chinese voices have the tones of a dialect, and so cannot lend a melody.
_LENDERS = {
    "en": ("af_heart", "am_michael", "af_bella", "am_puck", "af_aoede", "am_fenrir", "af_sarah", "af_kore"),
    "zh": ("zf_xiaoyi", "zm_yunxi", "zf_xiaoxiao", "zm_yunjian", "zm_yunxia", "zm_yunyang"),
}
_LIBERTIES = {"en": 1.0, "zh": 0.6}
"""How far a take departs from the first. Mandarin's tones bear less."""
_TOKENS_PER_SWAY = 14
"""About three syllables: what a speaker hurries, holds, lifts or drops as one."""
_TEMPO_SWAY = 0.18
_PITCH_SWAY_SEMITONES = 0.9
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
"""Each take turns the sways this far. Drawn afresh, two takes in a row could sway alike by chance."""
_SMOOTHED_FRAMES = 7
_FEWEST_VOICED_FRAMES = 8


class Take:
    """One further take of a passage. The same number always gives the same one."""

    def __init__(self, phonemes: str, style: Floats, language: str, number: int) -> None:
        self._random = np.random.default_rng(zlib.crc32(phonemes.encode()))
        self._angle = number * _GOLDEN_ANGLE
        self._liberty, self._token_count = _LIBERTIES[language], len(phonemes) + 2
        count = max(len(phonemes), FEWEST_SYMBOLS)
        lent = [base_voices()[name].style(count)[TIMBRE_SIZE:] for name in _LENDERS[language]]
        del lent[int(np.argmin([np.linalg.norm(each - style[TIMBRE_SIZE:]) for each in lent]))]
        self.style = np.concatenate([style[:TIMBRE_SIZE], lent[(number - 2) % len(lent)]])
        """That of each lender in turn, but for the one that is most like the voice itself."""

    def lengths(self, lengths: NDArray[np.float64], own: Timing, lent: Timing) -> NDArray[np.float64]:
        """Returns the tokens' lengths in the lender's rhythm, with their sum kept."""
        sway = _TEMPO_SWAY * self._sway(self._token_count)
        moved = lengths * np.exp(self._liberty * (np.log(lent.durations / own.durations) + sway))
        return np.asarray(moved * lengths[1:].sum() / moved[1:].sum())

    def with_melody(self, plan: Plan, lent: Prosody) -> Plan:
        sway = _PITCH_SWAY_SEMITONES / 12 * self._sway(len(lent.pitch_hz))
        pitch_hz = _with_melody(plan.prosody.pitch_hz, lent.pitch_hz, sway, self._liberty)
        return replace(plan, prosody=replace(plan.prosody, pitch_hz=pitch_hz))

    def _sway(self, length: int) -> NDArray[np.float64]:
        """Returns a slow curve about zero, with a spread of about one."""
        count = 2 + self._token_count // _TOKENS_PER_SWAY
        turns = 1.25 * np.sin(self._random.uniform(0, 2 * np.pi, count) + self._angle)
        return np.asarray(np.interp(np.linspace(0, count - 1, length), np.arange(count), turns - turns.mean()))


def _with_melody(own_hz: Floats, melody_hz: Floats, sway_octaves: NDArray[np.float64], liberty: float) -> Floats:
    """Moves the pitch toward the melody. The voice keeps its own height, range and voicing."""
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
