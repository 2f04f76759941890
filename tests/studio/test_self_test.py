"""The check on the user's machine, both ways, with the real recogniser."""

import contextlib
import hashlib
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from onnx import TensorProto, helper, save

from hwamei.engines import registry
from hwamei.engines.protocol import Block
from hwamei.errors import EngineError, ModelError
from hwamei.job import Job
from hwamei.models.runtime import open_graph
from hwamei.studio.core import Studio
from hwamei.studio.runtime.pool import ModelPool
from hwamei.studio.self_test import _SENTENCES, SelfTest, Verdict
from hwamei.studio.synthesis.options import SpeechOptions
from support.fake_engine import ToneEngine
from support.made_speech import made_speech
from support.speaking import speak

FIXTURES = Path(__file__).parents[1] / "fixtures" / "models"


class NoiseEngine(ToneEngine):
    def __init__(self, folder):
        super().__init__()
        node = helper.make_node("RandomNormal", [], ["waveform"], shape=[72_000], scale=0.1, seed=1.0)
        output = helper.make_tensor_value_info("waveform", TensorProto.FLOAT, [72_000])
        graph = helper.make_graph([node], "noise", [], [output])
        save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), folder / "noise.onnx")
        self._graph = open_graph(folder / "noise.onnx", 1)

    def speak(self, sentence, speaker, delivery, job):
        self.sentences.append(sentence)
        yield Block(np.asarray(self._graph.run(None, {})[0]))


def test_kokoro_passes_and_its_speed_is_remembered(private_models):
    verdict = Studio().models.verify("kokoro")
    assert verdict.passed and not verdict.failures and verdict.times_real_time > 0
    assert Studio().models.verdict("kokoro") == verdict


def test_a_graph_that_gives_noise_says_why_it_failed_and_is_not_used(
    private_models, add_engine, tmp_path, job, notices
):
    engine = add_engine(NoiseEngine(tmp_path), id="noise", title="Noise", run_on_real_weights=False)
    with pytest.raises(ModelError, match=r"Noise failed its check.*Asked to say"):
        next(speak(Studio(), "My own words.", engine="noise", job=job))
    assert "never run Noise on its real weights" in notices[0]
    engine.sentences.clear()
    with pytest.raises(ModelError, match=r"Noise failed its check.*Asked to say"):
        next(speak(Studio(), "My own words.", engine="noise"))
    assert not engine.sentences


def test_an_unproven_engine_without_presets_is_checked_by_cloning(private_models, add_engine):
    studio = Studio()
    kokoro = registry.engine_module("kokoro").load(studio.models.store, 0, {}, Job())
    add_engine(kokoro, id="new", languages=("en",), presets=(), needs_transcript=True, run_on_real_weights=False)
    assert studio.models.verdict("new") is None
    assert studio.models.verify("new").passed


def test_without_the_recogniser_an_unproven_engine_is_neither_used_nor_condemned(studio, add_engine):
    add_engine(ToneEngine(), id="new", run_on_real_weights=False)
    assert [model.id for model in studio.models.missing(engine="new")] == ["whisper-base"]
    with pytest.raises(ModelError, match="HF_HUB_OFFLINE"):
        next(speak(studio, "Hello.", engine="new"))
    assert studio.models.verdict("new") is None


@pytest.fixture
def recogniser(tone_engine, monkeypatch):
    """Hears what the engine was last asked to say, unless its `fault` says otherwise."""
    state = SimpleNamespace(fault=None)

    def recognise(*_):
        if state.fault == "fails":
            raise EngineError("Out of memory.")
        return SimpleNamespace(text="" if state.fault else tone_engine.sentences[-1].text)

    monkeypatch.setattr(ModelPool, "fetch", lambda *_: None)
    monkeypatch.setattr(ModelPool, "recognise", recognise)
    return state


def test_a_failure_of_the_recogniser_does_not_condemn_the_engine(studio, recogniser):
    recogniser.fault = "fails"
    with pytest.raises(ModelError, match="could not be recognised"):
        studio.models.verify("tone")
    assert studio.models.verdict("tone") is None


