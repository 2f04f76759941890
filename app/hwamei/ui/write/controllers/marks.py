"""Finds what the editor highlights in a span of text: markup, voices, headings and doubtful readings."""

import contextlib
import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from hwamei.documents.positions import Snapshot, Span
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.emphasis import find_emphasis
from hwamei.text.markdown import HEADING_MARK
from hwamei.text.markup import TAG, has_tags, voice_name, without_markup
from hwamei.text.scripts import HAN_CHARACTER, LATIN
from hwamei.text.sentences.directions import safe_start, spans_between
from hwamei.text.sentences.lines import is_heading
from hwamei.text.sentences.reader import tag_fault
from hwamei.text.stage_directions import BRACKETED
from hwamei.voices.voice import Voice

_SHORT_LINE = re.compile(r"^.{1,300}$", re.M)
_HASHES = re.compile(rf"^{HEADING_MARK}[ \t]*", re.M)
_BACKWARD_STEP_CHARACTERS = 2_000


class MarkStyle(Enum):
    """The kinds of highlighting. A later one is laid over an earlier one."""

    HEADING = auto()
    SPEECH = auto()
    SPEAKER = auto()
    STRESS = auto()
    SILENT = auto()
    TAG = auto()
    BRACKET = auto()
    READING = auto()
    FAULT = auto()
    DOUBT = auto()


class Mark(NamedTuple):
    start: int
    end: int
    style: MarkStyle
    voice: str | None = None
    fault: Message | None = None


def markup_marks(text: str, start: int, end: int) -> list[Mark]:
    """Returns the marks for headings, stress, tags and speakers between two offsets, which are at the ends of lines."""
    lines = _SHORT_LINE.finditer(text, start, end)
    marks = [Mark(*line.span(), MarkStyle.HEADING) for line in lines if is_heading(without_markup(line[0]).strip())]
    for each in find_emphasis(text, start, end)[0]:
        marks += [Mark(each.inner_start, each.inner_end, MarkStyle.STRESS)] * each.is_stress
        marks += (Mark(*stars, MarkStyle.BRACKET) for stars in (each[:2], each[2:4]))
    marks += (Mark(*hashes.span(), MarkStyle.BRACKET) for hashes in _HASHES.finditer(text, start, end))
    if not (has_tags(text) or BRACKETED.search(text, start, end)):
        return marks
    for tag in TAG.finditer(text, start, end):
        marks += _of_tag(tag)
    with contextlib.suppress(InputError):  # The faulty tag has its mark.
        marks += _of_spans(text, start, end)
    return marks


def doubts(speech: Speech, text: str, voice: Voice | None, within: Span, job: Job) -> Iterator[Span]:
    """Yields the characters and words whose reading is least sure, among those that begin within the offsets."""
    for sentence in speech.read(text, SpeechOptions(voice), start=safe_start(text, within.start)):
        job.check()
        if sentence.start >= within.end:
            return
        spans: list[Span] = []
        for word in sentence.words:
            if word.kind == "zh" and word.end - word.start == len(word.spoken):
                spans += (Span(word.start + index, word.start + index + 1) for index in word.unsure)
            elif word.unsure:
                spans.append(Span(word.start, word.end))
        yield from (span for span in dict.fromkeys(spans) if within.start <= span.start < within.end)


def next_doubt(speech: Speech, snapshot: Snapshot, voice: Voice | None, at: Span, step: int, job: Job) -> Span | None:
    """Returns the positions of the next doubtful reading after `at`, or with a step of -1 before it."""
    from hwamei.text.pronounce import readings_of

    def is_news(doubt: Span) -> bool:
        """Returns False for a name that came before, since it is read the same way every time."""
        word = text[doubt.start : doubt.end]
        if HAN_CHARACTER.search(word) or readings_of(word):
            return True
        return not re.compile(rf"{re.escape(word)}(?![{LATIN}|｜])").search(text, 0, doubt.start)

    def within(start: int, end: int) -> Iterator[Span]:
        return filter(is_news, doubts(speech, text, voice, Span(start, end), job))

    text, (start, end) = snapshot.text, map(snapshot.offset, at)
    found = next(within(end, len(text)), None) if step > 0 else None
    while step < 0 and start > 0 and not found:
        start, end = max(start - _BACKWARD_STEP_CHARACTERS, 0), start
        found = max(within(start, end), default=None)
    return found and snapshot.span(*found)


def _of_spans(text: str, start: int, end: int) -> Iterator[Mark]:
    """Yields the marks of voices and of what is silent. Words get their voice's colour only where no label shows it."""
    labelled = None
    for span in spans_between(text, start, end):
        if span.kind == "label":
            labelled = span.voice
            yield Mark(span.start, span.end, MarkStyle.SPEAKER, span.voice)
        elif span.kind in ("stage", "reasoning"):
            yield Mark(span.start, span.end, MarkStyle.SILENT)
        elif span.kind == "speech" and span.voice != labelled:
            labelled = None
            if span.voice:
                yield Mark(span.start, span.end, MarkStyle.SPEECH, span.voice)


def _of_tag(tag: re.Match[str]) -> list[Mark]:
    start, end = tag.span()
    if fault := tag_fault(tag):
        return [Mark(start, end, MarkStyle.FAULT, fault=fault)]
    if tag["element"]:
        return [Mark(start, tag.start("written"), MarkStyle.TAG), Mark(tag.end("written"), end, MarkStyle.TAG)]
    return [Mark(start, end, MarkStyle.READING if tag["written"] else MarkStyle.TAG, voice_name(tag))]
