"""Reads subtitles as the lines of a dub: whole sentences with their times, wherever the cues cut them."""

import itertools
import re
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from hwamei.documents.document import Cue, Document
from hwamei.text.markdown import shown_text
from hwamei.text.markup import after_space, kind_of, tags_between
from hwamei.text.scripts import is_wide
from hwamei.text.sentences.buffer import TextBuffer
from hwamei.text.sentences.lines import is_heading
from hwamei.text.sentences.speakers import label_at
from hwamei.text.units import Sentence

TOUCHING_S = 0.25
"""Subtitle editors leave a few frames between cues that follow each other at once."""
# Speech is often shorter than its cues, so the end of a long sentence would be heard well before it is shown.
_LONGEST_TO_COMMA_S, _LONGEST_S = 10.0, 20.0
_LEAST_SHARE_WITH_STOPS = 0.2
_CLOSERS = "\"'”’」』)）》%"
_COMMAS = tuple(",，、;；:：")
_INNER_STOP = re.compile(r"[.!?]\s|[。！？]")
_WORD_JOINER = "\u2060"


@dataclass(frozen=True)
class Line:
    """The sentences that begin in one cue, and the time that they have."""

    cue: Cue
    sentences: tuple[Sentence, ...]
    start_s: float
    end_s: float


class CueLines:
    """Joins the touching cues that a sentence runs across. Without `joins`, every cue is read by itself."""

    def __init__(self, document: Document, *, joins: bool = True) -> None:
        self.cues = sorted(document.cues, key=lambda cue: cue.start_s)
        runs_on = list(_runs_on(document.text, self.cues)) if joins else [False] * (len(self.cues) - 1)
        self.text = _joined(document.text, itertools.compress(itertools.pairwise(self.cues), runs_on))
        """The document's, at the same offsets, but with no line break between cues that are joined."""
        self._run_starts = [0, *(index for index, is_joined in enumerate(runs_on, 1) if not is_joined), len(self.cues)]

    def lines(self, read: Callable[[str, int], Iterator[Sentence]], start: int = 0, before: int = 0) -> Iterator[Line]:
        """Yields the lines from the offset `start`, and so many `before` it. `read` reads a text from an offset."""
        runs = list(itertools.pairwise(self._run_starts))
        wanted = next((index for index, (_, end) in enumerate(runs) if self.cues[end - 1].end > start), len(runs))
        lines = itertools.chain.from_iterable(
            self._timed(read(self.text[: self.cues[end - 1].end], self.cues[first].start), first, end)
            for first, end in runs[max(wanted - before, 0) if start else 0 :]
        )
        opening: deque[Line] = deque(maxlen=before + 1)
        for line in lines:
            opening.append(line)
            if line.sentences[-1].end > start:
                break
        return itertools.chain(opening, lines)

    def _timed(self, sentences: Iterable[Sentence], first: int, end: int) -> Iterator[Line]:
        def index_at(offset: int) -> int:
            return max(bisect_right(self.cues, offset, first, end, key=lambda cue: cue.start) - 1, first)

        groups = (tuple(group) for _, group in itertools.groupby(sentences, lambda each: index_at(each.start)))
        shared_s = None
        for group, following in itertools.pairwise(itertools.chain(groups, [()])):
            cue, last = self.cues[index_at(group[0].start)], index_at(group[-1].end - 1)
            start_s = cue.start_s if shared_s is None else shared_s
            end_s = min([self.cues[last].end_s, *(each.start_s for each in self.cues[last + 1 : last + 2])])
            is_shared = following and index_at(following[0].start) == last
            shared_s = min(time_within(self.cues[last], self.text, following[0].start), end_s) if is_shared else None
            yield Line(cue, group, start_s, end_s if shared_s is None else shared_s)


def time_within(cue: Cue, text: str, offset: int) -> float:
    """Estimates when an offset of a cue is reached, from the share of its characters that come before."""
    before, after = (len(shown_text(part)) for part in (text[cue.start : offset], text[offset : cue.end]))
    return round(cue.start_s + (cue.end_s - cue.start_s) * before / max(before + after, 1), 3)


def joint(document: Document, offset: int) -> str:
    """Returns what to put for the space at `offset`, between two cues, so that as one cue they are read as before."""
    text = document.text
    if label_at(TextBuffer(text), after_space(text, offset)):
        return "\n"
    is_after_wide_mark = is_wide(last := text[offset - 1 : offset]) and not last.isalnum()
    return "" if is_after_wide_mark or CueLines(document).text.startswith(_WORD_JOINER, offset) else " "


def _runs_on(text: str, cues: Sequence[Cue]) -> Iterator[bool]:
    """Tells of each cue but the last whether its sentence goes on in the next."""
    shown = [shown_text(text[cue.start : cue.end]).rstrip(_CLOSERS) for cue in cues]
    # Lyrics and most Chinese subtitles have no full stops, so there the lack of one means nothing.
    has_stops = sum(words.endswith((".", "。")) for words in shown) >= _LEAST_SHARE_WITH_STOPS * len(cues)
    buffer, began_s = TextBuffer(text), None
    for (cue, following), (words, next_words) in zip(itertools.pairwise(cues), itertools.pairwise(shown), strict=True):
        began_s = cue.start_s if began_s is None or _INNER_STOP.search(words) else began_s
        is_at_comma = words.endswith(_COMMAS)
        is_cut = words[-1:].isalnum() and (next_words[:1].islower() or (has_stops and not is_heading(words)))
        runs_on = (
            (is_at_comma or is_cut)
            and cue.start_s < following.start_s <= cue.end_s + TOUCHING_S
            and following.end_s - began_s <= (_LONGEST_S if is_cut and has_stops else _LONGEST_TO_COMMA_S)
            and cue.end <= following.start
            and not text[cue.end : following.start].strip()
            and not label_at(buffer, following.start)
            # A performance is of the words of one cue.
            and all(kind_of(tag) != "performance" for tag in tags_between(text, cue.start, following.end))
        )
        began_s = began_s if runs_on else None
        yield runs_on


def _joined(text: str, pairs: Iterable[tuple[Cue, Cue]]) -> str:
    pieces, position = [], 0
    for cue, following in pairs:
        start = cue.start + len(text[cue.start : cue.end].rstrip())
        end = following.end - len(text[following.start : following.end].lstrip())
        # Between Chinese characters a space would be heard as a comma.
        filler = _WORD_JOINER if is_wide(text[start - 1]) and is_wide(text[end : end + 1]) else " "
        pieces += [text[position:start], filler * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])
