import dataclasses
import itertools
import threading

import numpy as np
import pytest

from hwamei.engines.protocol import Preset
from hwamei.errors import Cancelled, EngineError, InputError, ModelError, UnknownVoiceError
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.voices.voice import VoiceSettings
from support.commands import wait_until
from support.fake_engine import WORD_S, ToneEngine
from support.made_speech import made_speech
from support.speaking import speak

TEXT = "One two three. Four five."


def speech_s(chunks):
    return sum(chunk.duration_s for chunk in chunks if not chunk.is_pause)


def test_chunks_follow_each_other_and_point_into_the_text(studio):
    chunks = list(speak(studio, TEXT))
    assert all(before.end_s == pytest.approx(after.start_s) for before, after in itertools.pairwise(chunks))
    assert [TEXT[chunk.start : chunk.end] for chunk in chunks if chunk.is_pause] == ["One two three.", "Four five."]
    second = [chunk for chunk in chunks if chunk.words][1]
    assert [TEXT[word.start : word.end] for word in second.words] == ["Four", "five"]
    assert second.words[1].start_s == pytest.approx(second.start_s + WORD_S)


def test_nothing_is_made_ahead_of_the_listener(studio, tone_engine):
    chunks = speak(studio, TEXT)
    next(chunks)
    chunks.close()
    assert tone_engine.blocks_made == 1


def test_cancel_stops_at_the_next_block(studio, tone_engine, job):
    chunks = speak(studio, TEXT, job=job)
    next(chunks)
    job.cancel()
    with pytest.raises(Cancelled):
        next(chunks)
    assert speech_s(speak(studio, "Again.")) == pytest.approx(WORD_S)


@pytest.mark.parametrize("speed", [0.25, 0.5, 2, 4])
def test_speed_holds_beyond_the_engines_own_range(studio, speed):
    chunks = list(speak(studio, "One two three four five six seven eight nine ten.", speed=speed))
    assert speech_s(chunks) == pytest.approx(10 * WORD_S / speed, rel=0.05)
    assert chunks[0].words[-1].end_s == pytest.approx(10 * WORD_S / speed)


def test_a_timed_pause_does_not_follow_the_speed(studio):
    chunks = list(speak(studio, "One. [[pause 2s]] Two.", speed=2))
    first, second = (chunk for chunk in chunks if not chunk.is_pause)
    assert second.start_s - first.end_s == pytest.approx(2)


@pytest.mark.parametrize(
    "arguments",
    [
        {"speed": 9},
        {"speed": float("nan")},
        {"seed": -1},
        {"engine": "x"},
        {"options": {"steps": 2.5}},
        {"options": {"x": 1}},
    ],
)
def test_bad_arguments_are_refused_before_any_work(studio, arguments):
    with pytest.raises(InputError):
        speak(studio, TEXT, **arguments)


@pytest.mark.parametrize("text", ["", " \n", "…", "🙂", "Привет."])
def test_a_text_with_nothing_to_say_is_an_error(studio, text):
    with pytest.raises(InputError, match="Chinese or English"):
        next(speak(studio, text))


def test_blank_text_is_refused_before_a_model_or_a_speaker_is_needed(studio):
    with pytest.raises(InputError, match="nothing to say"):
        speak(studio, " \n")


def test_another_script_is_reported_and_the_rest_spoken(studio, job, notices):
    assert speech_s(speak(studio, "Say Привет now.", job=job)) == pytest.approx(2 * WORD_S)
    assert len(notices) == 1 and "Привет" in notices[0]


def test_an_engine_gets_the_other_scripts_that_it_declares(studio, add_engine, job, notices):
    engine = add_engine(ToneEngine(), id="wide", other_scripts=("CYRILLIC",), presets=(Preset("w", "W", "en", True),))
    list(speak(studio, "Say Привет now.", engine="wide", job=job))
    assert "Привет" in [word.spoken for word in engine.sentences[0].words]
    assert not notices


@pytest.mark.parametrize("word", ["explode", "garbage"])
def test_a_failure_names_its_sentence_and_lets_no_noise_out(studio, word):
    chunks = []
    with pytest.raises(EngineError, match=f"“Then {word} here.”") as failure:
        chunks.extend(speak(studio, f"All is well. Then {word} here. Never said."))
    assert "\n" not in str(failure.value)
    assert speech_s(chunks) == pytest.approx(4 * WORD_S)
    assert all(np.isfinite(chunk.samples).all() for chunk in chunks)


@pytest.mark.parametrize(
    ("text", "preset"), [("Hello.", "tone_en"), ("你好。", "tone_zh"), (["你", "好。"], "tone_zh")]
)
def test_the_default_voice_follows_the_text(studio, tone_engine, text, preset):
    list(speak(studio, text))
    assert list(tone_engine.speakers[0].blend) == [preset]


def test_markup_changes_the_voice_and_back(studio, tone_engine):
    list(speak(studio, "One. [[voice 哼]] Two. [[voice]] Three."))
    assert [next(iter(speaker.blend)) for speaker in tone_engine.speakers] == ["tone_en", "tone_zh", "tone_en"]
    with pytest.raises(UnknownVoiceError, match="Nobody"):
        list(speak(studio, "[[voice Nobody]] Two."))


def test_a_language_that_the_engine_lacks_goes_to_the_default_in_the_same_voice(
    studio, tone_engine, add_engine, job, notices
):
    english = add_engine(ToneEngine(48_000), id="english", title="English", languages=("en",), presets=())
    voice = studio.cloning.clone(made_speech(4), "Ann", transcript="Hello.", engine="english")
    chunks = list(speak(studio, "Hello there. 好。对。", voice, job=job))
    assert [sentence.text for sentence in english.sentences] == ["Hello there."]
    assert [sentence.text for sentence in tone_engine.sentences] == ["好。", "对。"]
    assert tone_engine.speakers[0].enrolment is not None
    assert {chunk.rate_hz for chunk in chunks} == {48_000}
    assert speech_s(chunks) == pytest.approx(4 * WORD_S, abs=0.001)
    assert len(notices) == 1 and "English cannot speak Chinese" in notices[0]


