"""A line as it is typed: when it can be said, and when a sentence of it is complete."""

import re

from hwamei.errors import InputError
from hwamei.text.markup import TAG
from hwamei.text.scripts import joined_lines
from hwamei.text.sentences.buffer import TextBuffer
from hwamei.text.sentences.segments import next_segment

MAX_LINE_CHARACTERS = 2_000
"""A line's sound is held in memory until it has been heard."""

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ufeff\ud800-\udfff]")
_MAY_END_SENTENCE = re.compile(r"(?:[。！？][”’」』）]*\s*|[.!?][\"'”’)]*\s+)\Z")


def tidied(text: str) -> str:
    return joined_lines(_UNPRINTABLE.sub("", text).splitlines())


def checked_line(text: str) -> str:
    line = tidied(text)
    if not line:
        raise InputError("There is nothing to say. Type some Chinese or English.")
    if len(line) > MAX_LINE_CHARACTERS:
        raise InputError(
            "This has {count} characters, and Talk says up to {limit} at a time. Shorten it, or open it as a document.",
            count=len(line),
            limit=MAX_LINE_CHARACTERS,
        )
    return line


def ends_sentence(typed: str) -> bool:
    """Returns whether the text ends a sentence, by the reader's rules, so that "Dr. " does not."""
    if not (_MAY_END_SENTENCE.search(typed) and any(map(str.isalnum, typed))):
        return False
    source, end = TextBuffer(f"{typed}Green"), 0
    while rest := typed[end:].lstrip():
        start = len(typed) - len(rest)
        tag = TAG.match(typed, start)
        end = tag.end() if tag and not tag["written"] else max(next_segment(source, start).end, start + 1)
    return end <= len(typed)
