"""Refining on the real model, with a stock voice in place of the person."""

import json

import soundfile

from hwamei.engines.kokoro.cloning import refine
from support.kokoro import distance, preset, sound_of

SCRIPT = "My brother keeps a jar of fresh honey on the shelf, and we all enjoy it with warm toast on Sunday."
SENTENCE = "She found a small boat near the bridge."


def test_a_refined_clone_is_nearer_to_the_person_than_its_instant_voice(run, monkeypatch):
    monkeypatch.setattr(refine, "_MOST_STEPS", 16)
    soundfile.write("me.wav", sound_of(SCRIPT, preset("bf_isabella"), speed=0.85), 24_000)
    assert run("clone", "me.wav", "--name", "Me", "--transcript", SCRIPT, "--refine").status == 0
    assert [voice["name"] for voice in json.loads(run("voices", "--json").out) if voice["refined"]] == ["Me"]

    def unlikeness(use):
        run("voices", "set", "Me", "--use", use, "--likeness", "0")
        assert run("say", SENTENCE, "--voice", "Me", "-o", f"{use}.wav").status == 0
        return distance(soundfile.read(f"{use}.wav", dtype="float32")[0], soundfile.read("me.wav", dtype="float32")[0])

    assert unlikeness("refined") < unlikeness("instant")
