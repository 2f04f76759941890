"""SRT and WebVTT files that show the text as it was typed, less its Markdown and markup."""

import html
import itertools
import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

from hwamei.export.timeline import TimedSentence
from hwamei.text.markdown import shown_text
from hwamei.text.markup import without_markup
from hwamei.text.scripts import joined_lines

# Two lines of 42, the usual limit. A Chinese character takes two columns.
MAX_CAPTION_COLUMNS = 84
_CLAUSE_ENDS = tuple(",;:.!?…—，；：。！？、")
_OPENERS = "([{“‘「『（《〈【¿¡"


@dataclass(frozen=True)
class _Cut:
    """A place in the text where a caption may begin, and when the speech gets there."""

    offset: int
    time_s: float


class SubtitleWriter:
    def __init__(self, stream: TextIO, text: str, *, is_vtt: bool) -> None:
        self._stream = stream
        self._text = text
        self._is_vtt = is_vtt
        self._numbers = itertools.count(1)
        if is_vtt:
            stream.write("WEBVTT\n\n")

    def write(self, sentence: TimedSentence) -> None:
        for start, end in self._split(self._cuts(sentence)):
            if shown := self._shown(start, end):
                times = f"{self._timestamp(start.time_s)} --> {self._timestamp(end.time_s)}"
                self._stream.write(f"{next(self._numbers)}\n{times}\n{self._escaped(shown)}\n\n")

    def finish(self) -> None:
        self._stream.flush()

    def _cuts(self, sentence: TimedSentence) -> list[_Cut]:
        """The sentence's two ends, and between them the words at which a cut leaves all markup whole."""
        cuts = [_Cut(sentence.start, sentence.start_s)]
        last = _Cut(sentence.end, sentence.end_s)
        whole = self._shown(cuts[0], last)
        if _columns(whole) > MAX_CAPTION_COLUMNS:
            for before, word in itertools.pairwise(sentence.words):
                cut = _Cut(self._opening_of(word.start, before.end), word.start_s)
                is_onward = before.end <= cut.offset and cuts[-1].time_s < cut.time_s < last.time_s
                halves = self._shown(cuts[0], cut) + self._shown(cut, last)
                if is_onward and self._may_break_at(cut.offset) and halves.replace(" ", "") == whole.replace(" ", ""):
                    cuts.append(cut)
        return [*cuts, last]

    def _opening_of(self, word_start: int, lowest: int) -> int:
        """Opening quotes and brackets go with the word that follows them."""
        gap = self._text[lowest:word_start]
        if spaces := [index for index, character in enumerate(gap) if character.isspace()]:
            return lowest + spaces[-1] + 1
        return word_start - (len(gap) - len(gap.rstrip(_OPENERS)))

    def _may_break_at(self, offset: int) -> bool:
        before, after = self._text[offset - 1], self._text[offset]
        is_between_words = before.isspace() or _columns(before + after) > 2
        return is_between_words and after not in _CLAUSE_ENDS

    def _split(self, cuts: list[_Cut]) -> Iterator[tuple[_Cut, _Cut]]:
        """Splits into captions of about equal length, at the end of a clause where one is near."""
        columns = _columns(self._shown(cuts[0], cuts[-1]))
        if columns <= MAX_CAPTION_COLUMNS or len(cuts) == 2:
            yield cuts[0], cuts[-1]
            return
        even_columns = columns / math.ceil(columns / MAX_CAPTION_COLUMNS)

        def awkwardness(index: int) -> float:
            caption = self._shown(cuts[0], cuts[index])
            too_long = _columns(caption) > MAX_CAPTION_COLUMNS
            mid_clause = not caption.endswith(_CLAUSE_ENDS)
            return abs(_columns(caption) / even_columns - 1) + 0.5 * mid_clause + 10 * too_long

        best = min(range(1, len(cuts) - 1), key=awkwardness)
        yield cuts[0], cuts[best]
        yield from self._split(cuts[best:])

    def _shown(self, start: _Cut, end: _Cut) -> str:
        return shown_text(self._text[start.offset : end.offset])

    def _escaped(self, shown: str) -> str:
        # SRT has no escapes, and a line with an arrow would be taken for a cue's times.
        return html.escape(shown, quote=False) if self._is_vtt else shown.replace("-->", "--\u200b>")

    def _timestamp(self, time_s: float) -> str:
        seconds, milliseconds = divmod(round(time_s * 1000), 1000)
        separator = "." if self._is_vtt else ","
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{milliseconds:03}"


def plain_text(typed: str) -> str:
    """On one line and without markup."""
    return joined_lines(without_markup(typed).splitlines())


def _columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
