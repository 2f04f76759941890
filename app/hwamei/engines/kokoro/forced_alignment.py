"""Measures a person's performance of known sentences, by aligning the recording with Kokoro's own rendition."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hwamei.audio.contour import runs
from hwamei.engines.kokoro.cloning.base_style import bases_for, voiced
from hwamei.engines.kokoro.cloning.match.alignment import warping_path
from hwamei.engines.kokoro.cloning.match.envelope import cepstra, envelopes, is_speech, levels_db
from hwamei.engines.kokoro.cloning.match.frames import POINT_HZ, Floats, Indices, Mask, widened, with_context
from hwamei.engines.kokoro.cloning.match.recording import AnalysedRecording, analysed, within_band
from hwamei.engines.kokoro.cloning.match.statistics import squared_distances
from hwamei.engines.kokoro.layout import FRAMES_PER_STEP
from hwamei.engines.kokoro.melody.performance import LEAD_FRAMES, phrased, spaces_in
from hwamei.engines.kokoro.melody.plan import Curve, Plan
from hwamei.engines.kokoro.melody.planner import Planner
from hwamei.engines.kokoro.passages import Passage, passages
from hwamei.engines.kokoro.phonemes import phonemize
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.engines.kokoro.voicing import Blend
from hwamei.engines.protocol import Reference
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.text.performance import FRAME_S, Performance, wording_of
from hwamei.text.units import Sentence

_SHORTEST_PAUSE_FRAMES = 13
"""A shorter silence is the closure of a consonant."""
_SNAP_FRAMES = 10
"""A pause that is found this near to the edge of a word lies there."""
_MARGIN_FRAMES = 4
_LEAST_MATCHED_SHARE = 0.3
_RUMBLE_TOP_HZ = 200
_VOWEL_RANGE_DB, _SPEECH_RANGE_DB, _ABOVE_NOISE_DB = 22, 32, 6
_CONSONANT_REACH_FRAMES = 16
_COMMA_FRAMES = 6
"""Kokoro books a pause on the sound before it, and only this much on the comma."""
_COEFFICIENTS, _WHITENING = 13, 0.6
_DEPTH_NEPERS = 3
"""How far under its usual level a band is still told from silence, which the person's room fills with noise."""
_CONTEXT = (-2, 0, 2)
_SHORTEST_VOICING_FRAMES = 3
_CREAK_SEMITONES = -9
_SLIP_SEMITONES, _SLIP_REACH_FRAMES = 8, 8
"""No voice leaves its neighbours by so much so briefly. The tracker has slipped by an octave."""


