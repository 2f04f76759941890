"""Dubs a video: the picture is copied unchanged, with the speech in place of its sound or over it."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hwamei.audio.clip import Samples
from hwamei.audio.files.encode import MediaFile, SoundTrack
from hwamei.audio.files.formats import VIDEO_FORMATS
from hwamei.audio.loudness import amplified, loudness_lufs
from hwamei.documents.document import Cue
from hwamei.errors import InputError, Message
from hwamei.export.dubbing import TOLERANCE_S
from hwamei.export.film import open_film
from hwamei.export.levelling import Spool, levelled, reported
from hwamei.export.request import Finish
from hwamei.export.targets import file_format, is_same_file
from hwamei.export.timeline import TimedSentence
from hwamei.job import Job

RATE_HZ = 48_000
LOWERED_DB = 15
_FADE_S = 0.25
# Of the silence after the speech, only so much counts toward its loudness.
_TAIL_S = 0.4
# The original stays down through a shorter pause than this, or it would pump.
_SHORTEST_RISE_S = 1.0
_LOUDEST_SPEECH_LUFS = -14.0
# The same speech in two channels measures 3 LU more.
_CENTRE = np.full(2, 0.5**0.5, np.float32)


def check_video(source: Path, target: Path) -> None:
    """Refuses what cannot be dubbed, before any speech is made."""
    suffix = file_format(target, VIDEO_FORMATS)
    if is_same_file(source, target):
        raise InputError(
            "{path} is the video being dubbed, whose own sound would be lost. Choose another name.", path=target
        )
    with open_film(source) as film:
        if film.fits(film.picture, VIDEO_FORMATS[suffix]):
            return
        if others := [f".{name}" for name, encoding in VIDEO_FORMATS.items() if film.fits(film.picture, encoding)]:
            raise InputError(
                "The picture of {name} cannot go into a .{suffix} file unchanged. Choose one of: {others}.",
                name=source.name,
                suffix=suffix,
                others=", ".join(others),
            )
    raise _uncopiable(source)


class DubbedVideo:
    """Joins a video's picture with the speech, and ducks its own sound if that is kept."""

    def __init__(self, source: Path, target: Path, finish: Finish, cues: Sequence[Cue], job: Job) -> None:
        self._source = source
        self._encoding = VIDEO_FORMATS[file_format(target, VIDEO_FORMATS)]
        self._finish = finish
        self._cues = cues
        self._job = job
        self._spoken: list[tuple[float, float]] = []
        self._spoken_offsets: list[tuple[int, int]] = []

    def note(self, sentence: TimedSentence) -> None:
        self._spoken.append((sentence.start_s, sentence.end_s))
        self._spoken_offsets.append((sentence.start, sentence.end))

    def write(self, speech: Spool, path: Path) -> None:
        """Writes the video, once every sentence has been noted."""
        self.write_with(
            lambda length, has_own: self._sound(speech, length, self._finish.lowers_original and has_own), path
        )

    def write_with(
        self, sound_for: Callable[[int, bool], Iterator[Samples]], path: Path, layout: str = "stereo"
    ) -> None:
        """Writes the video with the sound that `sound_for` gives for its length and whether it has sound of its own."""
        import av

        with (
            open_film(self._source) as film,
            MediaFile(path, self._encoding, replace(self._finish.tags, cover=None)) as out,
        ):
            extras = [stream for stream in film.extras if film.fits(stream, self._encoding)]
            left_out = len(film.sounds[1:]) + sum(each.type == "subtitle" for each in film.extras if each not in extras)
            length = round(max(film.duration_s, self._speech_end_s) * RATE_HZ)
            sound = sound_for(length, bool(film.sounds))

            copies = {film.picture.index: film.add_copy(film.picture, out.container)}
            track = SoundTrack(out.container, self._encoding, RATE_HZ, layout)
            track.stream.disposition = av.stream.Disposition.default
            copies |= {stream.index: film.add_copy(stream, out.container) for stream in extras}
            film.add_notes(out.container)
            picture_end = written = 0
            try:
                for packet in film.packets([film.picture, *extras]):
                    if packet.stream.index == film.picture.index:
                        end = round(((packet.pts or 0) + (packet.duration or 0)) * packet.time_base * RATE_HZ)
                        picture_end = max(picture_end, end)
                    while written < picture_end:
                        self._job.report(Message("Writing the video"), min(written, length), length)
                        silence = min(picture_end - written, RATE_HZ), track.stream.codec_context.layout.nb_channels
                        samples = next(sound, np.zeros(silence, np.float32))
                        out.mux(track.encode(samples))
                        written += len(samples)
                    packet.stream = copies[packet.stream.index]
                    out.mux([packet])
            except av.FFmpegError as error:
                raise _uncopiable(self._source) from error
            if not picture_end:
                raise _uncopiable(self._source)
            for samples in sound:
                self._job.check()
                out.mux(track.encode(samples))
            out.mux(track.finish())
        if left_out:
            self._job.notify(Message("Other tracks of sound or subtitles that were left out: {count}.", count=left_out))
        if (over_s := self._speech_end_s - picture_end / RATE_HZ) > TOLERANCE_S:
            self._job.notify(Message("The speech goes on for {over:.1f} s after the picture ends.", over=over_s))

    @property
    def _speech_end_s(self) -> float:
        return self._spoken[-1][1] if self._spoken else 0

    def _sound(self, spool: Spool, length: int, has_original: bool) -> Iterator[Samples]:
        def speech() -> Iterator[Samples]:
            missing = min(round((self._speech_end_s + _TAIL_S) * RATE_HZ), length)
            for samples in spool.blocks():
                yield samples[: max(missing, 0), np.newaxis] * _CENTRE
                missing -= len(samples)

        def measured(blocks: Iterable[Samples]) -> float:
            return loudness_lufs(reported(blocks, Message("Measuring the loudness"), length, self._job), RATE_HZ)

        def mixed() -> Iterator[Samples]:
            times_s, gains = _ducking([*self._spoken, *self._spoken_cues()], lowered_db)
            pairs = itertools.zip_longest(speech(), self._original(), fillvalue=np.zeros((0, 2)))
            for second, (spoken, original) in enumerate(pairs):
                mix = np.zeros((max(len(spoken), len(original)), 2), np.float32)
                mix[: len(spoken)] = spoken * 10 ** (raised_db / 20)
                gain = np.interp(second + np.arange(len(original)) / RATE_HZ, times_s, gains)
                mix[: len(original)] += original * gain[:, np.newaxis]
                yield mix

        if has_original:
            # The speech takes the place of the film's own, so it is made as loud as the film.
            speech_lufs, original_lufs = measured(speech()), measured(self._original())
            raised_db = max(0, min(original_lufs, _LOUDEST_SPEECH_LUFS) - speech_lufs)
            lowered_db = LOWERED_DB + max(0, original_lufs - _LOUDEST_SPEECH_LUFS)
        sound = mixed if has_original else speech
        if (target_lufs := self._finish.loudness_lufs) is not None:
            return levelled(sound, RATE_HZ, length, target_lufs, self._encoding, self._job)
        return amplified(sound(), RATE_HZ, 0, self._encoding.peak_ceiling_db) if has_original else sound()

    def _original(self) -> Iterator[Samples]:
        with open_film(self._source) as film:
            yield from _in_seconds(film.sound(RATE_HZ))

    def _spoken_cues(self) -> Iterator[tuple[float, float]]:
        """Yields the times of the spoken cues, since the film's own speech fills them even where the dub is shorter."""
        starts, ends = np.sort(np.reshape(self._spoken_offsets, (-1, 2)), axis=0).T
        for cue in self._cues:
            if np.searchsorted(starts, cue.end) > np.searchsorted(ends, cue.start, "right"):
                yield cue.start_s, cue.end_s


