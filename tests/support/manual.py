"""The examples in docs/, and the files that they mention."""

import re
from pathlib import Path

import soundfile

from support.made_speech import made_speech
from support.media import picture, write_film

DOCS = Path(__file__).parents[2] / "docs"


def code_blocks(page, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)
    assert blocks
    return blocks


def write_example_files(folder):
    clip = made_speech(5)
    soundfile.write(folder / "me.wav", clip.samples, clip.rate_hz)
    soundfile.write(folder / "more.wav", made_speech(5, seed=1).samples, clip.rate_hz)
    (folder / "script.txt").write_text("Sales rose 15%. 谢谢。", "utf-8")
    (folder / "book.md").write_text("# First title\n\nOne.\n\n# Second title\n\nTwo.\n", "utf-8")
    (folder / "cover.png").write_bytes(picture())
    write_film(folder / "film.mp4")
    (folder / "film.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello.\n", "utf-8")
