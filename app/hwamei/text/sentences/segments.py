"""Finds where a sentence ends, looking only a bounded way ahead."""

import re
from typing import NamedTuple

from hwamei.text import pauses
from hwamei.text.markdown import BULLETS, HTML, LINK_TARGET, SILENT_WHOLE
from hwamei.text.markup import INLINE_KINDS, has_words, kind_of
from hwamei.text.patterns import deferred
from hwamei.text.scripts import LINE_BREAK, LINE_BREAKS
from hwamei.text.sentences.buffer import TextBuffer
from hwamei.text.sentences.lines import pause_after_sentence, pause_at_line_break
from hwamei.text.sentences.skipping import reasoning_end
from hwamei.text.sentences.stops import STOP_MARKS, judge_stop
from hwamei.text.spoken.formulas.finding import TEX, UNFINISHED_TEX, is_tex
from hwamei.text.spoken.shared import LONG_ADDRESS

MAX_SEGMENT_LENGTH = 600
_MAX_LENGTH_WITH_TAGS = 990

_EVENT = re.compile(
    rf"(?P<tag>\[(?=\[)|【(?=【))|(?P<unit>https?://|\]\(|<(?=[A-Za-z/!?])|《|\[|&(?=#?\w)|!(?=\[[^\[]))"
    rf"|(?P<tex>\$|\\[(\[b])|(?P<stop>[{STOP_MARKS}])"
    rf"|(?P<line>\r\n|[{LINE_BREAKS}])|(?P<bullet>(?<=\s)[{BULLETS}])|(?<=\s)(?P<item>(?:[0-9]{{1,3}}|[a-z])(?=[.)]))"
)
# No sentence ends inside one of these.
_UNIT = deferred(
    rf"(?a:{LONG_ADDRESS})|{SILENT_WHOLE}|&#?\w{{2,8}};|{LINK_TARGET}|{HTML}|《[^《》{LINE_BREAKS}]{{1,60}}》|!(?=\[[^\[\]]{{0,300}}\]\()"
)
_UNFINISHED_UNIT = deferred(
    rf"(?:\]\(\S{{0,2000}}(?: \"[^\"\n]{{0,200}}\"?)?|<!--(?s:.{{0,2003}})"
    rf"|<[\w/!-]{{1,12}}(?: +[\w-]*(?:=[^<>\n]{{0,1000}})?)?"
    rf"|《[^《》{LINE_BREAKS}]{{0,60}})\Z"
)
_ITEM = re.compile(
    rf"(?:[{BULLETS}] ?|[#*_>-]{{1,6}} ?){{0,2}}(?P<label>[0-9]{{1,3}}|[a-z])(?P<style>\.\)|[.)])(?=[ \t])"
)
_NAMES_A_NUMBER = re.compile(r"\b(?i:step|page|chapter|number|to|of|by|at|is|or|and)\s\Z")
_CUT_POINTS = (
    re.compile(r"(?s).*(?:[，；：、]|[,;:](?=\s))"),
    re.compile(r"(?s).*\D(?=\s)"),
    re.compile(r"(?s).*[^!-~]"),
)


class Segment(NamedTuple):
    end: int
    pause_after_s: float


def next_segment(buffer: TextBuffer, start: int) -> Segment:
    """Finds the end of the sentence at `start`, which is neither white space nor an unspoken tag."""
    text = buffer.text
    limit = start + MAX_SEGMENT_LENGTH
    item = _ITEM.match(text, start)
    position = unbroken_until = item.end() if item else start
    # The search runs a little past the limit, so that an event which begins just before it is seen whole.
    while (event := _EVENT.search(text, position, limit + 8)) and event.start() < limit:
        index, position = event.span()
        if (event["tag"] or event[0] == "<") and (tag := buffer.tag_at(index)):
            if not tag["written"] and kind_of(tag) not in INLINE_KINDS:
                return Segment(index, _pause_at_tag(buffer, tag))
            position = unbroken_until = tag.end()
            limit = min(limit + len(tag[0]), start + _MAX_LENGTH_WITH_TAGS)
        elif event[0] == "<" and reasoning_end(buffer, index):
            return Segment(index, pauses.CLAUSE_S)
        elif (event["unit"] or event[0] == "!") and (unit := _UNIT.match(text, index)):
            position = unbroken_until = unit.end()
        elif event["tag"]:
            continue
        elif event["unit"] and event[0] != "!":
            if _UNFINISHED_UNIT.match(text, index):
                buffer.require(len(text))
        elif event["tex"]:
            if (formula := re.compile(TEX).match(text, index)) and is_tex(formula[0]):
                position = unbroken_until = formula.end()
            elif re.compile(UNFINISHED_TEX).match(text, index):
                buffer.require(len(text))
        elif event["line"]:
            if (pause_s := pause_at_line_break(buffer, index)) is not None:
                return Segment(index, pause_s)
        elif event["bullet"] or event["item"]:
            if has_words(text, start, index) and (event["bullet"] or _is_next_item(buffer, item, index)):
                return Segment(index, pauses.SENTENCE_S)
        else:
            position, ends = judge_stop(buffer, start, index)
            if ends and (has_words(text, start, index) or LINE_BREAK.match(text, position)):
                return Segment(position, pause_after_sentence(buffer, position))
    buffer.require(max(limit, position) + 8)
    if len(text) <= limit:
        return Segment(len(text), pauses.SENTENCE_S)
    return _cut(text, max(unbroken_until, start + MAX_SEGMENT_LENGTH // 2), limit)


def _pause_at_tag(buffer: TextBuffer, tag: re.Match[str]) -> float:
    """A tag at the end of a heading or an item leaves its pause as it was."""
    if kind_of(tag) in ("sentence_end", "paragraph_end"):
        return pause_after_sentence(buffer, tag.start())
    end = buffer.past_tags(tag.start())
    if LINE_BREAK.match(buffer.text, end):
        return pause_at_line_break(buffer, end) or pauses.LINE_S
    return pauses.CLAUSE_S


def _is_next_item(buffer: TextBuffer, item: re.Match[str] | None, index: int) -> bool:
    """A list that was run into one line: 1) this 2) that."""
    if item is None or _NAMES_A_NUMBER.search(buffer.text, max(index - 10, 0), index):
        return False
    label = str(int(item["label"]) + 1) if item["label"].isdigit() else chr(ord(item["label"]) + 1)
    marker = label + item["style"] + " "
    if marker.startswith(buffer.text[index : index + len(marker)]):
        buffer.require(index + len(marker) - 1)
    return buffer.text.startswith(marker, index)


def _cut(text: str, earliest: int, latest: int) -> Segment:
    """Ends a run-on sentence at its last clause, or failing that its last word."""
    for pattern, pause_s in zip(_CUT_POINTS, (pauses.CLAUSE_S, pauses.WORD_S, pauses.WORD_S), strict=True):
        if earliest < latest and (found := pattern.match(text, earliest, latest)):
            return Segment(found.end(), pause_s)
    return Segment(max(earliest, latest), pauses.WORD_S)
