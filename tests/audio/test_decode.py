import socket

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from hwamei.audio.channels import to_mono
from hwamei.audio.files import decode as decoding
from hwamei.audio.files.decode import decode
from hwamei.audio.files.encode import FILE_FORMATS, FileEncoder, StreamEncoder, Tags
from hwamei.audio.recording.excerpt import read_excerpt, survey
from hwamei.errors import Cancelled, InputError
from hwamei.job import Job
from support.made_speech import made_speech

SPEECH = made_speech(2, 16_000)


def saved(path, clip, format):
    with FileEncoder(path, format, clip.rate_hz) as encoder:
        encoder.write(clip.samples)
    return path


@pytest.mark.parametrize("endian", ["LITTLE", "BIG"])
@pytest.mark.parametrize(
    ("subtype", "tolerance"),
    [
        ("PCM_U8", 0.01),
        ("PCM_16", 1e-4),
        ("PCM_24", 1e-6),
        ("PCM_32", 1e-6),
        ("FLOAT", 0),
        ("DOUBLE", 0),
    ],
)
def test_wav_of_any_depth_gives_the_same_samples(tmp_path, subtype, tolerance, endian):
    path = tmp_path / "我的 录音.wav"
    soundfile.write(path, SPEECH.samples, SPEECH.rate_hz, subtype, endian)
    clip = decode(path)
    assert clip.rate_hz == SPEECH.rate_hz
    assert clip.samples.dtype == np.float32
    assert np.abs(clip.samples - SPEECH.samples).max() <= tolerance


@pytest.mark.parametrize("channel_count", [1, 2])
@pytest.mark.parametrize(
    ("container", "subtype"),
    [
        ("WAV", "ALAW"),
        ("WAV", "ULAW"),
        ("WAV", "IMA_ADPCM"),
        ("WAVEX", "DOUBLE"),
        ("RF64", "PCM_16"),
        ("AIFF", "PCM_24"),
        ("FLAC", "PCM_24"),
    ],
)
def test_what_libsndfile_writes_is_decoded_as_it_reads_it(tmp_path, container, subtype, channel_count):
    path = tmp_path / "sound"
    soundfile.write(path, np.outer(SPEECH.samples, [1, 0.8][:channel_count]), SPEECH.rate_hz, subtype, format=container)
    clip, (expected, rate_hz) = decode(path), soundfile.read(path, dtype="float32", always_2d=True)
    assert clip.rate_hz == rate_hz
    np.testing.assert_allclose(clip.samples, to_mono(expected, rate_hz), atol=1e-3)


@pytest.mark.parametrize(
    "gains", [(1, 0), (0, 1), (1, -1), (1, 1), (0, 0, 1, 0, 0, 0), (0, 0, 0, 0, 0, 0, 0, 1), (0,) * 11 + (1,)], ids=str
)
def test_the_voice_survives_dead_and_inverted_channels(tmp_path, gains):
    hiss = np.random.default_rng(0).normal(0, 1e-4, (len(SPEECH.samples), len(gains)))
    soundfile.write(tmp_path / "a.wav", np.outer(SPEECH.samples, gains) + hiss, SPEECH.rate_hz)
    np.testing.assert_allclose(decode(tmp_path / "a.wav").samples, SPEECH.samples, atol=1e-3)


def test_a_dead_channel_with_an_offset_is_not_taken_for_the_loud_one():
    frames = np.column_stack([np.full_like(SPEECH.samples, 0.5), SPEECH.samples])
    np.testing.assert_array_equal(to_mono(frames, SPEECH.rate_hz), SPEECH.samples)


def test_a_second_microphone_does_not_colour_the_voice():
    frames = np.column_stack([0.8 * np.roll(SPEECH.samples, 25), SPEECH.samples])
    np.testing.assert_array_equal(to_mono(frames, SPEECH.rate_hz), SPEECH.samples)


@pytest.mark.parametrize(("rate_hz", "decoded_rate_hz"), [(6_000, 8_000), (11_111, 11_111), (384_000, 192_000)])
def test_any_rate_is_read(tmp_path, rate_hz, decoded_rate_hz):
    soundfile.write(tmp_path / "a.wav", SPEECH.resampled(rate_hz).samples, rate_hz)
    clip = decode(tmp_path / "a.wav")
    assert (clip.rate_hz, clip.duration_s) == (decoded_rate_hz, pytest.approx(2, abs=0.01))


