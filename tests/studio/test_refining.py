import dataclasses
from types import SimpleNamespace

import numpy as np
import pytest

from hwamei.engines.protocol import Refined
from hwamei.errors import Cancelled, EngineError, InputError
from hwamei.studio.cloning import refining
from hwamei.studio.core import Studio
from hwamei.studio.runtime.pool import ModelPool
from hwamei.voices.voice import VoiceSettings
from support.fake_engine import ToneEngine
from support.made_speech import made_speech
from support.speaking import speak

FIRST, MORE, YET_MORE = (made_speech(4, 16_000, seed=seed) for seed in range(3))


@pytest.fixture
def sentence_cache():
    """On, since it must never give one voice's sound for the other's."""


@pytest.fixture
def voice(studio):
    return studio.cloning.clone(FIRST, "Ann", transcript="Hello.")


@pytest.fixture
def refined(studio, voice):
    return studio.cloning.refine(voice, [MORE]).voice


@pytest.fixture
def hearings(monkeypatch):
    """What the recogniser hears next, one text for each careful hearing."""
    texts = []
    monkeypatch.setattr(ModelPool, "fetch", lambda *_: None)
    monkeypatch.setattr(
        ModelPool, "recognise", lambda *_, greedy=False: SimpleNamespace(text="" if greedy else texts.pop(0), words=())
    )
    return texts


def pitch_hz(voice, job=None, **choices):
    """In a new process, as it were."""
    chunk = next(iter(list(speak(Studio(), "Hi.", voice, job=job, **choices))))
    return np.abs(np.fft.rfft(chunk.samples, chunk.rate_hz)).argmax()


def forget_caches(studio, voice):
    for path in (studio.voices.folder / voice.id).glob("tone*.npz"):
        path.unlink()


def test_a_refined_voice_speaks_and_goes_back_and_forth_without_learning_again(studio, tone_engine, voice):
    instant_hz = pitch_hz(voice)
    outcome = studio.cloning.refine(voice, [FIRST, MORE])
    assert outcome.is_better and outcome.voice == studio.voices.find("Ann")
    assert pitch_hz(outcome.voice) == instant_hz + 20
    assert pitch_hz(studio.voices.set_refined(voice.id, False)) == instant_hz
    assert pitch_hz(studio.voices.set_refined(voice.id, True)) == instant_hz + 20
    assert (len(tone_engine.references), tone_engine.rebuilds) == (1, [])


def test_refining_again_starts_from_the_last_and_reaches_whoever_holds_the_old_voice(studio, tone_engine, refined):
    before_hz = pitch_hz(refined)
    again = studio.cloning.refine(refined, [YET_MORE]).voice
    assert [before for _, before in tone_engine.refinings] == [None, {"offset_hz": 20}]
    assert pitch_hz(again) == pitch_hz(refined) == before_hz + 10
    assert len(list((studio.voices.folder / refined.id).glob("refinement-*"))) == 2


def test_it_survives_export_and_import_without_being_refined_again(studio, tone_engine, refined, tmp_path):
    studio.cloning.teach(refined, [YET_MORE])
    studio.voices.export(refined.id, tmp_path / "ann.hwamei")
    assert pitch_hz(studio.voices.import_file(tmp_path / "ann.hwamei")) == pitch_hz(refined)
    ((given, _),), (rebuilt,) = tone_engine.refinings, tone_engine.rebuilds
    np.testing.assert_equal(*([item.clip.samples for item in references] for references in (given, rebuilt)))


def test_a_damaged_refinement_leaves_the_instant_voice_until_it_is_mended(studio, voice, refined, job, notices):
    forget_caches(studio, voice)
    path = studio.voices.folder / voice.id / refined.refinements["tone"].file_name
    content = path.read_bytes()
    path.write_bytes(content[:-9])
    assert pitch_hz(refined, job) == pitch_hz(voice)
    assert "Refine the voice again" in notices[-1]
    path.write_bytes(content)
    assert pitch_hz(refined) == pitch_hz(voice) + 20
    path.unlink()
    assert studio.cloning.refine(refined).is_better
    assert not list(studio.voices.damaged_files())


def test_a_damaged_further_recording_is_left_out(studio, voice, refined, job, notices):
    forget_caches(studio, voice)
    (studio.voices.folder / voice.id / refined.further_recordings[0].file_name).unlink()
    assert pitch_hz(refined, job) == pitch_hz(voice) + 20
    assert "Recording 2" in notices[-1]


@pytest.mark.parametrize("ending", ["no better", "cancelled", "failed", "bad numbers"])
def test_any_other_ending_keeps_the_voice_and_its_new_recordings(studio, tone_engine, refined, job, notices, ending):
    before_hz = pitch_hz(refined)
    tone_engine.is_better = ending != "no better"
    if ending == "cancelled":
        tone_engine.while_refining = lambda _: job.cancel()
    if ending == "failed":
        tone_engine.while_refining = lambda _: 1 / 0
    if ending == "bad numbers":
        tone_engine.refine = lambda *_: Refined({"offset_hz": np.array(np.inf)}, {}, True)
    if ending == "no better":
        assert not studio.cloning.refine(refined, [YET_MORE], job=job).is_better
        assert "speaks as before" in notices[-1]
    else:
        with pytest.raises(Cancelled if ending == "cancelled" else EngineError):
            studio.cloning.refine(refined, [YET_MORE], job=job)
    after = studio.voices.find("Ann")
    assert (after.refinements, len(after.further_recordings)) == (refined.refinements, 2)
    assert (pitch_hz(after), tone_engine.rebuilds) == (before_hz, [])


