import json
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hwamei.documents.formats import read_document
from hwamei.export import DEFAULT_CAPTION_COLUMNS
from hwamei.text.markup import without_markup
from support.decoded import decoded, sounding_spans_s

FIXTURES = Path(__file__).parents[1] / "fixtures"


def captions(path):
    document = read_document(path)
    return [(document.text[cue.start : cue.end], cue.start_s, cue.end_s) for cue in document.cues]


def test_subtitles_show_the_text_as_typed_while_it_sounds(run_export):
    text = "It costs $5 today. [[pause 1s]] 他在银[[行|hang2]]\n等了15分钟。\n\n[[voice 哼]] The old\nbridge fell."
    audio, subtitles = run_export(text, subtitles="srt").files

    shown = captions(subtitles)
    assert [text for text, *_ in shown] == ["It costs $5 today.", "他在银行等了15分钟。", "The old bridge fell."]
    for (_, *times), heard in zip(shown, sounding_spans_s(decoded(audio)), strict=True):
        assert times == pytest.approx(heard, abs=0.02)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("# A **bold** title #", "A bold title"),
        ("> [!NOTE]\n> - See [the *guide*](http://a.b/c?d) and [the map][1].", "See the guide and the map."),
        ("![A map](my map.png) It is _very_ ~~odd~~ <b>now</b>&hellip;", "It is very odd now…"),
        (
            "Run `__init__` on 2*3, 2**3, a * b, snake_case and \\*this.",
            "Run __init__ on 2*3, 2**3, a * b, snake_case and *this.",
        ),
        ("| Tea | 他**很**好 |", "Tea 他很好"),
    ],
)
def test_subtitles_show_no_markdown(run_export, typed, shown):
    content = run_export(typed, subtitles="srt").files[1].read_text("utf-8")
    assert content.splitlines()[2:] == [shown, ""]


def test_vtt_keeps_text_from_becoming_markup(run_export):
    content = run_export("If a < b & c --> d.", subtitles="vtt").files[1].read_text("utf-8")
    assert re.fullmatch(r"WEBVTT\n\n1\n00:00:00\.000 --> 00:00:\S{6}\nIf a &lt; b &amp; c --&gt; d\.\n\n", content)


def test_an_arrow_in_the_text_is_not_taken_for_times(run_export):
    content = run_export("00:01,000 --> 00:02,000", subtitles="srt").files[1].read_text("utf-8")
    assert all(line.startswith("00:00:") for line in content.splitlines() if "-->" in line)


@pytest.mark.parametrize(
    "clauses",
    [
        ["When the ferry finally reached the island after midnight,", "“nobody” was waiting on the pier to meet us."],
        ["渡船在半夜之后才终于靠上了那座小岛的旧码头边，", "“接船”的人却一个也没有出现在我们这些人的面前。"],
    ],
)
def test_a_long_sentence_is_split_at_a_clause(run_export, clauses):
    shown = captions(run_export((" " if clauses[0][0] == "W" else "").join(clauses), subtitles="srt").files[1])
    assert [text for text, *_ in shown] == clauses
    assert shown[0][2] <= shown[1][1]


PIECES = [
    "word ",
    "wonderful ",
    "well-known ",
    "世界",
    "，",
    ", ",
    "1,234 ",
    "“",
    "” ",
    "[[New York City|the city]] ",
    "。",
]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), min_size=15, max_size=60))
def test_captions_are_short_in_order_and_lose_no_word(run_export, pieces):
    text = "Start " + "".join(pieces)
    shown = captions(run_export(text, subtitles="srt", overwrite=True, speed=2).files[1])

    assert re.sub(r"\W", "", "".join(caption for caption, *_ in shown)) == re.sub(r"\W", "", without_markup(text))
    assert not any("[[" in caption or "]]" in caption for caption, *_ in shown)
    assert all(len(caption) <= DEFAULT_CAPTION_COLUMNS for caption, *_ in shown)
    times = [time for _, *span in shown for time in span]
    assert times == sorted(times)


def test_word_times_keep_their_published_format(run_export):
    written = run_export("Hello [[world|earth]]. [[pause 1s]] 你好。", word_times=True).files[1]
    assert json.loads(written.read_bytes()) == json.loads((FIXTURES / "word-times-v1.json").read_bytes())
