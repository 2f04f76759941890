"""Gives a recording with its changes in place, and every other sample as it was."""

import contextlib
from bisect import bisect_left, bisect_right
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np
import soxr

from hwamei.audio.channels import to_mono
from hwamei.audio.clip import Samples
from hwamei.audio.contour import FRAME_S, runs
from hwamei.audio.files.tape import Tape, open_tape
from hwamei.audio.recording.splicing import FADE_S, Surroundings
from hwamei.documents.changes import Comparison, changes_of, with_cues
from hwamei.documents.document import Cue, Document
from hwamei.documents.recordings import located
from hwamei.engines.protocol import WordTime
from hwamei.export.dubbing import TOLERANCE_S
from hwamei.export.patches import AROUND_S, Patch, Patcher, check_lengths
from hwamei.export.request import UnfittedCue
from hwamei.export.timeline import TimedSentence
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SpeechOptions

_RUN_UP_S = 1.0
_CUE_MARGIN_S = 0.15
_CHUNK_S = 0.1
_KEPT_OF_PAUSE_S = 0.06
"""Left on both sides of a pause that is shortened to catch up with the picture."""


class Piece(NamedTuple):
    """Some of the mended sound, with a column for each channel, and the time in the recording where it begins."""

    samples: Samples
    source_s: float
    patch: Patch | None = None


class MendedText:
    """Times the text of a recording: by the recording's own clock, until patches are noted."""

    def __init__(self, document: Document) -> None:
        self.document = with_cues(document)
        self.changes = changes_of(document)
        starts = [change.start for change in self.changes]
        self._kept = [
            WordTime(start, end, word.start_s, word.end_s)
            for start, end, word in Comparison(document).kept_words()
            if not ((count := bisect_right(starts, start)) and start < self.changes[count - 1].end)
        ]
        self._patched: list[TimedSentence] = []
        self._source_s, self._mended_s = [0.0], [0.0]

    def note(self, source_s: tuple[float, float], mended_s: tuple[float, float], patch: Patch | None = None) -> None:
        """Records that a span of the recording has become that span of the result."""
        self._source_s += source_s
        self._mended_s += mended_s
        if patch and patch.speech_s:
            start_s, end_s = (mended_s[0] + time_s for time_s in patch.speech_s)
            words = tuple(word.moved(mended_s[0]) for word in patch.words)
            self._patched.append(TimedSentence(patch.change.start, patch.change.end, start_s, end_s, words))

    def kept_words(self, cue: Cue) -> list[WordTime]:
        """Lists the words of a cue that keep their sound, at their times in the result as far as it has come."""
        first, end = (bisect_left(self._kept, at, key=lambda word: word.start) for at in (cue.start, cue.end))
        return [word.moved(self._time_s(word.start_s) - word.start_s) for word in self._kept[first:end]]

    def sentences(self) -> Iterator[TimedSentence]:
        """Yields each cue, at the times of what is now said in it."""
        text, patched = self.document.text, sorted(self._patched, key=lambda each: each.start)
        for cue in sorted(self.document.cues, key=lambda cue: cue.start_s):
            first, end = (bisect_left(patched, at, key=lambda each: each.start) for at in (cue.start, cue.end))
            own, kept = patched[first:end], self.kept_words(cue)
            parts: list[TimedSentence | WordTime] = [*own, *kept] if own else []
            edges_s = [time_s for part in parts for time_s in (part.start_s, part.end_s)]
            edges_s = edges_s or [self._time_s(cue.start_s), self._time_s(cue.end_s)]
            words = sorted([*kept, *(word for part in own for word in part.words)], key=lambda word: word.start)
            last = cue.start + len(text[cue.start : cue.end].rstrip())
            yield TimedSentence(cue.start, last, min(edges_s), max(edges_s), tuple(words))

    def _time_s(self, source_s: float) -> float:
        beyond_s = max(source_s - self._source_s[-1], 0)
        return float(np.interp(source_s, self._source_s, self._mended_s)) + beyond_s


