"""Reads a video that is to be dubbed, on a clock that starts where a player's does."""

import contextlib
import io
import itertools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.audio.files.decode import open_file, read_container
from hwamei.audio.files.encode import open_container, set_chapters, tag_text
from hwamei.audio.files.formats import Encoding
from hwamei.errors import InputError
from hwamei.export.dubbing import MAX_TRACK_HOURS

if TYPE_CHECKING:
    from av import AudioFrame, AudioStream, Packet, VideoFrame, VideoStream
    from av.container import InputContainer, OutputContainer
    from av.stream import Stream

# Less than this between two frames of sound is rounding, not a gap.
_LEAST_GAP_S = 0.05
_MOST_REORDERED_FRAMES = 16
_ASPECT_TOLERANCE = 0.02
# In a format with no index, such as MPEG-TS, a seek lands between key frames, and decoding begins at the next.
_SEEK_MARGINS_S = (0, 2, 12)


@contextlib.contextmanager
def open_film(path: Path) -> Iterator["Film"]:
    import av

    with open_file(path) as file:
        try:
            container = read_container(file)
        except (av.FFmpegError, OSError, ValueError) as error:
            raise _not_video(path) from error
        with container:
            yield Film(container, path)


class Film:
    """An open video. Either its packets or its sound can be read, once, or else its frames."""

    def __init__(self, container: "InputContainer", path: Path) -> None:
        import av

        # A song's cover is a video stream too.
        moving = [each for each in container.streams.video if not each.disposition & av.stream.Disposition.attached_pic]
        moving = [each for each in moving if each.codec_context]
        if not moving:
            raise _not_video(path)
        best = container.streams.best("video")
        self.picture = next((each for each in moving if best and each.index == best.index), moving[0])
        # A phone may add a track of spatial sound, for which there is no decoder.
        self.sounds = [each for each in container.streams.audio if each.codec_context]
        self.extras: list[Stream] = [*container.streams.subtitles, *container.streams.attachments]
        self.duration_s = max(0, container.duration or 0) / av.time_base
        """What the header claims, which may be 0."""
        self._container = container
        self._path = path
        self._start_s = (container.start_time or 0) / av.time_base
        container.flags |= cast(int, av.container.Flags.gen_pts.value)

    @property
    def _has_outer_aspect_ratio(self) -> bool:
        own = float(self.picture.codec_context.sample_aspect_ratio or 1)
        return abs(float(self.picture.sample_aspect_ratio or 1) / own - 1) > _ASPECT_TOLERANCE

    def fits(self, stream: "Stream", encoding: Encoding) -> bool:
        """Tells whether a format can hold a stream, by writing a trial header."""
        import av

        codec = self.picture.codec_context
        if self._container.format.name == "avi" and codec.name in ("h264", "hevc") and codec.has_b_frames:
            return False  # AVI does not say in which order these frames are shown.
        # PyAV has no way to tell Matroska the pixels' shape, so there it has to be in the picture's own data.
        if encoding.container in ("matroska", "webm") and self._has_outer_aspect_ratio:
            return False
        try:
            with open_container(io.BytesIO(), encoding) as trial:
                for each in {self.picture.index: self.picture, stream.index: stream}.values():
                    self.add_copy(each, trial)
                trial.start_encoding()
        except (av.FFmpegError, ValueError):
            return False
        return True

    def add_copy(self, stream: "Stream", output: "OutputContainer") -> "Stream":
        """Adds a stream to `output` that can receive this one's packets unchanged."""
        copy = output.add_stream_from_template(stream, opaque=True)
        copy.disposition = stream.disposition
        copy.metadata.update(_tags(stream.metadata, "language", "title", "timecode"))
        if stream.type == "video" and stream.codec_context and output.format.name in ("mov", "mp4"):
            codec, is_from_mov = stream.codec_context.name, self._container.format.name.startswith("mov")
            if stream is self.picture and self.picture.sample_aspect_ratio:
                cast("VideoStream", copy).codec_context.sample_aspect_ratio = self.picture.sample_aspect_ratio
            # Apple's players take HEVC under this tag alone, and the tag is what tells the kinds of ProRes apart.
            if codec == "hevc" and stream.codec_context.codec_tag != "hev1":
                copy.codec_context.codec_tag = "hvc1"
            elif is_from_mov and output.format.name == "mov":
                copy.codec_context.codec_tag = stream.codec_context.codec_tag
        return copy

    def add_notes(self, output: "OutputContainer") -> None:
        """Copies its title, date and chapter marks. Tags that the output has already are kept."""
        output.metadata.update(_tags(self._container.metadata, "title", "artist", "creation_time") | output.metadata)
        chapters = self._container.chapters()
        for number, chapter in enumerate(chapters, 1):
            shift = round(self._start_s / (chapter["time_base"] or 1))
            chapter["start"], chapter["end"] = max(chapter["start"] - shift, 0), max(chapter["end"] - shift, 0)
            chapter["id"], chapter["metadata"] = number, _tags(chapter["metadata"], "title")
        set_chapters(output, chapters)

    def packets(self, streams: Iterable["Stream"]) -> Iterator["Packet[Any]"]:
        """Yields the packets of these streams with both of their times, which not every format stores."""
        undated: list[Packet[Any]] = []
        last_dts: dict[int, int] = {}
        for packet in self._demuxed([stream for stream in streams if stream.type != "attachment"]):
            index, shift = packet.stream.index, round(self._start_s / packet.time_base)
            packet.pts, packet.dts = (None if time is None else time - shift for time in (packet.pts, packet.dts))
            if index in last_dts:
                stated = last_dts[index] + (packet.duration or 1) if packet.dts is None else packet.dts
                packet.dts = max(stated, last_dts[index] + 1)
            elif index == self.picture.index:
                # Matroska leaves open when the first frames are decoded.
                if packet.dts is None and len(undated) < _MOST_REORDERED_FRAMES:
                    undated.append(packet)
                    continue
                packet.dts = (packet.pts or 0) if packet.dts is None else packet.dts
                yield from _dated(undated, packet.dts)
                undated = []
            last_dts[index] = packet.dts = (packet.pts or 0) if packet.dts is None else packet.dts
            packet.pts = packet.dts if packet.pts is None else max(packet.pts, packet.dts)
            self._check_time(float(packet.pts * packet.time_base))
            yield packet
        yield from _dated(undated, 0)

    def sound(self, rate_hz: int) -> Iterator[Samples]:
        """Decodes the main track in stereo. Silence stands where it starts late or has a gap."""
        import av

        best = self._container.streams.best("audio")
        track = next((each for each in self.sounds if best and each.index == best.index), self.sounds[0])
        converter, form, position, clock_s = None, None, 0, None
        for frame in self._frames(track):
            if (own_form := (frame.format.name, frame.layout.name, frame.sample_rate)) != form:
                converter, form = av.AudioResampler("flt", "stereo", rate_hz), own_form
            time_s = (clock_s or 0.0) if frame.time is None else frame.time - self._start_s
            self._check_time(time_s)
            if clock_s is None or time_s - clock_s > _LEAST_GAP_S:
                clock_s = time_s
                for start in range(position, round(time_s * rate_hz), rate_hz):
                    yield np.zeros((min(rate_hz, round(time_s * rate_hz) - start), 2), np.float32)
                position = round(time_s * rate_hz)
            clock_s += frame.samples / frame.sample_rate
            frame.pts = None
            for converted in converter.resample(frame) if converter else ():
                samples = np.asarray(converted.to_ndarray(), np.float32).reshape(-1, 2)
                yield np.nan_to_num(samples[max(0, -position) :], posinf=0, neginf=0)
                position += len(samples)

    def frames(self, from_s: float) -> Iterator[tuple[float, "VideoFrame"]]:
        """Decodes the picture with its times, from a key frame before that time. There is at least one frame."""
        import av

        for margin_s in _SEEK_MARGINS_S:
            with contextlib.suppress(av.FFmpegError):
                time_s = max(min(from_s, self.duration_s or from_s) - margin_s, -1) + self._start_s
                self._container.seek(round(time_s * av.time_base))
            frames = self._pictures()
            if (first := next(frames, None)) and first[0] <= from_s:
                break
        if not first:
            raise _not_video(self._path)
        return itertools.chain([first], frames)

    def _pictures(self) -> Iterator[tuple[float, "VideoFrame"]]:
        import av

        for packet in itertools.chain(self._demuxed([self.picture]), [None]):
            with contextlib.suppress(av.FFmpegError):  # A damaged packet leaves the picture as it was.
                yield from (((frame.time or 0) - self._start_s, frame) for frame in self.picture.decode(packet))

    def _frames(self, track: "AudioStream") -> Iterator["AudioFrame"]:
        import av

        for packet in self._demuxed([track]):
            with contextlib.suppress(av.FFmpegError):  # A damaged packet leaves a gap.
                yield from track.decode(packet)

    def _demuxed(self, streams: list["Stream"]) -> Iterator["Packet[Any]"]:
        import av

        try:
            yield from (packet for packet in self._container.demux(streams) if packet.size)
        except (av.FFmpegError, OSError) as error:
            raise _not_video(self._path) from error

    def _check_time(self, time_s: float) -> None:
        if max(time_s, self.duration_s) > MAX_TRACK_HOURS * 3600:
            raise InputError(
                "{name} is longer than {limit} hours. Split it.", name=self._path.name, limit=MAX_TRACK_HOURS
            )


def _dated(packets: list["Packet[Any]"], next_dts: int) -> list["Packet[Any]"]:
    for packet in reversed(packets):
        next_dts -= packet.duration or 1
        packet.pts = next_dts if packet.pts is None else packet.pts
        packet.dts = next_dts = min(next_dts, packet.pts)
    return packets


def _tags(metadata: Mapping[str, str], *names: str) -> dict[str, str]:
    return {name.lower(): tag_text(text) for name, text in metadata.items() if name.lower() in names}


def _not_video(path: Path) -> InputError:
    return InputError("{name} is damaged or is not a video. Use MP4, MOV, MKV or WebM.", name=path.name)
