"""Finds sentences in a text exactly as the speech will read it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hwamei.documents.chosen_chapters import passages_between
from hwamei.documents.positions import Span
from hwamei.job import Job
from hwamei.studio.speech.passages import read_passages
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.citations import heads_references
from hwamei.text.sentences.buffer import TextBuffer
from hwamei.text.sentences.directions import safe_start, spans
from hwamei.text.units import Sentence

_LONGEST_REFERENCES = 200_000
_MOST_STRAY_SENTENCES = 20
_SHORT_LINE = re.compile(r"^.{4,60}$", re.M)


@dataclass(frozen=True)
class Sentences:
    """A text's sentences, but for those in the `skipped` spans of offsets."""

    speech: Speech
    text: str
    options: SpeechOptions
    skipped: Sequence[Span] = ()

    def read_from(self, offset: int, job: Job | None = None) -> Iterator[Sentence]:
        passages = passages_between(self.skipped, Span(offset, len(self.text)))
        return read_passages(self.speech, self.text, passages, self.options, job)

    def find(self, offset: int, steps: int = 0) -> Sentence | None:
        """Finds the sentence at `offset`, or so many after or before it. At either end it goes no further."""
        found = self._at(offset)
        for _ in range(abs(steps)):
            if found and steps > 0:
                found = self._after(found) or found
            elif found:
                found = self._before(found.start) or found
        return found

    def _at(self, offset: int) -> Sentence | None:
        last = None
        for last in self.read_from(self._start_before(offset)):
            if last.end > offset:
                break
        return last

    def _after(self, sentence: Sentence) -> Sentence | None:
        heading = self._references_around(sentence.end)
        following = self.read_from(sentence.end if heading is None else heading)
        return next((each for each in following if each.start >= sentence.end), None)

    def _before(self, offset: int) -> Sentence | None:
        before, start = None, offset
        while before is None and start > 0:
            start = max(0, start - 3)
            start = self._start_before(next((gap.start for gap in self.skipped if gap.start < start < gap.end), start))
            for sentence in self.read_from(start):
                if sentence.start >= offset:
                    break
                before = sentence
        return before

    def _start_before(self, offset: int) -> int:
        """Returns a point before `offset` from which the text is read as it would be from the top."""
        start = safe_start(self.text, offset)
        heading = self._references_around(start)
        return start if heading is None else heading

    def _references_around(self, offset: int) -> int | None:
        """Returns the heading of a skipped list of references that reaches `offset`. Only that tells its entries."""
        if self.options.citations:
            return None
        lines = _SHORT_LINE.finditer(self.text, max(offset - _LONGEST_REFERENCES, 0), offset)
        heading = max((line.start() for line in lines if heads_references(line[0])), default=None)
        stray_count = 0
        for span in () if heading is None else spans(TextBuffer(self.text), heading, citations=False):
            if span.end > offset:
                return heading
            if (stray_count := 0 if span.kind == "citation" else stray_count + 1) > _MOST_STRAY_SENTENCES:
                break
        return None
