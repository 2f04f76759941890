"""Every engine on the weights that its makers publish. These download 800 MB, so the usual suite leaves them out."""

import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.engines import registry
from hwamei.errors import ModelError
from hwamei.job import Job
from hwamei.recognition.recogniser import Recogniser
from hwamei.studio.core import Studio
from hwamei.studio.enrolment.transcripts import agreement
from hwamei.studio.synthesis.options import SpeechOptions
from support import kokoro
from support.builtin_speech import TEXTS, builtin_speech

pytestmark = [pytest.mark.real_weights, pytest.mark.timeout(1800)]

SENTENCE = "The garden looks lovely in the early morning light."


def install_or_skip(studio, info):
    for model_id in registry.model_ids(info, registry.checked_options(info, {})):
        try:
            studio.models.store.install(model_id, Job())
        except ModelError as error:
            if getattr(error.__cause__, "status", 0) in (401, 403):
                pytest.skip(f"the hub refuses {model_id}")
            raise


@pytest.mark.parametrize("engine", [info.id for info in registry.engine_infos().values() if not info.is_remote])
def test_it_is_understood_and_each_voice_is_nearer_to_its_person_than_a_stranger_is(engine, private_models):
    studio, info = Studio(), registry.engine_info(engine)
    install_or_skip(studio, info)

    def spoken(text, voice):
        chunks = list(studio.speech.speak(text, SpeechOptions(voice, engine=engine)))
        return Clip(np.concatenate([chunk.samples for chunk in chunks]), chunks[0].rate_hz)

    # In a language that fails its check, Kokoro would speak in the engine's stead.
    assert studio.models.verify(registry.model_ids(info, registry.checked_options(info, {}))[0]).failures == {}
    if info.clones:
        people = [builtin_speech(preset) for preset in ("bm_george", "af_heart")]
        voices = [
            studio.cloning.clone(person, f"Person {number}", transcript=TEXTS["en"], engine=engine)
            for number, person in enumerate(people)
        ]
    else:
        voices = [studio.voices.find(info.presets[place].id) for place in (0, -1)]
        people = [spoken(TEXTS["en"], voice) for voice in voices]
    speeches = [spoken(SENTENCE, voice) for voice in voices]
    recogniser = Recogniser(studio.models.store, 0, Job())
    for speech, stranger, person in zip(speeches, reversed(speeches), people, strict=True):
        heard = recogniser.transcribe(speech, Job(), "en").text
        assert agreement(SENTENCE, heard) >= 0.8, heard
        own, others, theirs = (clip.resampled(kokoro.RATE_HZ).samples for clip in (speech, stranger, person))
        assert kokoro.distance(own, theirs) < kokoro.distance(others, theirs)
