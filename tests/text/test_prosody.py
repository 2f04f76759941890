import itertools
import random
from dataclasses import replace

import pytest

from hwamei.documents.formats import read_document
from hwamei.errors import InputError
from hwamei.text.capitals import with_capitals_directed
from hwamei.text.directing import Part
from hwamei.text.markdown import shown_text
from hwamei.text.markup import TAG, without_markup
from hwamei.text.moods import mood_of_instructions
from hwamei.text.sentences.reader import check_tags, read_sentences, tag_fault
from hwamei.text.units import Direction
from support.reading import check_sentences, said


def words(text, **options):
    return [word for sentence in read_sentences(text, **options) for word in sentence.words if word.kind != "mark"]


def stressed(text):
    return " ".join(word.spoken for word in words(text) if word.direction.stressed)


def in_pieces(text, rng):
    cuts = sorted(rng.sample(range(len(text)), rng.randint(1, len(text))))
    return iter([text[start:end] for start, end in itertools.pairwise([0, *cuts, len(text)])])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I *really* mean **every word**, _all_ of ***it***.", "really every word all it"),
        ("我**真的**不知道，他*很*急。", "真的 很"),
        ("我說**這個問題**。", "這個 問題"),
        ("It costs *$25* for *2* 3-day passes.", "twenty-five dollars two"),
        ("*Stop. Now.* Go.", "Stop Now"),
        ("**真的！**走吧。", "真的"),
        ("He is *un*happy.", "unhappy"),
        ("*Not\nnow*", "Not now"),
        ("**A long phrase with *one* stress**", "one"),
        ("Use *[[SQL|sequel]]* here.", "sequel"),
        ("*These are four words*", ""),
        ("**我们明天一起去公园散步**，**好**吗", "好"),
        ("2 * 3 * 4 or 2*3*4 or 2 *3 + 4* 5 or 2**3**2", ""),
        ("* one\n* two *\n", ""),
        ("width*height*depth, 长*宽*高, snake_case_name, f*ck sh*t", ""),
        (r"`*code*` \*not\* *args, **kwargs and *.txt or *.md", ""),
        ("*one\n\ntwo*", ""),
    ],
)
def test_emphasis_on_a_few_words_is_stress(text, expected):
    assert stressed(text) == stressed(iter(text)) == expected


def test_emphasis_in_a_markdown_file_is_stress(tmp_path):
    (tmp_path / "a.md").write_text("# Title\n\nI *really* do. 我**真的**想。\n", encoding="utf-8")
    assert stressed(read_document(tmp_path / "a.md").text) == "really 真的"


@pytest.mark.parametrize("text", ["去银*行*取钱", "*你*好", "*一*定", "有*2*个", "*玩*儿", "银[[音高 2]]行"])
def test_directing_part_of_a_chinese_word_keeps_its_readings(text):
    def readings(typed):
        return [each for word in words(typed) for each in zip(word.pinyin, word.sounded_pinyin, strict=True)]

    assert readings(text) == readings(without_markup(text).replace("*", ""))


def test_a_chinese_word_is_split_at_its_stress():
    text = "银**行**家"
    found = [(text[word.start : word.end], word.direction.stressed) for word in words(text)]
    assert found == [("银", False), ("行", True), ("家", False)]


def test_a_function_word_that_is_stressed_alone_has_its_full_vowel():
    assert [word.phonemes for word in words("*the* *** and *the best*")][::2] == ["ðˈi", "ðə"]


@pytest.mark.parametrize(
    ("opening", "closing", "direction"),
    [
        ("[[pitch +2]]", "[[pitch]]", Direction(pitch_semitones=2)),
        ("【【音高：－１。５】】", "【【音高】】", Direction(pitch_semitones=-1.5)),
        ("[[Volume: −6 dB]]", "[[volume 0]]", Direction(volume_db=-6)),
        ("[[音量+3]]", "[[音量]]", Direction(volume_db=3)),
        ("[[mood Lively]]", "[[mood]]", Direction(mood="lively")),
        ("[[情緒 嚴肅]]", "[[情绪]]", Direction(mood="stern")),
        ("[[speed 0.5]]", "[[speed]]", Direction(speed=0.5)),
        ("<emphasis level='strong'>", "</emphasis>", Direction(stressed=True)),
        ('<prosody rate="-20%" pitch="+2st" volume="soft">', "</prosody>", Direction(False, 2, -6, 0.8)),
        ('<prosody\n pitch="+100%" volume="silent">', "</prosody>", Direction(False, 12, -24)),
        ('<prosody rate="200%"><prosody rate="x-fast" pitch="+0Hz">', "</prosody></prosody>", Direction(speed=3.5)),
    ],
)
def test_a_direction_inside_a_sentence_does_not_cut_it(opening, closing, direction):
    [sentence] = read_sentences(f"“Say it {opening}very slowly!{closing}” he said.")
    assert (sentence.spoken, sentence.speed) == ("“Say it very slowly!” he said.", 1)
    assert shown_text(sentence.text) == sentence.spoken
    directed = {word.spoken: word.direction for word in sentence.words if word.kind == "en"}
    assert directed == dict.fromkeys(directed, Direction()) | {"very": direction, "slowly": direction}


