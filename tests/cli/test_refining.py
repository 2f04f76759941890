"""Refining on the real model, with a stock voice in place of the person."""

import json

import soundfile

from hwamei.engines.kokoro.refining import refine
from support.kokoro import preset, sound_of

SCRIPT = "My brother keeps a jar of fresh honey on the shelf, and we all enjoy it with warm toast on Sunday."


def test_a_refined_clone_passes_its_held_out_check_and_speaks(run, monkeypatch):
    monkeypatch.setattr(refine, "_MOST_STEPS", 12)
    soundfile.write("me.wav", sound_of(SCRIPT, preset("bf_isabella"), speed=0.85), 24_000)
    assert run("clone", "me.wav", "--name", "Me", "--transcript", SCRIPT, "--refine").status == 0
    assert [voice["name"] for voice in json.loads(run("voices", "--json").out) if voice["refined"]] == ["Me"]
    assert run("say", "Good night.", "--voice", "Me", "-o", "said.wav").status == 0
    assert 0.03 < soundfile.read("said.wav")[0].std() < 0.2