@pytest.mark.parametrize("format", FILE_FORMATS)
def test_a_late_span_is_the_same_sound_as_in_the_whole(tmp_path, monkeypatch, format):
    monkeypatch.setattr(decoding, "_DECODER_RUN_UP_S", 1)
    path = saved(tmp_path / "wrong-suffix.txt", made_speech(6, 16_000), format)
    expected = decode(path).between(4.2, 5.7).samples
    span = decode(path, 4.2, 5.7)
    lags = np.fft.irfft(np.fft.rfft(span.samples) * np.fft.rfft(expected).conj())
    assert lags.max() > 0.95 * np.square(expected).sum()
    assert min(lags.argmax(), len(lags) - lags.argmax()) < 0.01 * span.rate_hz
    assert decode(path, 20, 30).duration_s == 0


def test_the_sound_of_a_video_is_read(tmp_path):
    with av.open(tmp_path / "film.mp4", "w") as film:
        picture = film.add_stream("mpeg4", 5, width=32, height=32)
        sound = film.add_stream("aac", SPEECH.rate_hz, layout="mono")
        frame = av.AudioFrame.from_ndarray(SPEECH.samples[np.newaxis], "flt", "mono")
        frame.sample_rate = SPEECH.rate_hz
        film.mux(picture.encode(av.VideoFrame(32, 32)) + picture.encode() + sound.encode(frame) + sound.encode())
    assert decode(tmp_path / "film.mp4").samples.std() == pytest.approx(SPEECH.samples.std(), rel=0.1)


def hum(count, rate_hz=SPEECH.rate_hz):
    return (0.5 * np.sin(2 * np.pi * 100 / rate_hz * np.arange(count))).clip(-0.4, 0.4).astype(np.float32)


@pytest.mark.parametrize("first", ["silence", "hum", "noise", "other speech"])
def test_of_several_tracks_the_main_one_is_taken_unless_only_another_has_speech(tmp_path, first):
    speech, other = (made_speech(6, SPEECH.rate_hz, seed=seed).samples for seed in (0, 1))
    noise = np.random.default_rng(0).normal(0, 0.1, len(speech)).astype(np.float32)
    main = {"silence": 0 * speech, "hum": hum(len(speech)), "noise": noise, "other speech": other}[first]
    with av.open(tmp_path / "screen.mkv", "w") as film:
        tracks = [film.add_stream("flac", SPEECH.rate_hz, layout="mono") for _ in range(2)]
        for track, samples in zip(tracks, (main, speech), strict=True):
            frame = av.AudioFrame.from_ndarray(samples[np.newaxis], "flt", "mono")
            frame.sample_rate, frame.pts = SPEECH.rate_hz, 0
            film.mux(track.encode(frame) + track.encode())
    expected = other if first == "other speech" else speech
    np.testing.assert_allclose(decode(tmp_path / "screen.mkv").samples, expected, atol=1e-4)
    assert survey(tmp_path / "screen.mkv", Job()).duration_s == pytest.approx(6)


@pytest.mark.parametrize("side", [0, 1])
def test_loud_hum_on_one_side_is_left_out(tmp_path, side):
    speech = 0.1 * made_speech(6, SPEECH.rate_hz).samples
    frames = np.roll(np.column_stack([hum(len(speech)), speech]), side, axis=1)
    soundfile.write(tmp_path / "stereo.wav", frames, SPEECH.rate_hz, "FLOAT")
    np.testing.assert_array_equal(read_excerpt(tmp_path / "stereo.wav", (0, 6), Job()).samples, speech)
    assert read_excerpt(tmp_path / "stereo.wav", None, Job()).samples.std() < 2 * speech.std()


def test_a_video_without_sound_says_so(tmp_path):
    with av.open(tmp_path / "film.mp4", "w") as film:
        picture = film.add_stream("mpeg4", 5, width=32, height=32)
        film.mux(picture.encode(av.VideoFrame(32, 32)) + picture.encode())
    with pytest.raises(InputError, match="has no sound"):
        decode(tmp_path / "film.mp4")


def test_joined_files_of_different_rates_are_read_to_the_end(tmp_path):
    parts = []
    for rate_hz in (44_100, 16_000):
        encoder = StreamEncoder("aac", rate_hz)
        parts += [encoder.encode(SPEECH.resampled(rate_hz).samples), encoder.finish()]
    (tmp_path / "joined.aac").write_bytes(b"".join(parts))
    assert decode(tmp_path / "joined.aac").duration_s == pytest.approx(4, abs=0.25)


