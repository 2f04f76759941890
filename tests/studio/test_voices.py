"""Built-in Chinese voices have Chinese names, and whatever found a voice before still finds it."""

import json

import pytest

import hwamei
from hwamei.engines import registry
from hwamei.engines.protocol import Preset
from hwamei.job import Job
from hwamei.voices.voice import VoiceSettings
from support.commands import run  # noqa: F401
from support.fake_engine import ToneEngine
from support.qwen_server import qwen  # noqa: F401
from support.serving import serve  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def choir(tone_engine, add_engine):
    return add_engine(ToneEngine(), id="choir", presets=(Preset("zm_dasheng", "Dasheng", "zh", False, (), "大声"),))


@pytest.mark.parametrize("name", ["云希", "Yunxi", "yunxi", "zm_yunxi", " 云希 ", "云希 (Yunxi)"])
def test_every_name_finds_the_voice(studio, name):
    voice = studio.voices.find(name)
    assert (voice.id, voice.name, voice.title) == ("zm_yunxi", "Yunxi", "云希")


def test_each_chinese_voice_has_a_name_of_its_own():
    presets = [preset for preset in registry.engine_info("kokoro").presets if preset.language == "zh"]
    assert len({preset.native_name for preset in presets} - {""}) == len(presets)


def test_a_voice_that_bears_the_name_already_keeps_it(studio, qwen, home):
    own = studio.voices.design("云希", VoiceSettings(blend={"tone_zh": 1}), "zh")
    qwen.speakers = ["云健"]
    studio.models.remote.connect(qwen.url, None, None, Job())
    found = [studio.voices.find(name).id for name in ("云希", "Yunxi", "云健", "Yunjian")]
    assert found == [own.id, "zm_yunxi", "remote:云健", "zm_yunjian"]
    assert "native_name" not in (home / "voices" / own.id / "voice.json").read_text()


def test_every_front_end_speaks_with_the_native_name(choir, run, serve):
    name = "大声"
    assert run("say", "一。", "--voice", name, "-o", "out.wav").status == 0
    list(hwamei.speak("二。", name))
    list(hwamei.speak(f"[[voice {name}]]三。"))
    assert serve().request("POST", "/v1/audio/speech", {"input": "四。", "voice": name}).status == 200
    assert [sentence.text for sentence in choir.sentences] == ["一。", "二。", "三。", "四。"]


def test_the_lists_keep_their_names_and_add_a_title(choir, run, serve):
    served = serve()
    for voices in json.loads(run("voices", "--json").out), served.request("GET", "/v1/audio/voices").json()["voices"]:
        assert {("Dasheng", "大声"), ("Hum", "Hum")} <= {(voice["name"], voice["title"]) for voice in voices}
    assert {"value": "zm_dasheng", "label": "Dasheng"} in served.request("GET", "/v1/audio/voices/x").json()["voices"]
    assert "大声 (Dasheng)" in run("voices").out
