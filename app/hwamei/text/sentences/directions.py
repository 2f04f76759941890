"""A text as the spans that it is directed in: each sentence with its voice, take and prosody, and what is silent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from hwamei.text import pauses
from hwamei.text.emphasis import Emphasis, find_emphasis
from hwamei.text.markup import (
    MAX_TAG_LENGTH,
    after_space,
    after_tags,
    before_tags,
    has_words,
    kind_of,
    tags_between,
    take_number,
    voice_name,
)
from hwamei.text.prosody import Prosody
from hwamei.text.scripts import LINE_BREAK
from hwamei.text.sentences.buffer import CONTEXT_LENGTH, Incomplete, TextBuffer
from hwamei.text.sentences.lines import continues_line
from hwamei.text.sentences.segments import Segment, next_segment
from hwamei.text.sentences.skipping import ReferenceList, next_stage_direction, past_reasoning, reasoning_end
from hwamei.text.sentences.speakers import QUOTES, Quotation, label_at, next_quotation, role_of
from hwamei.text.stage_directions import asks_for_pause
from hwamei.text.units import Direction, Mood

_REPLAYED_CHARACTERS = 4_000
"""A speaker's turn or a quotation that began longer ago is not known to a reading that starts in the middle."""
_LOOK_BACK_CHARACTERS = 1_000
"""Longer than any sentence, so that one which began before this point has ended by the point of interest."""
_EMPHASIS_REACH = 80
"""How far past the end of a sentence the closing mark of its emphasis is looked for."""
_NEXT_LINE = re.compile(rf"(?:{LINE_BREAK.pattern})[ \t\u3000]*")
_CLOSING_MARKS = re.compile(r"[，。！？；：,.!?;:”」]{0,3}")
_Kind = Literal["speech", "label", "pause", "direction", "reasoning", "citation", "stage"]
_ONCE = ("take", "performance")
"""These tags direct only the next sentence."""


@dataclass(frozen=True)
class DirectedSpan:
    """A sentence, a speaker's label, a tag or a skipped passage, with the directions in force there."""

    start: int
    end: int
    kind: _Kind
    voice: str | None
    directions: tuple[tuple[int, Direction], ...]
    """The one in force at the start, and each change with its offset. Their speeds are the markup's own."""
    take: int
    pause_after_s: float
    has_words: bool
    """Speech may be mere marks, such as the # of a heading that a tag follows."""
    emphases: tuple[Emphasis, ...] = ()
    performance_name: str = ""

    @property
    def speed(self) -> float:
        """The markup's speed at the start."""
        return self.directions[0][1].speed


def spans(
    buffer: TextBuffer, start: int = 0, mood: Mood | None = None, *, citations: bool = True
) -> Iterator[DirectedSpan]:
    """Splits a text into spans, or raises InputError at an unusable tag. With a `start`, it waits for all the text."""
    return _Director(buffer, mood, citations).spans(start)


def spans_between(text: str, start: int, end: int) -> Iterator[DirectedSpan]:
    """Yields the spans that reach in between two offsets, each of them whole."""
    for span in spans(TextBuffer(text), safe_start(text, start)):
        if span.end > start and span.start < end:
            yield span
        if after_space(text, span.end) >= end:
            return  # Before a faulty tag beyond could be read.


