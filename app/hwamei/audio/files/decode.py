"""Reads the sound of any ordinary audio or video file."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, cast

import numpy as np

from hwamei.audio.channels import mono_blocks, to_mono
from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import contour_of_blocks
from hwamei.audio.selection import is_clearer, speech_quality
from hwamei.errors import InputError
from hwamei.job import Job

if TYPE_CHECKING:
    from av import AudioCodecContext, AudioFrame, AudioLayout, AudioStream, Packet
    from av.container import InputContainer

LONGEST_RECORDING_S = 2 * 3600
LONGEST_CLIP_S = 600
"""The most that `decode` holds in memory. Longer files are read block by block."""

# Playlists and scripts (HLS, DASH, concat, SDP) name other files and addresses. Only containers that hold their own
# sound are let in, and FFmpeg gets an open file and no protocol with which to open another.
_CONTAINERS = (
    "aac,ac3,aiff,amr,amrnb,amrwb,ape,asf,au,avi,caf,dts,eac3,flac,flv,loas,matroska,mov,mp3,mpeg,mpegts,"
    "nistsphere,ogg,rm,tta,voc,w64,wav,wv"
)
_OPEN_OPTIONS = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
# In the others, the duration may be a guess from the bit rate of the first seconds.
_CONTAINERS_THAT_COUNT = ("flac", "matroska", "mov", "wav")
_LOWEST_RATE_HZ = 8_000
_HIGHEST_RATE_HZ = 192_000
_BLOCK_S = 2
_MOST_TRACKS = 8
_BLOCKS_PER_WINDOW = 4
_GOOD_QUALITY = 0.5
_DECODER_RUN_UP_S = 30
_VIDEO_RUN_UP_S = 2
# Less than this between two frames of sound is rounding, not a gap.
_LEAST_GAP_S = 0.05
_MOST_BAD_PACKETS_IN_A_ROW = 500
_LARGEST_SAMPLE = 2.0**31


def decode(path: Path, start_s: float = 0.0, end_s: float | None = None, job: Job | None = None) -> Clip:
    """Returns the sound between two times, mono at the file's own rate. Of a damaged file, it gives what it can."""
    start_s = max(0.0, start_s)
    with open_sound(path, job) as sound:
        wanted_s = LONGEST_CLIP_S + 1 if end_s is None else min(end_s - start_s, LONGEST_CLIP_S + 1)
        missing = max(0, round(wanted_s * sound.rate_hz))
        blocks = []
        for block in sound.blocks(start_s, job):
            blocks.append(block[:missing])
            missing -= len(blocks[-1])
            if not missing:
                break
    if sum(map(len, blocks)) > LONGEST_CLIP_S * sound.rate_hz:
        raise InputError(
            "At most {minutes} minutes of {name} can be used at once. Choose a shorter part.",
            minutes=LONGEST_CLIP_S // 60,
            name=path.name,
        )
    frames = np.concatenate(blocks) if blocks else np.zeros((0, 1), np.float32)
    return Clip(to_mono(frames, sound.rate_hz), sound.rate_hz)


@contextlib.contextmanager
def open_sound(path: Path, job: Job | None = None) -> Iterator["Sound"]:
    """Opens the main track or, where another has the speech, as in many screen recordings, that one."""
    with _open_track(path, 0) as main:
        rank = _rank_with_speech(path, main.track_count, job or Job()) if main.track_count > 1 else 0
        with _open_track(path, rank) if rank else contextlib.nullcontext(main) as sound:
            yield sound


def _rank_with_speech(path: Path, track_count: int, job: Job) -> int:
    qualities: list[float] = []
    while len(qualities) < min(track_count, _MOST_TRACKS) and max(qualities, default=0) < _GOOD_QUALITY:
        try:
            with _open_track(path, len(qualities)) as sound:
                qualities.append(_best_quality(sound, job))
        except InputError:
            qualities.append(0)
    return int(np.argmax(qualities)) if is_clearer(max(qualities), qualities[0]) else 0


