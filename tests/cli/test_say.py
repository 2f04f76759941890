import os
import signal
import sys
import threading

import psutil
import pytest

from hwamei.studio.core import Studio
from support.commands import wait_until
from support.decoded import decoded, is_same_sound, joined, sounding_spans_s
from support.speaking import speak
from support.virtual_audio import no_audio_devices, virtual_audio  # noqa: F401

pytestmark = pytest.mark.usefixtures("tone_engine")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")

TEXT = "One two. 你好。"
LONG_TEXT = "One two three four. " * 300
FILM = (
    "1\n00:00:01,000 --> 00:00:02,000\nOne two\n\n"
    "2\n00:00:03,000 --> 00:00:03,200\nFar too many words to say in so short a time\n"
)
WORD_BYTES = 9600  # One word of the tone engine as raw samples.


def test_a_file_is_written_in_silence_and_replaced_when_run_again(run, tmp_path):
    run("say", "Something else.", "-o", "out.wav")
    outcome = run("say", TEXT, "-o", "out.wav", "--voice", "哼", "--speed", "1.5", "--seed", "3")

    assert (outcome.status, outcome.out, outcome.err) == (0, "", "")
    studio = Studio()
    assert is_same_sound(
        decoded(tmp_path / "out.wav"), joined(speak(studio, TEXT, studio.voices.find("哼"), speed=1.5))
    )


def test_options_reach_the_engine_as_numbers(run, tone_engine, monkeypatch):
    options, speak = [], tone_engine.speak
    monkeypatch.setattr(tone_engine, "speak", lambda *given: options.append(given[2].options) or speak(*given))
    run("say", "Hello.", "-o", "out.wav", "--engine", "tone", "--option", "steps=8")
    assert options == [{"steps": 8}]


@pytest.mark.parametrize("name", [None, "pcm", "flac"])
def test_standard_output_carries_only_the_audio(run, name):
    outcome = run("say", f"{TEXT} привет", "-o", "-", *(["--format", name] if name else []))
    assert is_same_sound(decoded(outcome.raw, name), joined(speak(Studio(), f"{TEXT} привет")))
    assert "привет" in outcome.err


@pytest.mark.parametrize("output", ["dub.wav", "-"])
def test_a_subtitle_file_is_dubbed_and_its_misfits_are_listed(run, tmp_path, output):
    (tmp_path / "film.srt").write_text(FILM, "utf-16")
    outcome = run("say", "-f", "film.srt", "-o", output)

    starts_s = [start for start, _ in sounding_spans_s(decoded(outcome.raw or tmp_path / output))]
    assert starts_s == pytest.approx([1, 2], abs=0.01)
    assert (outcome.status, len(outcome.err.splitlines())) == (0, 1)
    assert "Cue 2 at 0:03 is 0.37 s too long" in outcome.err


def test_chapters_are_listed(run, tmp_path):
    (tmp_path / "book.txt").write_text("第一章 春\n花开了。\n第二章 秋\n叶落了。\n", "gb18030")
    outcome = run("say", "-f", "book.txt", "-o", "book.mp3", "--chapters")
    assert outcome.out.replace(os.sep, "/").splitlines() == ["book/01 第一章 春.mp3", "book/02 第二章 秋.mp3"]


def test_the_input_file_is_never_replaced(run, tmp_path):
    (tmp_path / "film.srt").write_text(FILM)
    (tmp_path / "notes.txt").write_text(TEXT, "utf-8")
    (tmp_path / "notes.wav").hardlink_to(tmp_path / "notes.txt")
    assert run("say", "-f", "film.srt", "-o", "./film.wav", "--subtitles", "srt").fails_with("file being read")
    assert run("say", "-f", "notes.txt", "-o", tmp_path / "notes.wav").fails_with("file being read")
    assert (tmp_path / "film.srt").read_text() == FILM


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["", "-o", "out.wav"], "nothing to say"),
        (["", "-o", "-"], "nothing to say"),
        (["-f", "missing.txt", "-o", "out.wav"], "missing.txt"),
        (["-f", ".", "-o", "out.wav"], "Cannot read"),
        (["Hi", "-o", "out.txt"], ".mp3"),
        (["Hi", "-o", ""], ".mp3"),
        (["Hi", "-o", "no/out.wav"], "folder exists"),
        (["Hi", "-o", "out.wav", "--voice", "No\nbody"], "No body"),
        (["Hi", "-o", "out.wav", "--engine", "nothing"], "no engine"),
        (["Hi", "-o", "out.wav", "--option", "steps=99"], "1 to 16"),
        (["Hi", "-o", "out.wav", "--option", "colour=red"], "It has: steps"),
        (["Hi", "-o", "out.wav", "--option", "steps"], "NAME=VALUE"),
        (["Hi", "-o", "out.wav", "--speed", "nan"], "0.25 to 4"),
        (["Hi", "-o", "out.wav", "--seed", "-1"], "seed must be"),
        (["Hi", "-o", "out.wav", "--format", "mp3"], "--format is for"),
        (["Hi", "--subtitles", "srt"], "-o"),
        (["Hi", "-o", "-", "--chapters"], "-o"),
        (["Hi", "-f", "a.txt"], "not allowed"),
        (["Now explode.", "-o", "out.wav"], "Now explode."),
        ([], "required"),
    ],
)
def test_a_failure_is_one_line_and_leaves_no_file(run, tmp_path, arguments, words):
    assert run("say", *arguments).fails_with(words)
    assert not list(tmp_path.iterdir())


