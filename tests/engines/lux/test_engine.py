import dataclasses

import numpy as np
import pytest

from hwamei.engines import lux
from hwamei.engines.lux.features import FRAMES_PER_S
from hwamei.engines.lux.sampler import Sampler, time_steps
from hwamei.engines.protocol import Delivery, Speaker
from hwamei.engines.registry import checked_options
from hwamei.errors import EngineError, InputError, ModelError
from hwamei.job import Job
from hwamei.text.sentences.reader import read_sentences
from support.fake_models import lux as fake_models
from support.fake_models.building import record_feeds
from support.lux_inputs import reference_of

SCRIPT = "The old dog slept by the fire all night long. / " + "Then more " * 10 + "came."
TEXT = "Please shut the garden gate behind you when you leave."


class Voice:
    def __init__(self, store, script=SCRIPT, **options):
        self.options = checked_options(lux.INFO, options)
        self.notices = []
        self.job = Job(on_notice=self.notices.append)
        self.engine = lux.load(store, 1, self.options, self.job)
        self.speaker = Speaker(self.engine.enrol(reference_of(script), self.job))

    def blocks(self, text=TEXT, **delivery):
        (sentence,) = read_sentences(text)
        return list(self.engine.speak(sentence, self.speaker, Delivery(options=self.options, **delivery), self.job))

    def say(self, text=TEXT, **delivery):
        return np.concatenate([block.samples for block in self.blocks(text, **delivery)])


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return fake_models.install(tmp_path_factory.mktemp("lux"))


def test_the_time_steps_are_the_makers():
    assert time_steps(4) == pytest.approx([0, 1 / 7, 1 / 3, 0.6, 1])


def test_the_encoder_gives_exactly_the_frames_that_are_wanted(store):
    sampler = Sampler(store.path("lux", "text_encoder_int8.onnx"), store.path("lux", "fm_decoder_int8.onnx"), 1)
    cases = np.random.default_rng(0).integers([5, 200, 2, 200], [200, 1400, 200, 1200], (200, 4)).tolist()
    for prompt_tokens, prompt_frames, tokens, frames in cases:
        text = sampler.encode([3] * prompt_tokens, prompt_frames, [4] * tokens, frames, Job())
        assert text.shape == (1, prompt_frames + frames, 100)


def test_the_decoder_is_fed_the_prompt_then_zeros_once_for_each_step(store, monkeypatch):
    voice = Voice(store, steps=6)
    runs = record_feeds(monkeypatch)
    voice.say()
    encoding, *steps, _ = runs
    mel = voice.speaker.enrolment["mel"]
    assert encoding["prompt_features_len"] == len(mel) and 3 < len(mel) / FRAMES_PER_S < 5
    assert [float(step["t"]) for step in steps] == pytest.approx(time_steps(6)[:-1])
    assert np.allclose(steps[-1]["speech_condition"][0, : len(mel)], mel / 10)
    assert not steps[-1]["speech_condition"][0, len(mel) :].any()
    assert steps[0]["x"].std() == pytest.approx(1, abs=0.02) and steps[0]["guidance_scale"] == 3


def test_the_prompt_ends_in_silence_and_does_not_depend_on_the_level(store):
    voice, reference = Voice(store), reference_of(SCRIPT)
    mel = voice.speaker.enrolment["mel"]
    assert mel[-int(0.17 * FRAMES_PER_S) :].max() == pytest.approx(np.log(1e-7))
    quiet = dataclasses.replace(reference.clip, samples=reference.clip.samples / 32)
    assert np.allclose(voice.engine.enrol(dataclasses.replace(reference, clip=quiet), Job())["mel"], mel, atol=1e-3)


@pytest.mark.parametrize("text", ["好", "k", "Not now."])
@pytest.mark.parametrize("speed", lux.INFO.speed_limits)
def test_the_shortest_text_gets_time_at_any_speed(store, text, speed):
    assert 0.7 < len(Voice(store).say(text, speed=speed)) / 24000 < 1.5


