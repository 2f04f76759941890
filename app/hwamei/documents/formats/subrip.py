"""SubRip (.srt) subtitles, as editors and people really write them."""

import re
from dataclasses import dataclass, field

from hwamei.documents.document import Cue, Document
from hwamei.errors import InputError
from hwamei.text.markdown import unescape
from hwamei.text.scripts import is_wide

_TIME = r"(?:([0-9]{1,3})[:：])?([0-9]{1,2})[:：]([0-9]{1,2})(?:[,.:，]([0-9]{1,6}))?"
_TIMING = re.compile(rf"{_TIME}\s*[-–—]{{1,3}} ?>\s*{_TIME}(?:\s.*)?")
_BROKEN_TIMING = re.compile(r"[-0-9:,.\s]{5,30}-->|[0-9]+:[0-9]+:[0-9]+[,.][0-9]+\W+[0-9]+:[0-9]")
_NUMBER = re.compile(r"[0-9]{1,9}")
_STYLING = re.compile(r"</?(?:[ibus]|em|strong|font|span)(?:\s[^<>]{0,200})?>|\{\\[^{}]{0,200}\}|\{/?[ibu]\}", re.I)
_FORCED_BREAK = re.compile(r"\\N|<br ?/?>")
_SPEAKER_DASH = re.compile(r"[-–—](?![0-9])\s*")


@dataclass
class _Block:
    number: int
    start_s: float
    end_s: float
    lines: list[str] = field(default_factory=list)


def parse_subrip(text: str) -> Document:
    """Each cue becomes a paragraph. Cues with no text are left out."""
    paragraphs: list[str] = []
    cues: list[Cue] = []
    position = 0
    for block in sorted(_blocks(text), key=lambda block: block.start_s):
        if paragraph := _paragraph(block.lines):
            cues.append(Cue(block.number, block.start_s, block.end_s, position, position + len(paragraph)))
            paragraphs.append(paragraph)
            position += len(paragraph) + len("\n\n")
    if not cues:
        raise InputError("No subtitles were found. Each needs a line like 00:00:01,000 --> 00:00:03,000, then text.")
    return Document("\n\n".join(paragraphs), cues=tuple(cues))


def _blocks(text: str) -> list[_Block]:
    blocks: list[_Block] = []
    pending: list[str] = []
    for line_number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if timing := _TIMING.fullmatch(line):
            start_s, end_s = _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:])
            if end_s < start_s:
                raise InputError("The subtitle at line {line} ends before it starts. Fix its times.", line=line_number)
            number = _take_number(pending, is_first=not blocks)
            blocks.append(_Block(len(blocks) + 1 if number is None else number, start_s, end_s))
            pending = blocks[-1].lines
        elif _BROKEN_TIMING.match(line[:100]):
            raise InputError(
                "The times at line {line} cannot be read. Write them like 00:00:01,000 --> 00:00:03,000.",
                line=line_number,
            )
        else:
            pending.append(line)
    return blocks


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


def _paragraph(lines: list[str]) -> str:
    parts: list[str] = []
    for line in _FORCED_BREAK.sub("\n", "\n".join(lines)).split("\n"):
        line = " ".join(unescape(_STYLING.sub("", line)).split())
        if not line:
            continue
        if parts and _SPEAKER_DASH.match(line):
            parts.append("\n")
        elif parts and not (is_wide(parts[-1][-1]) and is_wide(line[0])):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)
