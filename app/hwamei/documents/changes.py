"""Finds the phrases in which a document's text departs from what its recording says."""

import difflib
import itertools
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hwamei.documents.document import Cue, Document
from hwamei.documents.positions import common_length
from hwamei.text.markup import tags_between
from hwamei.text.scripts import HAN
from hwamei.text.units import TimedWord

_LETTER = rf"[^\W_{HAN}]"
_TOKEN = re.compile(
    rf"[{HAN}$€£¥%‰°+=&@×÷]|(?:(?<![\w-])[-−](?=\d))?{_LETTER}+(?:(?:['’]|(?<=\d)[.,:/](?=\d)){_LETTER}+)*"
)
_TRAILING_MARKS = re.compile(r"[.,;:!?…，。、；：！？\"”’」』）)*]*")
_BREAK = re.compile(r"[.,;:!?…，。、；：！？\n]")
_LINE = re.compile(r".+")
_SHORTEST_PAUSE_S = 0.12
_LONGEST_PHRASE_S = 6.0
"""Speech that goes on for longer with no pause, as it seems to over music, is also cut at its punctuation."""
_LONGEST_JOINED_S = 20.0


@dataclass(frozen=True)
class Change:
    """A stretch of the recording, and the text that is to be said in its place."""

    start: int
    end: int
    """Offsets, which are equal where speech is only taken out."""
    start_s: float
    end_s: float
    """Equal where speech is only put in."""
    words: range = range(0)
    """The indices of the heard words that it replaces."""

    @property
    def is_deletion(self) -> bool:
        return self.start == self.end


class _Token(NamedTuple):
    """A word, a Chinese character or a sign that is spoken."""

    key: str
    start: int
    end: int


class _Match(NamedTuple):
    """A place at which the recording and the text are in step: the count of the tokens before it in each."""

    heard: int
    typed: int