def _best_quality(sound: "Sound", job: Job) -> float:
    """Reads only as far as the first good speech."""
    best = 0.0
    if sound.least_duration_s < 2 * LONGEST_RECORDING_S:
        blocks = itertools.islice(mono_blocks(sound.blocks(job=job), sound.rate_hz), LONGEST_RECORDING_S // _BLOCK_S)
        while best < _GOOD_QUALITY and (window := list(itertools.islice(blocks, _BLOCKS_PER_WINDOW))):
            best = max(best, speech_quality(contour_of_blocks(window, sound.rate_hz)))
    return best


@contextlib.contextmanager
def _open_track(path: Path, rank: int) -> Iterator["Sound"]:
    import av

    with open_file(path) as file:
        try:
            is_big_endian_wav = file.read(4) == b"RIFX"
            file.seek(0)
            container = read_container(file)
        except (av.FFmpegError, OSError, ValueError) as error:
            raise _not_audio(path) from error
        with container:
            yield Sound(container, path, rank, is_big_endian_wav)


def read_container(file: BinaryIO) -> "InputContainer":
    import av

    # Tags are often in a legacy encoding such as GBK. From version 19, PyAV lets those pass unasked.
    lenient: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
    container: InputContainer = av.open(file, "r", container_options=_OPEN_OPTIONS, **lenient)
    return container


class Sound:
    """One sound track of an open file: the main one has `rank` 0. It can be read once."""

    def __init__(self, container: "InputContainer", path: Path, rank: int, is_big_endian_wav: bool) -> None:
        import av

        tracks = [track for track in container.streams.audio if track.codec_context and track.codec_context.sample_rate]
        if not tracks:
            raise InputError("{name} has no sound that can be read. Choose a recording of speech.", name=path.name)
        best = container.streams.best("audio")
        self._track = sorted(tracks, key=lambda track: not best or track.index != best.index)[rank]
        self.track_count = len(tracks)
        self._decoder = self._track.codec_context
        if is_big_endian_wav and self._decoder.name.endswith("le"):
            # FFmpeg reads a RIFX header correctly and then takes its samples for little-endian, which gives noise.
            self._decoder = cast("AudioCodecContext", av.CodecContext.create(self._decoder.name[:-2] + "be", "r"))
            self._decoder.sample_rate = self._track.codec_context.sample_rate
            self._decoder.layout = self._track.codec_context.layout
        # A song's cover is a video stream too.
        self.has_picture = any(
            each.codec_context and not each.disposition & av.stream.Disposition.attached_pic
            for each in container.streams.video
        )
        sample_format = self._track.codec_context.format  # A damaged file may state none.
        self.is_high_resolution = bool(self._decoder.codec.lossless and sample_format and sample_format.bits > 16)
        self._container = container
        self._layout: AudioLayout | None = None
        self._path = path
        self._skipped_s = 0.0
        self.rate_hz = min(max(self._track.codec_context.sample_rate, _LOWEST_RATE_HZ), _HIGHEST_RATE_HZ)
        self.stated_duration_s = max(0, container.duration or 0) / av.time_base
        """What the header claims, which may be 0 or wrong."""
        self.least_duration_s = (
            self.stated_duration_s if container.format.name.startswith(_CONTAINERS_THAT_COUNT) else 0
        )

    def blocks(self, start_s: float = 0.0, job: Job | None = None) -> Iterator[Samples]:
        """Yields the sound a few seconds at a time, with one column per channel."""
        packets = self._packets_after(start_s - _DECODER_RUN_UP_S, job or Job())
        position = 0
        for block in self._converted(self._decoded(packets)):
            unwanted = max(0, round((start_s - self._skipped_s) * self.rate_hz) - position)
            position += len(block)
            if unwanted < len(block):
                yield block[unwanted:]
        if not position and not self._skipped_s:
            raise _not_audio(self._path)

    def played_blocks(self, start_s: float, job: Job) -> Iterator[Samples]:
        """Like `blocks`, on a video's clock: silence stands where its sound starts late or has a gap."""
        if not self.has_picture:
            yield from self.blocks(start_s, job)
            return
        origin_s, skipped_s = (self._container.start_time or 0) / 1e6, max(0.0, start_s - _VIDEO_RUN_UP_S)
        packets = itertools.dropwhile(
            lambda packet: skipped_s and float((packet.pts or 0) * packet.time_base) - origin_s < skipped_s,
            self._packets_after(0, job),
        )
        clock_s: float | None = None
        resumed_s = 0.0

        def time_resumed_s(frame: "AudioFrame") -> float:
            """Gives the time at which the frame's unbroken run of sound began."""
            nonlocal clock_s, resumed_s
            time_s = (clock_s or 0.0) if frame.time is None else frame.time - origin_s
            if clock_s is None or time_s - clock_s > _LEAST_GAP_S:
                clock_s = resumed_s = time_s
            clock_s += frame.samples / frame.sample_rate
            return resumed_s

        position = round(start_s * self.rate_hz)
        for time_s, frames in itertools.groupby(self._decoded(packets), time_resumed_s):
            first = round(time_s * self.rate_hz)
            for block in self._converted(frames):
                while position < first:
                    job.check()
                    yield np.zeros((count := min(first - position, self.rate_hz), block.shape[1]), np.float32)
                    position += count
                if len(rest := block[position - first :]):
                    yield rest
                first, position = first + len(block), position + len(rest)

    def _packets_after(self, skip_s: float, job: Job) -> Iterator["Packet[AudioStream]"]:
        """Passes over packets without decoding them. Seeking would be quicker, but misses by seconds in some MP3s."""
        import av

        tick_s = float(self._track.time_base or 0)
        expected_tick = self._track.start_time
        skipping = skip_s > 0
        # A file that was cut off ends in an error, and what came before it is good.
        with contextlib.suppress(av.FFmpegError, IndexError):
            for packet in self._container.demux(self._track):
                job.check()
                if skipping and packet.pts is not None and packet.duration:
                    # Small differences are rounding or the encoder's delay. Large ones are gaps, which hold no sound.
                    drift_s = 0 if expected_tick is None else (packet.pts - expected_tick) * tick_s
                    is_delay = not self._skipped_s and -0.2 < drift_s < 0
                    self._skipped_s += drift_s if is_delay or abs(drift_s) < 0.005 else 0
                    if self._skipped_s < skip_s:
                        self._skipped_s += packet.duration * tick_s
                        expected_tick = packet.pts + packet.duration
                        continue
                skipping = False
                if packet.size:
                    yield packet

    def _decoded(self, packets: Iterable["Packet[AudioStream]"]) -> Iterator["AudioFrame"]:
        import av

        bad_in_a_row = 0
        for packet in packets:
            try:
                yield from self._decoder.decode(packet)
                bad_in_a_row = 0
            except av.FFmpegError:
                bad_in_a_row += 1
                if bad_in_a_row > _MOST_BAD_PACKETS_IN_A_ROW:
                    return
        with contextlib.suppress(av.FFmpegError):
            yield from self._decoder.decode(None)

    def _converted(self, frames: Iterable["AudioFrame"]) -> Iterator[Samples]:
        """Files that were joined end to end change their rate and channels on the way."""
        import av

        converter = current_form = None
        try:
            for frame in frames:
                form = (frame.format.name, frame.layout.name, frame.sample_rate)
                if converter is None or form != current_form:
                    if converter:
                        yield from map(_as_array, converter.resample(None))
                    layout = self._layout = self._layout or frame.layout
                    current_form = form
                    converter = av.AudioResampler("flt", layout, self.rate_hz, frame_size=_BLOCK_S * self.rate_hz)
                frame.pts = None
                yield from map(_as_array, converter.resample(frame))
            if converter:
                yield from map(_as_array, converter.resample(None))
        except (av.FFmpegError, ValueError) as error:
            raise _not_audio(self._path) from error


def _as_array(frame: "AudioFrame") -> Samples:
    samples = np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1)
    # Floating-point files can hold anything, NaN included.
    return np.where(np.abs(samples) <= _LARGEST_SAMPLE, samples, np.float32(0))


def open_file(path: Path) -> BinaryIO:
    try:
        if path.exists() and not path.is_file():
            raise InputError("{path} is not a file. Choose an audio or video file.", path=path)
        return path.open("rb")
    except (OSError, ValueError) as error:
        raise InputError(
            "Cannot read {path}: {reason}. Check the name and that you may open the file.",
            path=path,
            reason=getattr(error, "strerror", None) or error,
        ) from error


def _not_audio(path: Path) -> InputError:
    return InputError(
        "{name} is damaged or is not audio. Use WAV, FLAC, MP3, Ogg, Opus, M4A, WebM, AMR or a video.", name=path.name
    )
