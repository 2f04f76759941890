"""Finds chapters from a file's headings, or from the lines of its text that look like titles."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hwamei.documents.document import Chapter, Document
from hwamei.documents.formats.numbered_titles import INDENT, NUMBER, number_value, numbered_titles
from hwamei.documents.formats.title_examples import pattern_of_example
from hwamei.errors import InputError
from hwamei.text.markdown import shown_text
from hwamei.text.sentences import titles
from hwamei.text.spoken.rule import roman_value

MAX_CHAPTERS = 100_000

_MAX_TITLE_LENGTH = 200
_OPENING_TITLE_LENGTH = 60
# Beginning with a literal makes the search of a long novel many times quicker than ^ would.
_TITLE_LINE = re.compile(
    rf"\n{INDENT}(?=[*=IVXL-]|{titles.BEGINNING}|{NUMBER}章)(?:\*\*|[=-]{{2,9}} ?)?"
    rf"(?:(?P<chapter>{titles.CHAPTER}|{NUMBER}章(?:[ \u3000：:、][^\n。]{{0,50}})?)|(?P<section>{titles.SECTION})"
    rf"|(?P<sentence>(?:正文 )?第?{NUMBER}[章回][ \u3000：:、].{{1,50}})"
    rf"|(?P<volume>{titles.VOLUME})|(?P<unnumbered>{titles.UNNUMBERED})|(?P<roman>[IVXL]{{1,7}}\.?(?=\n\n)))"
    rf"(?:\*\*| ?[=-]{{2,9}})?{INDENT}(?=\n)"
)
_CHAPTER_NUMBER = re.compile(f"({NUMBER}) ?[章回]")
_WORD_TO_LINE_END = re.compile(r"[^\W_].*")


class Heading(NamedTuple):
    start: int
    title: str
    level: int = 1


def find_chapters(text: str, headings: Sequence[Heading] = ()) -> tuple[Chapter, ...]:
    """Splits text at its headings, and at title lines too where those outnumber them, as under a lone title."""
    chosen = top_levels(headings)
    uses = Counter(heading.title for heading in chosen)
    lines = _title_lines(text, may_be_bare_numbers=len(uses) < 2)
    if len(lines) > len(uses):
        starts = {line.start for line in lines}
        chosen = sorted([*lines, *(each for each in chosen if uses[each.title] == 1 and each.start not in starts)])
    return chapters_at(text, chosen)


def with_chapters_like(document: Document, examples: Sequence[str]) -> Document:
    """Splits a document afresh at the lines that look like these titles. Raises InputError if one has no like."""
    if not examples:
        return document
    text, lines = document.text, set()
    for example in examples:
        found = itertools.islice(pattern_of_example(example).finditer(f"\n{text}\n"), MAX_CHAPTERS + 1)
        if not (alike := {Heading(line.start(), line["title"].strip()) for line in found}):
            raise InputError(
                "No line looks like the chapter title “{example}”. Copy one from the text, with * for words that vary.",
                example=example[:_MAX_TITLE_LENGTH],
            )
        lines |= alike
    ordered = sorted(lines)
    kept = _without_contents(text, ordered, ["".join(line.title.split()) for line in ordered])
    return replace(document, chapters=chapters_at(text, kept))


def top_levels(headings: Sequence[Heading]) -> list[Heading]:
    """Keeps headings down to the first level that occurs more than once: a lone top heading is the book's title."""
    counts = Counter(heading.level for heading in headings)
    deepest = min((level for level, count in counts.items() if count > 1), default=min(counts, default=0))
    return [heading for heading in headings if heading.level <= deepest]


def chapters_at(text: str, headings: Sequence[Heading]) -> tuple[Chapter, ...]:
    """Starts a chapter at each heading. Text before them all, or with no title, is named by its first line."""
    _check_count(len(headings))
    named: dict[int, str] = {}
    for heading in sorted(headings, key=lambda heading: heading.start):
        if heading.start < len(text) and not named.get(heading.start):
            named[heading.start] = _tidy(heading.title)
    if not named:
        return ()
    if _WORD_TO_LINE_END.search(text, 0, next(iter(named))):
        named = {0: "", **named}
    starts = [0, *list(named)[1:]]
    return tuple(
        Chapter(title or _first_line(text, start, end), start, end)
        for title, start, end in zip(named.values(), starts, [*starts[1:], len(text)], strict=True)
    )


