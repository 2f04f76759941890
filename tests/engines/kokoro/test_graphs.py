"""The derived graphs, on the real weights."""

import functools
import json
import shutil

import numpy as np
import pytest

from hwamei.engines import kokoro as kokoro_module
from hwamei.engines.kokoro import generators, preparation
from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.graphs import derivation, tuned_generator
from hwamei.engines.kokoro.graphs.derivation import REPORT_FILE, TOLERANCES_DB, agreement_db
from hwamei.engines.kokoro.graphs.published import PublishedModel
from hwamei.engines.kokoro.source import Source
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.errors import Cancelled
from hwamei.job import Job
from hwamei.models.runtime import open_graph
from hwamei.models.store import ModelStore
from support import kokoro

PHONEMES = "ɡˈʊd nˈIt."


@pytest.fixture
def fresh_store(tmp_path):
    """Kokoro as it is just after its download."""
    for file in kokoro.store().model("kokoro").files:
        target = tmp_path / "models" / "kokoro" / file.path
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(kokoro.store().path("kokoro", file.path), target)
    yield ModelStore(tmp_path / "models")
    shutil.rmtree(tmp_path / "models", ignore_errors=True)


def decoded(synthesizer, voice="am_michael"):
    style = base_voices()[voice].style(len(PHONEMES))
    prosody = synthesizer.prosody(synthesizer.timing(synthesizer.token_ids(PHONEMES), style), style)
    return synthesizer.decode(prosody, style), prosody.pitch_hz, style


def report(store):
    folders = preparation.graphs_folder(store, 0, True, Job()), preparation.generator_folder(store, 0, Job())
    return {name: part for folder in folders for name, part in json.loads((folder / REPORT_FILE).read_bytes()).items()}


def test_every_part_is_tuned_on_this_machine():
    parts = report(kokoro.store())
    assert {name: part["tuned"] for name, part in parts.items()} == dict.fromkeys(TOLERANCES_DB, True)


def test_the_developer_switch_gives_the_sound_of_the_published_graph(fresh_store, monkeypatch):
    # The published source turns the last bit of the pitch into other phases, so no operators may be fused.
    open_as_written = functools.partial(open_graph, optimise=False)
    for module in (preparation, generators):
        monkeypatch.setattr(module, "open_graph", open_as_written)
    monkeypatch.setenv(kokoro_module.UNTUNED_SWITCH, "1")
    synthesizer = kokoro_module.load(fresh_store, 0, {}, Job())._synthesizer
    features, pitch_hz, style = decoded(synthesizer)
    sound = synthesizer.render(features, pitch_hz, style, np.zeros(0), job=Job())

    path = fresh_store.path("kokoro", "onnx/model.onnx")
    feeds = {"input_ids": synthesizer.token_ids(PHONEMES)[None], "style": style[None], "speed": np.ones(1, np.float32)}
    assert agreement_db(open_as_written(path).run(None, feeds)[0][0], sound) > 60

    # Where there is pitch, the strong bins of Hwamei's own source differ from the published ones only by its noise.
    folder = preparation.graphs_folder(fresh_store, 0, False, Job())
    (published,) = open_graph(folder / "source.onnx", 1).run(None, {"pitch_hz": pitch_hz})
    own = Source(*PublishedModel(path).harmonic_mix()).spectrum(pitch_hz, seed=0)
    voiced = np.append(np.repeat(pitch_hz > 60, 60), False)
    assert agreement_db(published[voiced, :3], own[voiced, :3]) > 20


def test_weights_that_cannot_saturate_pass_the_checks(fresh_store, monkeypatch):
    # A probe whose expected result no processor gives, as on one that saturates.
    monkeypatch.setattr(preparation, "PROBE_RESULT", derivation.PROBE_RESULT + 10)
    limit = preparation.weight_limit(fresh_store, Job())
    assert 2 * 255 * limit <= np.iinfo(np.int16).max
    assert all(part["tuned"] for part in report(fresh_store).values())


def test_a_faulty_generator_gives_way_to_the_plain_one_which_also_streams(fresh_store, monkeypatch):
    # Two bits for each weight.
    write = tuned_generator.write_generators
    monkeypatch.setattr(tuned_generator, "write_generators", lambda model, folder, limit: write(model, folder, 1))
    notices = []
    synthesizer = Synthesizer(fresh_store, 0, Job())
    assert not list(fresh_store.folder.glob("kokoro/derived/generator*"))
    synthesizer.calibrate(*decoded(synthesizer), job=Job(on_notice=notices.append))
    assert [name for name, part in report(fresh_store).items() if not part["tuned"]] == ["generator"]
    assert "more slowly" in str(notices[0])

    features, pitch_hz, style = decoded(synthesizer)
    _, statistics = kokoro.synthesizer().calibrate(features, pitch_hz, style)

    def sound(maker, *stretches):
        blocks = (maker.generate(features, pitch_hz, style, statistics, job=Job(), frames=part) for part in stretches)
        return np.concatenate([block for part in blocks for block in part])

    whole = sound(synthesizer, range(30, 70))
    assert np.abs(sound(synthesizer, range(30, 47), range(47, 70)) - whole).max() < 1e-4
    assert agreement_db(whole, sound(kokoro.synthesizer(), range(30, 70))) > TOLERANCES_DB["generator"]


def test_graphs_that_vanish_under_a_running_engine_are_derived_again(fresh_store, monkeypatch):
    def copying(ready):
        skipped = shutil.ignore_patterns("manifest.json")
        return lambda _store, folder, *_: shutil.copytree(ready, folder, dirs_exist_ok=True, ignore=skipped)

    monkeypatch.setattr(derivation, "derive", copying(preparation.graphs_folder(kokoro.store(), 0, True, Job())))
    monkeypatch.setattr(derivation, "derive_generator", copying(preparation.generator_folder(kokoro.store(), 0, Job())))
    synthesizer = Synthesizer(fresh_store, 0, Job())
    synthesizer.calibrate(*decoded(synthesizer))
    shutil.rmtree(fresh_store.folder / "kokoro" / "derived", ignore_errors=True)
    assert synthesizer.calibrate(*decoded(synthesizer))[0].std() > 0.01


def test_a_cancelled_derivation_leaves_nothing(fresh_store):
    job = Job(on_progress=lambda progress: progress.done and job.cancel())
    with pytest.raises(Cancelled):
        Synthesizer(fresh_store, 0, job)
    assert [path.name for path in (fresh_store.folder / "kokoro" / "derived").iterdir()] == ["probe-v1"]
