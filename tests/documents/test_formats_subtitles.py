from pathlib import Path

import pytest

from hwamei.errors import InputError
from support.books import opened


def cues(tmp_path, name, content, **choices):
    document, _ = opened(tmp_path, name, content, **choices)
    return [(cue.start_s, cue.end_s, document.text[cue.start : cue.end]) for cue in document.cues]


def subrip(*texts):
    return "".join(f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{text}\n\n" for n, text in enumerate(texts, 1))


def spoken(tmp_path, *texts):
    return [text for *_, text in cues(tmp_path, "a.srt", subrip(*texts))]


def test_webvtt_gives_only_its_cues(tmp_path):
    content = (
        "WEBVTT - a title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:03.500 line:0\n"
        "<v.loud Jo>Fish &amp; <c.red>chips</c>\n\nNOTE a comment\nof two lines\n\n"
        "second cue\n01:00:04.000 --> 01:00:06.000\n<ruby>行<rt>hang</rt></ruby>业\nNOTE 这个"
    )
    assert cues(tmp_path, "a.vtt", content) == [(1, 3.5, "Fish & chips"), (3604, 3606, "行业 NOTE 这个")]


def test_rolling_captions_are_spoken_once(tmp_path):
    content = (
        "WEBVTT\n\n00:00.000 --> 00:02.000\n \nwe<00:00.500><c> left</c>\n\n00:02.000 --> 00:02.010\nwe left\n \n\n"
        "00:02.010 --> 00:04.000\nwe left\nat<00:03.000><c> dawn</c>\n"
    )
    assert cues(tmp_path, "a.vtt", content) == [(0, 2, "we left"), (2.01, 4, "at dawn")]


def test_substation_gives_only_its_dialogue(tmp_path):
    content = (
        "[Script Info]\nTitle: x\n[V4 Styles]\nFormat: Name, Fontname\nStyle: Default,Arial\n[Events]\n"
        "Format: Marked, Start, End, Name, Text\nComment: 0,0:00:00.00,0:00:01.00,,Unseen\n"
        "Dialogue: 0,0:00:05.00,0:00:06.00,,{\\p1}m 0 0 l 9 9{\\p0}\n"
        + "Dialogue: 0,0:00:01.00,0:00:03.25,Jo,{\\i1}Well,{check this}\\hyes,\\Nno\n"
        * 2
    )
    assert cues(tmp_path, "a.ssa", content) == [(1, 3.25, "Well, yes, no")]
    assert cues(tmp_path, "a.ass", content + "Dialogue: 0,soon,later,,Hi")[-1] == (3.25, 8.25, "Hi")


@pytest.mark.parametrize(
    ("times", "mended"),
    [
        ("00:00:02,000 --> 00:00:01,950", (2, 3)),
        ("00:00:02,000 --> soon", (2, 3)),
        ("01:00:02,000 --> 00:00:02,900", (1.9, 2.9)),
        ("-00:00:02,000 --> 00:00:02,900", (1.9, 3)),
    ],
)
def test_a_cue_with_faulty_times_keeps_its_words_with_a_notice(tmp_path, times, mended):
    content = subrip("One.", "Two.", "Three.").replace("00:00:02,000 --> 00:00:02,900", times)
    assert cues(tmp_path, "a.srt", content) == [(1, 1.9, "One."), (*mended, "Two."), (3, 3.9, "Three.")]
    assert "backwards: 1, the first number 2." in opened(tmp_path, "a.srt", content)[1][0]


def test_lyrics_last_until_the_next_time(tmp_path):
    content = (
        "[ti:歌]\n[offset:500]\n[00:01.50][00:10.50]副歌 (啦啦)\n[00:04.5]女：<00:04.50>一<00:05.00>句\n[00:07.50]\n"
    )
    assert cues(tmp_path, "a.lrc", content) == [(1, 4, "副歌 (啦啦)"), (4, 7, "一句"), (10, 15, "副歌 (啦啦)")]
    assert opened(tmp_path, "a.lrc", content)[0].title == "歌"


def test_subtitles_under_another_suffix_are_read_as_subtitles(tmp_path):
    document, notices = opened(tmp_path, "a.srt.txt", subrip("Hello."))
    assert (document.text, len(document.cues)) == ("Hello.", 1)
    assert "read as subtitles" in notices[0]


def test_only_the_words_of_a_cue_are_spoken(tmp_path):
    document, notices = opened(
        tmp_path, "a.srt", (Path(__file__).parents[1] / "fixtures/documents/bi.srt").read_bytes()
    )
    assert document.text.split("\n\n") == [
        "我有3个苹果 I have 3 apples",
        "la la la",
        "Wait here.\nWho's there?",
        "We are in town today",
        "你去哪儿？\n回家",
        "我不知道 你呢 快走吧",
        "2 tickets, please.\n10 dollars.",
    ]
    assert notices == ["Speakers' names and descriptions of sounds that were left out: 2, such as [door slams] JOHN:"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("-How many?\n-20 people.", "How many?\n20 people."),
        ("几点了？\n-8点", "几点了？\n8点"),
        ("[音乐] 你好（笑）", "你好"),
        ("(door slams) MAN 2 (V.O.): Who is it?", "Who is it?"),
        ("[tense music playing]\nRun!", "Run!"),
        ("I was [laughs] so late. [Applause]", "I was so late."),
        ("- [sighs]\n- (LAUGHS) Fine.", "Fine."),
    ],
)
def test_dashes_sounds_and_labels_are_silent(tmp_path, text, said):
    assert spoken(tmp_path, text) == [said]


