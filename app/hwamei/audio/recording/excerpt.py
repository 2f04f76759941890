"""Reading the excerpt that a voice is cloned from out of a recording of any length."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hwamei.audio.channels import mono_blocks
from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import FRAME_S, Contour, blocks_of, contour_of, contour_of_blocks
from hwamei.audio.files.decode import LONGEST_RECORDING_S, decode, open_sound
from hwamei.audio.selection import best_span_s
from hwamei.errors import InputError, Message
from hwamei.job import Job

SHORTEST_EXCERPT_S = 3
LONGEST_EXCERPT_S = 30

# Encoders pad the end, and a recorder is never stopped on the second.
_LENGTH_ALLOWANCE_S = 60
_LEAST_SPEECH_S = 1.0
_SILENT_PEAK = 1e-4
_MOST_PEAKS = 20_000


@dataclass(frozen=True, eq=False)
class Survey:
    """A recording's length, outline and best excerpt."""

    duration_s: float
    peaks: Samples
    """For drawing: the peak, from 0 to 1, of each of at most 20,000 equal steps through the recording."""
    best_s: tuple[float, float]


def survey(source: Path | Clip, job: Job) -> Survey:
    contour = read_contour(source, job)
    return Survey(contour.duration_s, _peaks(contour), best_span_s(contour))


def read_contour(source: Path | Clip, job: Job) -> Contour:
    """Measures the recording's contour, a few seconds at a time."""
    if isinstance(source, Clip):
        return _contour(blocks_of(source), source.rate_hz, source.duration_s, job)
    with open_sound(source, job) as sound:
        _check_not_too_long(sound.least_duration_s)
        blocks = mono_blocks(sound.blocks(job=job), sound.rate_hz)
        return _contour(blocks, sound.rate_hz, sound.stated_duration_s, job)


def read_excerpt(
    source: Path | Clip, span_s: tuple[float, float] | None, job: Job, contour: Contour | None = None
) -> Clip:
    """Returns `span_s`, or else the best excerpt, within full scale. Refuses what cannot make a voice.

    A caller that has the source's `contour` saves it from being read again.
    """
    start_s, end_s = span_s or best_span_s(contour or read_contour(source, job))
    if span_s and not (start_s >= 0 and SHORTEST_EXCERPT_S <= round(end_s - start_s, 3) <= LONGEST_EXCERPT_S):
        raise InputError(
            "Choose a part of the recording that is between {shortest} and {longest} s long.",
            shortest=SHORTEST_EXCERPT_S,
            longest=LONGEST_EXCERPT_S,
        )
    clip = source.between(start_s, end_s) if isinstance(source, Clip) else decode(source, start_s, end_s, job)
    if span_s and start_s > 0 and clip.duration_s < SHORTEST_EXCERPT_S - FRAME_S:
        raise InputError("The chosen part runs past the end of the recording. Choose an earlier one.")
    _check_usable(clip)
    return within_full_scale(clip)


def within_full_scale(clip: Clip) -> Clip:
    """Scales down a clip that passes full scale, as floating-point files and lossy codecs do."""
    return Clip(clip.samples / max(1.0, float(np.abs(clip.samples).max())), clip.rate_hz)


def _contour(blocks: Iterable[Samples], rate_hz: int, expected_s: float, job: Job) -> Contour:
    def watched() -> Iterator[Samples]:
        done_s = 0.0
        for block in blocks:
            done_s += len(block) / rate_hz
            _check_not_too_long(done_s)
            job.report(Message("Reading the recording"), min(done_s, expected_s), expected_s)
            yield block

    return contour_of_blocks(watched(), rate_hz)


def _peaks(contour: Contour) -> Samples:
    if not len(contour):
        return contour.peak
    step = math.ceil(len(contour) / _MOST_PEAKS)
    return np.minimum(np.maximum.reduceat(contour.peak, np.arange(0, len(contour), step)), 1)


def _check_not_too_long(duration_s: float) -> None:
    if duration_s > LONGEST_RECORDING_S + _LENGTH_ALLOWANCE_S:
        raise InputError(
            "The recording is longer than {hours} hours. Cut out a part with clear speech and use that.",
            hours=LONGEST_RECORDING_S // 3600,
        )


def _check_usable(clip: Clip) -> None:
    if clip.duration_s < SHORTEST_EXCERPT_S - FRAME_S:
        raise InputError(
            "The recording is only {seconds} s long. A voice needs at least {shortest} s, and about 14 s is best.",
            seconds=math.floor(clip.duration_s * 10) / 10,
            shortest=SHORTEST_EXCERPT_S,
        )
    contour = contour_of(clip)
    if contour.peak[2:-2].max() < _SILENT_PEAK:
        raise InputError("The recording is silent. Check that the right microphone is on, or choose another file.")
    speech_s = contour.speech().sum() * FRAME_S
    if not speech_s:
        raise InputError("No speech was found in the recording, only noise. Speak close to the microphone, aloud.")
    if speech_s < _LEAST_SPEECH_S:
        raise InputError("The recording has almost no speech. Speak for about 14 s.")
