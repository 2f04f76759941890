"""Patching a hummed recording with the humming engine, whose words are a little shorter."""

import dataclasses
import json

import numpy as np
import pytest
import soundfile

from hwamei.audio.clip import Clip
from hwamei.audio.files.tape import open_tape
from hwamei.audio.recording.splicing import Surroundings
from hwamei.documents.document import Cue, Document
from hwamei.documents.recordings import linked
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.studio.speech.transcribing import Transcribing
from support.decoded import decoded, sounding_spans_s
from support.media import frames_of, write_film
from support.transcripts import NOISE, PAUSE_S, WORD_S, hummed, retyped, transcript, words_of

PHRASES_S = [(0.6, 1.56), (2.16, 3.36), (3.96, 4.92), (5.52, 6.72)]


@pytest.fixture
def talk(tmp_path):
    soundfile.write(tmp_path / "talk.wav", hummed().samples, 16_000)
    return transcript(tmp_path / "talk.wav")


@pytest.fixture
def film(tmp_path):
    return transcript(write_film(tmp_path / "talk.mp4", 8, speech=hummed()))


def phrases_s(path):
    return np.array(sounding_spans_s(decoded(path)))


@pytest.mark.parametrize(
    ("suffix", "subtype", "rate_hz"), [("wav", "PCM_16", 22_050), ("flac", "PCM_24", 48_000), ("wav", "PCM_24", 8_000)]
)
def test_a_patch_matches_its_place_and_every_other_sample_stays(run_export, tmp_path, suffix, subtype, rate_hz):
    source = tmp_path / f"talk.{suffix}"
    soundfile.write(source, np.outer(hummed(rate_hz).samples, [1, 0.5]), rate_hz, subtype)
    content = source.read_bytes()
    (path,) = run_export(retyped(transcript(source), "a coat", "a warm coat"), f"out.{suffix}").files
    (before, _), (after, own_rate_hz) = soundfile.read(source), soundfile.read(path)
    assert (source.read_bytes(), own_rate_hz, soundfile.info(path).subtype) == (content, rate_hz, subtype)
    head, tail = round(3.6 * rate_hz), round(2 * rate_hz)
    assert np.array_equal(after[:head], before[:head]) and np.array_equal(after[-tail:], before[-tail:])
    assert (len(after) - len(before)) / rate_hz == pytest.approx(WORD_S, abs=0.08)  # So it has the speaker's pace.

    speech = slice(4 * rate_hz, round(4.9 * rate_hz))
    assert 20 * np.log10(after[speech].std(axis=0) / before[speech].std(axis=0)) == pytest.approx([0, 0], abs=1)
    assert np.abs(np.fft.rfft(after[speech, 0])).argmax() / 0.9 == pytest.approx(220, abs=3)  # The engine's own hum.


def test_a_deleted_sentence_is_cut_out_with_one_of_its_pauses_and_no_click(run_export, talk):
    files = run_export(retyped(talk, "Nobody had a coat.\n\n", ""), subtitles="srt", word_times=True).files
    assert phrases_s(files[0]) == pytest.approx(np.array([*PHRASES_S[:2], (3.96, 5.16)]), abs=0.05)
    assert np.abs(decoded(files[0]).between(3.4, 3.9).samples).max() < 6 * NOISE
    assert "Nobody" not in files[1].read_text()
    first = json.loads(files[2].read_bytes())["sentences"][1]["words"][0]
    assert (first["text"], first["start_s"]) == ("So", pytest.approx(3.96, abs=0.05))


def test_an_added_sentence_gets_pauses_and_times_of_its_own(run_export, talk):
    sound, times = run_export(retyped(talk, "coat.", "coat. What luck!"), word_times=True).files
    spans_s = phrases_s(sound)
    assert len(spans_s) == 5 and all(0.2 < gap_s < 0.9 for gap_s in spans_s[1:, 0] - spans_s[:-1, 1])
    words = {word["text"]: word for each in json.loads(times.read_bytes())["sentences"] for word in each["words"]}
    assert [words["What"]["start_s"], words["So"]["start_s"]] == pytest.approx(spans_s[3:, 0], abs=0.05)


@pytest.mark.parametrize(
    ("old", "new", "gap"), [("Nobody", "[[pause 2]] Nobody", 1), ("coat.", "coat. [[pause 2]]", 2)]
)
def test_a_pause_at_either_end_of_a_line_is_added(run_export, talk, old, new, gap):
    spans_s = phrases_s(run_export(retyped(talk, old, new)).files[0])
    assert spans_s[1:, 0] - spans_s[:-1, 1] == pytest.approx(PAUSE_S + 2 * (np.arange(3) == gap), abs=0.06)


