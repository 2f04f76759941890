"""The check on the user's machine, both ways, with the real recogniser."""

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
from support.fake_engine import ToneEngine
from support.speaking import speak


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
    assert verdict.passed and verdict.times_real_time > 0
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