def test_a_sentence_has_the_speed_of_most_of_its_words():
    [sentence] = read_sentences("[[speed 0.5]]Never[[speed 2]] do that again")
    assert (sentence.speed, [word.direction.speed for word in sentence.words]) == (2, [0.25, 1, 1, 1])


def test_a_starting_mood_holds_where_the_markup_sets_none():
    moods = [word.direction.mood for word in words("One [[mood sad]]two. Three [[mood]]four.", mood="calm")]
    assert moods == ["calm", "sad", "sad", "calm"]


@pytest.mark.parametrize(
    ("tag", "remedy"),
    [
        ("[[pitch +13]]", r"-12 to \+12 semitones"),
        ("[[pitch high]]", r"pitch \+2"),
        ("[[音量 -60]]", r"-24 to \+12 dB"),
        ('<prosody rate="warp">', "80%"),
        ('<break time="soon"/>', "60 seconds"),
        ('<phoneme ph="t@">a</phoneme>', "IPA"),
    ],
)
def test_an_unusable_value_is_explained(tag, remedy):
    for read in (check_tags, said):
        with pytest.raises(InputError, match=remedy):
            read(f"Go {tag}on.")
    assert tag_fault(TAG.match(tag))


@pytest.mark.parametrize(
    "tag", ["[[情绪 惊讶]]", "[[mood furious]]", "[[emotion sad]]", "[[pich +2]]", "[[/pitch]]", '<voice name="Amy">']
)
def test_an_unknown_tag_that_looks_meant_is_reported_once_and_not_read(tag):
    text, notices = f"{tag}Go {tag}on.", []
    assert [sentence.spoken for sentence in read_sentences(text, on_notice=notices.append)] == ["Go on."]
    assert notices == [tag_fault(TAG.match(tag))]
    assert tag in str(notices[0])
    assert check_tags(text) == []


@pytest.mark.parametrize(
    "link",
    [
        "take off",
        "speed limit",
        "Volume 2",
        "pitch deck",
        "mood board",
        "Mood Indigo",
        "情绪管理",
        "UTC +8",
        "tone deaf",
    ],
)
def test_prose_in_double_brackets_stays_text(link):
    assert not TAG.search(f"[[{link}]]")
    assert link.split()[0] in said(f"See [[{link}]] too.")


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("# What? Why?\nBecause.", ["What?", "Why?"]),
        ("第一章 出发\n天亮了。", ["第一章 出发"]),
        ("Chapter 2\nIt rained.", ["Chapter two"]),
        ("Methods\n---\nWe ran.", ["Methods"]),
        ("It ends.\n\nThe Method\n\nWe measured it twice.", ["The Method"]),
        ("**Results**\nNone.", ["Results"]),
        ("**Stop!**\nGo.\n\n- milk\n\nThat was all we bought.\n\nHello\n", []),
        ("我们走吧\n\n好啊\n\n现在就走", []),
    ],
)
def test_headings_are_marked(text, headings):
    assert [sentence.spoken for sentence in read_sentences(text) if sentence.is_heading] == headings


def test_quotation_marks_brackets_and_dashes_reach_the_engine():
    [sentence] = read_sentences("So «a» \"b\" ‘c’ 'd' (e) [sic] — f -- g – h 「好」（是）——《书》〔中〕")
    marks = "".join(word.spoken for word in sentence.words if word.kind == "mark")
    assert marks == "«»\"\"‘’''()[]——–「」（）——《》〔〕"


