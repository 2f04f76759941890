"""Speaks the changes to a recording, each at the pace, pitch and level of the speech around it."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import FRAME_S, Mask, runs
from hwamei.audio.files.tape import Tape
from hwamei.audio.recording.splicing import Surroundings, Talk
from hwamei.documents.changes import Change
from hwamei.documents.document import Document
from hwamei.documents.transcripts import text_of
from hwamei.engines.kokoro.cloning.match.frames import FRAME_RATE_HZ
from hwamei.engines.kokoro.cloning.match.frames import RATE_HZ as TRACKER_RATE_HZ
from hwamei.engines.kokoro.cloning.match.pitch import track_pitch
from hwamei.engines.protocol import WordTime
from hwamei.errors import InputError, Message, clock_text
from hwamei.export.dubbing import MAX_SPEED_UP
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.scripts import is_wide
from hwamei.text.units import Direction, Sentence, TimedWord

LONGEST_CHANGE_S = 120
AROUND_S = 6.0
"""So much of the recording on both sides of a patch tells how it should sound."""

_ONSET_S, _RELEASE_S = 0.05, 0.1
"""A phrase's first and last sounds are too soft to count as speech."""
_LEAST_GAP_S = 0.08
_INSERTED_GAP_S = _SHORTEST_PAUSE_S = 0.2
_PACE_SAMPLE_S, _LONGEST_PACE_SAMPLE_S = 0.8, 8.0
_PACE_LIMITS = (0.7, 1.4)
_GENTLE_FIT = 1.15
"""In a video, speech is made so much faster or slower to end with the lips."""
_MOST_SEMITONES, _MOST_PULL_SEMITONES = 4.0, 1.0
_LEAST_VOICED_FRAMES = 12
_NOTICEABLY_SHORT_S = 0.4


@dataclass(frozen=True, eq=False)
class Patch:
    """The sound that takes the place of a recording's samples from `start` to `end`."""

    change: Change
    start: int
    end: int
    samples: Samples
    speech_s: tuple[float, float] | None = None
    """When its speech, if it has any, begins and ends. Like the words' times, these count from its first sample."""
    words: tuple[WordTime, ...] = ()


@dataclass(frozen=True)
class _Manner:
    speed: float = 1.0
    semitones: float = 0.0
    longest_pause_s: float = 60.0
    """Inside a sentence."""