def _ducking(spans: Iterable[tuple[float, float]], lowered_db: float) -> tuple[NDArray[np.float64], ...]:
    """Gives the corners of the original's gain: their times, and the gain at each."""
    merged: list[list[float]] = []
    for start_s, end_s in sorted(spans):
        if merged and start_s - merged[-1][1] < _SHORTEST_RISE_S:
            merged[-1][1] = max(merged[-1][1], end_s)
        else:
            merged.append([start_s, end_s])
    low = 10 ** (-lowered_db / 20)
    times_s = [time_s for start_s, end_s in merged for time_s in (start_s - _FADE_S, start_s, end_s, end_s + _FADE_S)]
    return np.array(times_s or [0]), np.array([1, low, low, 1] * len(merged) or [1])


def _in_seconds(blocks: Iterable[Samples]) -> Iterator[Samples]:
    held, count = [], 0
    for samples in blocks:
        held.append(samples)
        count += len(samples)
        while count >= RATE_HZ:
            joined = np.concatenate(held)
            yield joined[:RATE_HZ]
            held, count = [joined[RATE_HZ:]], count - RATE_HZ
    if count:
        yield np.concatenate(held)


def _uncopiable(source: Path) -> InputError:
    return InputError("The picture of {name} cannot be copied. Convert the video to MP4 first.", name=source.name)
