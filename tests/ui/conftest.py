"""Any unexpected error or thread left running fails a test of the window."""

import functools

import pytest
import soundfile

from hwamei.talk.completion import Vocabulary
from hwamei.ui.core.machine import State
from hwamei.ui.translation import set_language
from support.fake_device import fake_devices  # noqa: F401
from support.made_speech import made_speech
from support.window import Driver


@pytest.fixture
def sentence_cache():
    """On, as it is for users."""


@pytest.fixture(scope="session")
def load_vocabulary_once():
    return functools.cache(Vocabulary.load)


@pytest.fixture
def open_window(qapp, qtbot, home, load_vocabulary_once, monkeypatch):
    monkeypatch.setattr(Vocabulary, "load", load_vocabulary_once)
    drivers = []

    def opened(**how):
        if not (home / "settings.json").exists():
            (home / "settings.json").write_text('{"format": 1, "interface_language": "en"}')
        drivers.append(Driver(**how))
        return drivers[-1]

    yield opened
    assert all([driver.close() for driver in drivers])  # noqa: C419 (every one must be closed)
    set_language("en")
    assert [crash for driver in drivers for crash in driver.crashes] == []


@pytest.fixture
def app(tone_engine, fake_devices, speech, open_window):  # noqa: F811
    """The window, ready to speak with the humming engine into devices that run ten times too fast."""
    fake_devices.spoken = speech.samples
    driver = open_window()
    driver.reach(State.READY)
    driver.settle()
    tone_engine.sentences.clear()
    return driver


@pytest.fixture(scope="session")
def speech():
    return made_speech(13)


@pytest.fixture
def recording(speech, tmp_path):
    soundfile.write(tmp_path / "录音.wav", speech.samples, speech.rate_hz)
    return tmp_path / "录音.wav"
