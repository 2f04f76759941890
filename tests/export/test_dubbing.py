import json

import pytest

from hwamei.documents.formats.subtitles import parse_subtitles
from hwamei.errors import InputError
from hwamei.export.dubbing import MAX_EARLY_S, MAX_SPEED_UP, Dub
from hwamei.job import Job
from hwamei.studio.synthesis.options import SpeechOptions
from support.decoded import decoded, sounding_spans_s

TEN_WORDS = "one two three four five six seven eight nine ten"  # Two seconds on the tone engine.


def subtitles(*cues):
    def stamp(time_s):
        return f"{int(time_s // 3600):02}:{int(time_s // 60 % 60):02}:{time_s % 60:06.3f}"

    blocks = (f"{n}\n{stamp(start)} --> {stamp(end)}\n{text}\n\n" for n, (start, end, text) in enumerate(cues, 1))
    return parse_subtitles("".join(blocks))


def heard(result):
    return [time for span in sounding_spans_s(decoded(result.files[0])) for time in span]


def test_each_cue_starts_at_its_time_and_the_track_ends_with_the_last(run_export):
    result = run_export(subtitles((1.5, 4, "One two"), (4, 5, "♪"), (7.25, 9, "Three four five")), word_times=True)

    assert heard(result) == pytest.approx([1.5, 1.9, 7.25, 7.85], abs=0.01)
    assert decoded(result.files[0]).duration_s == 9
    assert result.unfitted_cues == ()
    sentences = json.loads(result.files[1].read_bytes())["sentences"]
    assert [word["start_s"] for word in sentences[-1]["words"]] == [7.25, 7.45, 7.65]


def test_a_tight_cue_is_sped_up_just_enough(run_export):
    result = run_export(subtitles((1, 2.8, TEN_WORDS)))
    assert heard(result) == pytest.approx([1, 2.78], abs=0.02)
    assert result.unfitted_cues == ()


def test_a_tighter_cue_uses_the_free_time_before_it_and_is_hurried_only_when_that_runs_out(run_export):
    result = run_export(subtitles((3, 4, TEN_WORDS), (6, 6.5, TEN_WORDS.title()), (7, 8.3, TEN_WORDS.title())))
    gentle, hurried, hemmed_in = zip(heard(result)[::2], heard(result)[1::2], strict=True)
    assert gentle == pytest.approx((2.3, 4), abs=0.01)
    assert hurried == pytest.approx((6 - MAX_EARLY_S, 6.5), abs=0.04)
    assert hemmed_in == pytest.approx((6.7, 8.3), abs=0.04)
    assert result.unfitted_cues == ()


def test_only_the_cue_that_causes_an_overrun_is_too_long_and_the_track_catches_up(run_export):
    cues = (0, 1, TEN_WORDS), (1, 1.2, "Late"), (1.2, 3, "Later"), (4, 5, "Punctual")
    result = run_export(subtitles(*cues))

    fastest_s = 2 / MAX_SPEED_UP
    assert heard(result) == pytest.approx([0, fastest_s + 0.2 / MAX_SPEED_UP + 0.2, 4, 4.2], abs=0.01)
    assert [(round(cue.late_s, 2), round(cue.overrun_s, 2)) for cue in result.unfitted_cues] == [
        (0, 0.43),
        (0.43, 0),
        (0.37, 0),
    ]
    first, _, third = result.unfitted_cues
    assert "Cue 1 at 0:00 is 0.43 s too long" in str(first.message)
    assert "Cue 3 at 0:01 starts 0.37 s late, because it waits for cue 1" in str(third.message)


def test_a_late_cue_is_blamed_only_for_its_own_excess(run_export):
    result = run_export(subtitles((0, 1, TEN_WORDS), (1, 2.2, TEN_WORDS.title())))
    assert [round(cue.overrun_s, 2) for cue in result.unfitted_cues] == [0.43, 0.23]


def test_a_cue_makes_way_for_one_that_overlaps_it(run_export):
    assert run_export(subtitles((0, 5, TEN_WORDS), (1.8, 5, "Next"))).unfitted_cues == ()


def test_a_cue_of_no_length_is_still_spoken(run_export):
    assert heard(run_export(subtitles((1, 1, "Quick")))) == pytest.approx([0.83, 1], abs=0.01)


