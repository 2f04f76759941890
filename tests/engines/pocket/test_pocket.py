import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.engines import pocket
from hwamei.engines.pocket import prompts
from hwamei.engines.pocket.engine import _until_silence
from hwamei.engines.pocket.network import FRAME_SAMPLES, PocketNetwork
from hwamei.engines.protocol import Delivery, Reference, Speaker
from hwamei.job import Job
from hwamei.studio.speech.joining import joined_if_short
from hwamei.text.sentences.reader import read_sentences
from support.fake_models import pocket as fake_model
from support.fake_models.building import assert_same_feeds, record_feeds
from support.made_speech import made_speech

TEXT = "The morning train leaves the city after breakfast."
CLIP = made_speech(4)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return fake_model.install(tmp_path_factory.mktemp("pocket"))


def enrolled(store, clip=CLIP):
    engine = pocket.load(store, 1, {}, Job())
    return engine, Speaker(engine.enrol(Reference(clip, 12_000, "en", ()), Job()))


def spoken(engine, speaker, text=TEXT, temperature=0.3, seed=0, job=None):
    delivery = Delivery(seed=seed, options={"temperature": temperature})
    sentences = read_sentences(text)
    return [
        block.samples for sentence in sentences for block in engine.speak(sentence, speaker, delivery, job or Job())
    ]


def frame_count(blocks):
    return sum(map(len, blocks)) / FRAME_SAMPLES


@pytest.mark.parametrize(("text", "tail_frames", "temperature"), [(TEXT, 3, 0.3), ("Please close it.", 5, 0.0)])
def test_every_feed_and_the_sound_equal_those_of_an_independent_driver(
    tmp_path, monkeypatch, text, tail_frames, temperature
):
    from onnxvoice.systems.pocket import PocketAdapter
    from onnxvoice.types import Installation, InstalledArtifact

    # That driver wants a logit above 0.5, where the makers and Hwamei want -4, so the fake jumps past both.
    store = fake_model.install(tmp_path, frames_per_token=2, end_logit=1)
    roles = {"bundle.json": "bundle_metadata", "bos_before_voice.npy": "bos_conditioning"}
    artifacts = tuple(
        InstalledArtifact(
            roles.get(file.name, file.name.partition(".")[0].removesuffix("_int8")),
            file.name,
            store.path("pocket", file.name),
            file.sha256,
            file.size_bytes,
        )
        for file in store.model("pocket").files
    )
    runs = record_feeds(monkeypatch)
    samples = np.concatenate(spoken(*enrolled(store), text, temperature, seed=3))
    ours = runs.copy()
    runs.clear()
    monkeypatch.setattr(np.random, "standard_normal", np.random.default_rng(3).standard_normal)
    driver = PocketAdapter(Installation("pocket", "fake", "model", tmp_path, artifacts), offline=True)
    voice = driver.prepare_voice(prompts.voice_prompt(CLIP), sample_rate=24_000)
    token_ids = PocketNetwork(store, 1, Job()).token_ids(text)
    theirs = driver.infer(token_ids, voice_state=voice, temperature=temperature, frames_after_eos=tail_frames).audio
    for name in ("audio", "token_ids", "sequence", "c"):
        our_runs, their_runs = ([feeds for feeds in side if name in feeds] for side in (ours, runs))
        # The other driver may make one more frame, which it does not use.
        assert len(their_runs) - len(our_runs) in (0, 1)
        assert_same_feeds(our_runs, their_runs[: len(our_runs)])
    # It decodes all frames in one call, and has no fade-in.
    np.testing.assert_allclose(samples[120:], theirs[120:], atol=1e-6)
    assert samples[0] == 0


def test_it_ends_three_frames_after_the_logit_passes_the_makers_threshold(store):
    signalling_frame = len(PocketNetwork(store, 1, Job()).token_ids(TEXT)) - 1
    assert frame_count(spoken(*enrolled(store))) == signalling_frame + 3


def test_the_first_frame_comes_alone(store):
    assert [len(block) // FRAME_SAMPLES for block in spoken(*enrolled(store))[:4]] == [1, 1, 2, 4]


def test_the_cached_voice_holds_only_the_positions_in_use(store):
    _, speaker = enrolled(store)
    assert speaker.enrolment["state_0"].shape[2] == speaker.enrolment["voice_positions"] < 60


def test_the_seed_matters_unless_the_temperature_is_zero(store):
    voice = enrolled(store)
    for temperature, same in ((0.3, False), (0, True)):
        first, second = (spoken(*voice, "Hello there.", temperature, seed)[0] for seed in (1, 2))
        assert np.array_equal(first, second) == same


def test_an_early_end_signal_cannot_cut_the_sentence_short(tmp_path):
    blocks = spoken(*enrolled(fake_model.install(tmp_path, frames_per_token=0)))
    assert frame_count(blocks) * 0.08 >= len(TEXT) / 30


def test_a_missing_end_signal_is_capped_and_reported_even_after_the_longest_voice(tmp_path):
    store, notices = fake_model.install(tmp_path, frames_per_token=999), []
    voice = enrolled(store, Clip(np.tile(CLIP.samples, 25), 24_000))
    blocks = spoken(*voice, "Hello there.", job=Job(on_notice=notices.append))
    token_count = len(PocketNetwork(store, 1, Job()).token_ids("Hello there."))
    assert frame_count(blocks) == np.ceil((token_count / 3 + 2) * 12.5)
    assert voice[1].enrolment["voice_positions"] < 400
    assert "found no end" in str(notices[0])


def test_a_long_silence_ends_a_passage_only_after_its_words():
    loud, quiet = np.full(12_000, 0.1), np.zeros(12_000)
    blocks = [loud, quiet, quiet, quiet, loud, quiet, quiet, loud]
    assert len(list(_until_silence(iter(blocks), fewest_samples=24_000))) == 6


def test_a_long_sentence_is_said_in_passages_of_at_most_50_tokens(store, monkeypatch):
    voice, runs = enrolled(store), record_feeds(monkeypatch)
    spoken(*voice, "Zqxjk vwzqx, " * 7 + "and more.")
    counts = [feeds["token_ids"].size for feeds in runs if "token_ids" in feeds]
    assert max(counts) <= 50 < sum(counts)


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        ("it’s  late", "It's late."),
        ("Wait,", "Wait."),
        ("“Stop!”", '"Stop!"'),
        ("He said “go,”", 'He said "go."'),
        ("(see above)", "(see above)."),
    ],
)
def test_the_text_starts_with_a_capital_and_ends_with_a_stop(text, prompt):
    assert prompts.text_prompt(text) == prompt


def test_the_voice_prompt_ends_on_80_ms_of_silence():
    prompt = prompts.voice_prompt(Clip(np.pad(np.full(48_000, 0.1, np.float32), (0, 30_000)), 24_000))
    assert len(prompt) == 48_000 + 1920
    assert not prompt[47_999:].any() and prompt[47_998] < 0.001 < prompt[47_500]


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("Yes. I will come soon. We can talk then. Bye.", ["Yes. I will come soon.", "We can talk then. Bye."]),
        ("Yes.\n\nI will come soon.", ["Yes.", "I will come soon."]),
        ("Yes. 我马上就来。", ["Yes.", "我马上就来。"]),
    ],
)
def test_very_short_sentences_join_a_neighbour_in_their_paragraph(text, joined):
    sentences = joined_if_short(read_sentences(text), text, pocket.INFO.fewest_words)
    assert [text[sentence.start : sentence.end] for sentence in sentences] == joined
