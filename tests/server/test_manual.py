import shlex
import shutil
import subprocess

import pytest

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


def test_a_wav_stream_starts_with_the_44_bytes_that_clients_skip(served):
    fields = {"model": "chatterbox", "voice": "Hum", "stream": True, "params": {"chunk_overlap": 0}}
    wav, pcm = (served.speech(response_format=name, **fields).content for name in ("wav", "pcm"))
    assert int.from_bytes(wav[24:28], "little") == 24_000
    assert wav[44:] == pcm
