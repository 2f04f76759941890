"""Reads SubRip, WebVTT, ASS/SSA and LRC as editors and people really write them. The content tells which it is."""

import itertools
import math
import re
from dataclasses import replace

from hwamei.documents.document import Document
from hwamei.documents.formats.dialogue import Subtitle, spoken_document
from hwamei.documents.formats.source import SourceFile
from hwamei.errors import InputError, Message
from hwamei.job import Job

MAX_CUES = 100_000
MAX_LINES = 1_000_000

_TIME = r"(?:([0-9]{1,3})[:：])?([0-9]{1,2})[:：]([0-9]{1,2})(?:[,.:，]([0-9]{1,6}))?"
_TIMING = re.compile(rf"{_TIME}\s*[-–—]{{1,3}} ?>\s*{_TIME}(?:\s.*)?")
_BROKEN_TIMING = re.compile(r"[-0-9:,.\s]{5,30}-->|[0-9]+:[0-9]+:[0-9]+[,.][0-9]+\W+[0-9]+:[0-9]")
_NUMBER = re.compile(r"[0-9]{1,9}")
_VTT_ASIDE = re.compile(r"NOTE\b|(?:STYLE|REGION)$")
_WORD_TIME = re.compile(r"<[0-9:.]{4,13}>")
_ASS_SECTION = re.compile(r"^[ \t]*+\[(?:Script Info|Events)\]", re.M | re.I)
_ASS_FIELDS = ("layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text")
_ASS_DRAWING = re.compile(r"\{[^{}]*\\p[1-9][^{}]*+\}.*?(?=\{[^{}]*\\p0|\Z)")
_LRC_TIME = re.compile(r"\[(?:([0-9]{1,2}):(?=[0-9]+:[0-9]+\.))?([0-9]{1,3}):([0-9]{1,2})(?:[.:,]([0-9]{1,3}))?\] ?")
_LRC_TAG = re.compile(r"\[([a-z#]{1,12}):(.*)\]", re.I)
_LONGEST_UNTIMED_S = 5.0


def read(source: SourceFile) -> Document:
    return parse_subtitles(source.text(), source.language, source.job)


def parse_subtitles(text: str, language: str | None = None, job: Job | None = None) -> Document:
    if text.count("\n") > MAX_LINES:
        raise _too_many()
    lines = [line.strip() for line in text.split("\n")]
    metadata: dict[str, str] = {}
    if _ASS_SECTION.search(text):
        subtitles = _substation(lines)
    elif text.lstrip().startswith("WEBVTT"):
        subtitles = _webvtt(text.split("\n"))
    elif not (subtitles := _subrip(lines)):
        metadata = {tag[1].lower(): tag[2].strip() for line in lines if (tag := _LRC_TAG.fullmatch(line))}
        subtitles = _lyrics(lines, metadata.get("offset", ""))
    if len(subtitles) > MAX_CUES:
        raise _too_many()
    job = job or Job()
    _repair_times(subtitles, job)
    document = spoken_document(subtitles, language, job)
    if not document.cues:
        raise InputError("No subtitles with words were found. Each needs its times, then its text.")
    return replace(document, title=metadata.get("ti", ""), author=metadata.get("ar", ""))


def _subrip(lines: list[str]) -> list[Subtitle]:
    subtitles: list[Subtitle] = []
    pending: list[str] = []
    for line in lines:
        if (timing := _TIMING.fullmatch(line)) or _BROKEN_TIMING.match(line[:100]):
            number = _take_number(pending, is_first=not subtitles)
            subtitles.append(_timed(len(subtitles) + 1 if number is None else number, timing, line))
            pending = subtitles[-1].lines
        else:
            pending.append(line)
    return subtitles


def _webvtt(lines: list[str]) -> list[Subtitle]:
    """Parses WebVTT as SubRip, once the comments, the styles and the cues' names are gone."""
    kept = [line.strip() for line in lines]
    in_aside = False
    for index, line in enumerate(kept):
        opens_block = index > 0 and not lines[index - 1].strip()
        in_aside = bool(line) and "-->" not in line and (in_aside or (opens_block and bool(_VTT_ASIDE.match(line))))
        is_name = opens_block and "-->" not in line and "-->" in "".join(lines[index + 1 : index + 2])
        if in_aside or (is_name and not _NUMBER.fullmatch(line)):
            kept[index] = ""
    subtitles = _subrip(kept)
    # Automatic captions roll: each cue shows the line before it again. They are known by the times of their words.
    if any(_WORD_TIME.search(line) and "<c>" in line for line in kept):
        last_line = ""
        for subtitle in subtitles:
            shown = [re.sub("<[^<>]*>", "", line) for line in subtitle.lines if line]
            subtitle.lines = shown[1:] if shown[:1] == [last_line] else shown
            last_line = shown[-1] if shown else last_line
    return subtitles


