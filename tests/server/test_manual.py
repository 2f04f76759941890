import os
import shlex
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from hwamei.voices.voice import VoiceSettings
from support.commands import wait_until
from support.decoded import decoded
from support.manual import code_blocks, write_example_files

DOCUMENTED_URL = "http://127.0.0.1:8880"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    write_example_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_the_python_example(served, tmp_path):
    exec(code_blocks("server.md", "python")[0].replace(DOCUMENTED_URL, served.server.url), {})
    assert decoded(tmp_path / "hello.mp3").duration_s > 0.4


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_curl_examples(served, tmp_path):
    for line in code_blocks("server.md", "sh")[0].splitlines():
        subprocess.run(shlex.split(line.replace(DOCUMENTED_URL, served.server.url)), check=True)
    assert decoded(tmp_path / "works.mp3").duration_s > 0.4
    assert not served.studio.voices.scan().voices


def is_listening(path):
    """The file of a socket is there a moment before it takes calls."""
    with socket.socket(socket.AF_UNIX) as line:
        return line.connect_ex(str(path)) == 0


@pytest.mark.skipif(
    not all(map(shutil.which, ["speech-dispatcher", "spd-say", "curl", "jq"])), reason="needs speech-dispatcher"
)
@pytest.mark.parametrize("language", ["en-GB", "zh-CN", "C"])
def test_the_desktop_speaks_through_speech_dispatcher(served, tone_engine, tmp_path, language):
    served.studio.voices.design("Me", VoiceSettings(blend={"tone_zh": 1}), "zh")
    module, settings = code_blocks("server.md", "conf")
    (tmp_path / "modules").mkdir()
    (tmp_path / "modules/hwamei.conf").write_text(module.replace(DOCUMENTED_URL, served.server.url))
    (tmp_path / "speechd.conf").write_text(f'{settings}AudioOutputMethod "libao"\n')
    (tmp_path / ".libao").write_text("default_driver=null\n")
    (tmp_path / "paplay").write_text(f"#!/bin/sh\ncat >> '{tmp_path}/played'\n")
    (tmp_path / "paplay").chmod(0o755)
    text = 'It\'s "Dr. Wu", at $5 & `more`. 你好。'

    with tempfile.TemporaryDirectory() as run:  # A socket's path must be short.
        address = Path(run, "socket")
        private = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"], str(tmp_path))
        private |= {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SPEECHD_ADDRESS": f"unix_socket:{address}"}
        private |= {"LC_ALL": "C.UTF-8", "no_proxy": "127.0.0.1"}
        command = ["speech-dispatcher", "-s", "-t", "0", "-C", tmp_path, "-S", address, "-c", "unix_socket"]
        with subprocess.Popen(command, env=private) as dispatcher:
            try:
                wait_until(lambda: is_listening(address) or dispatcher.poll() is not None)
                subprocess.run(
                    ["spd-say", "-w", "-l", language, "-r", "100", text], env=private, check=True, timeout=60
                )
            finally:
                dispatcher.terminate()

    assert [sentence.text for sentence in tone_engine.sentences] == [text[:-4], "你好。"]
    assert (tmp_path / "played").read_bytes() == served.speech(text, voice="Me", speed=2, response_format="pcm").content


def test_a_wav_stream_starts_with_the_44_bytes_that_clients_skip(served):
    fields = {"model": "chatterbox", "voice": "Hum", "stream": True, "params": {"chunk_overlap": 0}}
    wav, pcm = (served.speech(response_format=name, **fields).content for name in ("wav", "pcm"))
    assert int.from_bytes(wav[24:28], "little") == 24_000
    assert wav[44:] == pcm
