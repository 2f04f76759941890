"""Chinese names in English text, such as Xiaoming, which English spelling rules would garble."""

import re
from collections.abc import Sequence

from hwamei.text.english import lexicon
from hwamei.text.english.british import to_british
from hwamei.text.english.symbols import PRIMARY, SECONDARY, at_least
from hwamei.text.mandarin.syllables import split
from hwamei.text.scripts import word_set

# Spellings that mark a name as pinyin. Without one, a name such as Lena could be from anywhere.
_TELLTALE = re.compile(
    r"zh|^x[iu]|xi(?:a|ng?$|$|')|qi|^qu$|iao|[iu]ang|iong|[^q]uo|uai|[xy]u[ae]n|[cz]eng|hui|^c(?:a[io]|ui)"
    r"(?![a-z]*[aeiou]$)|ji[aeu]|(?:ao|ng)zi$|ng'[aeo]|n'an"
)
_SYLLABLE = re.compile(
    r"(?:[gkh]|[zcs]h|[dtnlrzcs])(?:[aeu]|a[io]|ou|[aeo]ng|[ae]n|u[ion]|uan)|(?:[gkh]|[zcs]h)ua(?:i|ng)?|[zcs]h?i|ri"
    r"|[bpmf](?:[aou]|[ae]ng?|ei|ou)|[bpm]a[io]|(?:[ghlnz]|sh)ei|[bpmdtnl]i(?:e|a[no]|ng?)?|[dnl]iu|[nl]iang"
    r"|[jqx](?:i(?:[aeu]|a[no]|[ao]?ng|n)?|u(?:e|a?n)?)|y(?:[aeiu]|ao|ou|[ai]ng?|ong|u(?:e|a?n))|w(?:[aou]|[ae]i"
    r"|[ae]ng?)|a[io]?|ang?|e[nr]?|ou"
)
_SURNAMES = word_set(
    """wang li zhang liu chen yang huang zhao wu zhou xu zhu hu guo gao lin luo zheng liang xie han feng deng cao peng
    zeng xiao tian dong yuan cai jiang yu du cheng wei su lu ding ren yao shen cui zhong qiu jin shi liao jia xia fu bai
    zou meng xiong qin yan xue hou lei duan mao hao gu shao qian dai mo kong qu nie he song sun tang ma ye pan fan tan
    long"""
)
_ALSO_ENGLISH = word_set("he song sun tang ma ye pan fan tan long ding dong lin han mo lei du yuan yang kong")
_TITLES = word_set("mister missus miz miss doctor professor president premier chairman general comrade")
_LONGEST_SYLLABLE = 6
_MOST_SYLLABLES = 4
_INITIALS = {"g": "ɡ", "j": "ʤ", "q": "ʧ", "x": "ʃ", "zh": "ʤ", "ch": "ʧ", "sh": "ʃ", "r": "ɹ", "z": "z", "c": "ts"}
_FINALS = {
    "a": "ɑ", "ai": "I", "an": "ɑn", "ang": "ɑŋ", "ao": "W", "e": "ʌ", "ei": "A", "en": "ʌn", "eng": "ʌŋ", "er": "ɑɹ",
    "i": "i", "ia": "jɑ", "ian": "jɛn", "iang": "jɑŋ", "iao": "jW", "ie": "jɛ", "in": "ɪn", "ing": "ɪŋ",
    "iong": "jʊŋ", "iou": "jO", "o": "O", "ong": "ʊŋ", "ou": "O", "u": "u", "ua": "wɑ", "uai": "wI", "uan": "wɑn",
    "uang": "wɑŋ", "uei": "wA", "uen": "wʌn", "ueng": "wʌŋ", "uo": "wɔ", "v": "ju", "van": "jwɛn", "ve": "jwɛ",
    "vn": "jun",
}  # fmt: skip


def sound_of_name(words: Sequence[str], index: int, is_british: bool) -> str | None:
    """Says a Chinese name in English sounds. None unless its spelling or the name around it shows pinyin."""
    word = words[index].removesuffix("'s")
    name = word.lower()
    could_be_one = word[1:] == name[1:] and len(word) > 1 and (word != name or _TELLTALE.search(name))
    syllables = _syllables(name, _MOST_SYLLABLES) if could_be_one else None
    if not syllables or not _is_chinese(word, syllables, words, index, is_british):
        return None
    sounds = [_sound(syllable) for syllable in syllables]
    sound = "".join(at_least(SECONDARY, sound) for sound in sounds[:-1]) + at_least(PRIMARY, sounds[-1])
    sound = to_british(sound, "") if is_british else sound
    return lexicon.with_s(sound, is_british) if word != words[index] else sound


def _is_chinese(word: str, syllables: Sequence[str], words: Sequence[str], index: int, is_british: bool) -> bool:
    name = word.lower()
    if (word == name or len(syllables) > 1) and lexicon.look_up(word, is_british):
        return False
    if _TELLTALE.search(name):
        return True
    previous = words[index - 1] if index else ""
    following = words[index + 1].removesuffix("'s") if index + 1 < len(words) else ""
    if name in _SURNAMES and (
        name not in _ALSO_ENGLISH or previous.lower() in _TITLES or _is_given_name(following, name, is_british)
    ):
        return True
    if previous.istitle() and previous.lower() in _SURNAMES and _is_given_name(word, previous.lower(), is_british):
        return True
    # Short syllables and doubled letters could be from anywhere.
    is_distinct = len(syllables) == 2 and len(name) > 4 and "nn" not in name and not name.endswith("ji")
    return is_distinct and not lexicon.listed_name(name)


def _is_given_name(word: str, surname: str, is_british: bool) -> bool:
    """After a surname that is an English word too, another English word makes a title: Long Run, He Sang."""
    if not word.istitle() or not _syllables(word.lower(), 2):
        return False
    return (
        surname not in _ALSO_ENGLISH
        or word.lower() in _SURNAMES - _ALSO_ENGLISH
        or not lexicon.look_up(word, is_british)
    )


def _syllables(letters: str, most: int) -> list[str] | None:
    if not letters:
        return []
    for length in range(min(len(letters), _LONGEST_SYLLABLE), 0, -1) if most else ():
        first, rest = letters[:length], letters[length:]
        # Inside a word, a syllable that begins with a vowel has an apostrophe before it.
        if _SYLLABLE.fullmatch(first) and not rest.startswith(tuple("aeiou")):
            others = _syllables(rest.removeprefix("'"), most - 1)
            if others is not None:
                return [first, *others]
    return None


def _sound(syllable: str) -> str:
    initial, final = split(syllable)
    if final == "i" and initial in ("z", "c", "s", "zh", "ch", "r"):
        return _INITIALS.get(initial, initial) + "ɜɹ"
    if syllable in ("wu", "yi", "yin", "ying"):
        return {"w": "w", "y": "j"}[syllable[0]] + _FINALS[final]
    has_own_glide = initial in ("j", "q", "x") and final not in ("ian", "ie")
    rhyme = _FINALS[final].removeprefix("j") if has_own_glide else _FINALS[final]
    return _INITIALS.get(initial, initial) + rhyme
