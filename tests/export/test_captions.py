import json
import re
import unicodedata
from pathlib import Path

import av
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hwamei.export.captions import captions_of, columns
from hwamei.export.timeline import TimedSentence
from hwamei.text.markup import without_markup
from support.decoded import decoded, sounding_spans_s

FIXTURES = Path(__file__).parents[1] / "fixtures"


def captions(path):
    """Not through the reader of subtitles, which drops a line that repeats the one before."""
    found = re.findall(r"^00:(\d\d):(\S+) --> 00:(\d\d):(\S+)\n(.+)\n\n", path.read_text("utf-8"), re.M)
    return [(text, seconds(*times[:2]), seconds(*times[2:])) for *times, text in found]


def seconds(minutes, rest):
    return round(60 * int(minutes) + float(rest.replace(",", ".")), 3)


@pytest.mark.parametrize("kind", ["srt", "vtt"])
@pytest.mark.parametrize(
    "code",
    ["<i>x</i>", "<font color=red>", "a < b and c > d", "List<int>", r"{\an8}", "{y:i}", "{name}", r"C:\New\home"],
)
def test_a_player_shows_code_as_text(run_export, kind, code):
    with av.open(str(run_export(f"Type `{code}` here.", subtitles=kind).files[1])) as container:
        (event,) = (each for packet in container.demux() if packet.size for each in packet.decode())
    # FFmpeg gives a line of ASS, in which braces hide what they hold unless they are escaped.
    drawn = re.sub(r"(?<!\\)\{[^}]*\}|\\[Nnh]", "", event.ass.decode().split(",", 8)[8]).replace("\\{", "{")
    assert re.sub("[\u200b\u2060]", "", unicodedata.normalize("NFKC", drawn)) == f"Type {code} here."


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
        ("![A map](my map.png) It is _very_ ~~even~~ odd <b>now</b>&hellip;", "It is very odd now…"),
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


@pytest.mark.parametrize(
    ("width", "cut"),
    [
        (32, "Nobody was waiting on the pier, |although Mr. Smith had paid |$1,250 for the car."),
        (20, "It was late, |so we walked home |through the forest."),
        (24, "渡船在半夜之后才终于|靠上了那座小岛的旧码头，|可是接船的人没有出现。"),
        (12, "大家好，|欢迎来到|我的频道。"),
        (14, "我们读完了|《红楼梦》 |又去看电影"),
        (6, "An |unbreakable |word"),
    ],
)
def test_captions_break_where_a_reader_would_even_without_word_times(width, cut):
    text = cut.replace("|", "")
    shown = captions_of(TimedSentence(0, len(text), 1, 9, ()), text, width)
    assert [caption.text for caption in shown] == [part.strip() for part in cut.split("|")]
    assert (shown[0].start_s, shown[-1].end_s) == pytest.approx((1, 9))


def test_each_caption_appears_with_its_first_word(run_export):
    text = "Extraordinarily **big**, “$5 toys” [[sat|stood still]] by us，他们很高兴。"
    _, subtitles, times = run_export(text, subtitles="srt", word_times=True, caption_columns=10).files
    words = json.loads(times.read_bytes())["sentences"][0]["words"]
    for caption, start_s, _ in captions(subtitles):
        (word,) = (word for word in words if word["start_s"] == start_s)
        assert caption.lstrip("“").startswith(word["text"])


def test_directions_and_the_labels_of_a_cast_are_never_shown(run_export):
    text = "[[cast 小雨=哼]]\n[[cast ANNA=Hum]]\n小雨：[[take 2]]你好。\n"
    text += "ANNA: [[speed 0.7]]Hello there.[[speed]]\nNote: no."
    shown = captions(run_export(text, subtitles="srt", caption_columns=9).files[1])
    assert [caption for caption, *_ in shown] == ["你好。", "Hello", "there.", "Note: no."]


@given(st.text(st.sampled_from("ab 1,.-“”（）世界的，…\u0301😀"), max_size=40), st.integers(4, 20))
def test_any_sentence_is_cut_without_loss_into_captions_that_can_be_seen(text, width):
    sentence = TimedSentence(0, len(text), 1, 2, ())
    shown = captions_of(sentence, text, width)
    whole = "".join(caption.text for caption in captions_of(sentence, text, 200))
    assert "".join(caption.text for caption in shown).replace(" ", "") == whole.replace(" ", "")
    assert all(caption.text and 1 <= caption.start_s < caption.end_s < 2.001 for caption in shown)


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
@given(st.lists(st.sampled_from(PIECES), min_size=15, max_size=60), st.sampled_from([14, 32, 84]))
def test_captions_are_short_in_order_and_lose_no_word(run_export, pieces, width):
    text = "Start " + "".join(pieces)
    shown = captions(run_export(text, subtitles="srt", overwrite=True, speed=2, caption_columns=width).files[1])

    assert re.sub(r"\W", "", "".join(caption for caption, *_ in shown)) == re.sub(r"\W", "", without_markup(text))
    assert not any("[[" in caption or "]]" in caption for caption, *_ in shown)
    # Only a word with its punctuation may be too wide.
    assert all(columns(caption) <= width or not re.search(r"\w \w|界世", caption) for caption, *_ in shown)
    times = [time for _, *span in shown for time in span]
    assert times == sorted(times)


def test_word_times_keep_their_published_format(run_export):
    written = run_export("Hello [[world|earth]]. [[pause 1s]] 你好。", word_times=True).files[1]
    assert json.loads(written.read_bytes()) == json.loads((FIXTURES / "word-times-v1.json").read_bytes())
