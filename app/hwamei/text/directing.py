"""The changes to a text's markup that direct a sentence, a selection or a speaker, and leave the rest as it was."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Literal, NamedTuple

from hwamei.text.markdown import HEADING_MARK, ITEM_MARK, starts_line
from hwamei.text.markup import (
    MAX_TAG_LENGTH,
    MAX_TAKE,
    TAG,
    Kind,
    after_tags,
    has_tags,
    kind_of,
    speed_factor,
    voice_name,
    without_markup,
    written_tag,
)
from hwamei.text.scripts import HAN_CHARACTER, LETTER, LINE_BREAK, is_latin
from hwamei.text.sentences.directions import Span, after_space, spans_between
from hwamei.text.sentences.speakers import QUOTES, role_of

_BLOCK_MARKS = re.compile(rf"(?:>[ \t]?)*(?:{HEADING_MARK}|{ITEM_MARK})?[ \t\u3000]*")
_NEAR_CHARACTERS = 2 * MAX_TAG_LENGTH


class Change(NamedTuple):
    """One replacement in a text, by the offsets before any change. Changes come in order, and do not overlap."""

    start: int
    end: int
    text: str


class Part:
    """The sentence at a caret, or a selection, with the changes that direct it."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text = text
        self.sentences = _sentences(text, start, end)
        """Empty if nothing is said there."""
        self.start = self.end = start
        if self.sentences:
            self.start, self.end = self._opening(self.sentences[0]), self._closing(self.sentences[-1])
        if self.sentences and start < end:
            start, end = _outside_words(text, start, -1), _outside_words(text, end, 1)
            # A selection that misses only a sentence's marks means all of it.
            if LETTER.search(text, self.start, max(start, self.start)):
                self.start = after_space(text, start)
            if LETTER.search(text, end, self.end):
                self.end = self.start + len(text[self.start : end].rstrip())
        self._in_chinese = HAN_CHARACTER.search(without_markup(text[self.start : self.end][:200])) is not None

    @property
    def pause_tag(self) -> re.Match[str] | None:
        tag = TAG.match(self._text, after_space(self._text, self.end))
        return tag if tag and kind_of(tag) == "pause" else None

    def setting(self, kind: Literal["voice", "speed"]) -> str:
        """Returns the value in force as a tag would give it, or an empty one if there is none."""
        return _in_force(self._text, kind, self.start)

    def with_setting(self, kind: Literal["voice", "speed"], value: str) -> list[Change]:
        """Sets the voice or the speed. An empty value leaves it to the cast and the window."""
        text = self._text
        # A pause belongs to the sentence only while nothing stands between them.
        closing = self.pause_tag.end() if self.pause_tag else self.end
        first, last = self._lead(self.start), after_tags(text, closing)
        changes = [Change(*tag.span(), "") for tag in _tags(text, first, last, [kind])]
        if value != _in_force(text, kind, first):
            changes.append(Change(self.start, self.start, self._tag(kind, value)))
        afterwards = _in_force(text, kind, last)
        if value != afterwards and not any(kind_of(tag) == kind for tag in _tags_from(text, last)):
            changes.append(Change(closing, closing, self._tag(kind, afterwards)))
        return sorted(changes)

    def with_take(self, step: int | None) -> list[Change]:
        """Moves each sentence on by so many takes, or with None back to its first."""
        changes = []
        for sentence in self.sentences:
            opening = self._opening(sentence)
            take = 1 if step is None else min(max(sentence.take + step, 1), MAX_TAKE)
            if take != sentence.take:
                changes += [Change(*tag.span(), "") for tag in self._take_tags(opening)]
                changes += [Change(opening, opening, self._tag("take", str(take)))] if take > 1 else []
        return changes

    def with_pause(self, pause_s: float | None) -> list[Change]:
        """Sets the pause that follows. None is the natural one."""
        written = "" if pause_s is None else self._tag("pause", f"{pause_s:g}{'秒' if self._in_chinese else 's'}")
        place = self.pause_tag.span() if self.pause_tag else (self.end, self.end)
        return [Change(*place, written)] if written or self.pause_tag else []

    def cleared(self) -> list[Change]:
        """Removes all directions. Readings and the cast stay."""
        pauses = [Change(*tag.span(), "") for tag in _tags(self._text, self.start, self.end, ["pause"])]
        settings = [*self.with_setting("voice", ""), *self.with_setting("speed", "")]
        return sorted([*settings, *self.with_take(None), *pauses, *self.with_pause(None)])

    def _tag(self, kind: Kind, value: str) -> str:
        return written_tag(kind, value, in_chinese=self._in_chinese)

    def _opening(self, sentence: Span) -> int:
        """Markdown knows a heading or an item by what begins its line."""
        marks = _BLOCK_MARKS.match(self._text, sentence.start, sentence.end)
        return marks.end() if marks and starts_line(self._text, sentence.start) else sentence.start

    def _closing(self, sentence: Span) -> int:
        return sentence.start + len(self._text[sentence.start : sentence.end].rstrip())

    def _lead(self, index: int) -> int:
        """Where the unspoken tags begin that stand just before `index`, in its line."""
        for tag in reversed([*TAG.finditer(self._text, max(index - _NEAR_CHARACTERS, 0), index)]):
            if tag["written"] or self._text[tag.end() : index].strip(" "):
                break
            index = tag.start()
        return index

    def _take_tags(self, opening: int) -> list[re.Match[str]]:
        """Those that no other sentence has used up."""
        text, found = self._text, []
        for tag in reversed(_tags(text, max(opening - _NEAR_CHARACTERS, 0), opening, ["take"])):
            if any(each.has_words for each in spans_between(text, tag.end(), opening) if each.end <= opening):
                break
            found.append(tag)
        return found[::-1]


