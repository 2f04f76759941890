"""Turns a user's example of a chapter title into a pattern for all the titles like it."""

import re

from hwamei.documents.formats.numbered_titles import CHINESE_NUMBER, INDENT, NUMBER
from hwamei.errors import InputError

_LONGEST_EXAMPLE = 100
_MOST_STARS = 3
_ENGLISH_NUMBER = (
    r"(?i:(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty\b[- ]?)?(?:one|two|three|four|five|six|seven|eight|nine)"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th)"
)
_ANY_NUMBER = rf"(?:\d{{1,9}}+(?:st|nd|rd|th)?+|{NUMBER}|\b(?:[IVXLC]{{1,8}}|{_ENGLISH_NUMBER})\b)"
# The 一 of 一路向北 and the I of "I Go" are words.
_NUMBER_IN_EXAMPLE = re.compile(
    rf"\d++(?:st|nd|rd|th)?|(?<=第){CHINESE_NUMBER}|{CHINESE_NUMBER}(?=\w?(?!\w))"
    rf"|\b(?:(?!I \w)[IVXLC]{{1,8}}|{_ENGLISH_NUMBER})\b"
)
# What belongs to the number: the 天】 of 【第1天】出发, and the rest of a date.
_NUMBER_ENDING = re.compile(r"(?:(?:[^\W\da-zA-Z]|[./-])\d+)*(?:[^\W\da-zA-Z](?!\w))?(?: ?[^\w\s\"'“‘《(（]+)?")
_GAP = r"[ \t\u3000\xa0]{0,8}+"
_ANY_WORDS = r".{0,60}"


def pattern_of_example(example: str) -> re.Pattern[str]:
    """Returns a pattern whose matches begin at the line feed before a title, and have the group `title`.

    A number stands for any number, and * for any words. Without a *, the name after the number or the opening marks
    may vary.
    """
    example = " ".join(example.replace("＊", "*").split())
    has_wildcard = "*" in example and example.strip("* ") != "" and not example.startswith("**")
    if not example or len(example) > _LONGEST_EXAMPLE or (has_wildcard and example.count("*") > _MOST_STARS):
        raise InputError(
            "An example of a chapter title is one line of up to {limit} characters, with at most {stars} stars.",
            limit=_LONGEST_EXAMPLE,
            stars=_MOST_STARS,
        )
    if has_wildcard:
        title = _ANY_WORDS.join(map(_with_any_numbers, example.split("*")))
    elif number := _NUMBER_IN_EXAMPLE.search(example):
        ending = _NUMBER_ENDING.match(example, number.end())
        end = max(ending.end() if ending else 0, number.end() + example[: number.start()].endswith("第"))
        title = _with_any_numbers(example[:end]) + _ANY_WORDS
    elif marks := re.match(r"[^\w\s]+(?= ?\w)|\w+ ?[:：·]", example):
        title = _literal(marks[0]) + _ANY_WORDS
    else:
        title = _literal(example)
    # Prose may open as the titles do, but it ends as a sentence.
    no_sentence = "" if example.endswith(("。", ".")) else r"(?!.*(?:[。，,]|[a-z]{2}\.)[”\"]?[^\S\n]*\n)"
    return re.compile(rf"\n{INDENT}(?=.{{1,160}}+\n){no_sentence}(?:#{{1,6}} )?(?P<title>{title}){INDENT}(?=\n)")


def _with_any_numbers(words: str) -> str:
    return _ANY_NUMBER.join(map(_literal, _NUMBER_IN_EXAMPLE.split(words)))


def _literal(words: str) -> str:
    return f"(?i:{_GAP.join(map(re.escape, words.split(' ')))})"
