"""Taking all the clean speech of one person out of a recording of any length."""

import contextlib
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hwamei.audio.channels import mono_blocks
from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import FRAME_S, Contour, Mask, blocks_of, contour_of, runs
from hwamei.audio.files.decode import open_sound
from hwamei.audio.recording.assess import NOISY_BELOW_DB, assess
from hwamei.audio.recording.clean import clean
from hwamei.audio.recording.excerpt import read_contour, read_excerpt, within_full_scale
from hwamei.audio.recording.interference import Timbre, sessions
from hwamei.audio.selection import LONGEST_WHOLE_S, frames_in
from hwamei.errors import InputError, Message
from hwamei.job import Job

Span = tuple[int, int]
"""The first frame and the end."""

SHORTEST_S = 2.0

# A recording from the microphone may run a moment past its limit.
_WHOLE_S = LONGEST_WHOLE_S + 1
# Short enough to hold one person's turn, and long enough to tell who it is.
_PHRASE_S = (2.5, 7.0)
_SEGMENT_S = (9.0, LONGEST_WHOLE_S)
_MARGIN_S = 0.3
_LONGEST_PAUSE_S = 1.0
_PAUSE_WINDOW_S = 0.4
_LEVEL_RANGE_DB = 45
# The same words read twice by one person stay well under this.
_COPY_CORRELATION = 0.95
_NOISIER_DB = 5
# The search ends once it has this many times the speech that the voice has room for.
_SEARCH_SURPLUS = 1.5
_DEEP_PAUSES_DB, _SHALLOWER_DB = 40, 8

_OTHER_VOICE = Message("another voice")
_MUSIC = Message("music")
_NOISE = Message("noise")