def cast_of(text: str) -> dict[str, tuple[str, str | None]]:
    """Returns each role's name, as it was typed, and its voice."""
    return {role_of(tag["role"]): (tag["role"].strip(), voice_name(tag)) for tag in _tags(text, 0, len(text), ["cast"])}


def with_cast(text: str, voices: Mapping[str, str | None]) -> list[Change]:
    """Casts speakers by name. An empty voice is the text's own; None uncasts one, so their labels are spoken."""
    tags, changes, added = _tags(text, 0, len(text), ["cast"]), [], ""
    for name, voice in voices.items():
        is_quotes = role_of(name) == QUOTES
        in_chinese = HAN_CHARACTER.search(text[:_NEAR_CHARACTERS] if is_quotes else name) is not None
        value = f"{'对白' if is_quotes and in_chinese else name}={voice}"
        written = "" if voice is None else written_tag("cast", value, in_chinese=in_chinese)
        own = [tag for tag in tags if role_of(tag["role"]) == role_of(name)]
        added += "" if own else written
        for tag in own:
            is_alone = not written and starts_line(text, tag.start()) and text.startswith("\n", tag.end())
            changes.append(Change(tag.start(), tag.end() + is_alone, written))
    end = 0
    for tag in tags:
        end = tag.end() if tag.start() == end else end
    return sorted([*changes, Change(end, end, added if end else added + "\n")] if added else changes)


def _sentences(text: str, start: int, end: int) -> list[Span]:
    if start < end:
        return [span for span in spans_between(text, start, end) if span.has_words]
    line_end = found.start() if (found := LINE_BREAK.search(text, start)) else len(text)
    line = [each for each in spans_between(text, text.rfind("\n", 0, start) + 1, line_end) if each.has_words]
    return [next((each for each in line if each.end > start), line[-1])] if line else []


def _outside_words(text: str, index: int, step: int) -> int:
    """Moved that way until it is in neither a tag nor a word of letters or digits."""
    for tag in TAG.finditer(text, max(index - MAX_TAG_LENGTH, 0), index + MAX_TAG_LENGTH):
        if tag.start() < index < tag.end():
            return tag.end() if step > 0 else tag.start()
    while 0 < index < len(text) and all(is_latin(side) or side.isdigit() for side in text[index - 1 : index + 1]):
        index += step
    return index


def _tags(text: str, start: int, end: int, kinds: Collection[Kind]) -> list[re.Match[str]]:
    return [tag for tag in TAG.finditer(text, start, end) if kind_of(tag) in kinds] if has_tags(text) else []


def _tags_from(text: str, index: int) -> Iterator[re.Match[str]]:
    """Those before the next words in the line."""
    while (tag := TAG.match(text, index + text.startswith(" ", index))) and not tag["written"]:
        yield tag
        index = tag.end()


def _in_force(text: str, kind: Literal["voice", "speed"], index: int) -> str:
    if not (tags := _tags(text, 0, index, [kind])):
        return ""
    if kind == "voice":
        return voice_name(tags[-1]) or ""
    return "" if (factor := speed_factor(tags[-1])) == 1 else f"{factor:g}"
