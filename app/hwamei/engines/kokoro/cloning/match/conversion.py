"""Turns synthetic speech into the person's, block by block."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from hwamei.engines.kokoro.cloning.match.band import Band, band_of
from hwamei.engines.kokoro.cloning.match.comparison import Comparison
from hwamei.engines.kokoro.cloning.match.envelope import envelopes, is_speech, levels_db, powers
from hwamei.engines.kokoro.cloning.match.filtering import filtered, streamed
from hwamei.engines.kokoro.cloning.match.frames import DB_PER_NEPER, POINT_HZ, WIDEBAND_POINTS, Floats, blur, smoothed
from hwamei.engines.kokoro.cloning.match.mapping import Mapping, described, fit
from hwamei.engines.kokoro.cloning.match.prior import Baseline, baseline_of, speaker_prior
from hwamei.job import Job

OUTPUT_RMS = 0.1

_PAUSE_BELOW_DB, _FADE_DB = 35, 10
_GREATEST_GAIN = 5.0
_GREATEST_CORRECTION = 0.25
_GREATEST_LIFT = 0.3
"""How much louder than the source a frame may be made. More would bring up the recording's noise and echo."""
_CLEAR_OF_NOISE = 1.5
_MASKED_CUT = 0.5
_SMOOTHING, _STEADYING = (1, 2, 1), (1, 4, 6, 4, 1)
_OVERDRIVE = 1.08
"""The filter blurs its gains, which makes them smaller."""
_DETAIL_POINTS, _DETAIL_EDGE_HZ = 4, (500, 1200)
_REACH_FRAMES = 14
_LEVELLING_FRAMES = 2400


@dataclass(frozen=True, eq=False)
class Match:
    """The fitted filter, which is all that is kept of a recording."""

    baseline: Baseline
    mapping: Mapping
    band: Band
    equaliser: Floats
    """The gains that turn the source's long-term spectrum into the person's."""
    noise: Floats
    usual_lift: float
    pause_db: float
    volumes: Floats
    """The gains that bring the output to OUTPUT_RMS, at likeness 0 and at likeness 1."""


def matched(comparison: Comparison, job: Job) -> Match:
    """Fits the filter to aligned speech."""
    rendition, recording = comparison.rendition, comparison.recording
    prior, baseline = speaker_prior(), baseline_of(rendition)
    description = described(rendition, baseline, prior)
    mapping = fit(comparison, description, prior, job)
    job.check()

    source, description = rendition.envelope[:_LEVELLING_FRAMES], description.first(_LEVELLING_FRAMES)
    speech = is_speech(source)
    difference = recording.envelope[recording.speech].mean(axis=0) - baseline.envelope
    band = band_of(difference, recording.bandwidth_hz)
    equaliser = band.extended(difference[None, :WIDEBAND_POINTS])[0]
    target = source + band.extended(mapping.predict(description, prior) - source[:, :WIDEBAND_POINTS])
    usual_lift = float(np.median(_lift(target, source + equaliser)[speech]))
    noise = recording.noise
    # The filter blurs the target's peaks, which hold most of its power.
    outputs = source + equaliser, smoothed(_restrained(target, source + equaliser, noise, usual_lift), _SMOOTHING)
    volumes = np.log([OUTPUT_RMS / np.sqrt(powers(output[speech]).mean()) for output in outputs]).astype(np.float32)
    pause_db = float(np.percentile(levels_db(source), 95)) - _PAUSE_BELOW_DB
    return Match(baseline, mapping, band, equaliser, noise, usual_lift, pause_db, volumes)


def converted(
    blocks: Iterable[Floats], pitch_hz: Floats, energy: Floats, features: Floats, match: Match, likeness: float
) -> Iterator[Floats]:
    """Filters one sentence's sound, given its frames' pitch, energy and features. Blocks may be cut anywhere."""
    prior = speaker_prior()
    cues = prior.cues(pitch_hz, energy, features, match.baseline)
    volume = float(np.interp(likeness, (0, 1), match.volumes))

    def convert(samples: Floats, frames: slice) -> Floats:
        source = envelopes(samples, pitch_hz[frames])
        plain = source + match.equaliser
        predicted = match.mapping.predict(prior.describe(source, cues[frames], match.baseline), prior)
        target = source + match.band.extended(predicted - source[:, :WIDEBAND_POINTS])
        # A pause gets only the equaliser: all that the recording has there is its noise.
        talking = smoothed(np.clip((levels_db(source) - match.pause_db) / _FADE_DB, 0, 1), _STEADYING)[:, None]
        steady = _steadied(plain)
        change = likeness * talking * (_restrained(target, plain, match.noise, match.usual_lift) - steady)
        gains = match.equaliser + np.clip(_OVERDRIVE * smoothed(change, _SMOOTHING), -_GREATEST_GAIN, _GREATEST_GAIN)
        # Measure what the filter left undone, and add that.
        made = _steadied(envelopes(filtered(samples, gains), pitch_hz[frames]))
        undone = np.clip(smoothed(steady + change - made, _SMOOTHING), -_GREATEST_CORRECTION, _GREATEST_CORRECTION)
        return filtered(samples, gains + likeness * talking * undone + volume)

    return streamed(blocks, convert, _REACH_FRAMES, len(pitch_hz))


def _steadied(envelope: Floats) -> Floats:
    """Smooths the finest detail in time. Much of it is chance, and a filter that chases it makes the voice rough."""
    detail = envelope @ _detail_filter()
    return envelope + smoothed(detail, _STEADYING) - detail


@cache
def _detail_filter() -> Floats:
    """Passes what is narrower than a formant, but not in the bass, where that is the harmonics themselves."""
    count = len(POINT_HZ)
    weights = (np.eye(count) - blur(count, _DETAIL_POINTS).T) * np.interp(POINT_HZ, _DETAIL_EDGE_HZ, (0, 1))
    return np.asarray(weights, np.float32)


def _lift(target: Floats, plain: Floats) -> Floats:
    return (levels_db(target) - levels_db(plain))[:, None] / float(DB_PER_NEPER)


def _restrained(target: Floats, plain: Floats, noise: Floats, usual_lift: float) -> Floats:
    """Keeps the recording's noise out of the target."""
    # Where the target is no louder than the noise, it says only that the person's own sound was not louder still.
    masked = np.clip(1 - (target - noise) / _CLEAR_OF_NOISE, 0, 1)
    target = target - masked * (np.maximum(0, target - plain) + _MASKED_CUT)
    return target - np.maximum(0, _lift(target, plain) - usual_lift - _GREATEST_LIFT)