class ForcedAligner:
    """Finds when the person made each sound, by dynamic time warping on a clock that skips the pauses of both."""

    def __init__(self, synthesizer: Synthesizer, reference: Reference, job: Job) -> None:
        self._synthesizer = synthesizer
        self._sentences = reference.transcript
        self._job = job
        self._recording = recording = analysed(reference.clip, reference.bandwidth_hz)
        voice = Blend({bases_for(recording.centre_hz).delivery(reference.language): 1})
        self._planner = Planner(synthesizer, voice, 12 * float(np.log2(recording.centre_hz / voice.centre_hz)))
        self._talking = _talking(recording)
        self._semitones = _melody(np.where(self._talking & recording.speech, recording.pitch_hz, 0))
        self._features = self._described(recording.envelope, self._talking)
        levels = levels_db(recording.envelope)
        self._levels_db = levels - np.median(levels[np.isfinite(self._semitones)])

    def performances(self) -> tuple[Performance, ...]:
        """Returns one for each sentence. Raises InputError if the recording is too short to hold them."""
        spelt = [_passage_of(sentence) for sentence in self._sentences]
        rendition, own_edges, own_ends = self._plain_rendition(spelt)
        talking = self._wordy_frames(rendition)
        if len(talking) < sum(len(passage.phonemes) for passage in spelt):
            raise InputError("The recording is too short to hold all of the text. Record the whole of it.")
        warp = _warp(rendition, self._features[talking])
        edges = _sentence_edges(warp[own_edges], talking)
        spans = [(int(talking[start]), int(talking[end - 1]) + 1) for start, end in itertools.pairwise(edges)]
        found = []
        for index, (sentence, passage) in enumerate(zip(self._sentences, spelt, strict=True)):
            frames = talking[edges[index] : edges[index + 1]]
            performance = self._performance(sentence, passage, frames, warp[own_ends[index]] - edges[index])
            if index + 1 < len(spans):
                gap = spans[index + 1][0] - spans[index][1] - 2 * _MARGIN_FRAMES
                performance = replace(performance, pause_after_s=round(max(gap, 0) * FRAME_S, 4))
            found.append(performance)
        return tuple(found)

    def _plain_rendition(self, spelt: Sequence[Passage]) -> tuple[Floats, list[int], list[Indices]]:
        """Says the sentences with no pauses. Returns the frames, the sentences' edges and their symbols' ends."""
        sounds, ends, edges = [], [], [0]
        for sentence, passage in zip(self._sentences, spelt, strict=True):
            timing = self._planner.timing(passage, sentence.language, self._job)
            plan = self._planner.bare_plan(passage, sentence.language, timing, self._job)
            envelope = self._envelope(plan)
            kept = np.flatnonzero(_without_short_gaps(is_speech(envelope)))
            sounds.append(envelope[kept])
            ends.append(edges[-1] + np.searchsorted(kept, _symbol_ends(plan)))
            edges.append(edges[-1] + len(kept))
        envelope = np.concatenate(sounds)
        return self._described(envelope, is_speech(envelope)), edges, ends

    def _wordy_frames(self, rendition: Floats) -> Indices:
        """Returns the frames of talking without any phrase that has no counterpart in the text, such as a cough."""
        talking = np.flatnonzero(self._talking)
        edges = [0, *_pause_places(talking), len(talking)]
        shares = np.histogram(_warp(rendition, self._features[talking]), edges)[0] / np.diff(edges)
        is_wordy: Mask = np.repeat(shares > _LEAST_MATCHED_SHARE * len(rendition) / len(talking), np.diff(edges))
        return talking[is_wordy]

    def _performance(self, sentence: Sentence, passage: Passage, talking: Indices, ends: Curve) -> Performance:
        """Puts the pauses back, each between two words if it can be. `ends` count the frames of `talking`."""
        origin, spaces = int(talking[0]) - _MARGIN_FRAMES, spaces_in(passage.phonemes)
        clock = talking - origin
        pauses = {place: (int(clock[place - 1]) + 1, int(clock[place])) for place in _pause_places(talking)}
        times = np.interp(ends, range(len(clock)), clock)
        after_word: dict[int, tuple[int, int]] = {}
        for place, (start, end) in pauses.items():
            distances = np.abs(ends[spaces] - place)
            if distances.min(initial=np.inf) <= _SNAP_FRAMES:
                word = int(np.argmin(distances))
                start = after_word.get(word, (start, end))[0]
                after_word[word], space = (start, end), spaces[word]
                times = np.r_[np.minimum(times[:space], start), end, np.maximum(times[space + 1 :], end)]
        commas = [max(end - _COMMA_FRAMES, start) for start, end in after_word.values()]
        times = np.insert(times, spaces[list(after_word)], commas)
        frames = np.arange(origin, talking[-1] + 1 + _MARGIN_FRAMES)
        is_own, frames = np.isin(frames, talking), np.clip(frames, 0, len(self._talking) - 1)
        semitones = np.where(is_own, self._semitones[frames], np.nan).tolist()
        return Performance(
            wording_of(sentence),
            phrased(passage, after_word).phonemes,
            _whole(times),
            tuple(None if np.isnan(pitch) else round(pitch, 1) for pitch in semitones),
            tuple(round(level) for level in self._levels_db[frames].tolist()),
            tuple(pauses.values()),
        )

    def _envelope(self, plan: Plan) -> Floats:
        """Says the plan, with the silence around it, and analyses the sound."""
        padded = plan.prosody.followed_by(plan.padding) if plan.padding else plan.prosody
        features = self._synthesizer.decode(padded, plan.style, job=self._job)[: len(plan.stretch)]
        pitch_hz = plan.prosody.pitch_hz
        return envelopes(self._synthesizer.render(features, pitch_hz, plan.style, job=self._job), voiced(pitch_hz))

    def _described(self, envelope: Floats, speech: Mask) -> Floats:
        """Describes each frame by how its spectrum departs from the speaker's usual one."""
        envelope = within_band(envelope, self._recording.band_points)
        departures = np.maximum(envelope - envelope[speech].mean(axis=0), -_DEPTH_NEPERS)
        shapes = cepstra(departures, _COEFFICIENTS)
        shapes = (shapes - shapes[speech].mean(axis=0)) / (shapes[speech].std(axis=0) + 1e-3) ** _WHITENING
        return with_context(shapes / shapes[speech].std(), _CONTEXT)


def _passage_of(sentence: Sentence) -> Passage:
    spelt = list(passages(phonemize(sentence)))
    if len(spelt) != 1:
        raise InputError("A sentence is too long to be performed. Split it in two.")
    return phrased(spelt[0])