@pytest.mark.parametrize(
    "text",
    [
        "-5 degrees outside.",
        "It rose - and fell.",
        "WARNING: Do not enter.",
        "Meet me at 5:30.",
        "Paris: the city of light.",
        "他说：快走",
        "注意：前方有车",
        "(I was lying)",
        "The agency (NASA) agreed.",
        "（东京）",
        "Press [Enter] to go on.",
        "[Enter]",
        "[Settings] opens the menu.",
        "Click [Music], then [Play].",
        "Choose [Add music]",
        "点击【设置】，再点【保存】。",
        "【音乐】在左边",
        "点击【音乐】",
        "【第一章】",
        "Use list[index] or sounds[music] here.",
        "He [the president] said so.",
        "Take it (unless pregnant) daily.",
        "(Kids under five) go free.",
        "The treaty (UNCLOS) applies.",
        "(OPTIONAL) Add salt.",
        "PDF: A format.",
        "NEVER: Do that.",
        "USB: plug it in.",
        "[[voice Jo]] 银[[行|hang2]] 【【停顿 1秒】】",
    ],
)
def test_words_that_only_look_like_those_are_kept(tmp_path, text):
    assert spoken(tmp_path, text, "Fine.")[0] == text


@pytest.mark.parametrize(
    "texts",
    [
        ["Step 1: Open the lid.", "Day 2: We leave.", "Never: do that.", "Monday: closed.", "Tuesday: open."],
        ["Pros: Cheap.", "Cons: Slow.", "Pros: Light.", "Cons: Loud.", "Monday: Shut.", "Monday: Open."],
        ["Paris: The city of light.", "London: The big smoke."],
        ["优点：便宜", "缺点：太慢", "优点：很轻", "周一：休息", "步骤一：开盖", "温馨提示：小心烫"],
    ],
)
def test_headings_before_a_colon_are_spoken_however_many_there_are(tmp_path, texts):
    assert spoken(tmp_path, *texts) == texts


@pytest.mark.parametrize(
    "lines",
    [("pip install numpy", "python main.py"), ("Visual Studio Code", "Ctrl+S"), ("for i in range(3):", "ls -a")],
)
def test_commands_and_names_under_chinese_are_no_translation(tmp_path, lines):
    assert spoken(tmp_path, *(f"然后运行\n{line}" for line in lines)) == [f"然后运行 {line}" for line in lines]


def test_names_that_recur_are_labels(tmp_path):
    assert spoken(tmp_path, "Alice: Hi.", "Bob: Hello.", "Alice: Bye.", "Always: Go.") == [
        "Hi.",
        "Hello.",
        "Bye.",
        "Always: Go.",
    ]


def test_names_are_labels_where_the_file_makes_a_habit_of_them(tmp_path):
    assert spoken(tmp_path, "小明：你好", "小红：再见", "他说：好") == ["你好", "再见", "他说：好"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", subrip("我用 iPhone\nI use an iPhone", "OK")),
        (
            "a.ass",
            "[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,CN,,0,0,0,,我用 iPhone\n"
            "Dialogue: 0,0:00:03.00,0:00:04.00,EN,,0,0,0,,OK\n"
            "Dialogue: 0,0:00:01.00,0:00:02.00,EN,,0,0,0,,I use an iPhone",
        ),
        ("a.lrc", "[00:01.00]我用 iPhone\n[00:01.00]I use an iPhone\n[00:03.00]OK"),
    ],
)
def test_one_language_of_bilingual_subtitles_is_spoken(tmp_path, name, content):
    document, notices = opened(tmp_path, name, content)
    assert (document.text, document.languages) == ("我用 iPhone\n\nOK", ("zh", "en"))
    assert notices == ["The subtitles are in Chinese and English. The Chinese was taken."]
    document, notices = opened(tmp_path, name, content, language="en")
    assert (document.text, document.languages, notices) == ("I use an iPhone\n\nOK", ("en", "zh"), [])


@pytest.mark.parametrize(
    ("content", "problem"),
    [("[00:01]" * 100_001 + "la", "100,000 subtitles"), ("[00:01]" * 2000 + "la" * 5000, "10,000,000 characters")],
    ids=["cues", "characters"],
)
def test_lyrics_that_repeat_without_end_are_refused(tmp_path, content, problem):
    with pytest.raises(InputError, match=problem):
        opened(tmp_path, "a.lrc", content)
