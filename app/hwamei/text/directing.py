"""The changes to a text's markup that direct a sentence, a selection or a speaker, and leave the rest as it was."""

import functools
import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

from hwamei.errors import InputError
from hwamei.text.emphasis import MAX_STRESSED_WORDS, chinese_words, is_few_words
from hwamei.text.markdown import HEADING_MARK, ITEM_MARK, starts_line
from hwamei.text.markup import (
    MAX_TAG_LENGTH,
    MAX_TAKE,
    PITCH_LIMITS_SEMITONES,
    TAG,
    VOLUME_LIMITS_DB,
    Kind,
    after_space,
    after_tags,
    before_tags,
    has_words,
    kind_of,
    pause_tag_after,
    tags_between,
    voice_name,
    without_markup,
    written_tag,
)
from hwamei.text.prosody import Prosody, clamped
from hwamei.text.scripts import HAN, HAN_CHARACTER, LATIN, LETTER, LINE_BREAK, is_latin
from hwamei.text.sentences.directions import DirectedSpan, spans_between
from hwamei.text.sentences.speakers import QUOTES, role_of
from hwamei.text.units import Direction, Mood

Setting = Literal["voice", "speed", "pitch", "volume", "mood"]
SPEEDS = (0.5, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.4, 1.7, 2.0)
PITCH_STEP_SEMITONES = 1.0
VOLUME_STEP_DB = 3.0

