"""A clone's accent, on the real engine and recogniser."""

import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.job import Job
from hwamei.recognition.transcript import Transcript
from hwamei.studio.cloning.accent import sounds_british
from hwamei.studio.core import Studio
from support.speaking import speak

TEXT = "My sister works hard, but her first morning was short. The birds turn north before dark, and the summer goes."


@pytest.mark.parametrize(("speaker", "accent"), [("bm_george", "british"), ("am_michael", "")])
def test_a_clone_is_british_if_its_speaker_is(speaker, accent):
    studio, notices = Studio(), []
    chunks = list(speak(studio, TEXT, studio.voices.find(speaker)))
    take = Clip(np.concatenate([chunk.samples for chunk in chunks]), chunks[0].rate_hz)
    studio.cloning.clone(take, "Sam", job=Job(on_notice=notices.append))
    assert Studio().voices.find("Sam").settings.accent == accent
    assert any("British" in str(notice) for notice in notices) == bool(accent)


def test_a_recording_without_speech_is_not_british():
    assert not sounds_british(Transcript("", "en", ()).embedding)
