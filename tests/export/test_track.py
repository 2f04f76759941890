import errno
import os
import sys
import tracemalloc
from pathlib import Path

import av
import pytest

from hwamei.audio.files.encode import FILE_FORMATS
from hwamei.errors import Cancelled, EngineError, InputError, StorageError
from hwamei.export.request import OutputExistsError
from hwamei.job import Job
from support.decoded import decoded, is_same_sound, joined
from support.speaking import speak

TEXT = "One two three. 你好，世界。Four five."
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@pytest.mark.parametrize("suffix", [*FILE_FORMATS, "MP3"])
def test_every_format_holds_all_the_speech_and_says_that_it_is_synthetic(run_export, studio, tmp_path, suffix):
    (path,) = run_export(TEXT, f"语音 1.{suffix}").files

    assert list(tmp_path.iterdir()) == [path]
    assert decoded(path).duration_s == pytest.approx(joined(speak(studio, TEXT)).duration_s, abs=0.05)
    with av.open(str(path)) as container:
        assert "Synthetic speech" in str({**container.metadata, **container.streams[0].metadata})


def test_speed_and_voice_reach_the_engine(run_export, studio):
    voice = studio.voices.find("哼")
    (path,) = run_export("72", voice=voice, speed=2).files
    assert is_same_sound(decoded(path), joined(speak(studio, "72", voice, speed=2)))


@pytest.mark.parametrize("in_the_way", ["out.wav", "out.srt", "out.words.json"])
def test_no_file_is_replaced_without_leave(run_export, tone_engine, tmp_path, in_the_way):
    (tmp_path / in_the_way).write_text("mine")
    with pytest.raises(OutputExistsError, match=in_the_way):
        run_export(TEXT, subtitles="srt", word_times=True)
    assert not tone_engine.sentences

    run_export(TEXT, subtitles="srt", word_times=True, overwrite=True)
    assert (tmp_path / in_the_way).read_bytes() != b"mine"


def test_the_source_is_never_replaced(run_export, tmp_path):
    source = tmp_path / "film.srt"
    source.write_text("mine")
    with pytest.raises(InputError, match="file being read"):
        run_export(TEXT, "film.wav", subtitles="srt", overwrite=True, source=source)
    assert source.read_text() == "mine"


@pytest.mark.parametrize(
    ("text", "error"),
    [("Fine so far. Now explode.", EngineError), ("Fine. Then garbage.", EngineError), (" ", InputError)],
)
def test_a_failure_leaves_the_old_files(run_export, tmp_path, text, error):
    before = {path: path.read_bytes() for path in run_export(TEXT, subtitles="vtt").files}
    with pytest.raises(error):
        run_export(text, subtitles="vtt", overwrite=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("tag", ["[[pause forever]]", "[[voice Nobody]]"])
def test_a_bad_tag_at_the_end_is_found_before_any_speech(run_export, tone_engine, tag):
    with pytest.raises(InputError, match=tag.split()[1].strip("]")):
        run_export(f"A long story. {tag} The end.")
    assert not tone_engine.sentences


def test_progress_climbs_to_the_total(run_export):
    reports = []
    run_export(TEXT * 3, job=Job(reports.append))
    done = [report.done for report in reports if str(report.stage) == "Exporting"]
    assert done == sorted(done)
    assert len(set(done)) > 6
    assert (done[0], done[-1], reports[-1].total) == (0, len(TEXT) * 3, len(TEXT) * 3)


def test_cancel_stops_the_engine_and_leaves_nothing(run_export, tone_engine, tmp_path):
    job = Job(lambda progress: progress.done > 20 and job.cancel())
    with pytest.raises(Cancelled):
        run_export("One two three. " * 50, job=job, subtitles="srt")
    assert len(tone_engine.sentences) < 5
    assert not list(tmp_path.iterdir())


@posix_only
@pytest.mark.parametrize("suffix", FILE_FORMATS)
def test_a_disk_that_fills_up_names_the_file_and_keeps_the_old_one(run_export, tmp_path, suffix, capfd):
    import resource

    target = tmp_path / f"out.{suffix}"
    target.write_text("old")
    run_export("Load.", "first.wav").files[0].unlink()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    # The kernel now refuses to let any file grow past 20 kB.
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(StorageError) as failure:
            run_export("One two three four. " * 30, target.name, overwrite=True, subtitles="srt")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert str(target) in str(failure.value)
    assert capfd.readouterr().err == ""
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(target, "old")]


def test_a_folder_that_cannot_be_written_is_reported_before_any_speech(run_export, tone_engine, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    tmp_path.chmod(0o555)
    if os.access(tmp_path, os.W_OK):  # No mode stops the administrator.
        monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(StorageError, match=r"out\.wav: Permission denied"):
        run_export(TEXT, subtitles="srt")
    assert not tone_engine.sentences


@pytest.mark.parametrize(
    ("name", "words"),
    [("out.xyz", ".flac"), ("out", ".mp3"), ("missing/out.wav", "folder exists"), ("x" * 300 + ".wav", "Cannot write")],
)
def test_an_unusable_name_is_explained(run_export, name, words):
    with pytest.raises((InputError, StorageError), match=words):
        run_export(TEXT, name)


def test_a_folder_is_never_replaced(run_export, tmp_path):
    (tmp_path / "out.wav").mkdir()
    with pytest.raises(InputError, match="folder"):
        run_export(TEXT, overwrite=True)


@posix_only
def test_a_link_stays_a_link_and_a_private_file_stays_private(run_export, tmp_path):
    real = tmp_path / "real.wav"
    real.touch(0o600)
    (tmp_path / "out.wav").symlink_to(real)
    run_export(TEXT, overwrite=True)
    assert (tmp_path / "out.wav").is_symlink()
    assert decoded(real).duration_s > 1
    assert real.stat().st_mode & 0o777 == 0o600


def test_long_speech_is_never_held_whole(run_export):
    run_export("Load.", "first.wav")
    tracemalloc.start()
    try:
        (path, *_) = run_export("One two. [[pause 5s]] " * 60, subtitles="srt", word_times=True).files
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < path.stat().st_size / 4


def test_a_refused_rename_keeps_the_sound_and_its_subtitles_under_another_name(
    run_export, studio, tmp_path, monkeypatch
):
    def refuse_while_playing(source, target):
        if target.name == "out.wav":
            raise PermissionError(errno.EACCES, "Access is denied")
        source.replace(target)

    for name in ("out.wav", "out (2).srt"):
        (tmp_path / name).write_text("old")
    monkeypatch.setattr("hwamei.system.storage.rename", refuse_while_playing)
    with pytest.raises(StorageError, match=r"kept as .*out \(3\)\.wav"):
        run_export(TEXT, overwrite=True, subtitles="srt")

    assert {path.name for path in tmp_path.iterdir()} == {"out.wav", "out (2).srt", "out (3).wav", "out (3).srt"}
    assert (tmp_path / "out.wav").read_text() == "old"
    assert is_same_sound(decoded(tmp_path / "out (3).wav"), joined(speak(studio, TEXT)))
