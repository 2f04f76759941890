import json

import pytest

from hwamei.documents.formats.subtitles import parse_subtitles
from hwamei.errors import InputError
from hwamei.export.dubbing import MAX_SPEED_UP
from hwamei.job import Job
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
    result = run_export(subtitles((1, 2.7, TEN_WORDS)))
    assert 2.6 < heard(result)[1] <= 2.7
    assert result.unfitted_cues == ()


def test_a_cue_that_cannot_fit_is_spoken_whole_and_listed_and_the_track_catches_up(run_export):
    result = run_export(subtitles((0, 1, TEN_WORDS), (1, 3, "Late"), (4, 5, "Punctual")))

    fastest_s = 2 / MAX_SPEED_UP
    assert heard(result) == pytest.approx([0, fastest_s + 0.2, 4, 4.2], abs=0.01)
    first, second = result.unfitted_cues
    assert (first.number, first.late_s, first.overrun_s) == pytest.approx((1, 0, fastest_s - 1), abs=0.01)
    assert (second.number, second.late_s, second.overrun_s) == pytest.approx((2, fastest_s - 1, 0), abs=0.01)
    assert "Cue 1 at 0:00 runs 0.43 s over" in str(first.message)
    assert "Cue 2 at 0:01 starts 0.43 s late" in str(second.message)


def test_a_cue_makes_way_for_one_that_overlaps_it(run_export):
    assert run_export(subtitles((0, 5, TEN_WORDS), (1.8, 5, "Next"))).unfitted_cues == ()


def test_a_cue_of_no_length_is_still_spoken(run_export):
    result = run_export(subtitles((1, 1, "Quick")))
    assert heard(result)[0] == pytest.approx(1, abs=0.01)
    assert [cue.number for cue in result.unfitted_cues] == [1]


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