def _sentence_edges(rough: Curve, talking: Indices) -> list[int]:
    """Moves each edge between sentences to a pause nearby, and leaves every sentence at least a frame."""
    pauses, edges = _pause_places(talking), [0]
    for index, edge in enumerate(rough[1:-1].tolist()):
        nearest = min(pauses, key=lambda pause: abs(pause - edge), default=edge)
        snapped = round(nearest if abs(nearest - edge) <= 2 * _SNAP_FRAMES else edge)
        edges.append(min(max(snapped, edges[-1] + 1), len(talking) - len(rough) + index + 2))
    return [*edges, len(talking)]


def _symbol_ends(plan: Plan) -> Indices:
    return FRAMES_PER_STEP * np.cumsum(plan.prosody.durations)[: len(plan.passage.phonemes)] - LEAD_FRAMES


def _warp(ours: Floats, theirs: Floats) -> Curve:
    """Returns where the start of each of our frames lies among theirs, and then the end of the last."""
    costs = np.sqrt(squared_distances(ours, theirs))
    rows, columns = warping_path(costs / (costs.mean() + 1e-9))
    middles = np.bincount(rows, columns + 0.5) / np.bincount(rows)
    return np.array([0, *(middles[:-1] + middles[1:]) / 2, len(theirs)])


def _talking(recording: AnalysedRecording) -> Mask:
    """Tells the phrases from the pauses. A breath, a click or a rumble is no phrase, and an echo is no part of one."""
    levels = levels_db(np.where(POINT_HZ > _RUMBLE_TOP_HZ, recording.envelope, recording.envelope.min()))
    is_voiced = np.isfinite(_melody(np.where(recording.speech, recording.pitch_hz, 0)))
    if is_voiced.any():
        noise_db, loud_db = np.percentile(levels, 5), np.percentile(levels[is_voiced], 90)
        is_strong = levels > loud_db - _VOWEL_RANGE_DB
        is_heard = is_strong | (levels > max(loud_db - _SPEECH_RANGE_DB, noise_db + _ABOVE_NOISE_DB))
        talking = _without_short_gaps(is_heard & widened(is_strong, _CONSONANT_REACH_FRAMES))
        for start, end in runs(talking):
            vowels = start + np.flatnonzero((is_voiced & is_strong)[start:end])
            if len(vowels) < _SHORTEST_VOICING_FRAMES:
                talking[start:end] = False
            elif (reach := int(vowels[0]) - _CONSONANT_REACH_FRAMES) > start:
                # So long a lead is a breath, which lasts until the last gap before the vowel.
                gaps = reach + np.flatnonzero(~is_heard[reach : vowels[0]])
                talking[start : int(gaps.max(initial=reach - 1)) + 1] = False
        if talking.any():
            return talking
    raise InputError("No voice with a pitch was found in the recording. Speak aloud, not in a whisper.")


def _without_short_gaps(speech: Mask) -> Mask:
    talking = speech.copy()
    for start, end in runs(~speech):
        talking[start:end] = start > 0 and end < len(speech) and end - start < _SHORTEST_PAUSE_FRAMES
    return talking


def _pause_places(talking: Indices) -> list[int]:
    """Returns the index of each frame that follows a pause."""
    return [int(index) + 1 for index in np.flatnonzero(np.diff(talking) > 1)]


def _whole(times: Curve) -> tuple[int, ...]:
    return tuple(round(time) for time in np.maximum.accumulate(times).tolist())


def _melody(pitch_hz: Floats) -> Curve:
    """Returns the pitch in semitones above its median. It is NaN where it is unvoiced, a creak or a mere blip."""
    is_voiced = pitch_hz > 0
    semitones = np.full(len(pitch_hz), np.nan)
    semitones[is_voiced] = 12 * np.log2(pitch_hz[is_voiced] / np.median(pitch_hz[is_voiced]))
    if is_voiced.any():
        around = sliding_window_view(
            np.pad(semitones[is_voiced], _SLIP_REACH_FRAMES, "edge"), 2 * _SLIP_REACH_FRAMES + 1
        )
        slips = np.abs(semitones[is_voiced] - np.median(around, axis=1)) > _SLIP_SEMITONES
        semitones[np.flatnonzero(is_voiced)[slips]] = np.nan
    for start, end in runs(np.isfinite(semitones)):
        if end - start < _SHORTEST_VOICING_FRAMES or np.median(semitones[start:end]) < _CREAK_SEMITONES:
            semitones[start:end] = np.nan
    return semitones
