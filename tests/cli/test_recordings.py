"""Recordings from the command line: the manual's page with stand-ins, and the main job with the real models."""

import numpy as np
import pytest
import soundfile

from hwamei.audio.clip import Clip
from hwamei.audio.recording.splicing import Talk
from hwamei.export.patches import pitch_meter
from hwamei.job import Job
from hwamei.recognition.transcript import Transcript
from hwamei.studio.core import Studio
from hwamei.studio.runtime.pool import ModelPool
from hwamei.studio.speech.transcribing import Transcribing
from hwamei.text.units import TimedWord
from support.builtin_speech import builtin_speech
from support.decoded import decoded, sounding_spans_s
from support.manual import code_blocks
from support.media import write_film
from support.performing import melody_match
from support.transcripts import hummed, retyped, words_of


@pytest.fixture
def no_recogniser(monkeypatch):
    monkeypatch.setattr(ModelPool, "fetch", lambda *_: None)


def test_a_retyped_word_is_heard_in_a_patch_and_another_voice_keeps_the_timing(run, tmp_path):
    speech = builtin_speech("af_heart")
    soundfile.write("talk.flac", speech.samples / 4, speech.rate_hz)
    name, studio = run("documents", "add", "talk.flac").out.strip(), Studio()
    entry, document = studio.documents.load(name)
    assert len(document.cues) == 2

    saying = "say", "--document", name, "--voice"
    assert run(*saying, "am_michael", "--original-sound", "replace", "-o", "again.wav").status == 0
    original, again = decoded(tmp_path / "talk.flac"), decoded(tmp_path / "again.wav")
    assert Talk(again).extent_s() == pytest.approx(Talk(original).extent_s(), abs=0.15)
    assert melody_match(original.samples, again.samples) > 0.6

    studio.documents.save_text(name, entry.revision, retyped(document, "Thursday", "Monday morning"))
    assert run(*saying, "af_heart", "-o", "mended.flac").status == 0
    mended, first_s = decoded(tmp_path / "mended.flac"), document.cues[0].end_s
    assert "monday morning" in studio.transcribing.transcribe(tmp_path / "mended.flac", Job()).text.lower()
    assert np.array_equal(mended.between(0, first_s).samples, original.between(0, first_s).samples)
    talk = Talk(mended)
    kept, patch = talk.within(0, first_s), talk.within(first_s)
    assert talk.level_db(patch) == pytest.approx(talk.level_db(kept), abs=2)
    assert pitch_meter(talk)(patch) == pytest.approx(pitch_meter(talk)(kept), abs=2.5)


def test_the_manuals_page(run, tone_engine, no_recogniser, monkeypatch, tmp_path):
    monkeypatch.setattr(Transcribing, "words_in", lambda *_: list(words_of()))
    write_film(tmp_path / "talk.mp4", 8, speech=hummed())
    (tmp_path / "fix.srt").write_text("1\n00:00:04,000 --> 00:00:05,000\nTwo words.\n")
    *lines, in_another_voice = code_blocks("recordings.md", "sh")[0].splitlines()
    assert [run(*line.split()[1:]).status for line in lines] == [0] * 4
    assert "Nobody had a coat." in (tmp_path / "talk.srt").read_text()
    assert [np.ptp(sounding_spans_s(decoded(tmp_path / name))[2]) for name in ("mended.mp4", "fixed.mp4")] == (
        pytest.approx([0.96, 0.55], abs=0.08)
    )
    assert run(*in_another_voice.replace("am_michael", "Hum").split()[1:]).fails_with("cannot follow a performance")
    patch = "say", "Hello.", "--video", "talk.mp4", "--original-sound", "patch", "-o", "out.mp4"
    assert run(*patch).fails_with("A patch needs times")
    assert run("say", "--document", "talk", "--video", "fixed.mp4", "-o", "out.mp4").fails_with("is not the recording")
    assert run("say", "--document", "talk", "-o", "talk.mp4", "--force").fails_with("is the file being read")


def test_a_file_with_no_speech_no_sound_or_too_much_adds_no_document(run, monkeypatch, tmp_path):
    soundfile.write("quiet.wav", np.zeros(80_000), 16_000)
    write_film(tmp_path / "mute.mp4", sound_from_s=None)
    (tmp_path / "bad.mp3").write_text("Not sound.")
    for name, words in (("quiet.wav", "No Chinese or English"), ("mute.mp4", "no sound"), ("bad.mp3", "damaged")):
        assert words in run("documents", "add", name).err
    monkeypatch.setattr("hwamei.studio.speech.transcribing.LONGEST_RECORDING_S", -60)
    assert run("documents", "add", "quiet.wav").fails_with("is longer than")
    assert not Studio().documents.scan().entries


def test_a_long_file_is_heard_in_windows_and_what_was_passed_over_is_heard_again(no_recogniser, monkeypatch, tmp_path):
    def inattentive(_, clip, job):
        """Gives a word for each phrase, and loses interest after two."""
        assert clip.duration_s <= 30
        words = [TimedWord("Hum.", *span_s) for span_s in sounding_spans_s(clip)[:2]]
        return Transcript(" ".join(word.text for word in words), "en", tuple(words))

    monkeypatch.setattr(ModelPool, "recognise", inattentive)
    long = Clip(np.tile(hummed().samples, 9), 16_000)
    soundfile.write(tmp_path / "long.wav", long.samples, long.rate_hz)
    progress = []
    document = Studio().transcribing.transcribe(tmp_path / "long.wav", Job(progress.append))
    times_s = [(cue.start_s, cue.end_s) for cue in document.cues]
    assert np.array(times_s) == pytest.approx(np.array(sounding_spans_s(long)), abs=0.01)
    assert len(progress) == 3 and 0 == progress[0].done < progress[1].done < progress[2].done < progress[2].total
