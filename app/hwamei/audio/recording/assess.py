"""Saying what in a recording will hurt the clone, and what to do about it."""

from dataclasses import dataclass

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.audio.contour import FRAME_S, contour_of
from hwamei.audio.recording.clipping import clipped_samples
from hwamei.audio.recording.interference import held_notes, voice_change
from hwamei.audio.recording.noise import Powers, measure_powers
from hwamei.errors import Message

NOISY_BELOW_DB = 18

_CLIPPED_SHARE = 0.001
_LITTLE_SPEECH_S = 6
_NARROW_BELOW_HZ = 5_000
_BAND_HZ = 250
_BAND_RANGE_DB = 55
_LOUD_HISS_DB = 42
# One or two lone speakers in a hundred pass each of these.
_SECOND_VOICE_CHANGE = 3.65
_MUSIC_NOTES_SHARE = 0.06


@dataclass(frozen=True)
class Assessment:
    advice: tuple[Message, ...]
    """Empty for a good recording."""
    snr_db: float
    bandwidth_hz: float
    """The frequency above which the recording says nothing about the voice."""
    speech_s: float
    has_music: bool = False
    has_second_voice: bool = False


def assess(clip: Clip, *, is_alone: bool = True) -> Assessment:
    """Finds the faults of a recording, which must not be cleaned yet. Only a lone one can be too short."""
    contour = contour_of(clip)
    speech_s = float(contour.speech().sum() * FRAME_S)
    if not speech_s:
        return Assessment((Message("No speech was found. Record again, close to the microphone."),), 0.0, 0.0, 0.0)
    powers = measure_powers(clip, contour)
    bandwidth_hz = _bandwidth_hz(powers)
    advice = []
    if clipped_samples(clip.samples).sum() > _CLIPPED_SHARE * speech_s * clip.rate_hz:
        advice.append(
            Message(
                "The recording was too loud and its peaks are cut off. They were repaired as far as possible; "
                "for a cleaner voice, lower the microphone's level or move back, and record again."
            )
        )
    if powers.snr_db < NOISY_BELOW_DB:
        advice.append(
            Message(
                "The recording has much background noise. It was turned down; "
                "for a closer likeness, record in a quieter place, nearer to the microphone."
            )
        )
    if has_music := held_notes(clip, contour) > _MUSIC_NOTES_SHARE:
        advice.append(
            Message(
                "There seems to be music under the speech, and it cannot be removed. "
                "For a closer likeness, choose a part without it."
            )
        )
    if has_second_voice := voice_change(clip, contour) > _SECOND_VOICE_CHANGE:
        advice.append(
            Message(
                "The recording seems to have more than one speaker, and the voice would be a mix of them. "
                "If so, choose a part in which only one person speaks."
            )
        )
    if is_alone and speech_s < _LITTLE_SPEECH_S:
        advice.append(
            Message(
                "The recording has only {seconds} s of speech. About 14 s gives a closer likeness.",
                seconds=max(1, int(speech_s)),
            )
        )
    if bandwidth_hz < _NARROW_BELOW_HZ:
        advice.append(
            Message(
                "The recording lacks high frequencies, like a telephone call or a Bluetooth headset. "
                "A built-in or wired microphone gives a closer likeness."
            )
        )
    return Assessment(tuple(advice), powers.snr_db, bandwidth_hz, speech_s, has_music, has_second_voice)


def _bandwidth_hz(powers: Powers) -> float:
    """Measured on the sound, because a telephone call is often saved at a high rate."""
    band = (powers.frequencies_hz[:-1] // _BAND_HZ).astype(int)
    speech, noise = (np.bincount(band, power[:-1]) / np.bincount(band) for power in (powers.speech, powers.noise))
    below_peak_db = 10 * np.log10(speech.max() / np.maximum(speech, 1e-30))
    # Faint hiss that does not rise with the speech is not voice. Loud hiss only hides it, which is another fault.
    is_faint_hiss = (speech < 1.25 * noise) & (below_peak_db > _LOUD_HISS_DB)
    has_voice = (below_peak_db < _BAND_RANGE_DB) & ~is_faint_hiss
    top_hz = (np.flatnonzero(has_voice).max(initial=0) + 1) * _BAND_HZ
    return float(min(top_hz, powers.frequencies_hz[-1]))
