import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.errors import Cancelled, InputError, StorageError, UnknownVoiceError
from hwamei.job import Job
from hwamei.recognition.transcript import Transcript
from hwamei.studio.core import Studio
from hwamei.studio.runtime.pool import ModelPool
from hwamei.text.units import TimedWord
from support.fake_engine import ToneEngine
from support.made_speech import made_speech
from support.speaking import speak

SCRIPT = "Each morning, a young boy would follow the huge brown sheep through our village."


@pytest.fixture(scope="module")
def take():
    return made_speech(5)


@pytest.fixture
def hear(monkeypatch):
    def recognise_as(beam_text, greedy_text=None):
        def recognise(*_, greedy=False):
            hearings.append("greedy" if greedy else "beam")
            text = greedy_text if greedy and greedy_text is not None else beam_text
            words = [TimedWord(word, n / 4, (n + 1) / 4) for n, word in enumerate(text.split())]
            return Transcript(text, "en", tuple(words))

        hearings = []
        monkeypatch.setattr(ModelPool, "recognise", recognise)
        return hearings

    return recognise_as


def test_a_clone_is_stored_and_speaks_after_a_restart_without_enrolling_again(studio, tone_engine, take):
    voice = studio.cloning.clone(take, "小雨", transcript="你好，世界。")
    assert (voice.language, voice.transcript, voice.consent) == ("zh", "你好，世界。", True)
    restarted = Studio()
    list(speak(restarted, "你好。", restarted.voices.find("小雨")))
    assert len(tone_engine.references) == 1


@pytest.mark.parametrize("fault", ["damaged", "missing", "stale"])
def test_a_faulty_cache_is_rebuilt_to_the_same_voice(studio, tone_engine, add_engine, take, fault):
    voice = studio.cloning.clone(take, "Ann", transcript="Hello.")
    before = next(speak(studio, "Hi.", voice)).samples
    cache = studio.voices.folder / voice.id / "tone.npz"
    {
        "damaged": lambda: cache.write_bytes(cache.read_bytes()[:100]),
        "missing": cache.unlink,
        "stale": lambda: add_engine(tone_engine, method_version=2),
    }[fault]()
    for _ in range(2):
        np.testing.assert_array_equal(next(speak(Studio(), "Hi.", voice)).samples, before)
    assert len(tone_engine.references) == 2


def test_a_voice_that_lost_its_recording_speaks_from_its_cache_or_says_why_not(studio, take):
    voice = studio.cloning.clone(take, "Ann", transcript="Hello.")
    (studio.voices.folder / voice.id / "reference.flac").unlink()
    assert next(speak(Studio(), "Hi.", voice)).duration_s > 0
    (studio.voices.folder / voice.id / "tone.npz").unlink()
    with pytest.raises(StorageError, match="missing"):
        next(speak(Studio(), "Hi.", voice))


def test_without_the_recogniser_cloning_works_and_asks_for_a_transcript(studio, take, job, notices):
    assert studio.cloning.clone(take, "Ann", job=job).transcript == ""
    assert "transcript would improve" in notices[-1]


@pytest.mark.parametrize(
    ("heard", "kept"),
    [
        ("each morning a young boy will follow the huge brown ship through our village", SCRIPT),
        ("each morning a young boy would follow", "Each morning, a young boy would follow"),
        ("I would rather talk about the weather", "I would rather talk about the weather"),
    ],
)
def test_the_script_is_kept_as_far_as_it_was_read(studio, take, hear, job, notices, heard, kept):
    hear(heard)
    assert studio.cloning.clone(take, "Ann", script=SCRIPT, job=job).transcript == kept
    assert any("does not say what was expected" in notice for notice in notices) == (kept == heard)


@pytest.mark.parametrize(
    ("greedy_text", "needed"),
    [(SCRIPT, ["greedy"]), ("each morning a young boy", ["greedy", "beam"]), ("", ["greedy", "beam"])],
)
def test_a_greedy_hearing_may_confirm_the_script_but_never_cuts_it(studio, take, hear, greedy_text, needed):
    hearings = hear(SCRIPT, greedy_text)
    assert studio.cloning.clone(take, "Ann", script=SCRIPT).transcript == SCRIPT
    assert hearings == needed


def test_a_corrected_transcript_is_learnt(studio, tone_engine, take):
    voice = studio.cloning.set_transcript(studio.cloning.clone(take, "Ann", transcript="Hello."), "早上好。")
    assert (studio.voices.find("Ann"), voice.language) == (voice, "zh")
    assert tone_engine.references[-1].transcript[0].text == "早上好。"


def test_a_voice_works_on_another_engine_which_gets_its_words_with_times(studio, add_engine, take, hear):
    exact = add_engine(ToneEngine(), id="exact", needs_transcript=True, presets=())
    voice = studio.cloning.clone(take, "Ann", transcript="Hello, Anne Lee.")
    hear("hello and lee")
    list(speak(studio, "Hi.", voice, engine="exact"))
    assert exact.references[0].heard == (
        TimedWord("Hello,", 0, 0.25),
        TimedWord("Anne", 0.25, 0.5),
        TimedWord("Lee.", 0.5, 0.75),
    )


def test_a_failed_or_cancelled_clone_leaves_no_voice(studio, take):
    with pytest.raises(InputError):
        studio.cloning.clone(Clip(np.zeros(80_000, np.float32), 16_000), "Silent")
    with pytest.raises(InputError):
        studio.cloning.clone(take.between(0, 2), "Short")
    job = Job(on_progress=lambda progress: "Learning" in str(progress.stage) and job.cancel())
    with pytest.raises(Cancelled):
        studio.cloning.clone(take, "Cancelled", job=job)
    assert not studio.voices.scan().voices
    assert studio.cloning.clone(take, "Ann").name == "Ann"


def test_a_name_is_found_exactly_first_and_else_in_any_case(studio, take):
    upper, lower, only = (studio.cloning.clone(take, name, transcript="Hi.") for name in ("Ann", "ann", "Hum"))
    assert [studio.voices.find(name) for name in ("Ann", " ann ", "hUM", upper.id)] == [upper, lower, only, upper]
    assert studio.voices.find("tone_en").kind == "builtin"
    with pytest.raises(UnknownVoiceError, match=lower.id):
        studio.voices.find("ANN")


FILLER = " ".join(f"Part {number} of the tale tells of a young king and of our village." for number in range(300))


def test_the_transcript_of_a_long_file_is_cut_to_the_stretch_that_is_used(studio, take, hear):
    hear("each morning a young boy will follow the huge brown ship through our village")
    assert studio.cloning.clone(take, "Ann", transcript=f"{FILLER} {SCRIPT} {FILLER}").transcript == SCRIPT
    with pytest.raises(InputError, match="at most 200000 characters"):
        studio.cloning.clone(take, "Bob", transcript=FILLER * 20)


@pytest.mark.parametrize("repeats", [20, 400])
def test_without_the_recogniser_a_transcript_of_more_than_the_stretch_gives_only_its_language(
    studio, take, job, notices, repeats
):
    voice = studio.cloning.clone(take, "Ann", transcript="今天天气很好。" * repeats, job=job)
    assert (voice.transcript, voice.language) == ("", "zh")
    assert "left out" in notices[-1]


@pytest.mark.parametrize(("name", "window", "language"), [("Ann", "", "en"), ("小雨", "", "zh"), ("Ann", "zh", "zh")])
def test_without_any_words_the_language_follows_the_name_or_the_window(studio, take, name, window, language):
    studio.settings.update(interface_language=window)
    assert studio.cloning.clone(take, name).language == language
