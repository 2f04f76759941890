"""Engines that hum in place of speaking, for tests of everything around an engine. They need no model."""

import dataclasses
import shutil
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest

from hwamei.engines import registry
from hwamei.engines.protocol import Block, EngineInfo, Option, Preset, Refined, WordTime
from hwamei.errors import InputError, Message
from hwamei.models.catalogue import catalogue
from hwamei.system import paths

WORD_S = 0.2


def check_tone_refinement(refinement):
    if refinement.keys() != {"offset_hz"} or refinement["offset_hz"].shape:
        raise InputError("It is not of a tone.")


TONE_INFO = EngineInfo(
    id="tone",
    title="Tone",
    summary=Message("Hums."),
    models=("tone",),
    languages=("en", "zh"),
    clones=True,
    needs_transcript=False,
    run_on_real_weights=True,
    method_version=1,
    presets=(Preset("tone_en", "Hum", "en", True), Preset("tone_zh", "哼", "zh", False)),
    options=(Option("steps", Message("Steps"), 4, limits=(1, 16)),),
    check_refinement=check_tone_refinement,
)


class ToneEngine:
    """Gives a block for each word. The word "explode" raises, "garbage" gives NaN, and "forever" never ends."""

    def __init__(self, rate_hz=24_000):
        self.rate_hz = rate_hz
        self.before_block = lambda: None
        self.references = []
        self.sentences = []
        self.speakers = []
        self.deliveries = []
        self.blocks_made = 0
        self.refinings = []
        self.rebuilds = []
        self.is_better = True
        self.while_refining = lambda job: None

    def enrol(self, reference, job):
        job.check()
        self.references.append(reference)
        return {"pitch_hz": np.array(150 + reference.clip.duration_s)}

    def refine(self, references, before, job):
        """The hum rises by 10 Hz for each reference."""
        self.refinings.append((references, before))
        job.report(Message("Refining the voice"), 1, 2)
        self.while_refining(job)
        refinement = {"offset_hz": np.array(10.0 * len(references))}
        return Refined(refinement, _refined_enrolment(references, refinement), self.is_better)

    def enrol_refined(self, references, refinement, job):
        self.rebuilds.append(references)
        return _refined_enrolment(references, refinement)

    def speak(self, sentence, speaker, delivery, job):
        self.sentences.append(sentence)
        self.speakers.append(speaker)
        self.deliveries.append(delivery)
        words = [word for word in sentence.words if word.kind != "mark"]
        word_s = WORD_S / delivery.speed
        times = tuple(WordTime(word.start, word.end, n * word_s, (n + 1) * word_s) for n, word in enumerate(words))
        pitch_hz = float(speaker.enrolment["pitch_hz"]) if speaker.enrolment else 220.0
        count = round(word_s * self.rate_hz)
        for n, word in enumerate(words):
            self.before_block()
            if word.spoken == "explode":
                raise RuntimeError("the graph failed\nwith a second line")
            times_s = np.arange(n * count, (n + 1) * count) / self.rate_hz
            samples = 0.14 * np.sin(2 * np.pi * pitch_hz * times_s) * (np.nan if word.spoken == "garbage" else 1)
            self.blocks_made += 1
            yield Block(samples.astype(np.float32), () if n else times, (len(words) - n - 1) * word_s)
            while word.spoken == "forever":
                time.sleep(0.01)  # Only so that the disk does not fill while a test gets ready to stop it.
                yield Block(samples.astype(np.float32))


def _refined_enrolment(references, refinement):
    return {"pitch_hz": 150 + references[0].clip.duration_s + refinement["offset_hz"]}


@pytest.fixture
def add_engine(monkeypatch, tmp_path_factory):
    """`add_engine(engine, id=..., ...)` does what adding a real one takes: a module and a catalogue entry."""
    folder = shutil.copytree(paths.CATALOGUE, tmp_path_factory.mktemp("engines") / "catalogue")
    monkeypatch.setattr(paths, "CATALOGUE", folder)

    def add(engine, **changes):
        info = dataclasses.replace(TONE_INFO, **changes)
        info = dataclasses.replace(info, models=(info.id,))
        entry = {"id": info.id, "title": info.title, "engine": info.id, "repository": "", "revision": "", "licence": ""}
        fields = "".join(f'{name} = "{value}"\n' for name, value in entry.items())
        (folder / f"{info.id}.toml").write_text(f"format = 1\n[[model]]\n{fields}file = []\n")
        monkeypatch.setitem(
            sys.modules, f"hwamei.engines.{info.id}", SimpleNamespace(INFO=info, load=lambda *_: engine)
        )
        catalogue.cache_clear()
        return engine

    yield add
    catalogue.cache_clear()


@pytest.fixture
def tone_engine(add_engine, monkeypatch, tmp_path_factory):
    """Makes a ToneEngine the default, with no real model installed and downloads switched off."""
    monkeypatch.setenv("HWAMEI_MODELS", str(tmp_path_factory.mktemp("models")))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(paths, "placed_models_folder", lambda: None)
    monkeypatch.setattr(registry, "DEFAULT_ENGINE", "tone")
    return add_engine(ToneEngine())