def test_speed_changes_the_length_in_proportion(store):
    slow, fast = (len(Voice(store).say(speed=speed)) for speed in (0.8, 1.15))
    assert slow / fast == pytest.approx(1.15 / 0.8, rel=0.04)


def test_the_seed_the_steps_and_the_precision_each_change_the_sound(store):
    first = Voice(store).say()
    assert np.array_equal(first, Voice(store).say(urgent=False))
    for other in (Voice(store).say(seed=-1), Voice(store, steps=8).say(), Voice(store, precision="float").say()):
        assert not np.array_equal(first, other)


@pytest.mark.parametrize(("vocoder", "rate_hz"), [("24khz", 24000), ("48khz", 48000), ("griffin-lim", 24000)])
def test_each_vocoder_gives_the_same_length_at_its_own_rate(store, vocoder, rate_hz):
    voice = Voice(store, vocoder=vocoder)
    samples = voice.say()
    assert voice.engine.rate_hz == rate_hz and samples.dtype == np.float32 and not voice.notices
    assert len(samples) / rate_hz == pytest.approx(len(Voice(store).say()) / 24000, abs=0.05)


def test_a_long_sentence_comes_in_blocks_that_say_what_remains(store):
    blocks = Voice(store).blocks("我们今天去公园看花，" * 6)
    assert len(blocks) > 1 and blocks[-1].remaining_s == 0
    assert blocks[0].remaining_s == pytest.approx(sum(len(block.samples) for block in blocks[1:]) / 24000, rel=0.1)


def test_speech_that_runs_out_of_time_is_made_once_more_with_more(store, tmp_path):
    hurried = Voice(fake_models.install(tmp_path, {"fm_decoder_int8.onnx": fake_models.decoder(ends_in_silence=False)}))
    samples = hurried.say()
    assert len(samples) / len(Voice(store).say()) == pytest.approx(1.24, abs=0.04)
    assert np.abs(samples[-240:]).max() < np.abs(samples).max() / 50


@pytest.mark.parametrize(("level", "cause"), [(np.nan, "noise"), (50, "noise"), (-3, "no sound")])
def test_a_decoder_that_fails_is_an_error_not_a_noise(tmp_path, level, cause):
    voice = Voice(fake_models.install(tmp_path, {"fm_decoder_int8.onnx": fake_models.decoder(level)}))
    with pytest.raises(EngineError, match=cause):
        voice.say()


def test_a_graph_of_another_kind_is_refused_at_load(tmp_path):
    with pytest.raises(ModelError, match=r"fm_decoder_int8\.onnx is not the graph"):
        Voice(fake_models.install(tmp_path, {"fm_decoder_int8.onnx": fake_models.text_encoder()}))


@pytest.mark.parametrize(
    ("vocoder", "files"),
    [
        ("24khz", {"vocos_24khz.onnx": b"no graph"}),
        ("24khz", {"vocos_24khz.onnx": fake_models.vocoder_24khz(gain=np.nan)}),
        ("24khz", {"vocos_24khz.onnx": fake_models.vocoder_24khz(gain=1e6)}),
        ("48khz", {"vocos.onnx": fake_models.vocoder_24khz()}),
    ],
    ids=["unreadable", "not a number", "too loud", "another kind"],
)
def test_a_failed_vocoder_gives_way_to_griffin_lim_with_one_warning(store, tmp_path, vocoder, files):
    voice = Voice(fake_models.install(tmp_path, files), vocoder=vocoder)
    lengths_s = {len(voice.say("Not now.")) / voice.engine.rate_hz for _ in range(2)}
    assert list(lengths_s) == [pytest.approx(len(Voice(store, vocoder="griffin-lim").say("Not now.")) / 24000, 0.02)]
    assert ["Griffin-Lim" in str(notice) for notice in voice.notices] == [True]


def test_a_recording_without_pauses_gets_advice(store):
    assert "few pauses" in str(Voice(store, "we talk on and " * 10).notices[0])


@pytest.mark.parametrize("script", ["No", "Это был очень долгий и холодный зимний день"])
def test_a_recording_with_too_few_known_words_is_refused(store, script):
    with pytest.raises(InputError, match="transcript"):
        Voice(store, script)
