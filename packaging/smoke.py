"""Does the main job with an installed or frozen Hwamei, in the current folder, and checks the results.

    python3 packaging/smoke.py [--short | --quick] [--window [--splash] [--sound]] [--install] [--other-account]
        -- PROGRAM [ARGUMENTS]

Add a step here for every feature that brings its own data or libraries.
"""

import argparse
import array
import contextlib
import ctypes
import io
import json
import math
import os
import re
import secrets
import socket
import subprocess
import sys
import time
import urllib.request
import wave
from collections.abc import Iterator, Sequence
from pathlib import Path

REFERENCE_TEXT = "Each morning the thrush sings by my window, and every evening it tries a new song that it heard."
VOICE = "小雨 Rain"
SPLASH_TITLE = "Starting Hwamei"
FORMAT_MARKS = {"wav": b"WAVE", "flac": b"fLaC", "mp3": b"ID3", "opus": b"OggS", "m4a": b"ftyp"}
TIMEOUT_S = 600
ONE_PIXEL_GIF = b"GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"
PDF = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 400 400] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 46>> stream
BT /F 12 Tf 50 200 Td (A short paper.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
"""


class Program:
    def __init__(self, command: Sequence[str]) -> None:
        self.command = list(command)
        self.environment = {**os.environ, "HWAMEI_HOME": "home", "PYTHONWARNINGS": "default"}

    def run(self, *arguments: str) -> str:
        started_s = time.monotonic()
        result = subprocess.run(
            [*self.command, *arguments], env=self.environment, capture_output=True, encoding="utf-8", timeout=TIMEOUT_S
        )
        print(f"{time.monotonic() - started_s:5.1f} s  hwamei {' '.join(arguments)[:80]}", flush=True)
        expect(result.returncode == 0, f"it ended with status {result.returncode}:\n{result.stdout}{result.stderr}")
        expect("[PYI-" not in result.stderr, f"the bootloader complained:\n{result.stderr}")
        expect("Warning: " not in result.stderr, f"Python warned:\n{result.stderr}")
        return result.stdout

    @contextlib.contextmanager
    def running(self, *arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
        """With no streams to write to, as when it is opened from a desktop."""
        quiet = subprocess.DEVNULL if os.name == "posix" else None
        process = subprocess.Popen([*self.command, *arguments], env=self.environment, stdout=quiet)
        try:
            yield process
        finally:
            if sys.platform == "win32":
                # The single file is two processes, and Windows passes no signal from one to the other.
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
            process.terminate()
            process.wait(TIMEOUT_S)


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {otherwise}")


def expect_speech(content: bytes, least_s: float) -> None:
    with wave.open(io.BytesIO(content)) as sound:
        samples = array.array("h", sound.readframes(sound.getnframes()))
        duration_s = len(samples) / sound.getframerate()
    expect(least_s < duration_s < 4 * least_s, f"the speech lasts {duration_s:.1f} s")
    level = math.sqrt(sum(sample * sample for sample in samples) / len(samples)) / 32768
    expect(0.01 < level < 0.4, f"the speech has an RMS level of {level:.3f}")


def clone_and_speak(program: Program, recognise: bool) -> None:
    program.run("say", REFERENCE_TEXT, "-o", "录音 take.m4a")
    program.run("clone", "录音 take.m4a", "--name", VOICE, *([] if recognise else ["--transcript", REFERENCE_TEXT]))
    [stored] = Path("home", "voices").glob("*/voice.json")
    expect("window" in json.loads(stored.read_bytes())["transcript"], "the recording was not recognised")
    # No dictionary has the name, so it needs espeak-ng.
    program.run("say", "Zorblatt sang 3 songs. 我们去银行。", "--voice", VOICE, "-o", "mixed.wav")
    expect_speech(Path("mixed.wav").read_bytes(), 2)


def speak_in_every_format(program: Program) -> None:
    for suffix, mark in FORMAT_MARKS.items():
        program.run("say", "This is saved.", "--voice", VOICE, "-o", f"saved.{suffix}")
        content = Path(f"saved.{suffix}").read_bytes()
        expect(mark in content[:12] and b"Synthetic speech" in content, f"saved.{suffix} is not in its format")
        expect(len(content) > 4_000, f"saved.{suffix} is not whole")


def read_and_export(program: Program) -> None:
    [sentence] = json.loads(program.run("read", "银行有2个人", "--json"))
    expect(sentence["pinyin"][:4] == ["yin2", "hang2", "you3", "liang3"], f"it reads {sentence['pinyin']}")
    program.run("say", "今天天气很好，我们出去走走。", "--voice", VOICE, "-o", "chinese.wav", "--subtitles", "srt")
    expect_speech(Path("chinese.wav").read_bytes(), 1.5)
    expect("天气" in Path("chinese.srt").read_text("utf-8"), "the subtitles lack the text")
    Path("cover.gif").write_bytes(ONE_PIXEL_GIF)
    book = ("-o", "book.m4b", "--cover", "cover.gif", "--loudness", "-16")
    program.run("say", "今天天气很好，我们出去走走。", "--voice", VOICE, *book)
    expect(all(box in Path("book.m4b").read_bytes() for box in (b"chpl", b"covr")), "the book lacks its marks or cover")
    findings = program.run("doctor")
    expect("portaudio" not in findings.lower(), f"PortAudio does not load:\n{findings}")


def keep_documents(program: Program) -> None:
    """Each kind needs another library, and most are read by a second process."""
    words = "今天天气很好，我们一起去公园散步。"
    files = {
        "old.txt": words.encode("gb18030"),
        "notes.md": f"# {words}".encode(),
        "page.html": f"<p>{words}</p>".encode(),
        "paper.pdf": PDF,
    }
    for name, content in files.items():
        Path(name).write_bytes(content)
        text = program.run("documents", "text", program.run("documents", "add", name).strip())
        expect(words in text or "A short paper" in text, f"{name} is read as {text!r}")


def serve(program: Program, needs_key: bool) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    body = json.dumps({"model": "tts-1", "input": "Hello from the server.", "voice": VOICE, "response_format": "wav"})
    request = urllib.request.Request(
        f"http://127.0.0.1:{port}/v1/audio/speech", body.encode(), {"Content-Type": "application/json"}
    )
    key = ["--api-key", secrets.token_hex()] if needs_key else []
    if key:
        request.add_header("Authorization", f"Bearer {key[1]}")
    with program.running("serve", "--port", str(port), *key) as server:
        for _ in range(TIMEOUT_S):
            expect(server.poll() is None, "the server ended")
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
                break
            time.sleep(0.5)
        without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with without_proxy.open(request, timeout=TIMEOUT_S) as response:
            expect_speech(response.read(), 0.8)
    print("         the server spoke", flush=True)


def visible_titles() -> list[str]:
    if sys.platform == "win32":
        user32, title, titles, window = ctypes.windll.user32, ctypes.create_unicode_buffer(256), [], 0
        while window := user32.FindWindowExW(None, window, None, None):
            if user32.IsWindowVisible(window) and user32.GetWindowTextW(window, title, len(title)):
                titles.append(title.value)
        return [title for title in titles if re.fullmatch("(Starting )?(Hwamei|画眉).{0,5}", title)]
    command = ["xdotool", "search", "--onlyvisible", "--name", "Hwamei|画眉", "getwindowname", "%@"]
    return subprocess.run(command, capture_output=True, encoding="utf-8").stdout.splitlines()


def talk_and_record(program: Program) -> None:
    """Talk speaks a line that outlasts a slow start of the recording, from which a voice is then made."""
    program.run("talk", "say", " ".join([REFERENCE_TEXT] * 20))
    voice_id = program.run("clone", "--record", "--name", "Overheard", "--language", "en").strip()
    program.run("talk", "stop")
    [voice] = [voice for voice in json.loads(program.run("voices", "--json")) if voice["id"] == voice_id]
    expect("sings by my window" in voice["transcript"].lower(), f"the microphone heard {voice['transcript']!r}")


def open_window(program: Program, has_splash: bool, has_sound: bool) -> None:
    """Watches the windows. On macOS it can only see that the program keeps running."""
    started_s = time.monotonic()
    with program.running() as window:
        if sys.platform != "darwin":
            seen_s: dict[str, float] = {}
            while not (titles := visible_titles()) or SPLASH_TITLE in titles:
                seen_s = dict.fromkeys(titles, time.monotonic() - started_s) | seen_s
                expect(window.poll() is None and time.monotonic() - started_s < TIMEOUT_S, "no window opened")
                time.sleep(0.05)
            seen_s = dict.fromkeys(titles, time.monotonic() - started_s) | seen_s
            for title, after_s in sorted(seen_s.items(), key=lambda item: item[1]):
                print(f"{after_s:5.1f} s  the window “{title}” showed", flush=True)
            if sys.platform == "linux":
                expect((SPLASH_TITLE in seen_s) == has_splash, "the splash screen is missing, or should be")
        time.sleep(40 if sys.platform == "darwin" else 10)
        if has_sound:
            talk_and_record(program)
        expect(window.poll() is None, "the window closed by itself")
    logs = "".join(log.read_text("utf-8") for log in Path("home").rglob("*.log"))
    expect(not logs.strip(), f"the window logged an error:\n{logs}")


def expect_no_splash(program: Program) -> None:
    with program.running("--version") as command:
        while command.poll() is None:
            expect(not visible_titles(), "the command line showed a splash screen")
            time.sleep(0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--short", action="store_true", help="only clone, with a transcript, and speak once")
    parser.add_argument("--quick", action="store_true", help="only clone, with a transcript, and speak in each format")
    parser.add_argument("--window", action="store_true", help="open the window too; Linux needs X11 and xdotool")
    parser.add_argument("--splash", action="store_true", help="on Linux, a splash screen must come before the window")
    parser.add_argument("--sound", action="store_true", help="record what Talk says; see loopback.sh")
    parser.add_argument("--install", action="store_true", help="the program is the single file: install and remove it")
    parser.add_argument("--other-account", action="store_true", help="the program runs as another user")
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    expect(not Path("home").exists(), "run this in a folder that it has not run in before")
    program, is_whole = Program(arguments.command), not (arguments.short or arguments.quick)
    expect(program.run("--version").startswith("hwamei "), "it does not know its version")
    clone_and_speak(program, recognise=is_whole)
    if not arguments.short:
        speak_in_every_format(program)
    if is_whole:
        read_and_export(program)
        keep_documents(program)
        serve(program, arguments.other_account)
    if arguments.window:
        if sys.platform == "linux":
            expect_no_splash(program)
        open_window(program, arguments.splash, arguments.sound)
    if arguments.install:
        from smoke_install import install_and_remove

        install_and_remove(program)
    print("The main job works.")


if __name__ == "__main__":
    main()
