"""A model of two files, one of them large enough for its hash to be remembered."""

import random

from support.model_hub import model_of

WEIGHTS = random.Random(1).randbytes(1_500_000)
CONTENTS = {"onnx/weights.bin": WEIGHTS, "tokens.txt": b"a 1\nb 2\n"}
TOY = model_of("toy", CONTENTS)


def write_files(folder, contents=CONTENTS):
    for name, data in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def spoil(path):
    """Changes one byte in the middle and keeps the size."""
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