def test_tags_in_a_legacy_encoding_do_no_harm(tmp_path):
    with FileEncoder(tmp_path / "a.wav", "wav", SPEECH.rate_hz, Tags("TITL")) as encoder:
        encoder.write(SPEECH.samples)
    (tmp_path / "a.wav").write_bytes((tmp_path / "a.wav").read_bytes().replace(b"TITL", "录音".encode("gbk")))
    assert decode(tmp_path / "a.wav").duration_s == 2


@pytest.mark.parametrize("format", ["wav", "flac", "mp3"])
def test_a_file_that_was_cut_off_gives_what_it_has(tmp_path, format):
    path = saved(tmp_path / "a", SPEECH, format)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    assert 1 < decode(path).duration_s < 1.7


@pytest.mark.parametrize("placeholder", [0, 2_000_000_000, 0xFFFFFFFF])
def test_a_wav_whose_recorder_never_wrote_its_length_is_read(tmp_path, placeholder):
    soundfile.write(tmp_path / "a.wav", SPEECH.samples, SPEECH.rate_hz)
    content = bytearray((tmp_path / "a.wav").read_bytes())
    content[4:8] = content[40:44] = placeholder.to_bytes(4, "little")
    (tmp_path / "a.wav").write_bytes(content)
    assert survey(tmp_path / "a.wav", Job()).duration_s == 2
    assert decode(tmp_path / "a.wav").duration_s == 2


def test_samples_that_are_not_numbers_become_silence(tmp_path):
    soundfile.write(tmp_path / "a.wav", [0.5, np.nan, np.inf, -0.5] * 100, 8_000, "FLOAT")
    assert decode(tmp_path / "a.wav").samples.tolist() == [0.5, 0, 0, -0.5] * 100


@pytest.mark.parametrize("content", [b"", b"Dear diary\n" * 500, b"RIFF\0\0\0\0WAVE", bytes(5_000)], ids=len)
@pytest.mark.parametrize("name", ["a.wav", "a.mp3", "a.m4a"])
def test_what_is_not_audio_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=name):
        decode(tmp_path / name)


def test_a_missing_file_and_a_folder_are_explained(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        decode(tmp_path / "absent.wav")
    with pytest.raises(InputError, match="is not a file"):
        decode(tmp_path)


@pytest.mark.parametrize(
    ("name", "playlist"),
    [
        ("a.wav", "ffconcat version 1.0\nfile neighbour.mp3\n"),
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nneighbour.mp3\n#EXT-X-ENDLIST\n"),
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nhttp://127.0.0.1:{port}/a.mp3\n#EXT-X-ENDLIST\n"),
    ],
    ids=["concat", "local playlist", "remote playlist"],
)
def test_a_playlist_opens_neither_another_file_nor_a_connection(tmp_path, monkeypatch, name, playlist):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "neighbour.mp3", SPEECH, "mp3")
    with socket.create_server(("127.0.0.1", 0)) as own_server:
        (tmp_path / name).write_text(playlist.format(port=own_server.getsockname()[1]))
        with pytest.raises(InputError, match="is not audio"):
            decode(tmp_path / name)
        own_server.setblocking(False)
        with pytest.raises(BlockingIOError):
            own_server.accept()


def test_more_than_fits_in_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "LONGEST_CLIP_S", 1)
    path = saved(tmp_path / "a.wav", SPEECH, "wav")
    with pytest.raises(InputError, match="shorter part"):
        decode(path)
    assert decode(path, 0.5, 1.5).duration_s == 1


def test_decoding_can_be_cancelled(tmp_path):
    job = Job()
    job.cancel()
    with pytest.raises(Cancelled):
        decode(saved(tmp_path / "a.wav", SPEECH, "wav"), job=job)


@pytest.fixture(scope="module")
def small_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    return [saved(folder / format, SPEECH.between(0, 0.3), format) for format in FILE_FORMATS]


@settings(max_examples=200)
@given(data=st.data())
def test_a_damaged_file_gives_sound_or_a_message(small_files, data):
    original = data.draw(st.sampled_from(small_files))
    content = bytearray(original.read_bytes())
    for offset, value in data.draw(st.lists(st.tuples(st.integers(-900, 200), st.integers(0, 255)), max_size=6)):
        content[offset] = value
    damaged = original.with_name("damaged")
    damaged.write_bytes(content)
    try:
        assert np.isfinite(decode(damaged).samples).all()
    except InputError as error:
        assert "damaged" in str(error)
