import random

import pytest

from hwamei.errors import InputError
from hwamei.text.directing import Part, cast_of, with_cast
from hwamei.text.markup import can_be_named, without_markup
from hwamei.text.sentences.reader import check_tags, read_sentences
from hwamei.text.sentences.speakers import find_speakers
from support.reading import check_sentences, said

CAST = "[[cast 小雨=A]]【【角色：阿明＝B】】[[cast Anna = A]][[cast Dr. Bob=B]][[cast 旁白=]]\n"


def changed(text, changes):
    for start, end, written in reversed(changes):
        text = text[:start] + written + text[end:]
    return text


def voiced(text, **options):
    return [(sentence.voice, sentence.text) for sentence in read_sentences(text, **options)]


@pytest.mark.parametrize(
    "tag",
    ["[[speed 0.7]]", "[[Speed: .7x]]", "[[speed=70%]]", "【【语速０．７倍】】", "【【速度 0。7】】", "[[speed 0,7]]"],
)
def test_a_speed_holds_from_its_tag_until_it_is_taken_back(tag):
    sentences = list(read_sentences(f"One. {tag}Two. Three.[[speed]] Four."))
    assert [sentence.speed for sentence in sentences] == [1, 0.7, 0.7, 1]
    assert [sentence.spoken for sentence in sentences] == ["One.", "Two.", "Three.", "Four."]


@pytest.mark.parametrize("tag", ["[[take 2]]", "【【演绎２】】", "[[take 2]]\n\n# ", "[[take 2]][[pause 1s]]"])
def test_a_take_is_of_the_next_sentence_alone(tag):
    text = f"One.\n\n{tag}Two. Three."
    assert [sentence.take for sentence in read_sentences(text) if sentence.words] == [1, 2, 1]
    assert [next(read_sentences(text, start=text.index(word))).take for word in ("Two", "Three")] == [2, 1]


@pytest.mark.parametrize(
    "tag",
    [
        "[[speed 0]]",
        "[[speed 5]]",
        "[[speed -1]]",
        "[[speed fast]]",
        "[[speed nan]]",
        "[[take 0]]",
        "[[take]]",
        "[[take 1.5]]",
    ],
)
def test_a_faulty_direction_is_named(tag):
    for read in (check_tags, said):
        with pytest.raises(InputError) as refusal:
            read(f"Hello. {tag}There.")
        assert tag in str(refusal.value)


@pytest.mark.parametrize(
    "link", ["Speed of light", "speedway", "cast iron", "take it or leave it", "速度与激情", "角色扮演"]
)
def test_a_link_to_a_note_is_no_direction(link):
    assert link in said(f"See [[{link}]] too.")


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        (
            "小雨：你好。再见\n阿明（笑）: 早\n他们走了。",
            [("A", "你好。"), ("A", "再见"), ("B", "早"), (None, "他们走了。")],
        ),
        ("【小雨】你好，\r\n【阿明】：早。\r\n旁白：天黑了。", [("A", "你好，"), ("B", "早。"), (None, "天黑了。")]),
        ("ANNA: Hello, and\ndr bob: no.\nCarl: Hi.", [("A", "Hello, and"), ("B", "no."), (None, "Carl: Hi.")]),
        ("**Anna:** Hi.\n- **Dr. Bob** (aside): Oh.", [("A", "Hi."), ("B", "Oh.")]),
        ("ANNA (V.O.)\nOne.\n[[speed]]\nTwo.\n\nShe goes.", [("A", "One."), ("A", "Two."), (None, "She goes.")]),
        ("ANNA:\n\nOne.\n\nANNA. Two.\n    Three.", [("A", "One."), ("A", "Two."), ("A", "Three.")]),
        ("Anna. That was it. Anna: no.", [(None, "Anna."), (None, "That was it."), (None, "Anna: no.")]),
        ("\ufeff　　小　雨 ︰一。\nDr.\xa0Bob\xa0:\tTwo.", [("A", "一。"), ("B", "Two.")]),
        ("小雨：[[voice C]]一。[[voice]]二。", [("C", "一。"), ("A", "二。")]),
    ],
)
def test_a_cast_speaker_says_their_lines_without_the_label(script, lines):
    assert voiced(CAST + script) == lines


