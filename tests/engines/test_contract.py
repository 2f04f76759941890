"""What every engine in the catalogue must do: on its real weights where the project has them, else on fake models."""

import dataclasses
import importlib
import itertools
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from hwamei.audio.recording.clean import clean
from hwamei.engines import registry
from hwamei.engines.protocol import Delivery, Reference, Speaker
from hwamei.errors import Cancelled
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.system import paths
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import TimedWord
from hwamei.voices.cache import read_cache, to_npz
from support.made_speech import made_speech

TRANSCRIPT = "My brother painted the kitchen. He chose a warm yellow. Now the room feels bright."
TEXTS = {"en": "Please close the gate.", "zh": "请把门关上。"}


def sentence_of(text):
    return next(read_sentences(text))


def reference():
    clip, words = clean(made_speech(7)), TRANSCRIPT.split()
    edges_s = itertools.pairwise(np.linspace(0.1, clip.duration_s - 0.1, len(words) + 1))
    heard = tuple(TimedWord(word, *edges) for word, edges in zip(words, edges_s, strict=True))
    return Reference(clip, 12_000, "en", tuple(read_sentences(TRANSCRIPT)), heard)


@pytest.fixture(scope="module", params=[info.id for info in registry.engine_infos().values() if not info.is_remote])
def subject(request, tmp_path_factory):
    info, folder = registry.engine_info(request.param), tmp_path_factory.mktemp(request.param)
    options = registry.checked_options(info, {})
    if info.run_on_real_weights:
        store = ModelStore(paths.models_folder())
        for model_id in registry.model_ids(info, options):
            store.install(model_id, Job())
    else:
        store = importlib.import_module(f"support.fake_models.{info.id}").install(folder)
    engine = registry.engine_module(info.id).load(store, 0, options, Job())
    speakers = [Speaker(blend={preset.id: 1}) for preset in info.presets[:2]]
    if info.clones:
        (folder / "cache.npz").write_bytes(to_npz(engine.enrol(reference(), Job()), "stamp"))
        speakers.insert(0, Speaker(read_cache(folder / "cache.npz", "stamp")))

    def blocks(text, speaker=speakers[0], job=None, **delivery):
        return engine.speak(sentence_of(text), speaker, Delivery(options=options, **delivery), job or Job())

    def sound(text, **arguments):
        return np.concatenate([block.samples for block in blocks(text, **arguments)])

    return SimpleNamespace(info=info, store=store, engine=engine, speakers=speakers, blocks=blocks, sound=sound)


def test_it_describes_itself_consistently(subject):
    info = subject.info
    assert info.clones or info.presets
    assert {preset.language for preset in info.presets} <= set(info.languages)
    assert info.speed_limits[0] <= 1 <= info.speed_limits[1]
    for model_id in [*info.models, *(model for option in info.options for model in option.models.values())]:
        model = subject.store.model(model_id)
        assert model.engine == info.id and model.licence and model.size_bytes


def test_each_language_gives_finite_mono_sound_at_a_speaking_level(subject):
    for language in TEXTS.keys() & subject.info.languages:
        blocks = list(subject.blocks(TEXTS[language]))
        samples = np.concatenate([block.samples for block in blocks])
        assert all(block.samples.dtype == np.float32 and block.samples.ndim == 1 for block in blocks)
        assert 0.5 < len(samples) / subject.engine.rate_hz < 6
        assert 0.02 < samples.std() < 0.3
        assert blocks[-1].remaining_s in (None, 0)
        for word in blocks[0].words:
            assert 0 <= word.start_s <= word.end_s <= len(samples) / subject.engine.rate_hz


def test_one_letter_is_audible(subject):
    samples = subject.sound("k")
    assert len(samples) > 0.1 * subject.engine.rate_hz and samples.std() > 0.01


def test_the_same_seed_gives_the_same_sound_and_urgency_changes_nothing(subject):
    first = subject.sound(TEXTS["en"], seed=7)
    np.testing.assert_array_equal(subject.sound(TEXTS["en"], seed=7), first)
    np.testing.assert_allclose(subject.sound(TEXTS["en"], seed=7, urgent=False), first, atol=1e-3)


def test_voices_differ(subject):
    sounds = [subject.sound(TEXTS["en"], speaker=speaker).tobytes() for speaker in subject.speakers]
    assert len(set(sounds)) == len(sounds)


def test_speed_shortens_it_within_the_stated_limits(subject):
    speeds = sorted({1, *subject.info.speed_limits})
    lengths = [len(subject.sound("The morning train leaves the city.", speed=speed)) for speed in speeds]
    assert lengths == sorted(set(lengths), reverse=True)


def test_two_sentences_can_take_turns(subject):
    texts = [TEXTS["en"], "Is this the way to the station?"]
    turns = list(itertools.zip_longest(*map(subject.blocks, texts)))
    for text, blocks in zip(texts, zip(*turns, strict=True), strict=True):
        np.testing.assert_array_equal(np.concatenate([block.samples for block in blocks if block]), subject.sound(text))


def test_a_cancelled_job_stops_it_and_it_works_afterwards(subject):
    job = Job()
    job.cancel()
    with pytest.raises(Cancelled):
        subject.sound(TEXTS["en"], job=job)
    assert len(subject.sound("Hello."))


def test_a_clone_needs_no_transcript_unless_it_says_so(subject):
    if not subject.info.clones or subject.info.needs_transcript:
        pytest.skip("does not clone without a transcript")
    enrolment = subject.engine.enrol(dataclasses.replace(reference(), transcript=(), heard=()), Job())
    assert subject.sound("Hello there.", speaker=Speaker(enrolment)).std() > 0.01


def test_listing_the_engines_loads_none_of_their_libraries():
    code = "import sys; from hwamei.engines.registry import engine_infos; engine_infos(); print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert not loaded & {"onnxruntime", "onnx", "sentencepiece"}
