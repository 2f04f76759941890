"""Measures Hwamei's speed and memory, with baselines in the same run. Use a machine that is doing nothing else.

    python benchmarks/speed                 every part, with the long ones shortened
    python benchmarks/speed --full          10 minutes of playback, twice, and 50 minutes of text
    python benchmarks/speed baselines stop      only those parts

The first run installs the baselines into an environment of their own. `latency`, `stop` and `dropouts` need PulseAudio.
"""

import argparse
import contextlib
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from baseline_setup import BASELINES, baselines_python, write_baseline_files
from texts import PARAGRAPHS
from workers import Contender

from hwamei.models.runtime import physical_cores
from hwamei.studio.core import Studio

_SPEED_FOR_14_S = 0.77

Row = tuple[str, str, str]
"""What was measured, the result, and the target."""


@dataclass(frozen=True)
class Run:
    studio: Studio
    folder: Path
    threads: int
    rounds: int
    playback_minutes: float
    book_minutes: tuple[float, float]

    def hwamei(self, models: Path | None = None) -> Contender:
        places = {"HWAMEI_HOME": str(self.studio.home), "HWAMEI_MODELS": str(models or self.studio.models.store.folder)}
        return Contender("own.py", QT_QPA_PLATFORM="offscreen", python=None, **places)


def baselines(run: Run) -> Iterator[Row]:
    python = baselines_python()
    write_baseline_files(run.studio.models.store, run.folder)
    with contextlib.ExitStack() as stack:
        workers = {"Hwamei": stack.enter_context(run.hwamei())}
        for name in BASELINES:
            baseline = Contender("baseline.py", name, run.folder, run.threads, python=python, ORT_DISABLE_TELEMETRY="1")
            workers[name] = stack.enter_context(baseline)
        for worker in workers.values():
            worker.ask("warm_up")
        for language in PARAGRAPHS:
            results: dict[str, list[dict[str, float]]] = {name: [] for name in workers}
            for _ in range(run.rounds):
                for name, worker in workers.items():
                    # Lets the last contender's threads stop spinning.
                    time.sleep(0.3)
                    results[name].append(worker.ask("paragraph", language=language))
            yield from _compared(language, results)


def _compared(language: str, results: dict[str, list[dict[str, float]]]) -> Iterator[Row]:
    speed = {name: median(trial["speech_s"] / trial["total_s"] for trial in trials) for name, trials in results.items()}
    total_s = {name: median(trial["total_s"] for trial in trials) for name, trials in results.items()}
    first_s = {name: median(trial["first_s"] for trial in trials) for name, trials in results.items()}
    for name in results:
        figures = (
            f"{speed[name]:.1f} × real time, paragraph {total_s[name]:.2f} s, first sound {first_s[name] * 1e3:.0f} ms"
        )
        yield f"{name}, {language}", figures, ""
    ratio = speed["Hwamei"] / max(speed[name] for name in BASELINES)
    yield f"Throughput, {language}", f"{ratio:.2f} × the fastest baseline", "at least 10"
    ratio = min(first_s[name] for name in BASELINES) / first_s["Hwamei"]
    yield f"First sound, {language}", f"{ratio:.1f} × sooner than the soonest baseline", "at least 18"


def cloning(run: Run) -> Iterator[Row]:
    with run.hwamei() as hwamei:
        for language in PARAGRAPHS:
            trials = [
                hwamei.ask("clone", language=language, name=f"{language} {number}", reading_speed=_SPEED_FOR_14_S)
                for number in range(run.rounds)
            ]
            share = median(trial["share"] for trial in trials)
            yield f"Cloning with a transcript, {language}", f"{share:.2f} of the recording's length", "at most 0.35"


def latency(run: Run) -> Iterator[Row]:
    with run.hwamei() as hwamei:
        hwamei.ask("warm_up")
        times_ms = [hwamei.ask("latency")["added_s"] * 1e3 for _ in range(run.rounds)]
    result = f"{median(times_ms):.0f} ms, at worst {max(times_ms):.0f} ms"
    yield "From the key press to the speaker, beyond first sound", result, "at most 100 ms"


def stop(run: Run) -> Iterator[Row]:
    with run.hwamei() as hwamei:
        hwamei.ask("warm_up")
        trials = [hwamei.ask("stop") for _ in range(run.rounds)]
    for figure, label, target in (("silent_s", "Stop to silence", "100 ms"), ("idle_s", "Stop to idle CPU", "300 ms")):
        times_ms = [trial[figure] * 1e3 for trial in trials]
        yield label, f"{median(times_ms):.0f} ms, at worst {max(times_ms):.0f} ms", f"at most {target}"


