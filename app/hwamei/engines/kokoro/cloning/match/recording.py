"""A person's recording as the match sees it."""

from dataclasses import dataclass

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.engines.kokoro.cloning.match.envelope import envelopes, levels_db
from hwamei.engines.kokoro.cloning.match.frames import POINT_HZ, RATE_HZ, WIDEBAND_POINTS, Floats, Mask, widened
from hwamei.engines.kokoro.cloning.match.pitch import track_pitch
from hwamei.errors import InputError

_FEWEST_VOICED_FRAMES = 20
_SPEECH_RANGE_DB = 35
_LEAST_SPEECH_RANGE_DB = 20
_ABOVE_NOISE_DB = 6
_SILENCE_BELOW_DB = 80
_LONGEST_CLOSURE_FRAMES = 12
_CONSONANT_REACH_FRAMES = 16
_NARROWEST_BAND_HZ = 2500
_USABLE_BAND = 0.95


@dataclass(frozen=True, eq=False)
class AnalysedRecording:
    """A recording's envelope, pitch and speech mask, in one row per frame."""

    envelope: Floats
    pitch_hz: Floats
    """0 where unvoiced."""
    speech: Mask
    bandwidth_hz: float

    @property
    def band_points(self) -> int:
        """How many of the wideband points hold the person's sound."""
        return min(points_below(self.bandwidth_hz), WIDEBAND_POINTS)

    @property
    def noise(self) -> Floats:
        return quietest(self.envelope, self.envelope)

    @property
    def centre_hz(self) -> float:
        return float(np.median(self.pitch_hz[self.pitch_hz > 0]))


def analysed(clip: Clip, bandwidth_hz: float) -> AnalysedRecording:
    """Measures a clip's pitch, envelope and speech, whatever its level."""
    samples = levelled(clip)
    pitch_hz = track_pitch(samples)
    envelope = envelopes(samples, pitch_hz)
    level = levels_db(envelope)
    noise, loud = np.percentile(level, [5, 95])
    threshold = np.clip(noise + _ABOVE_NOISE_DB, loud - _SPEECH_RANGE_DB, loud - _LEAST_SPEECH_RANGE_DB)
    # Breaths and clicks can be as loud as a consonant, but a consonant is never far from a vowel.
    speech = (level > threshold) & widened(pitch_hz > 0, _CONSONANT_REACH_FRAMES)
    if np.count_nonzero(pitch_hz[speech]) < _FEWEST_VOICED_FRAMES:
        raise InputError("No voice with a pitch was found in the recording. Speak aloud, not in a whisper.")
    return AnalysedRecording(envelope, pitch_hz, speech, min(bandwidth_hz, _USABLE_BAND * clip.rate_hz / 2))


def levelled(clip: Clip) -> Floats:
    """Its samples at the match's rate and level."""
    samples = clip.resampled(RATE_HZ).samples
    return samples * (0.1 / max(float(samples.std()), 1e-9))


def quietest(rows: Floats, envelope: Floats) -> Floats:
    """The mean of `rows` where `envelope` is quietest. Digital silence at a join does not count."""
    level = levels_db(envelope)
    audible = level > level.max() - _SILENCE_BELOW_DB
    mean: Floats = rows[audible & (level <= np.percentile(level[audible], 8))].mean(axis=0)
    return mean


def talking_frames(speech: Mask) -> int:
    """How long the talking lasts: the closure of a consonant counts, and a pause does not."""
    gaps = np.diff(np.flatnonzero(speech))
    return 1 + int(gaps[gaps <= _LONGEST_CLOSURE_FRAMES].sum())


def points_below(bandwidth_hz: float) -> int:
    return int(np.searchsorted(POINT_HZ, max(bandwidth_hz, _NARROWEST_BAND_HZ) + 1))


def within_band(envelope: Floats, band_points: int) -> Floats:
    """The wideband points, with the last that the recording holds standing in for those above it."""
    return np.pad(envelope[:, :band_points], ((0, 0), (0, WIDEBAND_POINTS - band_points)), "edge")