_WORD = re.compile(rf"([{HAN}]+)|[$€£¥]?[0-9{LATIN}](?:[0-9{LATIN}%]|['’.,:-](?=[0-9])|['’-](?=[{LATIN}]))*")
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
        self._text, self._selection = text, (start, end)
        self.sentences = _sentences(text, start, end)
        """Empty if nothing is said there."""
        self.start = self.end = start
        if self.sentences:
            self.start, self.end = self._opening(self.sentences[0]), self._closing(self.sentences[-1])
        if self.sentences and start < end:
            start, end = _outside_words(text, start, -1), _outside_words(text, end, 1)
            # A selection that misses only a sentence's marks means all of it.
            if has_words(text, self.start, max(start, self.start)):
                self.start = after_space(text, after_tags(text, after_space(text, start)))
            if has_words(text, end, self.end):
                self.end = self.start + len(text[self.start : before_tags(text, self.start, end)].rstrip())
        self.direction = _direction_at(text, self.start)
        """What the tags have in force where it begins."""
        if self.sentences:
            self.sentences[0] = replace(self.sentences[0], directions=((self.start, self.direction),))
        self._in_chinese = HAN_CHARACTER.search(without_markup(text[self.start : self.end][:200])) is not None

    @property
    def pause_tag(self) -> re.Match[str] | None:
        return pause_tag_after(self._text, self.end)

    def setting(self, kind: Setting) -> str:
        """Returns the value in force as a tag would give it, or an empty one if there is none."""
        return _in_force(self._text, kind, self.start)

    def with_setting(self, kind: Setting, value: str) -> list[Change]:
        """Sets a value, written as in its tag. An empty one leaves it to the cast and the window."""
        text = self._text
        # A pause belongs to the sentence only while no change of voice stands between them.
        closing = self.pause_tag.end() if self.pause_tag else self.end
        first, last = self._lead(self.start), after_tags(text, closing)
        changes = [Change(*tag.span(), "") for tag in _tags(text, first, last, [kind])]
        if value != _in_force(text, kind, first):
            changes.append(Change(self.start, self.start, self._tag(kind, value)))
        afterwards = _in_force(text, kind, last)
        if value != afterwards and not any(kind_of(tag) == kind for tag in _tags_from(text, last)):
            changes.append(Change(closing, closing, self._tag(kind, afterwards)))
        return sorted(changes)

    def with_step(self, kind: Literal["speed", "pitch", "volume"], step: Literal[-1, 1]) -> list[Change]:
        """Raises or lowers a setting by one step. At its limit nothing changes."""
        now = self.direction
        if kind == "speed":
            faster_or_slower = (speed for speed in SPEEDS[::step] if (speed - now.speed) * step > 0)
            wanted = replace(now, speed=next(faster_or_slower, now.speed))
        elif kind == "pitch":
            semitones = now.pitch_semitones + step * PITCH_STEP_SEMITONES
            wanted = replace(now, pitch_semitones=clamped(semitones, PITCH_LIMITS_SEMITONES))
        else:
            wanted = replace(now, volume_db=clamped(now.volume_db + step * VOLUME_STEP_DB, VOLUME_LIMITS_DB))
        return self.with_setting(kind, _written_value(wanted, kind)) if wanted != now else []

    def with_mood(self, mood: Mood | None) -> list[Change]:
        return self.with_setting("mood", mood or "")

    @property
    def is_stressed(self) -> bool:
        """Whether any of the selection, or the word at the caret, has the marks of stress."""
        return bool(self._without_stress(*self._words()))

    def with_stress_toggled(self) -> list[Change]:
        """Stresses the selection or the word at the caret, or removes its stress. Raises InputError if it is long."""
        start, end = self._words()
        if start == end or self.is_stressed:
            return self._without_stress(start, end)
        if not is_few_words(self._text[start:end]):
            raise InputError("Up to {limit} words can be stressed together. Select fewer.", limit=MAX_STRESSED_WORDS)
        # Chinese has no spaces, and a single star that touches a digit or a letter is a product.
        sides = self._text[start - 1 : start] + self._text[end : end + 1]
        marks = "**" if self._in_chinese or LETTER.search(sides) or ")" in self._text[start - 1 : start] else "*"
        marks = "_" if "*" in sides and not LETTER.search(sides) else "__" if "*" in sides else marks
        return [Change(start, start, marks), Change(end, end, marks)]

    def with_take(self, step: int | None) -> list[Change]:
        """Moves each sentence on by so many takes, or with None back to its first."""
        changes = []
        for sentence in self.sentences:
            opening = self._opening(sentence)
            take = 1 if step is None else min(max(sentence.take + step, 1), MAX_TAKE)
            if take != sentence.take:
                changes += [Change(*tag.span(), "") for tag in self._unused_tags(opening, "take")]
                changes += [Change(opening, opening, self._tag("take", str(take)))] if take > 1 else []
        return changes

    def with_performance(self, name: str) -> list[Change]:
        """Has each sentence follow the stored performance of that name, or with an empty one none."""
        changes = []
        for opening in map(self._opening, self.sentences):
            changes += [Change(*tag.span(), "") for tag in self._unused_tags(opening, "performance")]
            changes += [Change(opening, opening, self._tag("performance", name))] if name else []
        return changes

    def with_pause(self, pause_s: float | None) -> list[Change]:
        """Sets the pause that follows. None is the natural one."""
        written = "" if pause_s is None else self._tag("pause", f"{pause_s:g}{'秒' if self._in_chinese else 's'}")
        place = self.pause_tag.span() if self.pause_tag else (self.end, self.end)
        return [Change(*place, written)] if written or self.pause_tag else []

    def cleared(self) -> list[Change]:
        """Removes the tags that direct it. Readings, the cast and emphasis, which may be the author's, stay."""
        pauses = [Change(*tag.span(), "") for tag in _tags(self._text, self.start, self.end, ["pause"])]
        settings = [change for kind in get_args(Setting) for change in self.with_setting(kind, "")]
        return sorted([*settings, *self.with_take(None), *self.with_performance(""), *pauses, *self.with_pause(None)])

    def _words(self) -> tuple[int, int]:
        """Returns the edges of the words that are selected, or of the one at the caret, without marks around them."""
        text, (start, end) = self._text, self._selection
        first, last = (self.sentences[0].start, self.sentences[-1].end) if self.sentences else (start, start)
        words: list[tuple[int, int]] = []
        for tag in [*tags_between(text, first, last), None]:
            for word in _WORD.finditer(text, first, tag.start() if tag else last):
                lengths = (
                    [len(word[0])]
                    if not word[1]
                    else [1] * len(word[1])
                    if start < end
                    else map(len, chinese_words(word[1]))
                )
                words += itertools.pairwise(itertools.accumulate(lengths, initial=word.start()))
            words += [tag.span()] if tag and tag["written"] else []
            first = tag.end() if tag else last
        if start == end:
            words = [word for word in words if word[0] <= start <= word[1]][-1:]
        else:
            words = [word for word in words if word[0] < end and word[1] > start]
        return (words[0][0], words[-1][1]) if words else (start, start)

    def _without_stress(self, start: int, end: int) -> list[Change]:
        emphases = {each for sentence in self.sentences for each in sentence.emphases if each.is_stress}
        return sorted(
            Change(*marks, "")
            for each in emphases
            if each.start < end and start < each.end
            for marks in ((each.start, each.inner_start), (each.inner_end, each.end))
        )

    def _tag(self, kind: Kind, value: str) -> str:
        return written_tag(kind, value, in_chinese=self._in_chinese)

    def _opening(self, sentence: DirectedSpan) -> int:
        """Markdown knows a heading or an item by what begins its line."""
        marks = _BLOCK_MARKS.match(self._text, sentence.start, sentence.end)
        has_marks = marks and starts_line(self._text, sentence.start)
        return after_tags(self._text, marks.end()) if marks and has_marks else sentence.start

    def _closing(self, sentence: DirectedSpan) -> int:
        return sentence.start + len(self._text[sentence.start : sentence.end].rstrip())

    def _lead(self, index: int) -> int:
        """Where the unspoken tags begin that stand just before `index`, in its line."""
        for tag in reversed([*TAG.finditer(self._text, max(index - _NEAR_CHARACTERS, 0), index)]):
            if tag["written"] or self._text[tag.end() : index].strip(" "):
                break
            index = tag.start()
        return index

    def _unused_tags(self, opening: int, kind: Kind) -> list[re.Match[str]]:
        """Those that no other sentence has used up."""
        text, found = self._text, []
        for tag in reversed(_tags(text, max(opening - _NEAR_CHARACTERS, 0), opening, [kind])):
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


def _sentences(text: str, start: int, end: int) -> list[DirectedSpan]:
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
    return [tag for tag in tags_between(text, start, end) if kind_of(tag) in kinds]


def _tags_from(text: str, index: int) -> Iterator[re.Match[str]]:
    """Those before the next words in the line."""
    while (tag := TAG.match(text, index + text.startswith(" ", index))) and not tag["written"]:
        yield tag
        index = tag.end()


def _in_force(text: str, kind: Setting, index: int) -> str:
    if kind != "voice":
        return _written_value(_direction_at(text, index), kind)
    tags = _tags(text, 0, index, [kind])
    return (voice_name(tags[-1]) or "") if tags else ""


def _direction_at(text: str, index: int) -> Direction:
    return functools.reduce(Prosody.after, tags_between(text, 0, index), Prosody()).direction


def _written_value(direction: Direction, kind: Setting) -> str:
    """Writes one field as its tag would give it. The usual value is empty."""
    if kind == "speed":
        return "" if direction.speed == 1 else f"{direction.speed:g}"
    if kind == "mood":
        return direction.mood or ""
    amount = direction.pitch_semitones if kind == "pitch" else direction.volume_db
    return f"{amount:+g}" if amount else ""