class Mending:
    """Makes a mended recording as it is read, once. `text` and `unfitted` are complete when it has ended.

    A video keeps its clock. After a patch that is too long, the next pauses are shortened until it has caught up.
    """

    def __init__(self, studio: Studio, document: Document, options: SpeechOptions, job: Job) -> None:
        assert document.recording
        self.recording = located(document.recording)
        self.text = MendedText(document)
        check_lengths(self.text.changes)
        self.unfitted: list[UnfittedCue] = []
        self._patcher = Patcher(studio, document, options, job)
        self._studio, self._options, self._job = studio, options, job
        self._cues = self.text.document.cues
        self._shift = 0
        """How many samples later the result is than the recording."""

    def pieces(self, tape: Tape) -> Generator[Piece, None, None]:
        """Yields the result from where the tape of the recording stands."""
        start_s = tape.position / tape.rate_hz
        changes = [change for change in self.text.changes if change.start_s >= start_s]
        with open_tape(self.recording.path, self._job, start_s - AROUND_S) as ahead:
            patches = self._patcher.patches(ahead, changes, tape.position)
            for change in changes:
                # What surely lies before the patch can be heard while that is being made.
                yield from self._unchanged(tape, round((change.start_s - _RUN_UP_S) * tape.rate_hz))
                patch = next(patches)
                yield from self._unchanged(tape, patch.start)
                self._note_overrun(patch, tape.rate_hz)
                yield self._replaced(tape, patch.end, patch.samples, patch)
        yield from self._unchanged(tape, np.iinfo(np.int64).max)

    def chunks(self, start: int = 0) -> Generator[Chunk, None, None]:
        """Yields the result for listening, as a dub does: from 0:00, or else from shortly before the offset `start`."""
        cue = self._cue_at(start) if start else None
        inside = (change.start_s for change in self.text.changes if cue and change.end_s >= cue.start_s - _RUN_UP_S)
        clock_s = max(min(cue.start_s, next(inside, np.inf)) - _RUN_UP_S, 0) if cue else 0.0
        rate_hz, sounding = self._studio.speech.rate_hz(self._options, self._job), None
        with (
            open_tape(self.recording.path, self._job, clock_s) as tape,
            contextlib.closing(self.pieces(tape)) as pieces,
        ):
            resampler = soxr.ResampleStream(tape.rate_hz, rate_hz, 1)
            for samples, cue, offset in (part for piece in pieces for part in self._by_cue(piece, tape.rate_hz)):
                if sounding and cue is not sounding:
                    yield Chunk(samples[:0], rate_hz, clock_s, sounding.start, sounding.end, is_pause=True)
                words = tuple(self.text.kept_words(cue)) if cue and cue is not sounding else ()
                sound, sounding = np.clip(resampler.resample_chunk(samples), -1, 1), cue
                yield Chunk(sound, rate_hz, clock_s, offset, cue.end if cue else offset, words, is_pause=not cue)
                clock_s += len(sound) / rate_hz
        if sounding:
            yield Chunk(np.zeros(0, np.float32), rate_hz, clock_s, sounding.start, sounding.end, is_pause=True)

    def _by_cue(self, piece: Piece, rate_hz: int) -> Iterator[tuple[Samples, Cue | None, int]]:
        """Splits a piece into mono parts, each with the cue that is heard in it, and that or the next cue's offset."""
        mono, step = to_mono(piece.samples, rate_hz), round(_CHUNK_S * rate_hz)
        if piece.patch and piece.patch.speech_s:
            cue = self._cue_at(piece.patch.change.start)
            yield mono, cue, cue.start
            return
        for first in range(0, len(mono), step):
            time_s = piece.source_s + first / rate_hz
            index = bisect_right(self._cues, time_s - _CUE_MARGIN_S, key=lambda cue: cue.end_s)
            coming = self._cues[index] if index < len(self._cues) else None
            is_heard = coming and coming.start_s <= time_s + _CHUNK_S + _CUE_MARGIN_S
            offset = coming.start if coming else len(self.text.document.text)
            yield mono[first : first + step], coming if is_heard else None, offset

    def _cue_at(self, offset: int) -> Cue:
        return self._cues[max(bisect_right(self._cues, offset, key=lambda cue: cue.start) - 1, 0)]

    def _unchanged(self, tape: Tape, end: int) -> Iterator[Piece]:
        rate_hz, fade = tape.rate_hz, round(FADE_S * tape.rate_hz)
        while self.recording.has_picture and self._shift > 0:
            ahead = tape.peek(min(end, tape.position + round(AROUND_S * rate_hz)))
            if len(ahead) < _RUN_UP_S / 2 * rate_hz:
                break
            around, origin = Surroundings(ahead, rate_hz), tape.position
            for first, last in runs(~around.is_talking):
                start = round((first * FRAME_S + _KEPT_OF_PAUSE_S) * rate_hz)
                saved = min(round(((last - first) * FRAME_S - 2 * _KEPT_OF_PAUSE_S) * rate_hz) - 2 * fade, self._shift)
                if saved > 0:
                    yield from self._copied(tape, origin + start)
                    stop = start + saved + 2 * fade
                    yield self._replaced(tape, origin + stop, around.filling(start, stop, 0))
            yield from self._copied(tape, origin + len(ahead))
        yield from self._copied(tape, end)

    def _copied(self, tape: Tape, end: int) -> Iterator[Piece]:
        for samples in tape.play(end):
            yield Piece(samples, (tape.position - len(samples)) / tape.rate_hz)

    def _replaced(self, tape: Tape, end: int, samples: Samples, patch: Patch | None = None) -> Piece:
        start, rate_hz = tape.position, tape.rate_hz
        mended_s = (start + self._shift) / rate_hz
        self.text.note((start / rate_hz, end / rate_hz), (mended_s, mended_s + len(samples) / rate_hz), patch)
        self._shift += len(samples) - (end - start)
        tape.wind(end)
        return Piece(samples, start / rate_hz, patch)

    def _note_overrun(self, patch: Patch, rate_hz: int) -> None:
        overrun_s = (len(patch.samples) - (patch.end - patch.start)) / rate_hz
        if self.recording.has_picture and patch.speech_s and overrun_s > TOLERANCE_S:
            cue = self._cue_at(patch.change.start)
            self.unfitted.append(UnfittedCue(cue.number, cue.start_s, 0.0, overrun_s))