def test_the_default_engine_is_checked_again_at_each_start_after_it_failed(studio, recogniser):
    recogniser.fault = "mishears"
    with pytest.raises(ModelError, match="failed its check"):
        studio.models.verify("tone")
    with pytest.raises(ModelError, match="failed its check"):
        next(speak(Studio(), "Hello."))
    recogniser.fault = None
    assert next(speak(Studio(), "Hello.")).duration_s > 0
    assert studio.models.verdict("tone").passed


def test_removing_a_model_forgets_its_verdict(studio, recogniser):
    studio.models.verify("tone")
    studio.models.remove("tone")
    assert studio.models.verdict("tone") is None


@pytest.fixture
def unproven(tone_engine, add_engine, monkeypatch):
    """An engine that is understood unless `slips` says otherwise of the sentence and its delivery."""
    engine = add_engine(ToneEngine(), id="new", title="New", run_on_real_weights=False)
    engine.slips = lambda sentence, delivery: False

    def recognise(*_, **__):
        sentence = engine.sentences[-1]
        return SimpleNamespace(text="" if engine.slips(sentence, engine.deliveries[-1]) else sentence.text, words=())

    monkeypatch.setattr(ModelPool, "fetch", lambda *_: None)
    monkeypatch.setattr(ModelPool, "recognise", recognise)
    return engine


@pytest.mark.parametrize("bad_seeds", [{0}, {1}, {0, 1}, {0, 2}, {1, 2}])
def test_two_seeds_out_of_three_decide(studio, unproven, bad_seeds):
    unproven.slips = lambda _, delivery: delivery.seed in bad_seeds
    with contextlib.suppress(ModelError):
        studio.models.verify("new")
    assert studio.models.verdict("new").passed == (len(bad_seeds) == 1)


def test_poor_options_do_not_condemn_an_engine_which_is_tested_once_at_its_defaults(studio, unproven):
    unproven.slips = lambda _, delivery: delivery.options["steps"] == 1
    assert next(speak(studio, "Hello.", engine="new", options={"steps": 1})).duration_s > 0
    assert [Studio().models.verdict("new", {"steps": steps}).passed for steps in (1, 4, 8)] == [True] * 3


def test_a_failure_in_chinese_leaves_english_usable(studio, unproven, tone_engine, job, notices):
    unproven.slips = lambda sentence, _: sentence.language == "zh"
    studio.speech.warm_up(SpeechOptions(engine="new"), job)
    assert studio.models.verdict("new").failures.keys() == {"zh"}
    voice = studio.cloning.clone(made_speech(5), "Me", engine="new", fetch_recogniser=False)
    unproven.sentences.clear()
    list(speak(studio, "Hello there. 你好。", voice, job=job))
    assert [[said.text for said in engine.sentences] for engine in (unproven, tone_engine)] == [
        ["Hello there."],
        ["你好。"],
    ]
    assert "New failed its check in Chinese, so Tone speaks" in notices[-1]


def test_a_language_that_no_engine_can_take_over_is_an_error(studio, tone_engine, monkeypatch, recogniser):
    monkeypatch.setattr(ModelPool, "recognise", lambda *_: SimpleNamespace(text=_SENTENCES["en"]))
    assert studio.models.verify("tone").passed
    studio.speech.warm_up(SpeechOptions(), Job())
    with pytest.raises(ModelError, match=r"failed its check in Chinese.*你好.*Asked to say"):
        list(speak(studio, "你好。"))


def test_each_language_is_tried_with_a_recording_in_that_language(studio, unproven, add_engine, monkeypatch):
    add_engine(unproven, id="clones", presets=(), run_on_real_weights=False)
    monkeypatch.setattr(SelfTest, "_synthetic_recording", lambda *_: made_speech(5))
    assert not studio.models.verify("clones").failures
    assert [reference.transcript[0].language for reference in unproven.references] == ["en", "zh"]


def test_a_stored_verdict_opens(studio, unproven):
    store = studio.models.store
    digest = hashlib.sha256(f"1 {store.fingerprint('new')}".encode()).hexdigest()[:16]
    (store.folder / "checks").mkdir()
    shutil.copy(FIXTURES / "verdict-v2.json", store.folder / "checks" / f"new-{digest}.json")
    assert studio.models.verdict("new") == Verdict(True, 2.5, {"zh": "It said nothing."})