class SpeakerFilter:
    """Finds a speaker's new speech, up to `limit_s` in all. `held` is what the voice has, the first recording first."""

    def __init__(self, held: Sequence[Clip], limit_s: float) -> None:
        self.room_s = limit_s - sum(clip.duration_s for clip in held)
        self._limit_s = limit_s
        self._held = list(held)
        self._first = Timbre.of(held[0])
        self._least_snr_db = min(NOISY_BELOW_DB, assess(held[0]).snr_db - _NOISIER_DB)

    def segments(self, source: Path | Clip, job: Job, contour: Contour | None = None) -> Iterator[Clip]:
        """Yields clean segments of at most 20 s, as recorded. Notices say what was left out and why.

        Raises InputError if the source has nothing usable by this speaker, unless the voice has it already.
        """
        name = source.name if isinstance(source, Path) else Message("the recording")
        contour = contour or read_contour(source, job)
        is_new, copies = np.ones(len(contour), bool), []
        for clip in self._held:
            if span := _place_of(contour_of(clip), contour):
                is_new[slice(*span)] = False
                copies.append(clip)
        found = self._clean_parts(source, name, contour, is_new, copies, job)
        if not copies and contour.duration_s <= _WHOLE_S:
            found = self._whole(read_excerpt(source, None, job, contour), found, job)
        with contextlib.closing(found):
            for clip in found:
                if clip.duration_s > self.room_s:
                    self.room_s = 0
                    job.notify(
                        Message(
                            "A voice holds at most {minutes} minutes of speech, so the rest of {name} is left out.",
                            minutes=round(self._limit_s / 60),
                            name=name,
                        )
                    )
                    return
                self.room_s -= clip.duration_s
                self._held.append(clip)
                yield clip

    def _whole(self, clip: Clip, clean_parts: Iterable[Clip], job: Job) -> Generator[Clip, None, None]:
        """Keeps a short recording of the speaker alone in one piece. It was their choice, so faults bring advice."""
        assessment = assess(clip, is_alone=False)
        if assessment.has_second_voice:
            yield from clean_parts
            return
        versions = [clip, clean(clip)] if assessment.snr_db < NOISY_BELOW_DB else [clip]
        if not any(self._first.is_same_speaker(Timbre.of(version)) for version in versions):
            raise _another_person()
        for advice in assessment.advice:
            job.notify(advice)
        yield clip

    def _clean_parts(
        self, source: Path | Clip, name: object, contour: Contour, is_new: Mask, copies: Sequence[Clip], job: Job
    ) -> Generator[Clip, None, None]:
        phrases, likely = self._phrases(
            source, _cut_at_pauses(contour, _around_speech(contour) & is_new, *_PHRASE_S), job
        )
        speaker = self._speaker(likely, copies, job) if phrases else self._first
        own = _own_phrases(speaker, {timbre: contour.part(*span) for timbre, span in phrases.items()}, job)
        is_kept, left_out = np.zeros(len(contour), bool), Counter[Message]()
        for timbre, (first, end) in phrases.items():
            if timbre in own:
                is_kept[first:end] = True
            else:
                left_out[_OTHER_VOICE if np.isfinite(speaker.distance(timbre)) else _NOISE] += end - first
        spans, is_any_good = _cut_at_pauses(contour, is_kept, *_SEGMENT_S), bool(copies)
        try:
            for clip in _clips(source, spans, Message("Choosing the clean speech"), job):
                if fault := self._fault_of(clip):
                    left_out[fault] += frames_in(clip.duration_s)
                else:
                    is_any_good = True
                    yield within_full_scale(clip)
        finally:
            for fault, frames in left_out.items():
                job.notify(
                    Message(
                        "{seconds} s of {name} are left out for what sounds like {fault}.",
                        seconds=round(frames * FRAME_S),
                        name=name,
                        fault=fault,
                    )
                )
        if not is_any_good:
            raise InputError("No clean speech of this voice was found in the recording.")

    def _phrases(self, source: Path | Clip, spans: Sequence[Span], job: Job) -> tuple[dict[Timbre, Span], list[Timbre]]:
        """Describes the phrases as far as they are needed, and lists those that could be the speaker's."""
        phrases, likely, likely_s = {}, [], 0.0
        with contextlib.closing(_clips(source, spans, Message("Finding the speaker"), job)) as clips:
            for span, clip in zip(spans, clips, strict=False):
                phrases[timbre := Timbre.of(clip)] = span
                if self._first.is_same_speaker(timbre, strict=True):
                    likely.append(timbre)
                    likely_s += clip.duration_s
                if likely_s > _SEARCH_SURPLUS * self.room_s + LONGEST_WHOLE_S:
                    break
        return phrases, likely

    def _speaker(self, timbres: Sequence[Timbre], copies: Sequence[Clip], job: Job) -> Timbre:
        """The person as they sound in this file, whose microphone may be another. Raises InputError if not in it."""
        if copies:
            return Timbre.pooled([Timbre.of(clip) for clip in copies]).widened(timbres)
        first = self._first
        speaker = min(timbres, key=first.distance, default=first).widened(timbres)
        if timbres and first.resembles(speaker):
            return speaker
        for session in map(Timbre.pooled, sessions(timbres)):
            job.check()
            if first.moves_like(session) and first.is_same_speaker(session):
                return session
        raise _another_person()

    def _fault_of(self, clip: Clip) -> Message | None:
        found = assess(clip)
        if not found.speech_s or found.snr_db < self._least_snr_db:
            return _NOISE
        return _MUSIC if found.has_music else None


def _own_phrases(speaker: Timbre, phrases: Mapping[Timbre, Contour], job: Job) -> set[Timbre]:
    """Those that sound like the speaker, and those from the speaker's sessions at other microphones."""

    def depth_db(timbres: Iterable[Timbre]) -> float:
        return float(np.median([phrases[timbre].loud_db - phrases[timbre].noise_db for timbre in timbres]))

    own = {each for each in phrases if speaker.resembles(each) and speaker.is_same_speaker(each, strict=True)}
    # Music under the speaker changes the timbre too, but it also fills the pauses.
    least_depth_db = min(_DEEP_PAUSES_DB, depth_db(own) - _SHALLOWER_DB) if own else _DEEP_PAUSES_DB
    for session in sessions([timbre for timbre in phrases if timbre not in own]):
        job.check()
        pooled = Timbre.pooled(session)
        if depth_db(session) >= least_depth_db and speaker.moves_like(pooled) and speaker.is_same_speaker(pooled):
            own.update(session)
    return own


