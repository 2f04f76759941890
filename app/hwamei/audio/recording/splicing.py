"""Cuts a recording at its pauses, and makes new speech sound as if it had been recorded there."""

from collections.abc import Callable

import numpy as np

from hwamei.audio.channels import to_mono
from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import FRAME_S, Mask, contour_of
from hwamei.audio.loudness import amplified
from hwamei.audio.spectrum import ShortTimeTransform

FADE_S = 0.015

_CUT_REACH_S = 0.3
_CUT_WIDTH_FRAMES = 3
_DB_PER_FRAME_MOVED, _DB_PER_FRAME_OF_SPEECH = 0.3, 3.0
_MADE_RANGE_DB = 20
_NEIGHBOURS_S = 3.0
_LEAST_SPEECH_FRAMES = 5
_MOST_PULL_DB = 1.5
"""How far a patch moves from the speech that it replaces toward its neighbours, who may be another person."""
_WINDOW_S = 0.04
_QUIETEST_SHARE, _NOISE_SWING_DB = 0.03, 1.5
_ZERO_PEAK, _ZERO_REACH = 1e-6, 11
_BAND_EDGES_HZ = np.geomspace(80, 20_480, 17)
_SPREAD_DB = 6.0
"""Phrases of one person differ by so much in a band, through the sounds that they happen to hold."""
_MOST_BOOST_DB = 6.0
_CEILING_DB = -0.5


class Talk:
    """Measures the speech in a clip. Every span is two times in it."""

    def __init__(self, clip: Clip, *, is_made: bool = False) -> None:
        """In a clip that `is_made` by an engine, even a hiss or a hum is speech."""
        self.clip = clip
        self.contour = contour = contour_of(clip)
        is_loud = contour.level_db > contour.loud_db - _MADE_RANGE_DB
        self.is_talking = ~contour.pauses() if contour.speech().any() else is_loud & is_made

    def within(self, start_s: float = 0.0, end_s: float = np.inf) -> Mask:
        """Tells which frames between two times hold speech."""
        times_s = (np.arange(len(self.contour)) + 0.5) * FRAME_S
        return self.is_talking & (start_s <= times_s) & (times_s < end_s)

    def extent_s(self, start_s: float = 0.0, end_s: float = np.inf) -> tuple[float, float] | None:
        """Gives the start of the first speech between two times and the end of the last, if there is any."""
        frames = np.flatnonzero(self.within(start_s, end_s))
        return (max(frames[0] * FRAME_S, start_s), min((frames[-1] + 1) * FRAME_S, end_s)) if len(frames) else None

    def level_db(self, frames: Mask) -> float | None:
        samples = self.clip.samples[self.spread(frames, len(self.clip.samples), 1)]
        return float(10 * np.log10(samples.var() + 1e-20)) if frames.sum() >= _LEAST_SPEECH_FRAMES else None

    def spread(self, frames: Mask, count: int, step: float) -> Mask:
        """Turns a mask of frames into one of `count` moments that are `step` samples apart."""
        indices = np.arange(count) * step / (FRAME_S * self.clip.rate_hz)
        return np.take(np.append(frames, False), indices.astype(int), mode="clip")


