"""Without --force, an export replaces only an empty file, or what Hwamei made and nobody has altered."""

import hashlib
import json
import shutil
from pathlib import Path

import av
import pytest

import hwamei
from hwamei.audio.files.formats import FILE_FORMATS
from hwamei.errors import StorageError
from hwamei.export.replacing import is_replaceable
from hwamei.export.request import OutputExistsError
from hwamei.job import Job
from support.books import opened
from support.commands import run  # noqa: F401
from support.decoded import decoded

RELEASED = Path(__file__).parents[1] / "fixtures" / "export-v1"
BESIDE = ("--subtitles", "srt", "--word-times")


@pytest.mark.parametrize("name", [*(f"me.{suffix}" for suffix in FILE_FORMATS), "me.srt", "me.words.json"])
def test_a_command_can_be_repeated_until_one_of_its_files_is_altered(run, tone_engine, tmp_path, name):  # noqa: F811
    path = tmp_path / name
    arguments = ("-o", name if path.suffix[1:] in FILE_FORMATS else "me.wav", *BESIDE)
    path.touch()
    assert [run("say", text, *arguments).status for text in ("One.", "Two.")] == [0, 0]

    path.write_bytes(altered := path.read_bytes() + b"\n")
    tone_engine.sentences.clear()
    assert run("say", "Three.", *arguments).fails_with(name)
    assert (path.read_bytes(), tone_engine.sentences) == (altered, [])

    assert run("say", "Three.", *arguments, "--force").status == 0
    assert path.read_bytes() != altered


def test_python_spares_the_users_file_unless_forced(tone_engine, tmp_path):
    (path := tmp_path / "me.wav").write_text("mine")
    with pytest.raises(hwamei.HwameiError, match=r"me\.wav.*force=True"):
        hwamei.save(hwamei.speak("One."), path)
    assert (path.read_text(), tone_engine.sentences) == ("mine", [])
    hwamei.save(hwamei.speak("One."), path, force=True)
    hwamei.save(hwamei.speak("One two three."), path)
    assert decoded(path).duration_s > 0


@pytest.mark.parametrize("suffix", FILE_FORMATS)
def test_a_file_of_the_first_release_is_known_until_another_program_saves_it(tmp_path, suffix):
    released, copy = RELEASED / f"speech.{suffix}", tmp_path / f"speech.{suffix}"
    assert is_replaceable(released)
    with av.open(str(released)) as source, av.open(str(copy), "w") as edited:
        edited.metadata.update(source.metadata | source.streams[0].metadata)
        stream = edited.add_stream_from_template(source.streams[0])
        for packet in (packet for packet in source.demux() if packet.size):
            packet.stream = stream
            edited.mux(packet)
    assert not is_replaceable(copy)


def test_chapters_of_the_first_release_are_known_by_their_hashes(tmp_path):
    sound, subtitles = Path(shutil.copy(RELEASED / "speech.mp3", tmp_path)), tmp_path / "speech.srt"
    subtitles.write_text("1")
    hashes = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in (sound, subtitles)}
    stored = {"format": 1, "chapters": {sound.name: {"files": hashes}}}
    (tmp_path / ".hwamei-chapters.json").write_text(json.dumps(stored))
    assert is_replaceable(sound)
    assert is_replaceable(subtitles)
    sound.write_bytes(sound.read_bytes()[:-1])
    assert not is_replaceable(sound)


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize(
    ("name", "by_chapter", "arrival", "kept"),
    [
        ("out.wav", False, "out.srt", "out (2).wav"),
        ("out.m4b", False, "out.m4b", "out (2).m4b"),
        ("out.wav", True, "out/02 B.wav", "out/02 B (2).wav"),
    ],
)
def test_a_file_that_appears_meanwhile_is_kept_and_so_is_the_speech(
    run_export, tmp_path, name, by_chapter, arrival, kept, overwrite
):
    path, document = tmp_path / arrival, opened(tmp_path, "a.md", "# A\n\nOne.\n\n# B\n\nTwo.")[0]
    job = Job(lambda progress: str(progress.stage) == "Exporting" and not path.exists() and path.write_text("mine"))
    with pytest.raises(StorageError, match="written during the export"):
        run_export(document, name, job, subtitles="srt", by_chapter=by_chapter, overwrite=overwrite)
    assert path.read_text() == "mine"
    assert decoded(tmp_path / kept).duration_s > 0


def test_a_front_end_that_asks_names_every_file_and_replaces_only_those_agreed_to(run_export, tmp_path):
    run_export("One.", subtitles="srt")
    choices = {"subtitles": "srt", "word_times": True}
    with pytest.raises(OutputExistsError, match=r"out\.wav, out\.srt") as asked:
        run_export("Two.", confirmed=frozenset(), **choices)
    (tmp_path / "out.words.json").write_text("mine")
    with pytest.raises(OutputExistsError, match=r"out\.words\.json") as again:
        run_export("Two.", confirmed=asked.value.paths, **choices)
    run_export("Two.", confirmed=again.value.paths, **choices)
    assert "Two." in (tmp_path / "out.words.json").read_text()