def test_without_a_file_it_plays(run, virtual_audio):  # noqa: F811
    with virtual_audio.capture() as heard:
        assert run("say", "One two three four five.").status == 0
    spans = sounding_spans_s(heard.sound(), longest_gap_s=1)
    assert spans[-1][1] - spans[0][0] > 0.8


def test_with_no_speaker_it_says_so(run, no_audio_devices):  # noqa: F811
    assert run("say", "Hello.").fails_with("No speaker")


def test_standard_input_is_spoken_as_it_arrives(spawn):
    process = spawn("say", "-", "-o", "-", "--format", "pcm")
    for arriving in ["One two three. Fo", "ur and no full stop\n"]:
        process.stdin.write(arriving.encode())
        process.stdin.flush()
        assert len(process.stdout.read(3 * WORD_BYTES)) == 3 * WORD_BYTES
    process.stdin.close()
    process.stdout.read()
    assert (process.wait(), process.stderr.read()) == (0, b"")


@posix_only
def test_named_pipes_work_at_both_ends_and_stay_pipes(run, tmp_path):
    text, audio, heard = tmp_path / "text", tmp_path / "audio.pcm", []
    os.mkfifo(text)
    os.mkfifo(audio)

    def talk():
        with text.open("wb", buffering=0) as writer:
            writer.write(b"One two. Three ")
            with audio.open("rb") as reader:
                heard.append(reader.read(2 * WORD_BYTES))
                writer.write(b"four.")
                writer.close()
                heard.append(reader.read())

    partner = threading.Thread(target=talk, daemon=True)
    partner.start()
    assert run("say", "-f", text, "-o", audio).status == 0
    partner.join()
    assert is_same_sound(decoded(b"".join(heard), "pcm"), joined(speak(Studio(), "One two. Three four.")))
    assert audio.is_fifo()


def test_a_closed_pipe_ends_it_quietly(spawn):
    process = spawn("say", LONG_TEXT, "-o", "-")
    process.stdout.read(100)
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (141, b"")


@posix_only
@pytest.mark.parametrize(
    ("number", "text"), [(signal.SIGINT, "On forever."), (signal.SIGTERM, "-")], ids=["busy", "idle"]
)
def test_an_interruption_leaves_the_old_file_and_nothing_else(spawn, tmp_path, number, text):
    old = tmp_path / "out.mp3"
    old.write_text("old")
    process = spawn("say", text, "-o", old, "--force")
    wait_until(lambda: any(tmp_path.glob("*.part")))
    # Past its imports: interrupted in one, Python itself may leave a file open, and warn of that.
    wait_until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING)
    process.send_signal(number)
    assert (process.wait(), process.stderr.read()) == (130, b"")
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(old, "old")]


@posix_only
def test_a_terminal_gets_a_progress_bar_and_no_audio(run, monkeypatch):
    import pty
    import termios

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with open(terminal, "w") as stream, monkeypatch.context() as patch:  # noqa: PTH123
        patch.setattr(sys, "stderr", stream)
        patch.setattr(sys, "stdout", stream)
        assert run("say", TEXT, "-o", "out.wav").status == 0
        assert run("say", TEXT, "-o", "-").status == 1
        shown = b""
        while b"noise" not in shown:
            shown += os.read(screen, 10_000)
    os.close(screen)
    assert b"Exporting   0%|" in shown
    assert b"RIFF" not in shown
