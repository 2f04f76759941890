import numpy as np
import pytest

from hwamei.engines import supertonic
from hwamei.engines.protocol import Delivery, Speaker
from hwamei.engines.supertonic import letters
from hwamei.engines.supertonic.network import SupertonicNetwork
from hwamei.errors import InputError, ModelError
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.runtime.pool import ModelPool
from hwamei.studio.self_test import SelfTest, Verdict
from hwamei.text.sentences.reader import read_sentences
from support.fake_models import supertonic as fake_model
from support.fake_models.building import assert_same_feeds, graph, record_feeds
from support.speaking import speak


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return fake_model.install(tmp_path_factory.mktemp("supertonic"))


@pytest.fixture
def studio(store, monkeypatch):
    monkeypatch.setattr(ModelPool, "store", store)
    monkeypatch.setattr(SelfTest, "verdict", lambda *_: Verdict(True))
    return Studio()


@pytest.fixture
def rendered(monkeypatch):
    texts, render = [], SupertonicNetwork.render
    monkeypatch.setattr(
        SupertonicNetwork, "render", lambda self, text, *rest: texts.append(text) or render(self, text, *rest)
    )
    return texts


@pytest.mark.parametrize(
    ("text", "language", "speed", "steps"),
    [
        ("Please close the gate", "en", 1.0, 8),
        ("“It’s late” , she said — then left!", "en", 0.7, 2),
        ("¿Dónde están los 3 niños?", "es", 1.9, 5),
        ("안녕하세요, 반갑습니다.", "ko", 1.2, 1),
        ("今日はいい天気ですね。", "ja", 1.0, 3),
    ],
)
def test_every_feed_and_the_sound_equal_those_of_the_makers_package(store, monkeypatch, text, language, speed, steps):
    from supertonic import loader

    folder = store.folder / "supertonic"
    makers, makers_style = (
        loader.load_model(folder, auto_download=False),
        loader.load_voice_style_from_name(folder, "M2"),
    )
    engine, speaker = supertonic.load(store, 1, {}, Job()), Speaker(blend={"supertonic_m2": 1})
    (sentence,) = read_sentences(text)
    delivery = Delivery(speed, 5, {"steps": steps, "language": language})
    list(engine.speak(sentence, speaker, delivery, Job()))
    runs = record_feeds(monkeypatch)
    (block,) = engine.speak(sentence, speaker, delivery, Job())
    ours = runs.copy()
    runs.clear()
    monkeypatch.setattr(np.random, "randn", lambda *shape: np.random.default_rng(5).standard_normal(shape))
    sound, duration_s = makers([text], makers_style, steps, speed * 1.05, language)
    assert_same_feeds(ours, runs)
    assert len(block.samples) == pytest.approx(duration_s[0] * 44_100, abs=1)
    theirs = sound[0, : len(block.samples)]
    np.testing.assert_allclose(block.samples / block.samples.std(), theirs / theirs.std(), atol=1e-4)


@pytest.mark.parametrize(
    ("text", "options", "tagged"),
    [
        ("I have 3 cats.", {}, "<en>I have three cats.</en>"),
        ("Tengo **3** gatos.", {"language": "es"}, "<es>Tengo 3 gatos.</es>"),
        ("今日はいい天気", {}, "<ja>今日はいい天気.</ja>"),
        ("天気", {"language": "ja"}, "<ja>天気.</ja>"),
        ("Привет, мир.", {}, "<na>Привет, мир.</na>"),
    ],
)
def test_the_language_follows_the_option_or_the_script(studio, rendered, text, options, tagged):
    list(speak(studio, text, engine="supertonic", options=options))
    assert rendered[-1] == tagged


def test_chinese_is_a_clear_error(studio):
    with pytest.raises(InputError, match="Supertonic cannot speak Chinese"):
        list(speak(studio, "今天天气很好。", engine="supertonic"))


def test_letters_that_the_model_lacks_are_reported(studio):
    notices = []
    list(speak(studio, "Say مر now.", engine="supertonic", job=Job(on_notice=notices.append)))
    assert [str(notice)[-3:] for notice in notices] == ["م ر"]


def test_korean_is_cut_to_its_shorter_limit(studio, rendered):
    list(speak(studio, "안녕하세요 " * 30, engine="supertonic"))
    spoken = [text for text in rendered if text.startswith("<ko>")]
    word = letters.tagged("안녕하세요", "ko")[4:-6]
    assert len(spoken) > 1 and sum(text.count(word) for text in spoken) == 30


def test_a_graph_with_another_signature_is_refused(tmp_path):
    vocoder = graph("(float[1,144,L] codes) => (float[1,S] sound) { sound = Flatten(codes) }")
    with pytest.raises(ModelError, match=r"vocoder.*latent"):
        supertonic.load(fake_model.install(tmp_path, **{"vocoder.onnx": vocoder}), 1, {}, Job())