def _title_lines(text: str, may_be_bare_numbers: bool) -> list[Heading]:
    by_kind: dict[str, list[Heading]] = {kind: [] for kind in _TITLE_LINE.groupindex}
    for count, line in enumerate(_TITLE_LINE.finditer(f"\n{text}\n"), 1):
        _check_count(count)
        kind = str(line.lastgroup)
        by_kind[kind].append(Heading(line.start(), line[kind].strip(" \t\u3000\xa0=-*")))
    # A lone X or I may be anything, so numerals count only if they count up.
    numerals = [roman_value(line.title.rstrip(".")) or 0 for line in by_kind["roman"]]
    if sum(later > earlier for earlier, later in itertools.pairwise(numerals)) < max(2, len(numerals) / 2):
        by_kind["roman"] = []
    by_kind["chapter"] = _with_sentences_in_sequence(text, by_kind["chapter"], by_kind["sentence"])
    ranked = [by_kind[kind] for kind in ("chapter", "section", "roman", "volume")]
    if may_be_bare_numbers and all(len(lines) < 2 for lines in ranked[:-1]):
        ranked.insert(-1, [Heading(line.start, line.title) for line in numbered_titles(text, MAX_CHAPTERS)])
    main = next((lines for lines in ranked if len(lines) > 1), by_kind["chapter"])
    lines = sorted({*main, *by_kind["volume"], *by_kind["unnumbered"]})
    keys = [" ".join(re.findall(r"\w+", line.title.lower())[: 2 if line.title[0].isascii() else 1]) for line in lines]
    lines = _without_contents(text, lines, keys)
    if main is not by_kind["volume"]:
        lines = _with_volumes_joined(text, lines, set(by_kind["volume"]))
    return lines


def _with_sentences_in_sequence(text: str, chapters: list[Heading], sentences: list[Heading]) -> list[Heading]:
    """Adds the titles that hold a full stop, as prose does, where their numbers fill a gap in the count."""
    if not sentences:
        return chapters
    lines, doubtful = sorted([*chapters, *sentences]), set(sentences)
    numbers = [number_value(found[1]) if (found := _CHAPTER_NUMBER.search(line.title)) else -1 for line in lines]
    is_bare = [*(_is_bare(text, line, following) for line, following in itertools.pairwise(lines)), False]
    kept, last_number = [], -1
    for index, (line, number) in enumerate(zip(lines, numbers, strict=True)):
        if line in doubtful:
            following = numbers[index + 1] if index + 1 < len(lines) else -1
            is_repeated = number == last_number or (number == following and lines[index + 1] not in doubtful)
            is_listed = is_bare[index] or (is_bare[index - 1] and lines[index - 1] in doubtful)
            if is_repeated or is_listed or number not in (last_number + 1, following - 1):
                continue
        kept.append(line)
        last_number = number
    return kept


def _without_contents(text: str, lines: list[Heading], keys: list[str]) -> list[Heading]:
    """Drops titles that have no text and whose keys come again: they are a table of contents, or were printed twice."""
    last_use = {key: index for index, key in enumerate(keys)}
    kept: list[Heading] = []
    listed_in_a_row = 0
    for index, line in enumerate(lines):
        recurs = last_use[keys[index]] > index
        is_bare = recurs and _is_bare(text, line, lines[index + 1])
        if listed_in_a_row and keys[index - 1] == keys[index]:
            kept.append(line._replace(start=lines[index - 1].start))
        elif not (is_bare or (recurs and listed_in_a_row > 1)):
            kept.append(line)
        listed_in_a_row = listed_in_a_row + 1 if is_bare else 0
    return kept


def _with_volumes_joined(text: str, lines: list[Heading], volumes: set[Heading]) -> list[Heading]:
    """Joins a volume's title that has no text of its own to the chapter that follows it."""
    kept: list[Heading] = []
    for line in lines:
        if kept and kept[-1] in volumes and _is_bare(text, kept[-1], line):
            line = line._replace(start=kept.pop().start)
        kept.append(line)
    return kept


def _is_bare(text: str, line: Heading, following: Heading) -> bool:
    return not _WORD_TO_LINE_END.search(text, text.find("\n", line.start), following.start)


def _first_line(text: str, start: int, end: int) -> str:
    word = _WORD_TO_LINE_END.search(text, start, end)
    line_start = max(text.rfind("\n", start, word.start()) + 1, start) if word else start
    return _tidy(text[line_start:end][:_MAX_TITLE_LENGTH].strip().partition("\n")[0])[:_OPENING_TITLE_LENGTH]


def _tidy(title: str) -> str:
    return shown_text(title[:_MAX_TITLE_LENGTH])


def _check_count(count: int) -> None:
    if count > MAX_CHAPTERS:
        raise InputError("It has more than {limit} chapters. Split it into smaller files.", limit=f"{MAX_CHAPTERS:,}")