class Surroundings(Talk):
    """Some seconds of a recording around a patch, with a column for each channel."""

    def __init__(self, channels: Samples, rate_hz: int) -> None:
        super().__init__(Clip(to_mono(channels, rate_hz), rate_hz))
        self._channels = channels
        self._rate_hz = rate_hz
        self._transform = ShortTimeTransform(rate_hz, _WINDOW_S)
        power = np.square(np.abs(self._transform.forward(self.clip.samples - self.clip.samples.mean())))
        # Counted in dB over all frequencies, a breath stands out even from a rumble that is stronger.
        levels_db = 10 * np.log10(power + 1e-20).mean(axis=1)
        # An editor's zeros say nothing about the room, unless most of the pauses are so.
        is_zero = self.spread(self.contour.peak < _ZERO_PEAK, len(power), self._transform.hop)
        is_gated = (self.contour.peak < _ZERO_PEAK).sum() >= (~self.is_talking).sum() / 2
        is_room = is_gated | (np.convolve(is_zero, np.ones(_ZERO_REACH), "same")[: len(power)] == 0)
        is_room |= not is_room.any()
        self._is_quiet = is_room & (levels_db <= np.quantile(levels_db[is_room], _QUIETEST_SHARE) + _NOISE_SWING_DB)
        self._noise_power = power[self._is_quiet].mean(axis=0)
        is_speech = self.spread(self.is_talking, len(power), self._transform.hop)
        self._speech_power = power[is_speech].mean(axis=0) if is_speech.any() else None

    def cut_near(self, time_s: float) -> float:
        """Finds the quietest moment nearby that can be reached without passing much speech."""
        if not FRAME_S < time_s < self.clip.duration_s - FRAME_S:
            return min(max(time_s, 0.0), self.clip.duration_s)
        here, reach = min(int(time_s / FRAME_S), len(self.contour) - 1), round(_CUT_REACH_S / FRAME_S)
        level_db = np.pad(np.maximum(self.contour.level_db, self.contour.noise_db), _CUT_WIDTH_FRAMES // 2, "edge")
        level_db = np.lib.stride_tricks.sliding_window_view(level_db, _CUT_WIDTH_FRAMES).max(axis=1)
        way_db = np.cumsum(_DB_PER_FRAME_MOVED + _DB_PER_FRAME_OF_SPEECH * self.is_talking)
        first = max(0, here - reach)
        costs = (level_db + np.abs(way_db - way_db[here]))[first : here + reach + 1]
        return (first + int(costs.argmin()) + 0.5) * FRAME_S

    def matched(self, speech: Talk, start_s: float, end_s: float, extra_db: float = 0.0) -> Samples:
        """Gives speech of the same rate the level, tone and channels of what is said between two times and around."""
        samples = self._equalised(speech)
        wanted_db = self.wanted(self.level_db, start_s, end_s, _MOST_PULL_DB)
        own = samples[speech.spread(speech.is_talking, len(samples), 1)]
        if wanted_db is not None and own.any():
            wanted, noise = 10 ** (wanted_db / 10), float(self._noise(self._rate_hz).var(axis=0).min())
            samples = samples * np.sqrt(max(wanted - noise, wanted / 2) / own.var()) * 10 ** (extra_db / 20)
        near = self.spread(self.within(start_s, end_s), len(self._channels), 1)
        mono = np.where(near | ~near.any(), self.clip.samples, 0)
        shares = self._channels.T @ mono / (mono @ mono) if mono.any() else np.ones(self._channels.shape[1])
        if np.abs(samples).max() > (ceiling := 10 ** (_CEILING_DB / 20) / np.abs(shares).max()):
            limited = amplified([(samples / ceiling).astype(np.float32)], self._rate_hz, 0, 0)
            samples = np.concatenate(list(limited))[: len(samples)] * ceiling
        return np.outer(samples, shares).astype(np.float32)

    def filling(self, start: int, end: int, length: int, speech: Samples | None = None, at: int = 0) -> Samples:
        """Makes the sound that takes the place of these samples: the room's noise, with any speech from `at` on.

        It begins and ends with the recording's own sound, so that it can be put in as it is.
        """
        fade = round(FADE_S * self._rate_hz)
        sound = self._noise(max(length, 2 * fade), seed=start)
        if speech is not None:
            speech, at = speech[max(0, -at) : len(sound) - at], max(0, at)
            sound[at : at + len(speech)] += speech
        # The two sounds are unrelated, so it is their powers that must add up.
        rising = np.sin(np.linspace(0, np.pi / 2, fade, dtype=np.float32))[:, np.newaxis]
        offset = self._channels.mean(axis=0) * self._channels.any(axis=1).all()
        own = np.pad(self._channels - offset, ((fade, fade), (0, 0)), "reflect")
        sound[:fade] = sound[:fade] * rising + own[start + fade : start + 2 * fade] * rising[::-1]
        sound[-fade:] = sound[-fade:] * rising[::-1] + own[end : end + fade] * rising
        return np.asarray(sound + offset, np.float32)

    def wanted(
        self, measure: Callable[[Mask], float | None], start_s: float, end_s: float, pull: float
    ) -> float | None:
        """Measures the speech between two times, and moves that halfway to its neighbours', by at most `pull`."""
        inside, near = self.within(start_s, end_s), self.within(start_s - _NEIGHBOURS_S, end_s + _NEIGHBOURS_S)
        own, neighbours = measure(inside), measure((near if (near & ~inside).any() else self.is_talking) & ~inside)
        if own is None or neighbours is None:
            return neighbours if own is None else own
        return own + min(max((neighbours - own) / 2, -pull), pull)

    def _noise(self, length: int, seed: int = 0) -> Samples:
        """Draws on the quietest moments at random. All channels turn by the same phases, which keeps their relation."""
        random, transform = np.random.default_rng(seed), self._transform
        quiet = np.stack([transform.forward(each - each.mean())[self._is_quiet] for each in self._channels.T])
        count, bins = length // transform.hop + 2, quiet.shape[2]
        drawn = quiet[:, random.integers(quiet.shape[1], size=(count, bins)), np.arange(bins)]
        # Four unrelated frames overlap, where those of a real sound would add up in step.
        turned = 2 * drawn * np.exp(2j * np.pi * random.random((count, bins)))
        return np.column_stack([transform.inverse(spectra, length) for spectra in turned])

    def _equalised(self, speech: Talk) -> Samples:
        """Takes out the large differences of tone, such as the treble that a telephone lacks."""
        if self._speech_power is None or not speech.is_talking.any():
            return speech.clip.samples
        transform = self._transform
        spectra = transform.forward(speech.clip.samples)
        own = np.square(np.abs(spectra[speech.spread(speech.is_talking, len(spectra), transform.hop)])).mean(axis=0)
        wanted = np.maximum(self._speech_power - self._noise_power, self._speech_power / 10)
        wanted_db, own_db = (
            10 * np.log10(np.histogram(transform.frequencies_hz, _BAND_EDGES_HZ, weights=shares)[0] + 1e-9)
            for shares in (wanted.astype(float) / wanted.sum(), own.astype(float) / own.sum())
        )
        gaps_db = wanted_db - own_db
        gains_db = np.minimum(gaps_db - np.clip(gaps_db, -_SPREAD_DB, _SPREAD_DB), _MOST_BOOST_DB)
        middles_hz = np.sqrt(_BAND_EDGES_HZ[:-1] * _BAND_EDGES_HZ[1:])
        gains = 10 ** (np.interp(transform.frequencies_hz, middles_hz, gains_db) / 20)
        return transform.inverse(spectra * gains, len(speech.clip.samples))