def test_an_engine_that_cannot_serve_is_an_error_and_never_a_switch(studio, tone_engine, add_engine):
    add_engine(ToneEngine(), id="stock", languages=("en",), clones=False, presets=(Preset("s", "S", "en", True),))
    with pytest.raises(InputError, match="cannot speak Chinese"):
        list(speak(studio, "你好。", engine="stock"))
    with pytest.raises(InputError, match="cannot clone"):
        speak(studio, "Hi.", studio.cloning.clone(made_speech(4), "Ann"), engine="stock")
    with pytest.raises(InputError, match="does not have the voice"):
        speak(studio, "Hi.", studio.voices.find("Hum"), engine="stock")
    assert not tone_engine.sentences


def test_a_voices_pace_and_settings_reach_the_engine(studio, tone_engine):
    voice = studio.voices.design("Quick", VoiceSettings(pace=2, pitch_semitones=3, blend={"tone_en": 1}), "en")
    assert speech_s(speak(studio, "One two.", voice)) == pytest.approx(WORD_S)
    assert tone_engine.speakers[0].pitch_semitones == 3
    fingerprint = studio.speech.fingerprint
    assert fingerprint(SpeechOptions(voice)) == fingerprint(SpeechOptions(dataclasses.replace(voice, name="Other")))
    assert fingerprint(SpeechOptions(voice)) != fingerprint(SpeechOptions(voice, engine_options={"steps": 8}))


def test_threads_take_turns_block_by_block(studio, tone_engine):
    order, both_started, running = [], threading.Barrier(2), set()
    # A block is finished only once the other thread has asked for its turn.
    tone_engine.before_block = lambda: wait_until(
        lambda: len(running) < 2 or studio.speech._pool.scheduler.request_count == 2
    )

    def take_turns(name):
        chunks = speak(studio, "word " * 30)
        next(chunks)
        both_started.wait()
        running.add(name)
        both_started.wait()
        for _ in chunks:
            order.append(name)
        running.remove(name)

    threads = [threading.Thread(target=take_turns, args=(name,)) for name in "ab"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert order.count("a") == order.count("b") >= 30
    assert len(list(itertools.groupby(order))) > 10


@pytest.mark.parametrize("tag", ["[[pause forever]]", "[[voice Nobody]]", "[[银行|yin2]]", "[[read|/r9d/]]"])
def test_a_bad_tag_at_the_end_is_found_before_anything_is_said(studio, tone_engine, tag):
    with pytest.raises(InputError):
        speak(studio, f"{TEXT * 500} {tag} The end.")
    assert not tone_engine.sentences


@pytest.mark.parametrize(
    ("content", "spoken"),
    [("银行,yin2\nACME,ack me\n".encode(), "ack me"), (b"\xff\xfe\x00\xd8\x00", "ACME"), (b"a" * 2_000_001, "ACME")],
    ids=["bad line", "not text", "too large"],
)
def test_a_damaged_pronunciation_list_is_reported_once_and_left_as_it_is(
    studio, tone_engine, job, notices, content, spoken
):
    studio.pronunciations.path.write_bytes(content)
    for _ in range(2):
        list(speak(studio, "ACME", job=job))
    assert tone_engine.sentences[0].spoken == spoken
    assert len(notices) == 1 and str(studio.pronunciations.path) in notices[0]
    with pytest.raises(InputError, match="Mend or delete"):
        studio.pronunciations.whole()
    assert studio.pronunciations.path.read_bytes() == content


def test_a_model_that_is_found_damaged_while_speaking_is_not_blamed_on_the_sentence(studio, tone_engine, monkeypatch):
    def fail(*_):
        raise ModelError("Tone is damaged.")

    monkeypatch.setattr(tone_engine, "speak", fail)
    with pytest.raises(ModelError, match=r"^Tone is damaged\.$"):
        list(speak(studio, TEXT))


def test_a_word_in_another_script_is_reported_with_its_last_vowel_sign(studio, job, notices):
    list(speak(studio, "Say नमस्ते or สวัสดี now.", job=job))
    assert "“नमस्ते สวัสดี”" in notices[0]


def test_changes_to_the_pronunciation_list_at_the_same_time_are_all_kept(studio):
    def add(written):
        studio.pronunciations.change(lambda saved: saved.with_entry(written, "word"))

    threads = [threading.Thread(target=add, args=(written,)) for written in "abcdef"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(studio.pronunciations.whole().entries) == list("abcdef")


def test_each_voice_gets_the_phonemes_of_its_accent():
    studio, text = Studio(), "Ask. [[voice Heart]]Ask. [[voice bm_george]]Ask. [[voice Nobody]]Ask."
    sentences = studio.speech.read(text, SpeechOptions(studio.voices.find("bf_emma")))
    assert [sentence.phonemes for sentence in sentences] == [["ˈɑːsk"], ["ˈæsk"]] * 2


def test_the_markups_speed_multiplies_the_overall_one(studio):
    chunks = list(speak(studio, "[[speed 0.5]]One two three. [[speed 4]]One two three four five.", speed=1.5))
    assert speech_s(chunks) == pytest.approx(WORD_S * (3 / 0.75 + 5 / 6), rel=0.01)
    assert [chunk.duration_s for chunk in chunks if chunk.is_pause] == pytest.approx([0.4 / 0.75, 0.4 / 6], abs=0.001)
