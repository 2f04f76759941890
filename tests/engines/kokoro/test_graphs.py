"""The derived graphs, on the real weights."""

import functools
import json
import shutil

import numpy as np
import pytest

from hwamei.engines.kokoro import preparation
from hwamei.engines.kokoro import synthesizer as synthesizer_module
from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.graphs import cut_graphs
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


def test_the_float_parts_give_the_sound_of_the_published_graph(tmp_path, monkeypatch):
    # The published source turns the last bit of the pitch into other phases, so no operators may be fused.
    open_as_written = functools.partial(open_graph, threads=1, optimise=False)
    monkeypatch.setattr(synthesizer_module, "open_threaded", lambda path, *_, **__: open_as_written(path))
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
    write, notices = cut_graphs.SENTENCE_PARTS["prosody"], []
    # Two bits for each weight.
    monkeypatch.setitem(
        cut_graphs.SENTENCE_PARTS, "prosody", lambda model, path, limit=0: write(model, path, min(limit, 1))
    )
    pitch_hz = decoded(Synthesizer(fresh_store, 0, Job(on_notice=notices.append)))[1]
    assert [name for name, part in report(fresh_store).items() if not part["tuned"]] == ["prosody"]
    assert "more slowly" in str(notices[0])
    usual_hz = decoded(kokoro.synthesizer())[1]
    assert np.median(pitch_hz[pitch_hz > 60]) == pytest.approx(np.median(usual_hz[usual_hz > 60]), rel=0.05)


def test_a_cancelled_derivation_leaves_nothing(fresh_store):
    job = Job(on_progress=lambda progress: progress.done and job.cancel())
    with pytest.raises(Cancelled):
        Synthesizer(fresh_store, 0, job)
    assert [path.name for path in (fresh_store.folder / "kokoro" / "derived").iterdir()] == ["probe-v1"]