def safe_start(text: str, offset: int) -> int:
    """Finds a point shortly before `offset` from which the text splits as it would from the top."""
    earliest = max(0, offset - _LOOK_BACK_CHARACTERS)
    paragraph = text.rfind("\n\n", earliest, offset)
    if paragraph >= 0 or not earliest:
        return max(paragraph, 0)
    line = text.find("\n", earliest, offset - _LOOK_BACK_CHARACTERS // 2)
    return max(line, earliest)


class _Director:
    """Follows the tags and the speakers. Its offsets are the whole input's, since the buffer forgets its start."""

    def __init__(self, buffer: TextBuffer, mood: Mood | None, citations: bool) -> None:
        self._buffer = buffer
        self._references = None if citations else ReferenceList()
        self._voice: str | None = None
        self._prosody = Prosody(Direction(mood=mood), mood)
        self._take, self._performance = 1, ""
        self._cast: dict[str, str | None] = {}
        self._speaker: str | None = None
        self._has_turn_begun = self._has_label_alone = False
        self._quotation = Quotation(0, 0, is_dialogue=False)
        self._line_breaks = 1
        """The most in a row since the last words. A line of tags is no blank line."""
        self._breaks_in_gap = 0

    def spans(self, start: int) -> Iterator[DirectedSpan]:
        buffer = self._buffer
        position = self._skip_to(start) if start else 0
        while True:
            position = self._pass_space(position)
            try:
                buffer.require(position)
                if position >= len(buffer.text):
                    return
                span = self._next(position)
            except Incomplete:
                position = buffer.extend(position)
                continue
            position = span.end - buffer.offset
            yield span

    def _skip_to(self, start: int) -> int:
        buffer = self._buffer
        while not buffer.is_complete:
            buffer.extend(0)
        text = buffer.text
        start = past_reasoning(buffer, min(start, len(text)))
        position = max(start - _REPLAYED_CHARACTERS, 0)
        position = position and max(text.rfind("\n", 0, position), position - _REPLAYED_CHARACTERS, 0)
        tags = [*tags_between(text, 0, start + MAX_TAG_LENGTH)]
        start = next((tag.start() for tag in tags if tag.start() < start < tag.end()), start)
        # Walking the last lines is needed only where something may hang on them.
        if not any(kind_of(tag) == "cast" or (kind_of(tag) in _ONCE and tag.end() > position) for tag in tags):
            position = start
        for tag in tags:
            if tag.start() < position and kind_of(tag) not in _ONCE:
                self._obey(tag)
                position = max(position, tag.end())
        self._line_breaks = int(not position)
        while (position := self._pass_space(position)) < start:
            take, prosody, span = self._take, self._prosody, self._next(position)
            if span.end > start and span.kind == "speech":
                self._take, self._prosody, self._performance = take, prosody, span.performance_name
                for tag in tags_between(text, position, start):
                    self._obey(tag)
                return start
            position = span.end
        return position

    def _pass_space(self, position: int) -> int:
        text = self._buffer.text
        end = after_space(text, position)
        is_split = text[position - 1 : position + 1] == "\r\n"
        self._breaks_in_gap += len(LINE_BREAK.findall(text, position + is_split, end))
        self._line_breaks = max(self._line_breaks, self._breaks_in_gap)
        return end

    def _next(self, index: int) -> DirectedSpan:
        """Changes nothing if it has to wait for more text."""
        buffer, self._breaks_in_gap = self._buffer, 0
        if (tag := buffer.tag_at(index)) and not tag["written"]:
            self._obey(tag)
            return self._span(index, tag.end(), "pause" if kind_of(tag) == "pause" else "direction")
        if end := reasoning_end(buffer, index):
            return self._span(index, end, "reasoning")
        if self._references and (end := self._references.entry_end(buffer, index, self._line_breaks)):
            self._line_breaks = 0
            return self._span(index, end, "citation")
        if self._line_breaks and (label := self._cast_label(index)):
            self._speaker, end = label
            self._line_breaks, self._has_turn_begun = 0, False
            self._quotation = Quotation(0, 0, is_dialogue=False)
            return self._span(index, end, "label")
        if stage := next_stage_direction(buffer, index, index + 1):
            end = marks.end() if (marks := _CLOSING_MARKS.match(buffer.text, stage.end())) else stage.end()
            buffer.require(end)
            return self._span(index, end, "stage", pauses.STAGE_S * asks_for_pause(stage))
        speaker = self._speaker if self._keeps_turn(index) else None
        segment = self._until_turn_ends(index, next_segment(buffer, index), speaker)
        segment = self._until_stage_direction(index, segment)
        emphases = self._emphases(index, segment.end)
        if speaker is None and QUOTES in self._cast:
            segment = self._until_quote(index, segment)
        self._speaker = speaker
        end = max(before_tags(buffer.text, index, segment.end), index + 1)
        span = self._span(index, end, "speech", segment.pause_after_s)
        span = replace(span, emphases=emphases) if emphases else span
        if span.has_words:
            if not self._has_turn_begun:
                self._has_turn_begun, self._has_label_alone = True, self._line_breaks > 0
            self._take, self._performance, self._line_breaks = 1, "", 0
        return span

    def _emphases(self, start: int, end: int) -> tuple[Emphasis, ...]:
        """Finds the emphasis that reaches in between two indices, and waits for a closing mark that may be near."""
        text, offset = self._buffer.text, self._buffer.offset
        first, last = max(start - CONTEXT_LENGTH, 0), end + _EMPHASIS_REACH
        if text.find("*", first, end) < 0 and text.find("_", first, end) < 0:
            return ()
        found, still_open = find_emphasis(text, first, last, offset)
        if any(end - _EMPHASIS_REACH < index < end for index in still_open) and not LINE_BREAK.search(text, end, last):
            self._buffer.require(last)
        return tuple(each for each in found if each.start < offset + end and each.end > offset + start)

    def _span(self, start: int, end: int, kind: _Kind, pause_s: float = 0.0) -> DirectedSpan:
        text, offset = self._buffer.text, self._buffer.offset
        is_said = kind == "speech" and has_words(text, start, end)
        directions = [(offset + start, self._prosody.direction)]
        for tag in tags_between(text, start, end) if kind == "speech" else ():
            self._prosody = self._prosody.after(tag)
            if self._prosody.direction != directions[-1][1]:
                directions.append((offset + tag.end(), self._prosody.direction))
        start, end, quotation = start + offset, end + offset, self._quotation
        is_quoted = quotation.is_dialogue and quotation.start < end and start < quotation.end
        voice = self._voice or self._cast.get(self._speaker or (QUOTES if is_quoted else ""))
        return DirectedSpan(
            start, end, kind, voice, tuple(directions), self._take, pause_s, is_said, (), self._performance
        )

    def _obey(self, tag: re.Match[str]) -> None:
        match kind_of(tag):
            case "voice":
                self._voice = voice_name(tag)
            case "take":
                self._take = take_number(tag)
            case "performance":
                self._performance = tag["performance"]
            case "cast":
                self._cast[role_of(tag["role"])] = voice_name(tag)
            case _:
                self._prosody = self._prosody.after(tag)

    def _cast_label(self, index: int) -> tuple[str, int] | None:
        label = label_at(self._buffer, index) if self._cast.keys() - {QUOTES} else None
        role = role_of(label.name) if label else QUOTES
        return (role, label.end) if label and role != QUOTES and role in self._cast else None

    def _keeps_turn(self, index: int) -> bool:
        """A turn ends with its line, unless that was wrapped. Under a label that stands alone it is a paragraph."""
        if not (self._speaker and self._line_breaks and self._has_turn_begun):
            return True
        return self._line_breaks == 1 and (self._has_label_alone or continues_line(self._buffer.text, index))

    def _until_turn_ends(self, start: int, segment: Segment, speaker: str | None) -> Segment:
        """A line without a stop is otherwise taken to run on."""
        text = self._buffer.text
        is_block = self._has_label_alone if self._has_turn_begun else self._line_breaks > 0
        for line in _NEXT_LINE.finditer(text, start, segment.end) if self._cast else ():
            is_over = speaker and not is_block and not continues_line(text, line.end())
            if is_over or self._cast_label(after_tags(text, line.end())):
                return Segment(line.start(), pauses.LINE_S)
        return segment

    def _until_stage_direction(self, start: int, segment: Segment) -> Segment:
        text = self._buffer.text
        if not (stage := next_stage_direction(self._buffer, start, segment.end)):
            return segment
        end = start + len(text[start : stage.start()].rstrip())
        if not has_words(text, stage.end(), max(segment.end, stage.end())):
            return Segment(end, segment.pause_after_s)
        return Segment(end, pauses.SENTENCE_S if text[end - 1] in ".!?" else pauses.CLAUSE_S)

    def _until_quote(self, start: int, segment: Segment) -> Segment:
        buffer, offset = self._buffer, self._buffer.offset
        quotation = self._quotation
        while not (quotation.is_dialogue and quotation.end > offset + start):
            if not (found := next_quotation(buffer, max(start, quotation.end - offset), segment.end)):
                self._quotation = quotation
                return segment
            quotation = Quotation(offset + found.start, offset + found.end, found.is_dialogue)
        self._quotation = quotation
        opening, closing = quotation.start - offset, quotation.end - offset
        if has_words(buffer.text, start, max(start, opening)):
            return Segment(min(opening, segment.end), pauses.CLAUSE_S)
        return Segment(closing, pauses.CLAUSE_S) if has_words(buffer.text, closing, segment.end) else segment