class Comparison:
    """Compares a text with its recording's words. Punctuation and capitals make no difference."""

    def __init__(self, document: Document) -> None:
        words = document.recording.words if document.recording else ()
        self._text, self._words = document.text, words
        self._typed = _tokens(document.text)
        self._heard = [(token.key, index) for index, word in enumerate(words) for token in _tokens(word.text)]
        self._heard_keys, self._typed_keys = [key for key, _ in self._heard], [token.key for token in self._typed]
        self._typed_starts = [token.start for token in self._typed]
        self._matches = sorted(
            {match for part in itertools.pairwise(self._cue_edges(document.cues)) for match in self._within(*part)}
        )

    def changes(self, *, markup: bool = True) -> list[Change]:
        """Lists the phrases that were retyped, added or deleted, and each otherwise unchanged line with `markup`."""
        stretches = list(itertools.pairwise(self._cuts()))
        changed = {stretch for stretch in stretches if not self._agree(*stretch)}
        ends = [last.typed for _, last in stretches]
        for line in _LINE.finditer(self._text) if markup else ():
            if "*" in line[0] or any(tags_between(self._text, *line.span())):
                start, end = (bisect_left(self._typed_starts, offset) for offset in line.span())
                own = stretches[bisect_right(ends, start) : bisect_left(ends, end) + 1] if start < end else []
                changed.update(own if changed.isdisjoint(own) else ())
        joined: list[tuple[_Match, _Match]] = []
        for first, last in sorted(changed):
            if joined and joined[-1][1] == first and self._belong_together(joined[-1][0], first, last):
                first = joined.pop()[0]
            joined.append((first, last))
        return [self._change(*stretch) for stretch in joined]

    def kept_words(self) -> Iterator[tuple[int, int, TimedWord]]:
        """Yields the offsets of each typed word that the recording says, and the word as it was heard."""
        for first, last in itertools.pairwise(self._matches):
            if self._agree(first, last):
                yield *self._typed[first.typed][1:], self._word(first.heard)

    def line_cues(self) -> Iterator[Cue]:
        """Times each line by the words that it has or replaces, for a text whose cues were lost with all of it."""
        heard, typed = np.transpose(self._matches)
        lines = (line for line in _LINE.finditer(self._text) if _tokens(line[0]))
        for number, line in enumerate(lines, 1):
            counts = [bisect_left(self._typed_starts, offset) for offset in line.span()]
            first, end = np.interp(counts, typed, heard).round().astype(int).tolist()
            first = min(first, len(self._heard) - 1)
            yield Cue(number, self._time_s(first, 0), self._time_s(max(first, end - 1), 1), *line.span())

    def corrected(self, changes: Iterable[Change]) -> tuple[TimedWord, ...]:
        """Returns the recording's words, given that it does say the text of these changes and was misheard."""
        words, typed_counts = list(self._words), [match.typed for match in self._matches]
        for change in sorted(changes, key=lambda change: (change.words.start, change.start), reverse=True):
            first, end = (bisect_left(self._typed_starts, offset) for offset in (change.start, change.end))
            matches = self._matches[bisect_left(typed_counts, first) : bisect_right(typed_counts, end)]
            words[change.words.start : change.words.stop] = [
                word
                for before, after in itertools.pairwise(matches)
                for word in self._timed(range(before.typed, after.typed), range(before.heard, after.heard))
            ]
        return tuple(words)

    def _timed(self, typed: range, heard: range) -> Iterator[TimedWord]:
        """Shares the time of some heard tokens, or else the gap where they would be, among typed ones."""
        if heard:
            start_s, end_s = self._time_s(heard.start, 0), self._time_s(heard.stop - 1, 1)
        else:
            start_s = self._time_s(heard.start - 1, 1) if heard.start else 0.0
            end_s = self._time_s(heard.start, 0) if heard.start < len(self._heard) else start_s
        edges_s = np.linspace(start_s, max(start_s, end_s), len(typed) + 1).round(3).tolist()
        for token, times_s in zip(self._typed[typed.start : typed.stop], itertools.pairwise(edges_s), strict=False):
            space = " " * (token.key.isascii() or self._text[token.start - 1 : token.start].isspace())
            yield TimedWord(space + self._text[token.start : self._past_marks(token.end)], *times_s)

    def _time_s(self, heard: int, share: int) -> float:
        """Returns the start or, with a share of 1, the end of a heard token. Those of one word divide its time."""
        index, word = self._heard[heard][1], self._word(heard)
        first, end = (find(self._heard, index, key=lambda token: token[1]) for find in (bisect_left, bisect_right))
        return word.start_s + (word.end_s - word.start_s) * (heard - first + share) / (end - first)

    def _word(self, heard: int) -> TimedWord:
        return self._words[self._heard[heard][1]]

    def _agree(self, first: _Match, last: _Match) -> bool:
        return self._heard_keys[first.heard : last.heard] == self._typed_keys[first.typed : last.typed]

    def _cue_edges(self, cues: Sequence[Cue]) -> list[_Match]:
        """Matches the cues that still have their words' times, which tells the takes of a repeated sentence apart."""
        indices = range(len(self._heard))
        starts = {round(self._word(index).start_s, 3): index for index in reversed(indices)}
        ends = {round(self._word(index).end_s, 3): index + 1 for index in indices}
        edges = [_Match(0, 0)]
        for cue in cues:
            for heard, offset in (
                (starts.get(round(cue.start_s, 3)), cue.start),
                (ends.get(round(cue.end_s, 3)), cue.end),
            ):
                typed = bisect_left(self._typed_starts, offset)
                if heard is not None and heard >= edges[-1].heard and typed >= edges[-1].typed:
                    edges.append(_Match(heard, typed))
        edges = list(dict.fromkeys([*edges, _Match(len(self._heard), len(self._typed))]))
        # Where words have only moved from one cue into the next, the cues' edge says nothing.
        kept: list[_Match] = []
        for edge in edges:
            for count in (1, 2, 3):
                if len(kept) > count and not self._agree(kept[-1], edge) and self._agree(kept[-1 - count], edge):
                    del kept[-count:]
            kept.append(edge)
        return kept

    def _within(self, first: _Match, last: _Match) -> Iterator[_Match]:
        heard, typed = self._heard_keys[first.heard : last.heard], self._typed_keys[first.typed : last.typed]
        # The common ends are taken off first, as the matcher needs seconds for a long text that has lost its cues.
        before = common_length(np.array(heard, str), np.array(typed, str))
        after = common_length(np.array(heard[before:][::-1], str), np.array(typed[before:][::-1], str))
        middles = heard[before : len(heard) - after], typed[before : len(typed) - after]
        blocks = difflib.SequenceMatcher(None, *middles).get_matching_blocks()
        runs = [(0, 0, before), (len(heard) - after, len(typed) - after, after)]
        for own, other, size in [*runs, *((before + own, before + other, size) for own, other, size in blocks)]:
            yield from (_Match(first.heard + own + step, first.typed + other + step) for step in range(size + 1))

    def _cuts(self) -> list[_Match]:
        """Lists the matches that lie in pauses. Words that are added at one join the phrase that they run on with."""
        pauses, cuts = self._pauses(), list[_Match]()
        for match in (match for match in self._matches if match.heard in pauses):
            if cuts and cuts[-1].heard == match.heard:
                if not self._is_break(cuts[-1].typed):
                    cuts.pop()
                elif not self._is_break(match.typed):
                    continue
            elif cuts and cuts[-1].typed == match.typed:
                cuts += [
                    _Match(heard, match.typed) for heard in range(cuts[-1].heard + 1, match.heard) if heard in pauses
                ]
            cuts.append(match)
        return cuts

    def _pauses(self) -> set[int]:
        """Returns the count of the heard tokens before each place where the sound can be cut."""
        count = len(self._heard)
        inner = [index for index in range(1, count) if self._heard[index - 1][1] != self._heard[index][1]]
        gaps = (
            index for index in inner if self._word(index).start_s - self._word(index - 1).end_s >= _SHORTEST_PAUSE_S
        )
        silent = [0, *gaps, count]
        pauses = set(silent)
        for index in (index for index in inner if _BREAK.match(self._word(index - 1).text[-1])):
            place = bisect_right(silent, index)
            if self._word(silent[place] - 1).end_s - self._word(silent[place - 1]).start_s > _LONGEST_PHRASE_S:
                pauses.add(index)
        return pauses

    def _is_break(self, typed: int) -> bool:
        return not 0 < typed < len(self._typed) or bool(_BREAK.search(self._before(typed)))

    def _before(self, typed: int) -> str:
        return self._text[self._typed[typed - 1].end : self._typed[typed].start]

    def _belong_together(self, first: _Match, middle: _Match, last: _Match) -> bool:
        """Tells whether two changes that touch are both deletions, or both say words of one line."""
        is_one_line = first.typed < middle.typed < last.typed and "\n" not in self._before(middle.typed)
        whole = self._change(first, last)
        return (whole.is_deletion or is_one_line) and whole.end_s - whole.start_s <= _LONGEST_JOINED_S

    def _change(self, first: _Match, last: _Match) -> Change:
        if first.typed < last.typed:
            start, end = self._with_markup(self._typed[first.typed].start, self._typed[last.typed - 1].end)
        else:
            start = end = self._past_marks(self._typed[first.typed - 1].end) if first.typed else 0
        words = range(
            *(
                self._heard[each][1] if each < len(self._heard) else len(self._words)
                for each in (first.heard, last.heard)
            )
        )
        if words:
            return Change(start, end, self._words[words[0]].start_s, self._words[words[-1]].end_s, words)
        time_s = self._words[words.start - 1].end_s if words.start else 0.0
        return Change(start, end, time_s, time_s, words)

    def _with_markup(self, start: int, end: int) -> tuple[int, int]:
        """Widens the offsets of some words to their punctuation and markup, and to the tags at their line's ends."""
        line_start, line_end = self._text.rfind("\n", 0, start) + 1, self._text.find("\n", end)
        line_end = len(self._text) if line_end < 0 else line_end
        for tag in tags_between(self._text, line_start, line_end):
            is_outer = not (_tokens(self._text[line_start : tag.end()]) and _tokens(self._text[tag.start() : line_end]))
            is_beside = not _tokens(self._text[min(end, tag.end()) : max(start, tag.start())])
            if (tag.start() < end and start < tag.end()) or (is_outer and is_beside):
                start, end = min(start, tag.start()), max(end, tag.end())
        return line_start + len(self._text[line_start:start].rstrip("*")), self._past_marks(end)

    def _past_marks(self, offset: int) -> int:
        return found.end() if (found := _TRAILING_MARKS.match(self._text, offset)) else offset


def with_cues(document: Document) -> Document:
    """Returns a recording's transcript with cues, which it loses when all of its text is replaced."""
    if document.cues or not document.recording:
        return document
    return replace(document, cues=tuple(Comparison(document).line_cues()))


def changes_of(document: Document) -> list[Change]:
    """Lists what a document changes in its recording. If the recording's words are unknown, that is every cue."""
    if document.recording and document.recording.words:
        return Comparison(document).changes()
    cues = sorted(document.cues, key=lambda cue: cue.start_s) if document.recording else ()
    return [Change(cue.start, cue.end, cue.start_s, max(cue.start_s, cue.end_s)) for cue in cues]


def _tokens(text: str) -> list[_Token]:
    parts, position = [], 0
    for tag in tags_between(text, 0, len(text)):
        start, end = tag.span("written") if tag["written"] else (tag.end(), tag.end())
        parts += [text[position : tag.start()], " " * (start - tag.start()), text[start:end], " " * (tag.end() - end)]
        position = tag.end()
    return [
        _Token(unicodedata.normalize("NFKC", found[0]).casefold().replace("’", "'"), *found.span())
        for found in _TOKEN.finditer("".join(parts) + text[position:])
    ]
