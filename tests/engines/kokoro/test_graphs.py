"""The derived graphs, on the real weights."""

import functools
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from hwamei.engines.kokoro import INFO, preparation
from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.graphs import cut_graphs, derivation, tuned_parts
from hwamei.engines.kokoro.graphs.derivation import REPORT_FILE, TOLERANCES_DB, agreement_db
from hwamei.engines.kokoro.graphs.published import PublishedModel
from hwamei.engines.kokoro.layout import GENERATOR, TIMBRE_SIZE
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.engines.kokoro.vocoders.source import Source
from hwamei.errors import Cancelled
from hwamei.job import Job
from hwamei.models.graph_builder import GraphBuilder
from hwamei.models.runtime import open_graph
from hwamei.models.store import ModelStore
from support import kokoro

PHONEMES = "ɡˈʊd nˈIt."


@pytest.fixture(scope="module")
def copied_store(tmp_path_factory):
    """One copy of the download, in which the tests may derive what they like."""
    folder = tmp_path_factory.mktemp("models")
    for file in kokoro.store().model("kokoro").files:
        target = folder / "kokoro" / file.path
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(kokoro.store().path("kokoro", file.path), target)
    yield ModelStore(folder)
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def fresh_store(copied_store):
    """Kokoro as it is just after its download."""
    shutil.rmtree(copied_store.folder / "kokoro" / "derived", ignore_errors=True)
    return copied_store


def decoded(synthesizer, voice="am_michael"):
    style = base_voices()[voice].style(len(PHONEMES))
    prosody = synthesizer.prosody(synthesizer.timing(synthesizer.token_ids(PHONEMES), style), style)
    return synthesizer.decode(prosody, style), prosody.pitch_hz, style


def report(store):
    return json.loads((preparation.graphs_folder(store, 0, Job()) / REPORT_FILE).read_bytes())


def test_every_part_is_tuned_on_this_machine():
    parts = report(kokoro.store())
    assert {name: part["tuned"] for name, part in parts.items()} == dict.fromkeys(TOLERANCES_DB, True)


def test_the_float_parts_give_the_sound_of_the_published_graph(tmp_path):
    # The published source turns the last bit of the pitch into other phases, so no operators may be fused.
    open_as_written = functools.partial(open_graph, threads=1, optimise=False)
    path = kokoro.store().path("kokoro", "onnx/model.onnx")
    model = PublishedModel(path)
    for name, write in cut_graphs.SENTENCE_PARTS.items():
        write(model, tmp_path / f"{name}.onnx")
    cut_graphs.write_generator(model, tmp_path / "generator.onnx")
    graph = GraphBuilder(tmp_path / "source.onnx")
    given = {"/encoder/Reshape_output_0": graph.input("pitch_hz", [1, None])}
    graph.save({"source": model.copy(graph, given, [f"{GENERATOR}/Concat_3_output_0"])[0]})

    synthesizer = Synthesizer(kokoro.store(), 1, Job(), tmp_path)
    features, pitch_hz, style = decoded(synthesizer)
    published = open_as_written(tmp_path / "source.onnx").run(None, {"pitch_hz": pitch_hz[None]})[0][0].T
    feeds = {"features": features, "source": published, "timbre": style[None, :TIMBRE_SIZE]}
    sound = open_as_written(tmp_path / "generator.onnx").run(None, feeds)[0]
    feeds = {"input_ids": synthesizer.token_ids(PHONEMES)[None], "style": style[None], "speed": np.ones(1, np.float32)}
    assert agreement_db(open_as_written(path).run(None, feeds)[0][0], sound) > 60
    shutil.rmtree(tmp_path, ignore_errors=True)

    # Where there is pitch, the strong bins of Hwamei's own source differ from the published ones only by its noise.
    own = Source(*model.harmonic_mix()).spectrum(pitch_hz, seed=0)
    voiced = np.append(np.repeat(pitch_hz > 60, 60), False)
    assert agreement_db(published[voiced, :3], own[voiced, :3]) > 20


def test_weights_that_cannot_saturate_pass_the_checks(fresh_store, monkeypatch):
    # A probe that gives a wrong result, as on a processor that saturates.
    monkeypatch.setattr(preparation, "run_graph", lambda *_: [np.zeros(1)])
    limit = preparation.weight_limit(fresh_store, Job())
    assert 2 * 255 * limit <= np.iinfo(np.int16).max
    assert all(part["tuned"] for part in report(fresh_store).values())


def test_a_faulty_part_gives_way_to_the_plain_one(fresh_store, monkeypatch):
    write, notices = tuned_parts.write_part, []
    # Two bits for each weight.
    monkeypatch.setattr(
        tuned_parts, "write_part", lambda name, *given: write(name, *given[:2], 1 if name == "pitch" else given[2])
    )
    pitch_hz = decoded(Synthesizer(fresh_store, 0, Job(on_notice=notices.append)))[1]
    assert [name for name, part in report(fresh_store).items() if not part["tuned"]] == ["pitch"]
    assert "more slowly" in str(notices[0])
    usual_hz = decoded(kokoro.synthesizer())[1]
    assert np.median(pitch_hz[pitch_hz > 60]) == pytest.approx(np.median(usual_hz[usual_hz > 60]), rel=0.05)


def test_a_stock_voices_gain_is_measured_again_only_when_the_sound_changes(tmp_path, monkeypatch):
    store, gains = ModelStore(tmp_path), iter([0.7, 1.1, 1.3])

    def gain(voice_id):
        return preparation.stock_gain(store, voice_id, gains.__next__, Job())

    assert list(map(gain, ["af_heart", "am_adam", "af_heart"])) == [0.7, 1.1, 0.7]
    monkeypatch.setattr(preparation, "INFO", replace(INFO, method_version=INFO.method_version + 1))
    assert gain("af_heart") == 1.3
    assert len(list(tmp_path.glob("kokoro/derived/gain-af_heart*"))) == 1


@pytest.mark.parametrize("wild", [np.nan, 1000.0, 0.0])
def test_the_gain_of_a_damaged_graph_is_not_used_again(tmp_path, wild):
    for measured in wild, 0.7:
        gain = preparation.stock_gain(ModelStore(tmp_path), "af_heart", lambda value=measured: value, Job())
    assert gain == 0.7


def test_new_graphs_replace_those_of_earlier_releases(tmp_path, monkeypatch):
    monkeypatch.setattr(derivation, "derive", lambda *_: None)
    for name in "weights127-v6", "weights64-v6", "generator127-v1", "layer-v1", "gradients127-v2":
        (tmp_path / "kokoro" / "derived" / name).mkdir(parents=True)
    folder = preparation.graphs_folder(ModelStore(tmp_path), 1, Job())
    assert {path.name for path in folder.parent.iterdir()} == {folder.name, "probe-v1", "gradients127-v2"}


def test_a_gain_is_measured_where_it_cannot_be_kept(tmp_path):
    (tmp_path / "models").touch()
    assert preparation.stock_gain(ModelStore(tmp_path / "models"), "af_heart", lambda: 0.7, Job()) == 0.7


def test_a_cancelled_derivation_leaves_nothing(fresh_store):
    job = Job(on_progress=lambda progress: progress.done and job.cancel())
    with pytest.raises(Cancelled):
        Synthesizer(fresh_store, 0, job)
    assert [path.name for path in (fresh_store.folder / "kokoro" / "derived").iterdir()] == ["probe-v1"]