def test_changes_made_while_it_is_refined_are_kept(studio, tone_engine, voice):
    def change(_):
        studio.voices.rename(voice.id, "Bo")
        studio.voices.set_transcript(voice.id, "Goodbye.", "en")

    tone_engine.while_refining = change
    after = studio.cloning.refine(voice).voice
    assert (after.name, after.transcript, after.refined) == ("Bo", "Goodbye.", True)
    pitch_hz(after)
    assert tone_engine.rebuilds[0][0].transcript[0].text == "Goodbye."


def test_a_corrected_transcript_keeps_the_refinement(studio, voice, refined, job, notices):
    assert pitch_hz(studio.cloning.set_transcript(refined, "Hi there.", job)) == pitch_hz(voice) + 20
    assert "Refine it again" in notices[-1]


def test_another_engine_speaks_the_instant_voice_and_the_refinement_waits(studio, add_engine, refined, job, notices):
    add_engine(ToneEngine(), id="plain", title="Plain", presets=(), check_refinement=None)
    moved = studio.voices.adjust(refined, VoiceSettings(engine="plain"), job)
    assert "Plain cannot use the refinement" in notices[-1]
    with pytest.raises(InputError, match="Plain cannot refine"):
        studio.cloning.refine(moved, [YET_MORE])
    assert pitch_hz(moved) + 20 == pitch_hz(studio.voices.adjust(moved, VoiceSettings()))


def test_each_recording_is_heard_once_and_has_its_own_words_and_language(
    studio, tone_engine, voice, hearings, job, notices
):
    studio.cloning.teach(voice, [MORE], script="Good morning to you all. And goodbye to the rest of them.")
    hearings += ["good morning to you all", "早上好。", ""]
    for _ in range(2):
        studio.cloning.refine(voice, [YET_MORE, made_speech(4, 16_000, seed=3)], job=job)
        words = [(item.language, item.transcript[0].text) for item in tone_engine.refinings[-1][0]]
        assert words == [("en", "Hello."), ("en", "Good morning to you all."), ("zh", "早上好。")]
    assert notices[-1] == "No words were recognised in 4 s, which are left out."


def test_a_voice_that_was_made_without_its_words_gets_them(studio, tone_engine, request):
    voice = studio.cloning.clone(FIRST, "Ann")
    request.getfixturevalue("hearings").append("早上好。")
    after = studio.cloning.refine(voice).voice
    assert (after.transcript, after.language) == ("早上好。", "zh")
    pitch_hz(after)
    assert tone_engine.rebuilds == []


def test_what_cannot_be_used_is_refused_before_any_work(studio, tone_engine, voice, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no recording"):
        studio.cloning.refine(studio.voices.find("Hum"))
    with pytest.raises(InputError, match=r"missing\.wav"):
        studio.cloning.refine(voice, [MORE, tmp_path / "missing.wav"])
    with pytest.raises(InputError, match="only 1"):
        studio.cloning.refine(voice, [MORE.between(0, 1)])
    monkeypatch.setattr(refining, "MAX_SPEECH_S", 5)
    with pytest.raises(InputError, match="already holds"):
        studio.cloning.refine(voice, [MORE])
    assert (studio.voices.find("Ann"), tone_engine.refinings) == (voice, [])


def test_of_several_recordings_an_unusable_one_only_brings_a_notice(studio, voice, job, notices):
    silent = dataclasses.replace(MORE, samples=MORE.samples * 0)
    assert len(studio.cloning.teach(voice, [silent, MORE], job=job).further_recordings) == 1
    assert "left out. The recording is silent" in notices[0]


@pytest.mark.parametrize("count", [1, 2])
def test_another_persons_recordings_are_refused_and_nothing_is_refined(studio, tone_engine, voice, job, notices, count):
    strangers = [made_speech(4, 16_000, pitch_hz=190, seed=5 + seed) for seed in range(count)]
    with pytest.raises(InputError) as raised:
        studio.cloning.refine(voice, strangers, job=job)
    assert "another person" in " ".join([*notices, str(raised.value)])
    assert (studio.voices.find("Ann"), tone_engine.refinings) == (voice, [])


def test_a_recording_unlike_the_first_is_kept_but_not_learnt_from(studio, tone_engine, voice, job, notices):
    studio.voices.add_recording(voice.id, made_speech(5, 16_000, pitch_hz=190), "en")
    after = studio.cloning.refine(voice, [MORE], job=job).voice
    assert "5 s that sound unlike the first recording" in notices[0]
    assert len(tone_engine.refinings[0][0]) == 2
    assert after.learnt_from(after.refinements["tone"]) == after.further_recordings[1:]


def test_a_clone_of_a_long_recording_exports_all_of_the_speakers_speech_and_nobody_elses(studio, tmp_path):
    parts = made_speech(40, 16_000).samples, np.zeros(32_000, np.float32), made_speech(9, 16_000, 220, 1).samples
    interview = dataclasses.replace(FIRST, samples=np.concatenate(parts))
    voice = studio.cloning.clone(interview, "Bo", transcript="Hello.", span_s=(0, 14))
    studio.voices.export(voice.id, tmp_path / "bo.hwamei")
    imported = studio.voices.import_file(tmp_path / "bo.hwamei")
    assert 24 < sum(item.duration_s for item in imported.further_recordings) < 27
