"""Makes resources/kokoro/vocoder.onnx: has Kokoro's generator speak, fits the student to that, and exports it.

    python3 packaging/run.py --tool python tools/train/vocoder FOLDER PROSE... [--utterances N] [--steps N]

FOLDER keeps the utterances, the checkpoint and an environment with torch, so the same command resumes a run,
and one with larger numbers goes further. It needs Hwamei's own environment, and no GPU.
With new weights, raise Kokoro's `method_version`, so that voices are levelled and enrolled again.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import venv
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import hwamei
from hwamei.engines.kokoro.vocoders.fast import GRAPH
from hwamei.models.runtime import physical_cores

TORCH = "torch==2.13.0"
# glibc would give each large tensor back to the system, and fault its pages in again at every step.
KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**32), "MALLOC_MMAP_THRESHOLD_": str(2**30)}


def teach(folder: Path, prose: list[Path], utterance_count: int) -> None:
    import teacher

    shares = physical_cores()
    # A fork would inherit torch's threads in name only.
    with ProcessPoolExecutor(shares, multiprocessing.get_context("spawn")) as pool:
        works = [pool.submit(teacher.teach, folder, prose, utterance_count, share, shares) for share in range(shares)]
        for work in works:
            work.result()


def run_with_torch(folder: Path) -> int:
    """Runs this command again in an environment that has torch, and sees Hwamei's own too."""
    python = folder / "torch" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder / "torch", with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", TORCH], check=True)
    seen = os.pathsep.join(str(Path(module.__file__).parents[1]) for module in (hwamei, np))
    environment = {**os.environ, **KEEP_MEMORY, "PYTHONPATH": seen}
    return subprocess.call([python, Path(__file__).parent, *sys.argv[1:], "--with-torch"], env=environment)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("prose", type=Path, nargs="+", help="UTF-8 text files, in both languages between them")
    parser.add_argument("--utterances", type=int, default=6400, help="of up to 1.3 s each")
    parser.add_argument("--steps", type=int, default=6500, help="in all; the rate falls over the last 70 %%")
    parser.add_argument(
        "--from-shipped", action="store_true", help="with no checkpoint, start from the shipped weights"
    )
    parser.add_argument("--output", type=Path, default=GRAPH)
    parser.add_argument("--with-torch", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if not arguments.with_torch:
        return run_with_torch(arguments.folder)
    import shipping
    import training

    teach(arguments.folder, arguments.prose, arguments.utterances)
    training.train(
        arguments.folder, arguments.steps, shipping.shipped_weights(GRAPH) if arguments.from_shipped else None
    )
    shipping.export(arguments.folder / training.CHECKPOINT_FILE, arguments.output)
    return 0


if __name__ == "__main__":
    sys.exit(main())