@pytest.mark.parametrize(
    ("prose", "lines"),
    [
        ("他说：“你好。再见。”就走了。", [(None, "他说："), ("Q", "“你好。"), ("Q", "再见。”"), (None, "就走了。")]),
        ("所谓“道理”不过如此。「走吧！」", [(None, "所谓“道理”不过如此。"), ("Q", "「走吧！」")]),
        ('"Wait," she said, "it\'s me."', [("Q", '"Wait,"'), (None, "she said,"), ("Q", '"it\'s me."')]),
        ('The "fix" took 3" of tape.', [(None, 'The "fix" took 3" of tape.')]),
        ("‘Don’t,’ said the boys’ aunt.", [("Q", "‘Don’t,’"), (None, "said the boys’ aunt.")]),
        ("“One.\n\n“Two.”\n\nHe left.", [("Q", "“One."), ("Q", "“Two.”"), (None, "He left.")]),
        ("“没有后引号。\n他走了。", [("Q", "“没有后引号。"), (None, "他走了。")]),
    ],
)
def test_quoted_dialogue_takes_a_second_voice(prose, lines):
    assert voiced("[[cast quotes=Q]]\n" + prose) == voiced("【【角色 对白=Q】】" + prose) == lines


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("场景：教室\n小雨：你好\n阿明（笑）：早\n小雨：走吧\n他说：好\n注意：安静", {"小雨": 2, "阿明": 1}),
        ("ACT I\nANNA: Hello\nBob: Hi\nanna: Well?\nNote: a door\nhttps://a.b", {"ANNA": 2, "Bob": 1}),
        (
            "Speaker_1: Hi\nSpeaker 2: Yes\nA君：好\n主持人1：请\n时间：下午",
            {"Speaker_1": 1, "Speaker 2": 1, "A君": 1, "主持人1": 1},
        ),
        ("It rained.\nShe wrote this: hello.\nAt 10:30 we left.\nPrice: five.", {}),
    ],
)
def test_the_speakers_of_a_script_are_found(text, speakers):
    assert find_speakers(text) == speakers


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u2009", "\u3000", "\t"])
def test_any_kind_of_space_does_in_a_tag_or_a_label(space):
    script = (
        "[[cast OLD MAN=Adam]][[ cast ANNA=Bella ]]\nOLD MAN (sighs). [[ speed 0.7 ]]Go.\n"
        "- ANNA (V.O.): [[take 2]]No. [[ pause 300 ms]][[ voice Heart]]Never."
    )
    sentences = read_sentences(script.replace(" ", space))
    assert [(each.spoken, each.voice, each.speed, each.take) for each in sentences] == [
        ("Go.", "Adam", 0.7, 1),
        ("No.", "Bella", 0.7, 2),
        ("Never.", "Heart", 0.7, 1),
    ]


def test_casting_writes_one_line_at_the_top_and_can_be_undone():
    text = script = "小雨：你好。\nANNA: Hi."
    for name, voice in ("小雨", "A"), ("ANNA", ""), ("小雨", "B"), ("quotes", "Q"):
        text = changed(text, with_cast(text, {name: voice}))
    assert text == "[[角色 小雨=B]][[cast ANNA=]][[角色 对白=Q]]\n" + script
    assert cast_of(text) == {"小雨": ("小雨", "B"), "anna": ("ANNA", None), "quotes": ("对白", "Q")}
    assert check_tags(text) == ["B", "Q"]
    assert without_markup(text).strip() == script
    for name in "anna", "quotes", "小雨":
        text = changed(text, with_cast(text, {name: None}))
    assert text == script


@pytest.mark.parametrize(
    ("name", "fits"), [("云希", True), ("A = B", True), ("a|b", False), ("x]]y", False), (": x", False)]
)
def test_a_name_that_a_tag_would_garble_is_known(name, fits):
    assert can_be_named(name) is fits


def directed(text, words, change):
    start = text.index(words.strip("^"))
    return changed(text, change(Part(text, start, start if words.startswith("^") else start + len(words))))


