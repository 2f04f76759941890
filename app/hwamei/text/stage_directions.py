"""Tells sounds and stage directions in brackets from spoken words. When in doubt, words count as spoken."""

import re

from hwamei.text.patterns import deferred
from hwamei.text.scripts import HAN, LATIN, LINE_BREAKS

_SOUND_VERBS = (
    "bang|bark|beep|blar|breath|buzz|chant|chatter|cheer|chim|chirp|chuckl|clang|clapp?|clatter|cough|crackl|crash|creak"
    "|cri|cry|exhal|gasp|giggl|groan|growl|grunt|honk|howl|humm?|inhal|knock|laugh|moan|mumbl|murmur|mutter|pant|rattl"
    "|ring|roar|rumbl|rustl|scoff|scream|screech|shatter|shout|sigh|sing|slamm?|sneez|sniff|sniffl|snor|snort|sobb?"
    "|splash|squeak|stammer|thudd?|wail|whimper|whirr?|whisper|whistl|yawn|yell"
)
_SOUND_NOUNS = (
    "music|applause|laughter|silence|inaudible|indistinct(?:ly)?|unintelligible|crosstalk|static|thunder|footsteps"
    "|gunshots?|gunfire|explosions?|sirens?|noise|bang|beep|chatter|cough|crash|gasp|laugh|scream|sigh|thud|blank_audio"
)
_SOUND = deferred(
    rf"(?:[a-z'’-]+,? ){{0,3}}(?:(?:{_SOUND_VERBS})(?:e?s|ing)|{_SOUND_NOUNS})"
    r"(?: (?:[a-z]+ly|play(?:s|ing)|continues|stops|fades|swells|ends|approach(?:ing)?"
    r"|shut|open|in (?:the )?distance))?"
    r"|(?:clears|clearing) throat|speak(?:s|ing) (?:in )?[a-z]+(?: language)?|door (?:opens|closes|opening|closing)"
    r"|.{0,4}(?:音[乐樂]|[笑哭]|[叹嘆][气氣息]|咳嗽|鼓掌|尖叫|[欢歡]呼|[响響]起?|(?<![大小无無轻輕])[声聲])",
    re.I,
)
# These make a bracket a remark or an instruction: (I was laughing), [Play music], 【播放音乐】.
_SPOKEN_WORD = deferred(
    r"(?i:\b(?:I|you|we|me|my|your|it|this|that|is|was|yes|no|not|if|unless|without|with|for|add|play|stop|mute)\b)"
    r"|[我你别別不请請]|播放|添加|[选選][择擇]|[关關][闭閉]|打[开開]"
)

# Prose has far more kinds of brackets than subtitles have, so there a description must also pass these.
_PLAINLY_A_SOUND = deferred(
    r"[ -~]+|.*(?:音[乐樂]响起|[叹嘆][气氣息]|咳嗽|鼓掌|尖叫|[欢歡]呼|[响響]起|[铃鈴][响響]"
    r"|(?:^|[大微苦冷狂傻偷轻輕干乾哄嘲众眾人他她着地])笑|(?:^|[大痛抽地])哭"
    r"|(?:[掌笑哭铃鈴枪槍炮雷雨风風钟鐘鼓哨叫喊鸣鳴]|[脚腳]步|[敲开開关關][门門]|爆炸|[欢歡]呼|咳嗽|喇叭|[刹剎][车車]|心跳)[声聲])"
)
_REMARK = deferred(
    r"(?i:\b(?:see|cf|also|like|such|as|or|of|about|from|by|in(?! (?:the )?distance)|only|just|even|nobody|everybody"
    r"|source|photo|and)\b|['’]s\b)|[见見如即指或与與和是]|所[谓謂]"
)
_ENDS_IN_NOUN = deferred(rf"(?i).* (?:{_SOUND_NOUNS})")
_KIND_OF_SOUND = deferred(
    r"(?i)(?:(?:loud|soft|faint|distant|long|deep|heavy|nervous|awkward|upbeat|dramatic|sad|tense|gentle|audience|crowd"
    r"|background|intro|outro|theme|opening|closing|ending|transition|more|a) )+\w+"
)
_PAUSE = deferred(
    r"(?:(?:a )?(?:long|short|brief|dramatic|slight) |a )?(?:pauses?|beat|silence)"
    r"|(?:稍作|稍稍|稍|略|短暂|短暫|长|長)?(?:停[顿頓]|沉默)(?:一下|片刻|一会儿?|良久|了?[0-9一两二三五几]{1,2}秒钟?)?|[顿頓]了[顿頓]",
    re.I,
)
_CUE = deferred(
    r"(?:(?:片[头頭尾]|背景|[开開][场場]|[结結]束|[转轉][场場]|主[题題]|[过過][场場]|.{2,4}的)音[乐樂]|片[头頭尾]曲?|(?i:bgm))"
    r"(?:起|入|停|止|[渐漸][入出起弱强]|淡[入出]|[结結]束)?|音[乐樂](?:起|入|停|止|[渐漸][入出起弱强]|淡[入出]|[结結]束)"
    r"|[转轉][场場]|[画畫]外音|(?:小|低|大|[轻輕])[声聲]地?|(?:激[动動]|生[气氣]|[惊驚][讶訝]|[无無]奈|[兴興][奋奮]|冷冷|[犹猶]豫)地"
    r"|哽咽|清(?:了清)?嗓子?|深呼吸|[点點摇搖][头頭]"
    r"|(?i:music (?:in|out|up|starts|begins|fades (?:in|out))|fade (?:in|out)|intro|outro|jingle|v\.o|softly|angrily)"
)
_PRODUCTION_NOTE = deferred(r"(?:音效|配[乐樂]|背景音[乐樂]|[画畫]面|[镜鏡][头頭]|(?i:bgm|sfx|b-roll)) ?[:：][^0-9]+")
_INSIDE_A_SENTENCE = deferred(
    r"(?:laugh|chuckle|giggle|sigh|cough|gasp|sob|sniffle)s|(?:laugh|chuckl|giggl|sigh|cough|sobb)ing|laughter|applause"
    r"|clears throat|[大苦冷]?笑|[叹嘆][气氣]|[掌笑][声聲]|停[顿頓](?:一下|片刻|[0-9一两二三五几]{1,2}秒钟?)?",
    re.I,
)

