"""Encodes and decodes a voice's recordings as FLAC, within their limits."""

import io

import numpy as np
import soundfile

from hwamei.audio.clip import Clip
from hwamei.errors import InputError

MAX_RECORDING_S = 120
MAX_RECORDING_BYTES = 50_000_000
MAX_SPEECH_S = 600
"""Of all of a voice's recordings together."""
MAX_FURTHER_RATE_HZ = 48_000
_MAX_RATE_HZ = 192_000
_MIN_RATE_HZ = 4_000
# FLAC stores any rate up to here, but only round ones above.
_MAX_ARBITRARY_RATE_HZ = 65_535


def to_flac(clip: Clip) -> bytes:
    """Encodes a clip as 24-bit FLAC, at its own rate where FLAC allows that."""
    if clip.rate_hz > _MAX_RATE_HZ or (clip.rate_hz > _MAX_ARBITRARY_RATE_HZ and clip.rate_hz % 10):
        clip = clip.resampled(48_000)
    # A float file may pass full scale, which FLAC would clip.
    samples = clip.samples / max(1.0, float(np.abs(clip.samples).max()))
    content = io.BytesIO()
    soundfile.write(content, samples, clip.rate_hz, format="FLAC", subtype="PCM_24")
    return content.getvalue()


def most_further_bytes(duration_s: float) -> int:
    """Returns the largest size of a further recording's file: 24-bit noise, and a second's worth for headers."""
    return round(3 * MAX_FURTHER_RATE_HZ * (duration_s + 1))


def from_flac(content: bytes) -> Clip:
    """Decodes a stored recording. Raises InputError with the reason."""
    try:
        with soundfile.SoundFile(io.BytesIO(content)) as file:
            rate_hz = file.samplerate
            is_usual = file.format == "FLAC" and file.channels == 1 and _MIN_RATE_HZ <= rate_hz <= _MAX_RATE_HZ
            if not is_usual or not 0 < file.frames <= MAX_RECORDING_S * rate_hz:
                raise InputError("Its recording is not mono FLAC of at most {limit} s.", limit=MAX_RECORDING_S)
            samples = file.read(dtype="float32")
            if len(samples) < file.frames:
                raise InputError("Its recording is damaged.")
    except soundfile.SoundFileError as error:
        raise InputError("Its recording is damaged.") from error
    return Clip(samples, rate_hz)