def _substation(lines: list[str]) -> list[Subtitle]:
    subtitles: list[Subtitle] = []
    fields = list(_ASS_FIELDS)
    for line in lines:
        kind, _, content = line.partition(":")
        if kind.lower() == "format" and "text" in (named := content.lower().replace(" ", "").split(",")):
            fields = named
        elif kind.lower() == "dialogue":
            event = dict(zip(fields, content.split(",", len(fields) - 1), strict=False))
            timing = _TIMING.fullmatch(f"{event.get('start', '').strip()} --> {event.get('end', '').strip()}")
            subtitles.append(_timed(len(subtitles) + 1, timing, event.get("start", "").strip()))
            # A line that lacks some fields still ends with its text.
            text = event.get("text", content.rpartition(",,")[2])
            # Here braces hold comments as well as styling.
            subtitles[-1].lines = [re.sub(r"\{[^{}]*\}", "", _ASS_DRAWING.sub("", text)).replace("\\n", "\\N")]
    return subtitles


def _lyrics(lines: list[str], offset_ms: str) -> list[Subtitle]:
    """Parses LRC. A line lasts until the next time, and may have several; one with none joins the line above."""
    earlier_s = int(offset_ms) / 1000 if re.fullmatch("[-+]?[0-9]{1,7}", offset_ms) else 0
    sung: list[tuple[float, list[str]]] = []
    for line in lines:
        words: list[str] = []
        position = 0
        while time := _LRC_TIME.match(line, position):
            sung.append((round(max(_seconds(*time.groups()) - earlier_s, 0), 3), words))
            position = time.end()
        if sung and line[position:] and not _LRC_TAG.fullmatch(line):
            sung[-1][1].append(_LRC_TIME.sub(lambda time: time[0].partition("]")[2], line[position:]))
        if len(sung) > MAX_CUES:
            raise _too_many()
    starts_s = sorted({start_s for start_s, _ in sung})
    ends_s = dict(itertools.pairwise(starts_s))
    return [
        Subtitle(number, start_s, ends_s.get(start_s, round(start_s + _LONGEST_UNTIMED_S, 3)), words)
        for number, (start_s, words) in enumerate(sorted(sung, key=lambda each: each[0]), 1)
    ]


def _timed(number: int, timing: re.Match[str] | None, written: str) -> Subtitle:
    """Makes a subtitle with no text yet. An unreadable time is NaN, though `written` may still give the start."""
    if timing:
        return Subtitle(number, _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:]))
    start = re.match(_TIME, written)
    return Subtitle(number, _seconds(*start.groups()) if start else math.nan, math.nan)


def _repair_times(subtitles: list[Subtitle], job: Job) -> None:
    """Fits each subtitle whose times are unreadable or run backwards between its neighbours, with a notice."""
    faulty = [index for index, subtitle in enumerate(subtitles) if not subtitle.start_s <= subtitle.end_s]
    for index in faulty:
        subtitle, earliest_s = subtitles[index], subtitles[index - 1].end_s if index else 0
        next_start_s = subtitles[index + 1].start_s if index + 1 < len(subtitles) else math.nan
        if math.isnan(subtitle.start_s) or subtitle.start_s > next_start_s >= earliest_s:
            subtitle.start_s = earliest_s
        if not subtitle.start_s < subtitle.end_s:
            latest_s = round(subtitle.start_s + _LONGEST_UNTIMED_S, 3)
            subtitle.end_s = next_start_s if subtitle.start_s < next_start_s < latest_s else latest_s
    if faulty:
        job.notify(
            Message(
                "Subtitles whose times are unreadable or run backwards: {count}, the first number {number}. "
                "They were fitted between their neighbours.",
                count=len(faulty),
                number=subtitles[faulty[0]].number,
            )
        )


def _take_number(lines: list[str], is_first: bool) -> int | None:
    """Removes the next cue's number from the end of `lines`. A cue whose whole text is a number keeps it."""
    is_adjacent = bool(lines and lines[-1])
    while lines and not lines[-1]:
        lines.pop()
    follows_text = any(lines[:-1])
    stands_apart = len(lines) > 1 and not lines[-2]
    if lines and _NUMBER.fullmatch(lines[-1]) and (is_first or (follows_text and stands_apart) or is_adjacent):
        return int(lines.pop())
    return None


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return round(int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds) + float(f"0.{fraction or 0}"), 3)


def _too_many() -> InputError:
    return InputError(
        "It has more than {cues} subtitles or {lines} lines. Split it into smaller files.",
        cues=f"{MAX_CUES:,}",
        lines=f"{MAX_LINES:,}",
    )