_LONGEST_DIRECTION = 60
_WORDS = rf"[^()（）\[\]【】|｜`{LINE_BREAKS}]{{1,{_LONGEST_DIRECTION}}}"
BRACKETED = deferred(
    rf"(?=[(（\[【])(?:(?<=\]\])|(?<![0-9{LATIN}_`\\\[\]【])|(?=[（【])(?<![\[【]))"
    rf"(?:[(（]{_WORDS}[)）]|[\[【]{_WORDS}[\]】](?![(\]】]))"
)
"""Words in single brackets, other than a link's or a function's."""
UNFINISHED_BRACKETS = deferred(rf"[(（\[【](?:{_WORDS})?\Z")
CONTEXT_CHARACTERS = 2
"""How far past its brackets a direction is judged."""
_OPENS_SENTENCE = deferred(rf"(?:\A|[{LINE_BREAKS}。！？….!?：:“「)）\]】])[”」\"’*_]*[ \t\u3000\ufeff]*\Z")
_OPENS_LINE = deferred(rf"(?:\A|[{LINE_BREAKS}])[ \t\u3000\ufeff]*\Z")
_ENDS_LINE = deferred(rf"[ \t]?(?:[{LINE_BREAKS}]|\Z)")
_GOES_ON = deferred(r" [a-z]|[是的和与與指、：:]")


def is_sound(description: str) -> bool:
    """Tells whether the words in a pair of brackets describe a sound, such as `door slams` or `笑`."""
    return _SOUND.fullmatch(description.strip()) is not None and not _SPOKEN_WORD.search(description)


def is_stage_direction(bracketed: re.Match[str]) -> bool:
    """Tells whether a match of BRACKETED directs the speaker or the editor, such as （停顿） or [Intro music]."""
    text, (start, end) = bracketed.string, bracketed.span()
    words, before = _words(bracketed), text[max(start - 12, 0) : start]
    is_round = bracketed[0][0] in "(（"
    if not _OPENS_SENTENCE.search(before):
        # Here brackets mostly hold a gloss or a button's name: 笑声 (laughter), press [Pause].
        is_gloss = words.isascii() != (re.search(rf"[{HAN}][，、 ]?\Z", before) is None)
        is_unmistakable = _INSIDE_A_SENTENCE.fullmatch(words) or (bracketed[0] == "[pause]")
        is_button = bracketed[0][0] == "【" and not _is_pause(words)
        return bool(is_unmistakable) and not (is_gloss or is_button)
    if not is_round and _GOES_ON.match(text, end):
        return False  # The words are the subject of their sentence.
    if words in ("音乐", "音樂"):  # Before words, it is as likely to name a column.
        return is_round or bool(_OPENS_LINE.search(before) and _ENDS_LINE.match(text, end))
    if _is_pause(words) or _CUE.fullmatch(words) or (not is_round and _PRODUCTION_NOTE.fullmatch(words)):
        return True
    is_topic = _ENDS_IN_NOUN.fullmatch(words) and not _KIND_OF_SOUND.fullmatch(words)
    return is_sound(words) and bool(_PLAINLY_A_SOUND.fullmatch(words)) and not (is_topic or _REMARK.search(words))


def asks_for_pause(bracketed: re.Match[str]) -> bool:
    return _is_pause(_words(bracketed))


def _is_pause(words: str) -> bool:
    return _PAUSE.fullmatch(words) is not None


def _words(bracketed: re.Match[str]) -> str:
    return bracketed[0][1:-1].strip().removesuffix(".").removesuffix("。")
