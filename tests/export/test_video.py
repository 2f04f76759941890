import av
import numpy as np
import pytest

from hwamei.documents.formats.subtitles import parse_subtitles
from hwamei.errors import Cancelled, InputError
from hwamei.job import Job
from support.commands import run  # noqa: F401
from support.decoded import decoded, sounding_spans_s
from support.media import FILM_TONE_HZ, frames_of, level_db, measured_lufs, write_film

SUBTITLES = "1\n00:00:02,000 --> 00:00:03,000\nOne two\n\n2\n00:00:03,400 --> 00:00:04,000\n♪\n"
CUES = parse_subtitles(SUBTITLES)
SPEECH_HZ = 220


@pytest.mark.parametrize(
    ("name", "suffix", "shape"),
    [
        ("a.mp4", "mp4", {"sound_from_s": None}),
        ("a.mov", "mov", {"rotation": 90}),
        ("a.mkv", "mp4", {"start_s": 100}),
        ("a.ts", "mkv", {"start_s": 2}),
        ("a.webm", "webm", {}),
    ],
)
def test_the_picture_is_copied_and_the_speech_replaces_the_sound(run_export, tmp_path, name, suffix, shape):
    film = write_film(tmp_path / name, **shape)
    (path,) = run_export(CUES, f"dubbed.{suffix}", video=film).files

    (frames, times_s), (own_frames, own_times_s) = frames_of(path), frames_of(film)
    assert frames == own_frames
    assert frames[0][1] == shape.get("rotation", 0)
    assert times_s == pytest.approx(own_times_s, abs=0.03)
    assert sounding_spans_s(decoded(path)) == [pytest.approx((2, 2.4), abs=0.03)]
    assert decoded(path).duration_s == pytest.approx(4, abs=0.1)
    with av.open(str(path)) as dubbed:
        assert "Synthetic speech" in str(dubbed.metadata)
        assert len(dubbed.streams) == 2
        if suffix != "mkv":  # Which does not store when a frame is decoded.
            decoding_s = [float(packet.dts * packet.time_base) for packet in dubbed.demux(video=0) if packet.size]
            assert np.diff(decoding_s) == pytest.approx(0.1, abs=0.002)


def test_the_original_is_lowered_for_the_whole_of_a_spoken_cue_and_stays_in_time(run_export, tmp_path):
    film = write_film(tmp_path / "a.mkv", start_s=10, sound_from_s=1)
    clip = decoded(run_export(CUES, "dubbed.mp4", video=film, lowers_original=True).files[0])

    assert sounding_spans_s(clip)[0][0] == pytest.approx(1, abs=0.03)
    own_db = level_db(decoded(film), FILM_TONE_HZ, 1, 2)
    levels_db = [level_db(clip, FILM_TONE_HZ, start_s, start_s + 0.3) - own_db for start_s in (1.3, 2.05, 2.6, 3.5)]
    assert levels_db == pytest.approx([0, -15, -15, 0], abs=1)
    assert level_db(clip, SPEECH_HZ, 2.05, 2.35) > own_db - 1


@pytest.mark.parametrize("sound_from_s", [0, None])
def test_the_whole_mix_has_the_loudness(run_export, tmp_path, sound_from_s):
    film = write_film(tmp_path / "a.mp4", sound_from_s=sound_from_s)
    (path,) = run_export(CUES, "dubbed.mp4", video=film, lowers_original=True, loudness_lufs=-23).files
    assert measured_lufs(path) == pytest.approx(-23, abs=0.3)


def test_speech_that_outlasts_the_picture_is_kept_whole_and_reported(run_export, tmp_path):
    notices, film = [], write_film(tmp_path / "a.mp4", duration_s=1)
    (path,) = run_export("one " * 10, "dubbed.mp4", Job(on_notice=notices.append), video=film).files
    assert sounding_spans_s(decoded(path)) == [pytest.approx((0, 2), abs=0.03)]
    assert list(map(str, notices)) == ["The speech goes on for 1.0 s after the picture ends."]


def test_what_cannot_be_dubbed_is_refused_before_any_speech(run_export, tone_engine, tmp_path):
    film, song = write_film(tmp_path / "a.mp4", duration_s=1), run_export("La.", "song.m4a").files[0]
    (tmp_path / "cut.mp4").write_bytes(film.read_bytes()[:600])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    tone_engine.sentences.clear()
    for source, name, words in [
        (film, "a.mp4", "video being dubbed"),
        (film, "b.webm", r"one of: \.mp4, \.m4v, \.mov, \.mkv"),
        (film, "b.wav", r"End it with one of: \.mp4"),
        (song, "b.mp4", "not a video"),
        (tmp_path / "cut.mp4", "b.mp4", "damaged"),
        (tmp_path / "absent.mp4", "b.mp4", "Cannot read"),
    ]:
        with pytest.raises(InputError, match=words):
            run_export(CUES, name, video=source, overwrite=True)
    assert not tone_engine.sentences
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_cancelling_while_the_video_is_written_leaves_nothing(run_export, tmp_path):
    film = write_film(tmp_path / "a.mp4")
    job = Job(lambda progress: str(progress.stage) == "Writing the video" and progress.done and job.cancel())
    with pytest.raises(Cancelled):
        run_export(CUES, "dubbed.mp4", job, video=film, lowers_original=True)
    assert list(tmp_path.iterdir()) == [film]


def test_the_command_dubs_and_explains_flags_that_do_not_go_together(run, tone_engine, tmp_path):  # noqa: F811
    (tmp_path / "film.srt").write_text(SUBTITLES, "utf-8")
    dub = ("say", "-f", "film.srt", "--video", write_film(tmp_path / "film.mp4"))
    assert run(*dub, "-o", "b.mp4", "--original-sound", "lower", "--subtitles", "vtt", "--caption-width", 4).status == 0
    assert level_db(decoded(tmp_path / "b.mp4"), FILM_TONE_HZ, 0.5, 1) > -15
    assert "00:00:02.200 --> 00:00:02.400\ntwo" in (tmp_path / "b.vtt").read_text("utf-8")
    assert run(*dub).fails_with("--video is for saving a file")
    assert run(*dub, "-o", "c.mp4", "--chapters").fails_with("not allowed")
    assert run(*dub[:3], "-o", "c.mp4").fails_with("--video")
    assert run("say", "Hi.", "-o", "c.wav", "--caption-width", 20).fails_with("--subtitles")
    assert run("say", "Hi.", "-o", "c.wav", "--loudness", 16).fails_with("from -36 to -12")