@pytest.mark.parametrize(
    ("first", "second", "gap_s", "sentences"),
    [
        ("We went to", "the shop.", 0.08, ["We went to the shop."]),
        ("We met", "Anna there.", 0, ["We met Anna there."]),
        ("If it rains,", "We stay", 0, ["If it rains, We stay"]),
        ("我们明天去银", "行取钱。", 0, ["我们明天去银行取钱。"]),
        ("如果下雨，", "我们就不去", 0, ["如果下雨，我们就不去"]),
        ("We went to", "the shop.", 1, None),
        ("We went.", "then it shut.", 0, None),
        ("Row your boat", "Down the stream", 0, None),
        ("这是我的", "那是你的", 0, None),
        ("Chapter One", "It was dark.", 0, None),
        ("But I", "Anna: Stop it.", 0, None),
    ],
)
def test_a_sentence_that_runs_across_touching_cues_is_one(run_export, tone_engine, first, second, gap_s, sentences):
    result = run_export(subtitles((1, 3, first), (3 + gap_s, 6, second)), subtitles="srt")
    assert [sentence.spoken for sentence in tone_engine.sentences] == (sentences or [first, second])
    assert heard(result)[::2] == pytest.approx([1] if sentences else [1, 3 + gap_s], abs=0.01)
    assert result.files[1].read_text("utf-8").splitlines()[2::4] == (sentences or [first, second])


def test_a_sentence_that_begins_inside_a_cue_waits_for_its_share_of_the_time(run_export):
    result = run_export(subtitles((0, 2, "We went to"), (2, 4, "a shop. It shut"), (4, 6, "at six.")))
    assert heard(result) == pytest.approx([0, 1, 3, 3.8], abs=0.01)


def test_endless_words_are_brought_back_to_their_cues(run_export):
    result = run_export(subtitles(*((start_s, start_s + 3, "and so on") for start_s in range(0, 21, 3))))
    assert heard(result)[::2] == pytest.approx([0, 9, 18], abs=0.01)


def test_a_start_in_the_middle_gives_the_rest_of_the_same_track(studio):
    texts = ["One.", "Two.", "Three.", f"{TEN_WORDS}.", "Late and", "joined.", f"{TEN_WORDS}."]
    document = subtitles(
        *((start_s, start_s + 0.5, text) for start_s, text in zip([1, 3, 5, 6, 6.5, 7, 9], texts, strict=True))
    )

    def sounds(start):
        chunks = Dub(studio.speech, document, SpeechOptions(), Job()).chunks(start)
        return {(chunk.start, round(chunk.start_s, 4)) for chunk in chunks if chunk.words}

    whole = sounds(0)
    for cue in document.cues:
        wanted = max(start for start, _ in whole if start <= cue.start)
        assert {each for each in sounds(cue.start) if each[0] >= wanted} == {
            each for each in whole if each[0] >= wanted
        }


def test_a_voice_switch_lasts_into_later_cues(run_export, tone_engine):
    run_export(subtitles((0, 1, "One"), (1, 2, "[[voice 哼]] Two"), (2, 3, "Three")))
    assert [next(iter(speaker.blend)) for speaker in tone_engine.speakers] == ["tone_en", "tone_zh", "tone_zh"]


def test_a_notice_is_given_once_however_often_its_cue_is_tried(run_export):
    notices = []
    run_export(subtitles((0, 1.7, f"{TEN_WORDS} привет")), job=Job(on_notice=notices.append))
    assert ["привет" in str(notice) for notice in notices] == [True]


@pytest.mark.parametrize(
    ("cue", "choices", "words"),
    [
        ((99 * 3600, 99 * 3600 + 1, "Typo"), {}, "Cue 1 lies beyond 12 hours"),
        ((0, 1, "привет"), {}, "nothing to say"),
        ((0, 1, "Hello"), {"by_chapter": True}, "not chapters"),
        ((0, 1, "Hello"), {"speed": 9}, "speed must be"),
    ],
)
def test_what_cannot_be_dubbed_is_refused(run_export, tmp_path, cue, choices, words):
    with pytest.raises(InputError, match=words):
        run_export(subtitles(cue), **choices)
    assert not list(tmp_path.iterdir())
