"""A line as it is typed: when it can be said, when a sentence of it is complete, and how it may go on."""

import re
from collections.abc import Iterator, Sequence

from hwamei.errors import InputError
from hwamei.text.markup import TAG
from hwamei.text.scripts import HAN, LATIN, joined_lines
from hwamei.text.sentences.buffer import TextBuffer
from hwamei.text.sentences.segments import next_segment

MAX_LINE_CHARACTERS = 2_000
"""A line's sound is held in memory until it has been heard."""

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ufeff\ud800-\udfff]")
_MAY_END_SENTENCE = re.compile(r"(?:[。！？][”’」』）]*\s*|[.!?][\"'”’)]*\s+)\Z")
_WORD = re.compile(f"[{LATIN}]+(?:['’][{LATIN}]+)*")
_LAST_WORD = re.compile(f"(?<![{LATIN}'’])[{LATIN}][{LATIN}'’]+\\Z")
_LAST_HAN = re.compile(f"[{HAN}]{{2,6}}\\Z")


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


def completions(typed: str, known: Sequence[str], most: int) -> list[str]:
    """Whole lines that begin as `typed` does, then `typed` with its last word finished. `known` has the best first."""
    found: dict[str, str] = {}
    for line in _continuations(typed, known) if typed.strip() else ():
        if len(found) == most:
            break
        found.setdefault(line.lower(), line)
    return list(found.values())


def _continuations(typed: str, known: Sequence[str]) -> Iterator[str]:
    yield from (line for line in known if _extends(line, typed.lstrip()))
    if begun := _LAST_WORD.search(typed):
        words = (word for line in known if begun[0].lower() in line.lower() for word in _WORD.findall(line))
        yield from (typed + word[len(begun[0]) :] for word in words if _extends(word, begun[0]))
    elif begun := _LAST_HAN.search(typed):
        # Chinese has no spaces to mark a word, so the longest ending that was seen before goes on to its clause's end.
        for start in range(len(begun[0]) - 1):
            clause = re.compile(f"{begun[0][start:]}([{HAN}]+)")
            yield from (typed + match[1] for line in known if (match := clause.search(line)))


def _extends(whole: str, start: str) -> bool:
    return len(whole) > len(start) and whole[: len(start)].lower() == start.lower()
