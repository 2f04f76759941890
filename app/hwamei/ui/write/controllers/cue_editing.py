"""Changes the times of the open subtitles' cues, and splits and joins them."""

import math
import re
from dataclasses import replace

import numpy as np

from hwamei.documents.document import Cue
from hwamei.documents.outline import Parts
from hwamei.documents.positions import Span
from hwamei.errors import InputError
from hwamei.export.cue_lines import joint, time_within
from hwamei.text.markup import has_words, tags_between
from hwamei.text.scripts import LATIN
from hwamei.ui.core.services import Controller
from hwamei.ui.library.controllers.editor_text import EditorText

_WORD = re.compile(rf"[{LATIN}0-9]+(?:['’.,:-][{LATIN}0-9]+)*")
_ENDS_WORDS = re.compile(r"[.,;:!?…%)”’。，、；：！？）」』》]*")
_BETWEEN_CUES = "\n\n"


class CueEditing(Controller):
    """Each change is one step for Undo. One that cannot be made gets a notice."""

    def __init__(self, text: EditorText) -> None:
        super().__init__(text.services)
        self._text = text

    @property
    def _cues(self) -> Parts[Cue]:
        return self._text.current.outline.cues

    def set_start(self, index: int, start_s: float) -> None:
        """A start beyond the cue's end takes the end along."""
        cues, cue = self._cues.items, self._cues.items[index]
        earliest_s = cues[index - 1].start_s if index else 0
        latest_s = cues[index + 1].start_s if index + 1 < len(cues) else math.inf
        with self.services.notices.reporting():
            if not earliest_s <= start_s <= latest_s:
                raise InputError("Cues stay in order, so this one must start between the starts of its neighbours.")
            end_s = cue.end_s if start_s < cue.end_s else round(start_s + cue.end_s - cue.start_s, 3)
            self._retime(index, replace(cue, start_s=start_s, end_s=end_s))

    def set_end(self, index: int, end_s: float) -> None:
        with self.services.notices.reporting():
            if end_s <= (cue := self._cues.items[index]).start_s:
                raise InputError("A cue must end after it starts.")
            self._retime(index, replace(cue, end_s=end_s))

    def split(self, position: int) -> None:
        """Splits a cue between the words at a position. Its time is shared out as its text is."""
        snapshot, cues, index = self._text.snapshot(), self._cues, self._cues.index_at(position)
        text, cue = snapshot.text, self._placed(index)
        cut = _between_words(text, cue, snapshot.offset(position))
        with self.services.notices.reporting():
            if not (has_words(text, cue.start, cut) and has_words(text, cut, cue.end)):
                raise InputError("Put the cursor between the words where the cue is to be split.")
            # A cue may last beyond the start of the next, which must still come after both halves.
            cut_s = min([time_within(cue, text, cut), *(each.start_s for each in cues.items[index + 1 : index + 2])])
            halves = replace(cue, end_s=cut_s), replace(cue, number=cue.number + 1, start_s=cut_s)
            others = _renumbered(cues.items, cue.number, 1)
            gap = self._space_around(cut, cue.start, cue.end)
            second = gap.start + len(_BETWEEN_CUES)
            starts = np.concatenate([cues.starts[: index + 1], [second], cues.starts[index + 1 :] + second - gap.end])
            self._text.write_cues(Parts((*others[:index], *halves, *others[index + 1 :]), starts), gap, _BETWEEN_CUES)

    def join(self, position: int) -> None:
        """Joins the cue at a position with the next."""
        cues, index = self._cues, self._cues.index_at(position)
        with self.services.notices.reporting():
            if index + 1 >= len(cues):
                raise InputError("There is no cue after this one to join it with.")
            first, second = self._placed(index), self._placed(index + 1)
            others = _renumbered(cues.items, second.number, -1)
            joined = replace(others[index], end_s=max(first.end_s, second.end_s))
            gap = self._space_around(second.start, first.start, second.end)
            if gap.end < cues.span(index + 1, self._text.current.length).end:
                between = joint(self._text.current.as_document(), self._text.snapshot().offset(gap.start))
            else:  # The second is blank, and its line breaks set the third apart.
                gap, between = Span(gap.end, gap.end), ""
            growth = len(between) - (gap.end - gap.start)
            starts = np.concatenate([cues.starts[: index + 1], cues.starts[index + 2 :] + growth])
            self._text.write_cues(Parts((*others[:index], joined, *others[index + 2 :]), starts), gap, between)

    def _retime(self, index: int, cue: Cue) -> None:
        items, starts = self._cues.items, self._cues.starts
        if cue != items[index]:
            at = Span(int(starts[index]), int(starts[index]))
            self._text.write_cues(Parts((*items[:index], cue, *items[index + 1 :]), starts), at, "")

    def _placed(self, index: int) -> Cue:
        """Returns a cue with its offsets as they are now."""
        start, end = map(self._text.snapshot().offset, self._cues.span(index, self._text.current.length))
        return replace(self._cues.items[index], start=start, end=end)

    def _space_around(self, offset: int, earliest: int, latest: int) -> Span:
        snapshot = self._text.snapshot()
        before, after = snapshot.text[earliest:offset].rstrip(), snapshot.text[offset:latest].lstrip()
        return snapshot.span(earliest + len(before), latest - len(after))


def _between_words(text: str, cue: Cue, offset: int) -> int:
    """Moves an offset back out of a word or a tag, and on past the marks that end the words before it."""
    for found in (*_WORD.finditer(text, cue.start, cue.end), *tags_between(text, cue.start, cue.end)):
        offset = found.start() if found.start() < offset < found.end() else offset
    return marks.end() if (marks := _ENDS_WORDS.match(text, offset, cue.end)) else offset


def _renumbered(cues: tuple[Cue, ...], after: int, step: int) -> list[Cue]:
    return [replace(cue, number=cue.number + step) if cue.number > after else cue for cue in cues]
