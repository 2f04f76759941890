"""Decodes audio with FFmpeg directly, as a player would."""

import io
from pathlib import Path

import av
import numpy as np

from hwamei.audio.clip import Clip


def decoded(source, format=None):
    """`source` is a path or bytes."""
    if format == "pcm":
        return Clip((np.frombuffer(source, "<i2") / 32768).astype(np.float32), 24_000)
    with av.open(str(source) if isinstance(source, Path) else io.BytesIO(source)) as container:
        as_floats = av.AudioResampler("flt", "mono")
        frames = [out for frame in container.decode(audio=0) for out in as_floats.resample(frame)]
    return Clip(np.concatenate([frame.to_ndarray()[0] for frame in frames]), frames[0].sample_rate)


def joined(chunks):
    chunks = list(chunks)
    return Clip(np.concatenate([chunk.samples for chunk in chunks]), chunks[0].rate_hz)


def is_same_sound(first, second):
    """Within the rounding to 16 bits."""
    return first.samples.shape == second.samples.shape and np.allclose(first.samples, second.samples, atol=1e-4)


def sounding_spans_s(clip, longest_gap_s=0.1):
    loud = np.flatnonzero(np.abs(clip.samples) > 0.01) / clip.rate_hz
    return [(run[0], run[-1]) for run in np.split(loud, np.flatnonzero(np.diff(loud) > longest_gap_s) + 1)]