def test_in_a_video_a_patch_fits_the_old_length_and_a_deletion_leaves_the_room(run_export, film, tmp_path):
    document = retyped(retyped(film, "all day", "the whole day"), "Nobody had a coat.\n\n", "")
    result = run_export(document, "out.mp4")
    assert not result.unfitted_cues and frames_of(result.files[0]) == frames_of(tmp_path / "talk.mp4")
    assert phrases_s(result.files[0]) == pytest.approx(np.delete(PHRASES_S, 2, axis=0), abs=0.08)
    room, pause = (decoded(result.files[0]).between(*span_s).samples.std() for span_s in ((4, 4.9), (0.1, 0.5)))
    assert 20 * np.log10(room / pause) == pytest.approx(0, abs=2)


def test_a_patch_too_long_for_a_video_is_said_in_full_reported_and_caught_up_with(run_export, film):
    result = run_export(retyped(film, "Monday", "the very first wet Monday in June"), "out.mkv")
    (cue,), spans_s = result.unfitted_cues, np.array(sounding_spans_s(decoded(result.files[0]), 0.06))
    assert spans_s[0, 1] - spans_s[0, 0] == pytest.approx(10 * WORD_S / 1.4, abs=0.1)
    assert (cue.number, cue.overrun_s) == (1, pytest.approx(spans_s[1, 0] - PHRASES_S[1][0], abs=0.03))
    assert cue.overrun_s > 0.2 and spans_s[2:] == pytest.approx(np.array(PHRASES_S[2:]), abs=0.03)


def test_the_rooms_noise_is_taken_from_neither_breaths_nor_an_editors_silence():
    samples, random = hummed().samples, np.random.default_rng(1)
    samples[:4_000] = 0
    for _, end_s in PHRASES_S:
        samples[round((end_s + 0.2) * 16_000) :][:6_400] += random.normal(0, 5 * NOISE, 6_400).astype(np.float32)
    rumble = 0.01 * np.sin(np.arange(len(samples)) / 80) * (samples != 0)
    around = Surroundings((samples + rumble).astype(np.float32)[:, np.newaxis], 16_000)
    hiss = np.diff(around.filling(60_000, 82_000, 22_000)[1_000:-1_000, 0], 2).std() / 6**0.5
    assert 20 * np.log10(hiss / NOISE) == pytest.approx(0, abs=2)


def test_a_much_shorter_patch_in_a_video_is_reported(run_export, film):
    notices = []
    run_export(retyped(film, "and it rained all day", "yes"), "out.mp4", Job(on_notice=notices.append))
    assert "0:02 is 0.9 s shorter" in str(notices[-1])


def test_a_cue_with_rough_times_replaces_its_whole_phrase(run_export, talk, monkeypatch, tmp_path):
    monkeypatch.setattr(Transcribing, "words_in", lambda *_: words_of())
    patch = Document("Two words.", cues=(Cue(1, 4.1, 4.75, 0, 10),), recording=linked(tmp_path / "talk.wav"))
    spans_s = phrases_s(run_export(patch).files[0])
    assert spans_s[2:].ravel() == pytest.approx(3.96 + np.cumsum([0, 2 * WORD_S, PAUSE_S, 1.2]), abs=0.08)
    with pytest.raises(InputError, match="1:00 lies past the end"):
        run_export(dataclasses.replace(patch, cues=(Cue(1, 60, 61, 0, 10),)))


def test_a_stereo_recording_can_be_levelled_and_encoded(run_export, tmp_path):
    soundfile.write(tmp_path / "talk.wav", np.outer(hummed().samples, [1, 0]), 16_000)
    (path,) = run_export(retyped(transcript(tmp_path / "talk.wav"), "coat", "hat"), "out.mp3", loudness_lufs=-20).files
    left, right = soundfile.read(path)[0].std(axis=0)
    assert left > 0.05 and right < 0.001


def test_the_recording_is_never_replaced_even_after_it_has_moved(run_export, talk, tmp_path):
    (tmp_path / "talk.wav").rename(tmp_path / "out.wav")
    with pytest.raises(InputError, match="is the file being read"):
        run_export(talk, overwrite=True)


def test_a_transcript_is_saved_as_subtitles_without_any_speech(run_export, talk, tone_engine):
    (path,) = run_export(retyped(talk, "coat", "hat"), "out.vtt").files
    assert "2\n00:00:03.960 --> 00:00:04.920\nNobody had a hat.\n" in path.read_text()
    assert not tone_engine.sentences


@pytest.mark.parametrize("from_s", [0, 1.2, 4])
def test_sound_that_starts_late_in_a_video_is_read_on_the_pictures_clock(tmp_path, from_s):
    path = write_film(tmp_path / "late.mkv", 9, start_s=3, sound_from_s=1, speech=hummed())
    with open_tape(path, Job(), from_s) as tape:
        clip = Clip(np.concatenate(list(tape.play()))[:, 0], tape.rate_hz)
    assert from_s + sounding_spans_s(clip)[-1][0] == pytest.approx(1 + PHRASES_S[-1][0], abs=0.03)