@pytest.mark.parametrize(
    ("ssml", "spoken"),
    [
        ('Use <sub alias="R &amp; D">RD</sub>.', "Use R and D."),
        ('<say-as interpret-as="characters">a1-B</say-as>', "A one dash B"),
        ('<say-as interpret-as="digits">2024</say-as>', "two zero two four"),
        ('<say-as interpret-as="cardinal">1984</say-as>', "one thousand nine hundred eighty-four"),
        ('He came <say-as interpret-as="ordinal">3</say-as>', "He came third"),
        ('<say-as interpret-as="date" format="dmy">3/4/2025</say-as>', "April third, twenty twenty-five"),
        ('<say-as interpret-as="currency">$5</say-as>', "five dollars"),
        ('打<say-as interpret-as="telephone">101</say-as>', "打幺零幺"),
        ("If a < b and c > d", "If A less than b and c greater than d"),
        ("It was <s>red</s> blue", "It was red blue"),
    ],
)
def test_ssml_gives_readings(ssml, spoken):
    assert [sentence.spoken for sentence in read_sentences(ssml)] == [spoken]
    assert said(iter(ssml)) == spoken


def test_ssml_gives_sounds_and_pauses():
    text = (
        '<?xml version="1.0"?><speak xml:lang="en"><p><s>I <phoneme alphabet="ipa" ph="riːd">read</phoneme></s>'
        '<s>Two.</s></p>\n<p><prosody rate="fast">Wait.</prosody> <break time="2s"/>'
        '<phoneme alphabet="sapi" ph="hang 2">行</phoneme></p></speak>'
    )
    first, *_, last = sentences = list(read_sentences(text))
    assert [(each.spoken, each.pause_after_s) for each in sentences] == [
        ("I read", 0.4), ("Two.", 0.8), ("Wait.", 2), ("行", 0.8),
    ]  # fmt: skip
    assert (first.phonemes[1], last.pinyin) == ("ɹˈid", ["hang2"])


ELEMENTS = {
    "pitch_semitones": ('<prosody pitch="+1st">', "</prosody>", lambda now: now + 1),
    "volume_db": ("<prosody volume='-2dB'>", "</prosody>", lambda now: now - 2),
    "stressed": ("<emphasis>", "</emphasis>", lambda _: True),
}
TAGS = {"[[mood sad]]": "sad", "【【情绪 平静】】": "calm", "[[mood]]": None}


def random_script(rng, state, depth=0):
    """Yields what is typed, with the word that it is and that word's direction, if it is one."""
    for _ in range(rng.randint(1, 4)):
        choice = rng.random()
        if choice < 0.35 and depth < 3:
            field, (opening, closing, change) = rng.choice(list(ELEMENTS.items()))
            outer = getattr(state[0], field)
            state[0] = replace(state[0], **{field: change(outer)})
            yield opening, None
            yield from random_script(rng, state, depth + 1)
            state[0] = replace(state[0], **{field: outer})
            yield closing, None
        elif choice < 0.5:
            tag = rng.choice(list(TAGS))
            state[0] = replace(state[0], mood=TAGS[tag])
            yield tag, None
        elif choice < 0.6:
            yield rng.choice(['<break time="1s"/>', "</s><s>", "</p>\n<p>", "[[mood odd]]"]), None
        else:
            yield rng.choice(["river", "Stone", "天空"]), state[0]
            yield rng.choice([" ", " ", ", ", ". ", "。", "!\n"]), None


@pytest.mark.parametrize("seed", range(60))
def test_each_word_has_its_direction_and_offsets_however_the_text_is_read(seed):
    rng, state = random.Random(seed), [Direction()]
    text, expected = "<speak>", []
    for typed, direction in [part for _ in range(4) for part in random_script(rng, state)]:
        expected += [(len(text), len(text) + len(typed), typed, direction)] if direction else []
        text += typed
    text += "</speak>"

    def outline(arriving, **options):
        return [(word.start, word.end, word.spoken, word.direction) for word in words(arriving, **options)]

    check_sentences(text, list(read_sentences(text)))
    assert outline(text) == outline(in_pieces(text, rng)) == expected, text
    for index in rng.sample(range(len(expected)), min(len(expected), 3)):
        assert outline(text, start=expected[index][0]) == expected[index:], text


SCRAPS = [
    *("<speak>", "</speak>", "<p>", "</s>", "<break/>", '<prosody rate="2">', "</prosody>", "</emphasis>", "<emphasis"),
    *('<sub alias="x">', "</sub>", '<say-as interpret-as="digits">', "</say-as>", "[[pitch 2]]", "[[mood", "]]"),
    *("word", "12", "你好", "**", *'<>*_ \n."。'),
]


@pytest.mark.parametrize("seed", range(150))
def test_broken_markup_gives_sentences_or_a_clear_error(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(SCRAPS, k=rng.randint(1, 25)))
    for arriving in (text, in_pieces(text, rng)):
        try:
            check_sentences(text, list(read_sentences(arriving)))
        except InputError:
            with pytest.raises(InputError):
                check_tags(text)


