"""Runs Hwamei for the benchmark, through Studio, in the home folder that HWAMEI_HOME names."""

import contextlib
import dataclasses
import functools
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
from texts import PARAGRAPHS, REFERENCE_SPEAKERS, long_text, whole
from workers import serve

from hwamei.audio.clip import Clip
from hwamei.audio.devices.player import Player
from hwamei.errors import Cancelled
from hwamei.job import Job
from hwamei.studio.cloning.scripts import reading_script
from hwamei.studio.core import Studio
from hwamei.studio.speech.playback import play
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.system.malloc import share_one_heap

sys.path.append(str(Path(__file__).resolve().parents[2] / "tests"))

_SENTENCES_PER_MINUTE = 30
# Added to all that is played, so that digital silence can only mean an empty queue.
_MARKER_OFFSET = 1e-3
_STOP_AFTER_S = 0.5
_CPU_WINDOW_S, _BUSY_SHARE = 0.02, 0.25


class Hwamei:
    def __init__(self) -> None:
        self._studio = Studio()
        self._studio.settings.update(speech_cache_mb=0)  # Every round has to make its speech.
        self._window: object = None

    def hold_to_one_core(self) -> None:
        """Pins the process to one core. Call it first: threads inherit the limit as they start."""
        process = psutil.Process()
        for thread in process.threads() if sys.platform == "linux" else ():
            psutil.Process(thread.id).cpu_affinity(process.cpu_affinity()[:1])
        process.cpu_affinity(process.cpu_affinity()[:1])

    def open_window(self) -> None:
        from PySide6.QtWidgets import QApplication

        from hwamei.ui.shell.main_window import MainWindow
        from hwamei.ui.shell.session import Session

        application = QApplication([])
        window = MainWindow(self._studio.home, self._studio.settings.load())
        window.attach(Session(self._studio))
        window.show()
        application.processEvents()
        self._window = application, window

    def clone(self, language: str, name: str, reading_speed: float) -> dict[str, float]:
        recording = self._recording(language, reading_speed)
        began = time.perf_counter()
        self._studio.cloning.clone(recording, name, transcript=reading_script(language))
        return {"share": (time.perf_counter() - began) / recording.duration_s}

    def warm_up(self) -> None:
        for language in PARAGRAPHS:
            self._studio.speech.warm_up(self._options(language), Job())

    def paragraph(self, language: str) -> dict[str, float]:
        """Times a paragraph. First sound is when a player may start, and pauses do not count as speech."""
        options = self._options(language)
        began, speech_s, playable_s = time.perf_counter(), 0.0, []
        for chunk in self._studio.speech.speak(whole(language), options):
            if chunk.end_s >= chunk.lead_s:
                playable_s.append(time.perf_counter() - began)
            speech_s += 0 if chunk.is_pause else chunk.duration_s
        return {"first_s": playable_s[0], "total_s": playable_s[-1], "speech_s": speech_s}

    def begin_book(self, minutes: float) -> None:
        self._book = self._speech(minutes, Job())

    def read_on(self, until_minutes: float) -> None:
        next((chunk for chunk in self._book if chunk.end_s >= 60 * until_minutes), None)

    def dropouts(self, minutes: float) -> dict[str, float]:
        from support.virtual_audio import running_virtual_audio

        with running_virtual_audio() as audio, audio.capture() as heard, Player(self._rate_hz) as player:
            play(_marked(self._speech(minutes, Job())), player, Job())
        return {"count": len(heard.dropouts()), "minutes": heard.sound().duration_s / 60}

    def latency(self) -> dict[str, float]:
        """Measures what opening the device and its buffer add to the time at which a player may start."""
        from support.virtual_audio import running_virtual_audio

        playable_s: list[float] = []

        def timed(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
            asked_at = time.monotonic()
            for chunk in chunks:
                if chunk.end_s >= chunk.lead_s:
                    playable_s.append(time.monotonic() - asked_at)
                yield chunk

        with running_virtual_audio() as audio, audio.capture() as heard:
            began = time.monotonic()
            with Player(self._rate_hz) as player:
                chunks = self._studio.speech.speak(whole("en"), self._options("en"))
                play(timed(_marked(chunks)), player, Job())
        return {"added_s": heard.first_sound_at - began - playable_s[0]}

    def stop(self) -> dict[str, float]:
        """Times Stop early on, while every core is still making speech."""
        from support.virtual_audio import RATE_HZ, running_virtual_audio

        job = Job()
        with running_virtual_audio() as audio, audio.capture() as heard, Player(self._rate_hz) as player:

            def speak() -> None:
                with contextlib.suppress(Cancelled):
                    play(_marked(self._speech(1, job)), player, job)

            speaker = threading.Thread(target=speak)
            speaker.start()
            heard.wait_for_sound()
            heard.let_pass(_STOP_AFTER_S)
            captured_s, stopped_at = heard.duration_s, time.perf_counter()
            job.cancel()
            player.stop()
            idle_s = _last_busy_at() - stopped_at
            speaker.join()
        return {"silent_s": np.flatnonzero(heard.samples)[-1] / RATE_HZ - captured_s, "idle_s": idle_s}

    @functools.cached_property
    def _rate_hz(self) -> int:
        return self._studio.speech.rate_hz(SpeechOptions(), Job())

    def _options(self, voice: str) -> SpeechOptions:
        return SpeechOptions(self._studio.voices.find(voice))

    def _recording(self, language: str, speed: float) -> Clip:
        voice = self._studio.voices.find(REFERENCE_SPEAKERS[language])
        chunks = self._studio.speech.speak(reading_script(language), SpeechOptions(voice, speed))
        return Clip(np.concatenate([chunk.samples for chunk in chunks]), self._rate_hz)

    def _speech(self, minutes: float, job: Job) -> Iterator[Chunk]:
        text = long_text(round(_SENTENCES_PER_MINUTE * minutes) + 1)
        for chunk in self._studio.speech.speak(text, self._options("en"), job):
            yield chunk
            if chunk.is_pause and chunk.end_s >= 60 * minutes:
                return


def _marked(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    return (dataclasses.replace(chunk, samples=chunk.samples + _MARKER_OFFSET) for chunk in chunks)


def _last_busy_at() -> float:
    """Watches this process for a second."""
    busy_at = time.perf_counter()
    for _ in range(round(1 / _CPU_WINDOW_S)):
        used_s = time.process_time()
        time.sleep(_CPU_WINDOW_S)
        if time.process_time() - used_s > _BUSY_SHARE * _CPU_WINDOW_S:
            busy_at = time.perf_counter()
    return busy_at


if __name__ == "__main__":
    share_one_heap()
    serve(Hwamei())