class Patcher:
    """Makes the patches of one document, in the order of the recording."""

    def __init__(self, studio: Studio, document: Document, options: SpeechOptions, job: Job) -> None:
        assert document.recording
        self._studio = studio
        self._text, self._recording = document.text, document.recording
        self._options = studio.speech.for_text(document.text, options)
        self._job = job

    def patches(self, tape: Tape, changes: Sequence[Change], done: int = 0) -> Iterator[Patch]:
        """Yields a patch for each change. None begins before the sample `done`, or inside the one before."""
        if (voice := self._options.resolved().voice).kind != "recorded" and any(
            not each.is_deletion for each in changes
        ):
            self._job.notify(
                Message(
                    "“{name}” says the changes. To have them sound like the speaker, make a voice from the recording.",
                    name=voice.title,
                )
            )
        for change in changes:
            tape.wind(round((change.start_s - AROUND_S) * tape.rate_hz))
            sound, origin = tape.peek(round((change.end_s + AROUND_S) * tape.rate_hz)), tape.position
            if origin + len(sound) < max(change.start_s * tape.rate_hz, origin + _RELEASE_S * tape.rate_hz):
                raise InputError(
                    "The change at {time} lies past the end of {name}.",
                    time=clock_text(change.start_s),
                    name=self._recording.path.name,
                )
            around = Surroundings(sound, tape.rate_hz)
            patch = self._patch(change, around, origin / tape.rate_hz, (done - origin) / tape.rate_hz)
            yield replace(patch, start=origin + patch.start, end=(done := origin + patch.end))

    def _patch(self, change: Change, around: Surroundings, origin_s: float, earliest_s: float) -> Patch:
        """Times and samples count from the start of `around` here, which is at `origin_s` in the recording."""
        rate_hz, keeps_time = around.clip.rate_hz, self._recording.has_picture
        asked_s = change.start_s - origin_s, change.end_s - origin_s
        end_s = max(around.cut_near(asked_s[1] + _RELEASE_S * (change.end_s > 0)), earliest_s)
        start_s = min(max(around.cut_near(asked_s[0] - _ONSET_S), earliest_s), end_s)
        start_s = start_s if change.start_s < change.end_s else end_s
        old_s = around.extent_s(start_s, end_s)
        lead_s, tail_s = (old_s[0] - start_s, end_s - old_s[1]) if old_s else (_INSERTED_GAP_S, _INSERTED_GAP_S)
        following_s = around.extent_s(end_s)
        start, end = round(start_s * rate_hz), round(end_s * rate_hz)

        if not (sentences := self._sentences(change)):
            if following_s and not keeps_time:  # Of the pauses on its two sides, one is enough.
                end = max(end, round((following_s[0] - max(lead_s, _ONSET_S)) * rate_hz))
            return Patch(change, start, end, around.filling(start, end, (end - start) * keeps_time))

        lead_s += sum(each.pause_after_s for each in itertools.takewhile(lambda each: not each.words, sentences))
        tail_s += sentences[-1].pause_after_s * sentences[-1].pause_is_timed
        manner = self._pace(change, around, origin_s, sentences[0])
        speech, words = self._spoken(sentences, manner, rate_hz)
        wanted = around.wanted(pitch_meter(around), start_s, end_s, _MOST_PULL_SEMITONES)
        better = replace(manner, semitones=self._semitones(sentences, speech, wanted))
        latest_s = max((following_s[0] if following_s else around.clip.duration_s) - _LEAST_GAP_S, end_s)
        if keeps_time:
            room_s = latest_s - _ONSET_S - start_s - lead_s
            faster = _fitting(_length_s(speech), old_s and old_s[1] - old_s[0], room_s)
            better = replace(better, speed=manner.speed * faster)
        if better != manner:
            speech, words = self._spoken(sentences, better, rate_hz)
        if keeps_time:
            needed_s = lead_s + _length_s(speech) + min(tail_s, _ONSET_S)
            end = max(end, round(min(start_s + needed_s, latest_s) * rate_hz))
            length = max(end - start, round(needed_s * rate_hz))
            if old_s and (short_s := old_s[1] - old_s[0] - _length_s(speech)) > _NOTICEABLY_SHORT_S:
                self._job.notify(
                    Message(
                        "The change at {time} is {short:.1f} s shorter than the speech that it replaces.",
                        time=clock_text(change.start_s),
                        short=short_s,
                    )
                )
        else:
            length = round((lead_s + _length_s(speech) + tail_s) * rate_hz)
        shift_s = lead_s - (speech.extent_s() or (0, 0))[0]
        matched = around.matched(speech, start_s, end_s, _usual(sentences, lambda direction: direction.volume_db))
        return Patch(
            change,
            start,
            end,
            around.filling(start, end, length, matched, round(shift_s * rate_hz)),
            (lead_s, lead_s + _length_s(speech)),
            tuple(word.moved(shift_s) for word in words),
        )

    def _sentences(self, change: Change) -> list[Sentence]:
        """Reads a change. One that stops in the middle of a sentence must not sound like its end."""
        text = self._text[: change.end]
        if self._text[change.end : change.end + 80].partition("\n")[0].strip():
            text = _unfinished(text)
        return [] if change.is_deletion else list(self._read(text, change.start))

    def _read(self, text: str, start: int = 0) -> Iterator[Sentence]:
        return self._studio.speech.read(text, self._options, self._job, start=start)

    def _pace(self, change: Change, around: Surroundings, origin_s: float, new: Sentence) -> _Manner:
        """Finds the speaker's speed against the voice's, by having it say what they said there."""
        words = self._recording.words or self._studio.transcribing.words_in(around.clip, origin_s, self._job)
        heard = _nearest(words, change, origin_s, origin_s + around.clip.duration_s)
        said = text_of(heard)
        if not (old := [replace(each, voice=new.voice) for each in self._read(_unfinished(said)) if each.words]):
            return _Manner()
        own, _ = self._spoken(old, _Manner(), around.clip.rate_hz)
        theirs = around.within(heard[0].start_s - origin_s, heard[-1].end_s - origin_s).sum()
        speed = float(np.clip(own.is_talking.sum() / theirs, *_PACE_LIMITS)) if theirs else 1.0
        pauses_s = (after.start_s - before.end_s for before, after in itertools.pairwise(heard))
        return _Manner(speed, longest_pause_s=max([_SHORTEST_PAUSE_S, *pauses_s]))

    def _semitones(self, sentences: Sequence[Sentence], speech: Talk, wanted: float | None) -> float:
        """Gives how far speech must be raised to have the wanted pitch, with that of its markup on top."""
        own = pitch_meter(speech)(speech.is_talking)
        if wanted is None or own is None or not self._options.resolved().info.follows_directions:
            return 0.0
        gap = wanted - own + _usual(sentences, lambda direction: direction.pitch_semitones)
        return round(min(max(gap, -_MOST_SEMITONES), _MOST_SEMITONES) * 2) / 2

    def _spoken(self, sentences: Sequence[Sentence], manner: _Manner, rate_hz: int) -> tuple[Talk, list[WordTime]]:
        raised = (_transposed(sentence, manner.semitones) for sentence in sentences)
        options = replace(self._options, speed=round(manner.speed, 3))
        chunks = list(self._studio.speech.speak_sentences(raised, options, self._job))
        own_rate_hz, samples = chunks[0].rate_hz, np.concatenate([chunk.samples for chunk in chunks])
        samples = np.pad(samples, (0, round(_RELEASE_S * own_rate_hz)))
        # A voice may pause for longer at a comma than the speaker does. Pauses between sentences stay.
        is_kept, ends_s = np.ones(len(samples), bool), [chunk.start_s for chunk in chunks if chunk.is_pause]
        for first, end in runs(~Talk(Clip(samples, own_rate_hz), is_made=True).is_talking):
            start_s, end_s = first * FRAME_S, end * FRAME_S
            if first and not any(start_s - FRAME_S <= time_s <= end_s for time_s in ends_s):
                from_s, to_s = start_s + manner.longest_pause_s / 2, end_s - manner.longest_pause_s / 2
                is_kept[round(from_s * own_rate_hz) : round(max(from_s, to_s) * own_rate_hz)] = False

        def moved_s(time_s: float) -> float:
            return float(is_kept[: round(time_s * own_rate_hz)].sum() / own_rate_hz)

        words = (word for chunk in chunks for word in chunk.words)
        speech = Talk(Clip(samples[is_kept], own_rate_hz).resampled(rate_hz), is_made=True)
        return speech, [replace(word, start_s=moved_s(word.start_s), end_s=moved_s(word.end_s)) for word in words]