def _another_person() -> InputError:
    return InputError(
        "The recording sounds like another person, so it was not added to the voice. If it is the same person, "
        "record again in a quiet place, in their everyday voice, with the microphone of the first recording."
    )


def _place_of(part: Contour, whole: Contour) -> Span | None:
    """Where `whole` holds the same sound, at any level and in any format."""
    pattern = _levels(part)[2:-2]
    if not 0 < len(pattern) <= len(whole):
        return None
    levels, count = _levels(whole), len(pattern)
    pattern -= pattern.mean()
    size = 2 ** len(levels).bit_length()
    products = np.fft.irfft(np.fft.rfft(levels, size) * np.fft.rfft(pattern, size).conj())[: len(levels) - count + 1]
    sums, squares = (np.cumsum(np.r_[0, values]) for values in (levels, np.square(levels)))
    spreads = squares[count:] - squares[:-count] - np.square(sums[count:] - sums[:-count]) / count
    correlations = products / np.sqrt(np.maximum(spreads * np.square(pattern).sum(), 1))
    best = int(correlations.argmax())
    return (max(0, best - 2), best + count + 2) if correlations[best] > _COPY_CORRELATION else None


def _levels(contour: Contour) -> NDArray[np.float64]:
    """Without the depths of the pauses, which differ from codec to codec."""
    return np.asarray(np.maximum(contour.level_db - contour.loud_db, -_LEVEL_RANGE_DB), np.float64)


def _around_speech(contour: Contour) -> Mask:
    around = np.convolve(contour.speech(), np.ones(2 * frames_in(_MARGIN_S) + 1), "same") > 0
    for first, end in runs(~around):
        around[first:end] = first > 0 and end < len(around) and end - first <= frames_in(_LONGEST_PAUSE_S)
    return around


def _cut_at_pauses(contour: Contour, wanted: Mask, shortest_s: float, longest_s: float) -> list[Span]:
    """A run that fits is left whole, even if it is shorter than `shortest_s`."""
    loudness = np.convolve(_levels(contour), np.hanning(frames_in(_PAUSE_WINDOW_S) + 1), "same")
    shortest, longest, spans = frames_in(shortest_s), frames_in(longest_s), []
    for first, end in runs(wanted):
        while end - first > longest:
            cut = first + shortest + int(loudness[first + shortest : min(first + longest, end - shortest)].argmin())
            spans.append((first, cut))
            first = cut
        if end - first >= frames_in(SHORTEST_S):
            spans.append((first, end))
    return spans


def _clips(source: Path | Clip, spans: Sequence[Span], stage: Message, job: Job) -> Generator[Clip, None, None]:
    """Reads the source once, and holds one span at a time."""
    with contextlib.ExitStack() as stack:
        if isinstance(source, Clip):
            rate_hz, blocks = source.rate_hz, blocks_of(source)
        else:
            sound = stack.enter_context(open_sound(source, job))
            rate_hz, blocks = sound.rate_hz, mono_blocks(sound.blocks(job=job), sound.rate_hz)
        edges = ((round(first * FRAME_S * rate_hz), round(end * FRAME_S * rate_hz)) for first, end in spans)
        for done, samples in enumerate(_between(blocks, edges)):
            job.report(stage, done, len(spans))
            yield Clip(samples, rate_hz)


def _between(blocks: Iterator[Samples], edges: Iterable[tuple[int, int]]) -> Iterator[Samples]:
    pending, position = np.zeros(0, np.float32), 0
    for start, end in edges:
        while position + len(pending) < end and (block := next(blocks, None)) is not None:
            passed = min(start - position, len(pending))
            pending, position = np.concatenate([pending[passed:], block]), position + passed
        yield pending[start - position : end - position].copy()
