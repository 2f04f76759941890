import io
import struct
import wave
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile

from hwamei.audio.files.decode import decode
from hwamei.audio.files.encode import (
    FILE_FORMATS,
    STREAM_FORMATS,
    SYNTHETIC_SPEECH_TAG,
    FileEncoder,
    StreamEncoder,
    Tags,
)
from hwamei.errors import InputError, StorageError


def tone(rate_hz):
    """A second and a bit, of odd length and loud to its last sample."""
    return (0.5 * np.sin(2 * np.pi * 300 * np.arange(rate_hz + 1_001) / rate_hz)).astype(np.float32)


def write(path, format, samples, rate_hz=24_000, title=""):
    with FileEncoder(path, format, rate_hz, Tags(title)) as encoder:
        for piece in np.split(samples, [0, 7, 3_000]):
            encoder.write(piece)
    return path


def loud_duration_s(clip):
    loud = np.flatnonzero(np.abs(clip.samples) > 0.25)
    return (loud[-1] - loud[0]) / clip.rate_hz


@pytest.mark.parametrize("rate_hz", [22_050, 24_000, 44_100])
@pytest.mark.parametrize("format", FILE_FORMATS)
def test_a_file_holds_all_the_sound_and_states_its_true_length(tmp_path, format, rate_hz):
    samples = tone(rate_hz)
    path = write(tmp_path / "draft.part", format, samples, rate_hz)
    assert loud_duration_s(decode(path)) == pytest.approx(len(samples) / rate_hz, abs=0.003)
    with av.open(path) as container:
        assert container.duration / av.time_base == pytest.approx(len(samples) / rate_hz, abs=0.01)


def test_an_mp3_starts_on_time_in_another_decoder(tmp_path):
    click = np.zeros(24_000, np.float32)
    click[5_000] = 0.9
    read_back, _ = soundfile.read(write(tmp_path / "a.mp3", "mp3", click))
    assert (len(read_back), read_back.argmax()) == (24_000, 5_000)


@pytest.mark.parametrize("format", ["wav", "flac"])
def test_lossless_files_read_back_exactly_elsewhere(tmp_path, format):
    samples = tone(24_000)
    read_back, rate_hz = soundfile.read(write(tmp_path / f"a.{format}", format, samples))
    assert rate_hz == 24_000
    np.testing.assert_allclose(read_back, samples, atol=2**-16)


@pytest.mark.parametrize("format", FILE_FORMATS)
def test_files_are_tagged_and_repeatable(tmp_path, format):
    first, second = (write(tmp_path / name, format, tone(24_000), title="第一章 🐦\0") for name in "ab")
    with av.open(first) as container:
        tags = container.metadata | container.streams[0].metadata
    assert (tags["title"], tags["comment"]) == ("第一章 🐦", SYNTHETIC_SPEECH_TAG)
    assert first.read_bytes() == second.read_bytes()


def test_a_wav_keeps_room_to_grow_past_4_gb_and_is_still_a_plain_wav(tmp_path):
    path = write(tmp_path / "a.wav", "wav", tone(24_000))
    header = path.read_bytes().partition(b"data")[0]
    assert struct.unpack("<4sI4s", header[:12]) == (b"RIFF", path.stat().st_size - 8, b"WAVE")
    # The room for RF64's sizes lies before or after the format, by FFmpeg's version.
    assert struct.pack("<4sI", b"JUNK", 28) in header
    with wave.open(str(path)) as plain:
        assert plain.getnframes() == len(tone(24_000))


@pytest.mark.parametrize("format", FILE_FORMATS)
def test_a_file_with_no_speech_is_still_valid(tmp_path, format):
    assert decode(write(tmp_path / "a", format, np.zeros(0, np.float32))).duration_s < 0.1


@pytest.mark.parametrize("format", FILE_FORMATS)
def test_a_full_disk_and_a_missing_folder_are_explained(tmp_path, format, capfd):
    with pytest.raises(StorageError, match="Cannot write"):
        write(tmp_path / "absent" / "a", format, tone(24_000))
    if Path("/dev/full").exists():
        with pytest.raises(StorageError, match="No space left"):
            write(Path("/dev/full"), format, np.tile(tone(24_000), 10))
        with pytest.raises(StorageError, match="No space left"):
            write(Path("/dev/full"), format, tone(24_000)[:10])
    assert capfd.readouterr() == ("", "")


def test_the_callers_error_passes_through(tmp_path):
    with pytest.raises(KeyError), FileEncoder(tmp_path / "a", "m4a", 24_000):
        raise KeyError


@pytest.mark.parametrize("rate_hz", [22_050, 24_000])
@pytest.mark.parametrize("format", [format for format in STREAM_FORMATS if format != "pcm"])
def test_a_stream_of_three_sentences_is_one_unbroken_sound(tmp_path, format, rate_hz):
    samples = tone(rate_hz)
    encoder = StreamEncoder(format, rate_hz)
    (tmp_path / "a").write_bytes(b"".join([*map(encoder.encode, np.array_split(samples, 3)), encoder.finish()]))
    clip = decode(tmp_path / "a")
    assert loud_duration_s(clip) == pytest.approx(len(samples) / rate_hz, abs=0.003)
    assert clip.duration_s == pytest.approx(len(samples) / rate_hz, abs=0.1)
    middle = clip.between(0.1, 1).samples
    assert np.abs(np.diff(middle)).max() < 0.06


@pytest.mark.parametrize("format", ["mp3", "opus", "aac", "flac", "wav"])
def test_the_first_bytes_of_a_stream_already_play(format):
    first_bytes = StreamEncoder(format, 24_000).encode(tone(24_000)[:9_600])
    with av.open(io.BytesIO(first_bytes)) as container:
        playable_s = sum(frame.samples / frame.sample_rate for frame in container.decode(audio=0))
    assert playable_s > 0.25


def test_raw_streams_are_16_bit_with_at_most_a_plain_header():
    samples = np.array([0, 0.5, -1, 2, np.nan], np.float32)
    expected = struct.pack("<5h", 0, 16_384, -32_768, 32_767, 0)
    assert StreamEncoder("pcm", 24_000).encode(samples) == expected
    encoder = StreamEncoder("wav", 24_000)
    assert encoder.encode(samples)[44:] == expected
    assert (encoder.encode(samples), encoder.finish()) == (expected, b"")


def test_an_unknown_format_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(InputError, match="wav, flac, mp3, opus, m4a"):
        FileEncoder(tmp_path / "a", "wma", 24_000)
    with pytest.raises(InputError, match="pcm"):
        StreamEncoder("m4a", 24_000)
    assert not (tmp_path / "a").exists()