def check_lengths(changes: Sequence[Change]) -> None:
    for change in changes:
        if change.end_s - change.start_s > LONGEST_CHANGE_S:
            raise InputError(
                "The change at {time} replaces more than {limit} s at once. Keep some of the words that were said.",
                time=clock_text(change.start_s),
                limit=LONGEST_CHANGE_S,
            )


def pitch_meter(talk: Talk) -> Callable[[Mask], float | None]:
    """Returns a function for the median pitch of some frames, in semitones above 1 Hz, if enough are voiced."""
    pitch_hz = track_pitch(talk.clip.resampled(TRACKER_RATE_HZ).samples)

    def semitones(frames: Mask) -> float | None:
        own_hz = pitch_hz[(pitch_hz > 0) & talk.spread(frames, len(pitch_hz), talk.clip.rate_hz / FRAME_RATE_HZ)]
        return float(12 * np.log2(np.median(own_hz))) if len(own_hz) >= _LEAST_VOICED_FRAMES else None

    return semitones


def _unfinished(text: str) -> str:
    """Gives a text that ends with no punctuation a comma."""
    return text + ("，" if is_wide(text[-1]) else ",") if text[-1:].isalnum() else text


def _nearest(words: Sequence[TimedWord], change: Change, start_s: float, end_s: float) -> list[TimedWord]:
    """Picks the words that a change replaces, and their neighbours too if they are too few to tell a pace."""

    def distance_s(word: TimedWord) -> float:
        middle_s = (word.start_s + word.end_s) / 2
        return max(change.start_s - middle_s, middle_s - change.end_s, 0)

    picked, total_s = [], 0.0
    for word in sorted((word for word in words if start_s <= word.start_s and word.end_s <= end_s), key=distance_s):
        if total_s >= (_PACE_SAMPLE_S if distance_s(word) else _LONGEST_PACE_SAMPLE_S):
            break
        picked.append(word)
        total_s += word.end_s - word.start_s
    return sorted(picked, key=lambda word: (word.start_s, word.end_s))


def _fitting(length_s: float, old_s: float | None, room_s: float) -> float:
    """Gives the speed that brings speech gently toward the old length, or as far as is bearable into the room."""
    gentle = min(max(length_s / old_s, 1 / _GENTLE_FIT), _GENTLE_FIT) if old_s else 1.0
    return round(min(max(gentle, length_s / max(room_s, 1e-3)), MAX_SPEED_UP), 2)


def _length_s(speech: Talk) -> float:
    start_s, end_s = speech.extent_s() or (0, speech.clip.duration_s)
    return float(end_s - start_s)


def _usual(sentences: Sequence[Sentence], setting: Callable[[Direction], float]) -> float:
    """Gives what the markup asks of most of the words."""
    return float(np.median([setting(word.direction) for sentence in sentences for word in sentence.words] or 0))


def _transposed(sentence: Sentence, semitones: float) -> Sentence:
    words = (
        replace(word, direction=replace(word.direction, pitch_semitones=word.direction.pitch_semitones + semitones))
        for word in sentence.words
    )
    return replace(sentence, words=tuple(words))
