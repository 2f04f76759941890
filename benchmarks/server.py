"""Times the server against the library, and eight clients against one, in the same run.

    python benchmarks/server.py [--voice NAME] [--requests 300]

Starts `hwamei serve` on a loopback port of its own. Exits with status 1 if a target is missed.
"""

import argparse
import contextlib
import http.client
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import psutil

import hwamei
from hwamei.settings import SettingsFile
from hwamei.system import paths

CLIENTS = 8
MAX_FIRST_BYTE_RATIO = 1.2
MIN_THROUGHPUT_RATIO = 0.9
MAX_MEMORY_GROWTH = 1.05
SETTLE_S = 0.1
PCM_BYTES_PER_S = 48_000
OPENINGS = (
    "Good morning",
    "After the rain had stopped",
    "At 7:45 on Monday",
    "早上好",
    "等到雨完全停了以后",
    "3月18号",
)
ENDINGS = (
    ", we left.",
    ", the ferry crossed the bay with 240 people on board.",
    ", nobody in the village could remember who had planted the old pear tree behind the school.",
    "，我们出发了。",
    "，渡船载着240名乘客慢慢驶过了海湾。",
    "，村里没有一个人记得学校后面那棵老梨树是谁种下的。",
)
SENTENCES = [opening + ending for opening in OPENINGS for ending in ENDINGS if opening.isascii() == ending.isascii()]


@dataclass(frozen=True)
class Server:
    process: psutil.Process
    port: int
    voice: str

    def speak(self, text: str, response_format: str = "pcm") -> tuple[float, bytes]:
        """Returns the seconds from connecting to the body's first byte, and the whole body."""
        body = json.dumps({"input": text, "voice": self.voice, "response_format": response_format})
        started = time.perf_counter()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=600)) as connection:
            connection.request("POST", "/v1/audio/speech", body)
            response = connection.getresponse()
            first = response.read(1)
            first_byte_s = time.perf_counter() - started
            content = first + response.read()
        if response.status != 200:
            raise SystemExit(f"The server answered {response.status}: {content.decode()}")
        return first_byte_s, content

    def speak_all(self, texts: Sequence[str], clients: int) -> tuple[float, list[bytes]]:
        started = time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            replies = [content for _, content in pool.map(self.speak, texts)]
        return time.perf_counter() - started, replies


@contextlib.contextmanager
def home_without_cache() -> Iterator[None]:
    """Copies the user's voices and settings to a folder in which every request has to make its speech."""
    with tempfile.TemporaryDirectory() as home:
        others = shutil.ignore_patterns("models", "documents", "speech-cache")
        if paths.home_folder().is_dir():
            shutil.copytree(paths.home_folder(), home, ignore=others, dirs_exist_ok=True)
        SettingsFile(Path(home)).update(speech_cache_mb=0)
        os.environ["HWAMEI_HOME"] = home
        yield


@contextlib.contextmanager
def running_server(voice: str) -> Iterator[Server]:
    command = [sys.executable, "-m", "hwamei", "serve", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env={**os.environ, "HWAMEI_API_KEY": ""}
    ) as child:
        try:
            port = urllib.parse.urlsplit(child.stdout.readline() if child.stdout else "").port
            if port is None:
                raise SystemExit("The server did not start.")
            yield Server(psutil.Process(child.pid), port, voice)
        finally:
            child.terminate()


def library_first_sound_s(text: str, voice: hwamei.Voice | None) -> float:
    started = time.perf_counter()
    with contextlib.closing(hwamei.speak(text, voice)) as chunks:
        next(chunks)
        return time.perf_counter() - started


def measure_first_byte(server: Server, response_format: str) -> bool:
    voice = next((voice for voice in hwamei.list_voices() if server.voice in (voice.id, voice.name)), None)
    for text in (SENTENCES[0], SENTENCES[-1]):
        library_first_sound_s(text, voice)
        server.speak(text, response_format)
    library_s, server_s = [], []
    for text in SENTENCES:
        time.sleep(SETTLE_S)
        library_s.append(library_first_sound_s(text, voice))
        time.sleep(SETTLE_S)
        server_s.append(server.speak(text, response_format)[0])
    ratio = statistics.median(served / direct for served, direct in zip(server_s, library_s, strict=True))
    medians = f"{statistics.median(server_s) * 1000:.0f} ms against {statistics.median(library_s) * 1000:.0f} ms"
    return report(
        f"First byte of {response_format} / library's first sound", ratio, medians, ratio <= MAX_FIRST_BYTE_RATIO
    )


def measure_throughput(server: Server) -> bool:
    texts = [SENTENCES[index % len(SENTENCES)] for index in range(3 * CLIENTS)]
    before_s, alone = server.speak_all(texts, 1)
    together_s, together = server.speak_all(texts, CLIENTS)
    alone_s = (before_s + server.speak_all(texts, 1)[0]) / 2
    speech_s = sum(map(len, alone)) / PCM_BYTES_PER_S
    ratio = alone_s / together_s
    same = sum(first == second for first, second in zip(alone, together, strict=True))
    detail = f"{speech_s / together_s:.1f} against {speech_s / alone_s:.1f} times real time"
    is_fast = report(f"Throughput of {CLIENTS} clients / one client", ratio, detail, ratio >= MIN_THROUGHPUT_RATIO)
    return (
        report("Replies identical to one client's", same / len(texts), f"{same} of {len(texts)}", same == len(texts))
        and is_fast
    )


def measure_memory(server: Server, requests: int) -> bool:
    choose = random.Random(0)
    resident_mb = []
    for _ in range(6):
        texts = [f"{choose.randrange(1000)}, {choose.choice(SENTENCES)}" for _ in range(requests // 6)]
        server.speak_all(texts, CLIENTS)
        resident_mb.append(server.process.memory_info().rss / 1e6)
    growth = max(resident_mb[-2:]) / max(resident_mb[:2])
    detail = " ".join(f"{size:.0f}" for size in resident_mb) + f" MB after each sixth of {requests} requests"
    return report("Memory in the last third / the first", growth, detail, growth <= MAX_MEMORY_GROWTH)


def report(name: str, ratio: float, detail: str, is_met: bool) -> bool:
    print(f"{name:<46}{ratio:5.2f}  {'ok' if is_met else 'MISSED':<7}{detail}", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--voice", default="", help="an exact name or id (default: the built-in voices)")
    parser.add_argument("--requests", type=int, default=300, help="for the memory figure; 0 leaves it out")
    arguments = parser.parse_args()
    with home_without_cache(), running_server(arguments.voice) as server:
        results = [measure_first_byte(server, "pcm"), measure_first_byte(server, "mp3"), measure_throughput(server)]
        if arguments.requests:
            results.append(measure_memory(server, arguments.requests))
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