def window(run: Run) -> Iterator[Row]:
    has_screen = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    environment = {**os.environ, "HWAMEI_HOME": str(run.studio.home)}
    environment |= {} if has_screen else {"QT_QPA_PLATFORM": "offscreen"}
    command, times_s = [sys.executable, str(Path(__file__).with_name("window_start.py"))], []
    for _ in range(run.rounds):
        began = time.time()
        times_s.append(float(subprocess.check_output(command, env=environment)) - began)
    yield f"Window visible{'' if has_screen else ', off screen'}", f"{median(times_s):.2f} s", "at most 1 s"


def command(run: Run) -> Iterator[Row]:
    """Times a new process that says one word. A first run, which is not counted, leaves what later ones find."""
    run.studio.settings.update(speech_cache_mb=0)
    environment, times_s = {**os.environ, "HWAMEI_HOME": str(run.studio.home)}, []
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    for _ in range(1 + run.rounds):
        began = time.perf_counter()
        subprocess.check_output([sys.executable, "-m", "hwamei", "say", "Hello", "-o", "-"], env=environment)
        times_s.append(time.perf_counter() - began)
    yield "`hwamei say Hello`, from start to exit", f"{median(times_s[1:]):.2f} s", ""


def memory(run: Run) -> Iterator[Row]:
    """Measures the memory of one process, with the window open, from a fresh download on."""
    models = run.folder / "models"
    for file in run.studio.models.store.model("kokoro").files:
        (models / "kokoro" / file.path).parent.mkdir(parents=True, exist_ok=True)
        (models / "kokoro" / file.path).write_bytes(run.studio.models.store.path("kokoro", file.path).read_bytes())
    with run.hwamei(models) as hwamei:
        hwamei.ask("open_window")
        began, peak_mb = time.perf_counter(), hwamei.peak_mb_during("warm_up")
        yield "First start, deriving the graphs", f"{peak_mb:.0f} MB, {time.perf_counter() - began:.1f} s", "350 MB"
        hwamei.ask("begin_book", minutes=run.book_minutes[-1])
        for minutes in run.book_minutes:
            peak_mb = hwamei.peak_mb_during("read_on", until_minutes=minutes)
            yield f"Peak memory, on to {minutes:g} min of text", f"{peak_mb:.0f} MB", "350 MB, and flat"


def dropouts(run: Run) -> Iterator[Row]:
    for threads in dict.fromkeys([run.threads, 1]):
        run.studio.settings.update(threads=threads)
        with run.hwamei() as hwamei:
            if threads == 1:
                hwamei.ask("hold_to_one_core")
            hwamei.ask("warm_up")
            heard = hwamei.ask("dropouts", minutes=run.playback_minutes)
        label = "Dropouts, held to one core" if threads == 1 else "Dropouts"
        yield label, f"{heard['count']} in {heard['minutes']:.1f} min", "none"
    run.studio.settings.update(threads=run.threads)


PARTS = {part.__name__: part for part in (baselines, cloning, latency, stop, window, command, memory, dropouts)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--full", action="store_true", help="run the long parts at their full length")
    parser.add_argument("--minutes", type=float, help="of playback, in place of 0.25 or, with --full, 10")
    parser.add_argument("--threads", type=int, default=physical_cores())
    parser.add_argument("--rounds", type=int, default=3, help="how many rounds each median is taken over")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part “{unknown.pop()}”")
    with tempfile.TemporaryDirectory() as folder:
        studio = Studio(Path(folder, "home"))
        studio.settings.update(threads=options.threads)
        studio.models.install("kokoro")
        playback_minutes = options.minutes or (10 if options.full else 0.25)
        book_minutes = (5, 50) if options.full else (1, 3)
        run = Run(studio, Path(folder), options.threads, options.rounds, playback_minutes, book_minutes)
        with run.hwamei() as hwamei:
            for language in PARAGRAPHS:
                # A clone takes on its reader's pace, and slow speech would flatter the throughput.
                hwamei.ask("clone", language=language, name=language, reading_speed=1)
        print(f"{platform.platform()}, {run.threads} threads, medians of {run.rounds}\n")
        print("| Measure | Result | Target |\n| --- | --- | --- |")
        for name in options.parts or PARTS:
            for row in PARTS[name](run):
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
