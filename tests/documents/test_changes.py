"""What a transcript changes in its recording, and how the library keeps the two together."""

import dataclasses
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.documents.changes import Comparison, changes_of, with_cues
from hwamei.documents.document import Document, Recording
from hwamei.documents.library import DocumentLibrary
from hwamei.documents.recordings import fingerprint_of, located
from hwamei.errors import HwameiError, InputError
from support.transcripts import TALK, retyped, transcript

FIXTURES = Path(__file__).parents[1] / "fixtures"


def changed(document):
    words = document.recording.words
    return [
        ("".join(words[index].text for index in change.words).strip(), document.text[change.start : change.end])
        for change in changes_of(document)
    ]


def corrected(document):
    comparison = Comparison(document)
    words = comparison.corrected(comparison.changes())
    return dataclasses.replace(document, recording=dataclasses.replace(document.recording, words=words))


def test_each_sentence_is_a_cue():
    document = transcript(text="Ask Dr. Lee. 好的，走吧。")
    assert [document.text[cue.start : cue.end] for cue in document.cues] == ["Ask Dr. Lee.", "好的，走吧。"]
    assert [(cue.start_s, cue.end_s) for cue in transcript().cues] == [(0.6, 3.36), (3.96, 4.92), (5.52, 6.72)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Monday, and", "MONDAY; And", []),
        ("Monday", "Friday", [("We met on Monday,", "We met on Friday,")]),
        (" all day", "", [("and it rained all day.", "and it rained.")]),
        ("Nobody had a coat.\n\n", "", [("Nobody had a coat.", "")]),
        ("coat.", "coat. What a pity!", [("", "What a pity!")]),
        ("coat", "coat at all", [("Nobody had a coat.", "Nobody had a coat at all.")]),
        ("Nobody", "*Nobody*", [("Nobody had a coat.", "*Nobody* had a coat.")]),
        ("coat", "[[coat|cote]]", [("Nobody had a coat.", "Nobody had a [[coat|cote]].")]),
    ],
)
def test_only_the_phrase_between_two_pauses_changes(old, new, expected):
    assert changed(retyped(transcript(), old, new)) == expected


def test_chinese_is_compared_by_the_character():
    document = retyped(transcript(text="我们明天走，下午回来。"), "明天", "后天")
    assert changed(document) == [("我们明天走，", "我们后天走，")]


def test_of_two_takes_the_one_that_was_deleted_is_cut():
    document = transcript(text="Here we go. Here we go. Good.")
    (change,) = changes_of(retyped(document, "Here we go.\n\n", ""))
    assert (change.start_s, change.end_s) == (document.cues[0].start_s, document.cues[0].end_s)


def test_a_corrected_word_keeps_its_time_and_is_no_change():
    document = corrected(retyped(transcript(), "coat", "boat"))
    assert changes_of(document) == []
    assert document.recording.words[12] == dataclasses.replace(transcript().recording.words[12], text=" boat.")


def test_a_text_pasted_over_the_transcript_gets_its_cues_back():
    original = transcript()
    pasted = Document(original.text.replace("coat", "hat"), recording=original.recording)
    assert changed(pasted) == [("Nobody had a coat.", "Nobody had a hat.")]
    assert [(cue.start_s, cue.end_s) for cue in with_cues(pasted).cues] == [
        (cue.start_s, cue.end_s) for cue in original.cues
    ]


@given(st.lists(st.tuples(st.integers(0, 90), st.integers(0, 30), st.text("ab ,.\n好", max_size=9)), max_size=4))
def test_whatever_is_typed_the_kept_sound_and_the_changes_say_exactly_that(edits):
    document = transcript()
    for start, length, text in edits:
        document = retyped(document, document.text[start : start + length], text)
    said = [word.text for word in document.recording.words]
    for change in reversed(changes_of(document)):
        said[change.words.start : change.words.stop] = [document.text[change.start : change.end]]
    assert re.findall(r"\w", "".join(said).lower()) == re.findall(r"\w", document.text.lower())
    if re.search(r"\w", document.text):
        assert changes_of(corrected(document)) == []


def test_a_stored_transcript_opens_whole_and_a_damaged_one_is_reported(home):
    folder = shutil.copytree(FIXTURES / "transcript-format-1", home / "documents" / "talk")
    _, document = DocumentLibrary(home).load("talk")
    assert "".join(word.text for word in document.recording.words) == f" {TALK}"
    assert (document.recording.has_picture, document.recording.keeps_sound) == (True, False)
    assert changed(document) == [("We met on Monday,", "We met on Friday,")]
    (folder / "heard.json").write_text('{"format": 1, "words": [["a", 2, 1]]}')
    with pytest.raises(HwameiError, match="damaged"):
        DocumentLibrary(home).load("talk")


def test_a_recording_is_found_under_another_name_nearby_but_not_if_it_has_changed(tmp_path):
    path, moved = tmp_path / "talk.wav", tmp_path / "old" / "演讲.wav"
    path.write_bytes(b"one")
    recording = Recording(path, fingerprint_of(path), False, ())
    moved.parent.mkdir()
    path.rename(moved)
    path.write_bytes(b"two")
    assert located(recording).path == moved
    moved.unlink()
    with pytest.raises(InputError, match="moved or changed"):
        located(recording)