@pytest.mark.parametrize(
    ("text", "words", "value", "result"),
    [
        ("One. Two. Three.", "^wo", "0.7", "One. [[speed 0.7]]Two.[[speed]] Three."),
        ("一。二。三。", "二", "2", "一。[[语速 2]]二。[[语速]]三。"),
        ("Say it very slowly now.", "ery slow", "0.5", "Say it [[speed 0.5]]very slowly[[speed]] now."),
        ("[[speed 2]]One.[[speed]] Two. End.", "^Two", "2", "[[speed 2]]One. Two.[[speed]] End."),
        ("[[speed 2]]One. Two. End.", "^Two", "", "[[speed 2]]One. [[speed]]Two.[[speed 2]] End."),
        ("One. [[speed 2]]Two.[[speed]] End.", "^Two", "", "One. Two. End."),
        ("# Title\n\n[[pause 2s]]\nText.", "^#", "2", "# [[speed 2]]Title\n\n[[pause 2s]][[speed]]\nText."),
    ],
)
def test_a_setting_writes_no_more_markup_than_it_needs(text, words, value, result):
    assert directed(text, words, lambda part: part.with_setting("speed", value)) == result


def test_takes_count_up_and_back():
    text = "[[take 3]]\nOne. Two."
    assert directed(text, "One. Two", lambda part: part.with_take(1)) == "\n[[take 4]]One. [[take 2]]Two."
    assert directed("[[take 2]]One. Two.", "^One", lambda part: part.with_take(-1)) == "One. Two."
    assert directed("[[take 2]]One. Two.", "^Two", lambda part: part.with_take(-1)) == "[[take 2]]One. Two."


BLOCKS = [
    "# A heading\n\n",
    "第一章 出发\n",
    "Dr. Lee came at 5 p.m. He sat down. Was it late? ",
    "“Wait!” she said. “It is 3.5 km away.”\n\n",
    "- first item\n- second item\n\n",
    "1. Mix the flour\n2. Bake it\n\n",
    "　　他说：“你好。再见！”然后走了……\n",
    "小雨：今天去银[[行|hang2]]吗？好啊\n阿明：不去。\n",
    "\nANNA: Hello there. How are you\nDr. Bob: Fine.\n\n",
    "> A quoted line. And more.\n\n",
    "The line is wrapped where the page ran out, as mail and old books\nhave it. Then comes the next.\n\n",
    "Stop.[[pause 2s]] Go on… Really. ",
    "**Bold title**\n\n",
]


def heard(text, **options):
    return [
        (each.spoken, each.pinyin, each.phonemes, each.pause_after_s, each.voice, each.speed, each.take)
        for each in read_sentences(text, **options)
    ]


@pytest.mark.parametrize("seed", range(40))
def test_directing_a_sentence_leaves_every_other_as_it_was(seed):
    rng = random.Random(seed)
    original = text = rng.choice(["", CAST, "[[cast quotes=Q]]\n"]) + "".join(rng.choices(BLOCKS, k=4))
    for _ in range(5):
        before, sentences = heard(text), list(read_sentences(text))
        index = rng.randrange(len(sentences))
        part = Part(text, sentences[index].end - 1, sentences[index].end - 1)
        field, value, changes = rng.choice(
            [
                (3, 1.5, part.with_pause(1.5)),
                (4, "Z", part.with_setting("voice", "Z")),
                (5, 0.7, part.with_setting("speed", "0.7")),
                (6, before[index][6] + 1, part.with_take(1)),
            ]
        )
        text = changed(text, changes)
        before[index] = (*before[index][:field], value, *before[index][field + 1 :])
        assert heard(text) == before, text

    sentences = list(read_sentences(text))
    check_sentences(text, sentences)
    for index, sentence in enumerate(sentences):
        assert next(read_sentences(text, start=sentence.start)) == sentence, (text, index)
    cuts = sorted(rng.sample(range(len(text)), 12))
    pieces = [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    # A sentence does not wait to learn its pause.
    arriving = [each[:3] + each[4:] for each in heard(iter(pieces)) if each[0]]
    assert arriving == [each[:3] + each[4:] for each in before], pieces
    cleared = changed(text, Part(text, 0, len(text)).cleared())
    assert cleared == original.replace("[[pause 2s]]", "")