def edited(marked, edit):
    """A selection lies between two bars, and a caret is one."""
    text, start = marked.replace("¦", ""), marked.index("¦")
    end = max(marked.rindex("¦") - 1, start)
    for first, last, written in reversed(edit(Part(text, start, end))):
        text = text[:first] + written + text[last:]
    return text


@pytest.mark.parametrize(
    ("marked", "result", "words"),
    [
        ("I rea¦lly do.", "I *really* do.", "really"),
        ("I don't¦ mind.", "I *don't* mind.", "don't"),
        ("Well,¦ not now.¦ Go.", "Well, *not now*. Go.", "not now"),
        ("我真¦的不知道。", "我**真的**不知道。", "真的"),
        ("去银¦行¦。", "去银**行**。", "行"),
        ("买3¦个¦。", "买3**个**。", "个"),
        ("Pay $2¦5 now.", "Pay *$25* now.", "twenty-five dollars"),
        ("Use [[S¦QL|sequel]].", "Use *[[SQL|sequel]]*.", "sequel"),
        ("Go [[pitch +2]]o¦n[[pitch]].", "Go [[pitch +2]]*on*[[pitch]].", "on"),
        ("**A very long bold ti¦tle**", "**A very long bold _title_**", "title"),
        ("I **really d¦o**.", "I really do.", ""),
        ("¦I *really* _do_ mean it now.¦", "I really do mean it now.", ""),
    ],
)
def test_stress_is_toggled(marked, result, words):
    assert edited(marked, Part.with_stress_toggled) == result
    assert stressed(result) == words


def test_a_long_selection_cannot_be_stressed():
    with pytest.raises(InputError, match="3 words"):
        edited("¦One two three four¦", Part.with_stress_toggled)


@pytest.mark.parametrize(
    ("marked", "kind", "step", "result"),
    [
        ("Go ¦on¦ now.", "pitch", 1, "Go [[pitch +1]]on[[pitch]] now."),
        ("Go [[pitch +1]]¦on¦[[pitch]] now.", "pitch", 1, "Go [[pitch +2]]on[[pitch]] now."),
        ("Go ¦[[pitch +1]]on[[pitch]]¦ now.", "pitch", -1, "Go on now."),
        ("Go [[pitch +12]]¦on¦ now.", "pitch", 1, "Go [[pitch +12]]on now."),
        ("Go [[speed 0.9]]¦on¦[[speed]] now.", "speed", -1, "Go [[speed 0.8]]on[[speed]] now."),
        ("[[音量 -3]]你¦好¦吗？", "volume", -1, "[[音量 -3]]你[[音量 -6]]好[[音量 -3]]吗？"),
        ("One. T¦wo. End.", "volume", 1, "One. [[volume +3]]Two.[[volume]] End."),
    ],
)
def test_a_setting_moves_by_steps(marked, kind, step, result):
    assert edited(marked, lambda part: part.with_step(kind, step)) == result


def test_a_mood_is_set_and_cleared():
    assert edited("一。¦二。", lambda part: part.with_mood("sad")) == "一。[[情绪 悲伤]]二。[[情绪]]"
    assert edited("[[mood sad]]G¦o [[pitch 2]]on[[pitch]].[[mood]] Now.", Part.cleared) == "Go on. Now."


@pytest.mark.parametrize(
    ("line", "markup"),
    [
        ("I said NO to the BBC and NASA", "I said *no* to the BBC and NASA"),
        ("I DON'T want it, OK?", "I *don't* want it, OK?"),
        ("STOP. It is for ME, in the US at 9 AM", "*Stop*. It is for *me*, in the US at 9 AM"),
        ("HELP!", "[[mood lively]]Help!"),
        ("TELL US I AM AT THE BBC", "[[mood lively]]Tell us I am at the BBC"),
        ("That is *SO* good", "That is *so* good"),
        *[(line, line) for line in ("BBC", "I", "Mail HELP@x.org or [[voice BIG]]", "做个MRI")],
    ],
)
def test_capitals_direct_a_typed_line(line, markup):
    assert with_capitals_directed(line) == markup


@pytest.mark.parametrize(
    ("instructions", "mood"),
    [
        ("Speak in a cheerful and positive tone.", "lively"),
        ("Voice: warm. Tone: calm and soothing, but firm.", "calm"),
        ("Don't sound excited; be serious.", "stern"),
        ("Not happy but SAD", "sad"),
        ("用特别难过的语气说", "sad"),
        ("不要太兴奋，温柔一点", "calm"),
        ("听起来不开心", "sad"),
        ("Speak like a pirate.", None),
        ("", None),
    ],
)
def test_instructions_name_a_mood(instructions, mood):
    assert mood_of_instructions(instructions) == mood
