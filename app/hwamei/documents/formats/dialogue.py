"""Reduces subtitles to their speech: one language, without styling, dashes, speakers' names and sounds."""

import re
from collections import Counter
from dataclasses import dataclass, field

from hwamei.documents.document import MAX_CHARACTERS, Cue, Document, too_long
from hwamei.documents.formats.annotations import is_role, may_be_person
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.text.markdown import unescape
from hwamei.text.markup import without_markup
from hwamei.text.scripts import HAN, HAN_CHARACTER, joined_lines
from hwamei.text.sentences.speakers import is_name
from hwamei.text.stage_directions import is_sound

_STYLING = re.compile(
    r"<rt>[^<>]{0,200}|</?(?:[ibusc]|em|strong|font|span|v|lang|ruby|rt)(?:[\s.][^<>]{0,200})?>|<[0-9:.]{4,13}>"
    r"|\{\\[^{}]{0,500}\}|\{/?[ibu]\}|[♪♫♬♩\u200e\u200f]",
    re.I,
)
_FORCED_BREAK = re.compile(r"\\N|<br ?/?>|(?=<v[ .])")
_DASH = re.compile(r"(?:[-–—－‐]{1,2}|>{2,3})\s*")
_NEXT_SPEAKER = re.compile(rf"(?<=[.?!…。？！\"”{HAN}])\s+(?=[-–—－]\s*\S)|(?<=[。？！])(?=[-－])|\s+(?=>>)")
_SPACED_CHINESE = re.compile(f"[{HAN}] [{HAN}]")
_BELOW_ZERO = re.compile(r"[-–][0-9.]+ ?(?:[°℃度]|degrees)")
# Hwamei's own markup has two brackets.
_BRACKETS = re.compile(r"(?<![\[【])[\[【［(（]([^\[\]【】［］()（）]{1,80})[\]】］)）](?![\]】])[:：]?")
_OPENS_SENTENCE = re.compile(r"(?:\A|[.!?…。！？\]】)）])\s*\Z")
_LABEL = re.compile(
    rf"(?:(?P<name>[A-Z][A-Za-z.'’-]{{0,20}}(?: (?:[A-Z][A-Za-z.'’-]{{0,20}}|#?[0-9]{{1,2}})){{0,2}})"
    rf"|(?P<chinese>[{HAN}]{{1,4}}[A-Z0-9]?))(?: ?[(（][^()（）]{{1,30}}[)）])? ?(?::(?=\s|\Z|[{HAN}])|：)\s*"
)
_CODE = re.compile(r"[=_{}\\]|\w\(|\w\.[a-z]{2,4}\b|(?:\A|\s)(?:--?[a-z]|[.~]?/\w|[$>] )")
_ENGLISH_PROSE = re.compile(
    r"[.!?,…]\W*\Z|['’](?:s|t|m|re|ll|ve|d)\b|\b(?:the|an?|I|you|he|she|it|we|they|me|my|your|his|her|is|are|was|were|be"
    r"|do|have|to|of|in|on|at|for|with|and|but|not|no|yes|this|that|what|who|why|how|hello|hi|thanks|good|please|sorry)\b",
    re.I,
)
_LEAST_BILINGUAL_SHARE = 1 / 3
_EXAMPLES = 3
_MOST_LAYERS = 4
_ONE_OF_EACH = {frozenset(["zh"]), frozenset(["en"])}


@dataclass
class Subtitle:
    number: int
    start_s: float
    end_s: float
    lines: list[str] = field(default_factory=list)


def spoken_document(subtitles: list[Subtitle], language: str | None, job: Job) -> Document:
    """Makes a document with a paragraph for each cue that has words."""
    # A line of lyrics may be sung any number of times.
    if sum(len(line) for subtitle in subtitles for line in subtitle.lines) > MAX_CHARACTERS:
        raise too_long()
    subtitles = _merged(subtitles)
    languages = _keep_one_language(subtitles, language, job)
    annotations = _AnnotationFilter(subtitles)
    paragraphs: list[str] = []
    cues: list[Cue] = []
    position = 0
    for subtitle in subtitles:
        job.check()
        if paragraph := annotations.spoken(subtitle.lines):
            cues.append(Cue(subtitle.number, subtitle.start_s, subtitle.end_s, position, position + len(paragraph)))
            paragraphs.append(paragraph)
            position += len(paragraph) + len("\n\n")
    if annotations.left_out and cues:
        job.notify(
            Message(
                "Speakers' names and descriptions of sounds that were left out: {count}, such as {examples}",
                count=len(annotations.left_out),
                examples=" ".join(list(dict.fromkeys(annotations.left_out))[:_EXAMPLES]),
            )
        )
    return Document("\n\n".join(paragraphs), cues=tuple(cues), languages=languages)


def _merged(subtitles: list[Subtitle]) -> list[Subtitle]:
    """Strips styling and sorts by time. A translation, or a layer that repeats the words, joins its original."""
    merged: list[Subtitle] = []
    for subtitle in sorted(subtitles, key=lambda subtitle: subtitle.start_s):
        shown = _STYLING.sub("", _FORCED_BREAK.sub("\n", "\n".join(subtitle.lines))).replace("\\h", " ")
        lines = list(filter(None, (" ".join(line.split()) for line in unescape(shown).split("\n"))))
        for other in merged[-_MOST_LAYERS:]:
            if abs(other.start_s - subtitle.start_s) < 0.1 and abs(other.end_s - subtitle.end_s) < 0.5:
                if "\n".join(lines) in ("\n".join(other.lines[: len(lines)]), "\n".join(other.lines[-len(lines) :])):
                    break
                if {frozenset(map(_language, each)) for each in (other.lines, lines)} == _ONE_OF_EACH:
                    other.lines += lines
                    break
        else:
            merged += [Subtitle(subtitle.number, subtitle.start_s, subtitle.end_s, lines)] if lines else []
    return merged


def _keep_one_language(subtitles: list[Subtitle], wanted: str | None, job: Job) -> tuple[str, ...]:
    """Drops the translation from bilingual cues, and returns the languages with the kept one first."""
    paired = [subtitle for subtitle in subtitles if {"zh", "en"} <= set(map(_language, subtitle.lines))]
    if not paired or (wanted is None and len(paired) < _LEAST_BILINGUAL_SHARE * len(subtitles)):
        return ()
    # Under Chinese, a line in Latin letters may be a command or a product's name rather than a translation.
    if wanted is None and 2 * sum(any(map(_is_english_prose, subtitle.lines)) for subtitle in paired) < len(paired):
        return ()
    on_top = Counter(next(filter(None, map(_language, subtitle.lines))) for subtitle in paired).most_common()[0][0]
    kept, other = ("zh", "en") if (wanted or on_top) == "zh" else ("en", "zh")
    for subtitle in paired:
        # A line such as a number is in both languages, and goes with the line above it.
        languages = list(map(_language, subtitle.lines))
        for index in range(1, len(languages)):
            languages[index] = languages[index] or languages[index - 1]
        subtitle.lines = [
            line for line, its in zip(subtitle.lines, languages, strict=True) if its != other or _is_command(line)
        ]
    if wanted is None and kept == "zh":
        job.notify(Message("The subtitles are in Chinese and English. The Chinese was taken."))
    elif wanted is None:
        job.notify(Message("The subtitles are in Chinese and English. The English was taken."))
    return kept, other


def _is_english_prose(line: str) -> bool:
    return _language(line) == "en" and _ENGLISH_PROSE.search(line) is not None and not _is_command(line)


def _is_command(line: str) -> bool:
    return line.isascii() and not line[:1].isupper() and _CODE.search(line) is not None


def _language(line: str) -> str:
    line = without_markup(line)
    han_count, word_count = len(HAN_CHARACTER.findall(line)), len(re.findall("[A-Za-z]+", line))
    return "zh" if han_count and 2 * han_count >= word_count else "en" if word_count else ""


class _AnnotationFilter:
    """Takes sounds and speakers' names out of a file's cues, and lists them in `left_out`."""

    def __init__(self, subtitles: list[Subtitle]) -> None:
        self.left_out: list[str] = []
        utterances = (text for subtitle in subtitles for text in _utterances(subtitle.lines))
        counts = Counter(name for text in utterances if (label := _LABEL.match(text)) and (name := _name(label)))
        people = {name for name in counts if may_be_person(name)}
        self._recurring = {name for name in people if counts[name] > 1}
        # Where labels are the file's habit, a Chinese name that occurs once is a speaker too.
        if sum(counts[name] for name in people) >= max(2, len(subtitles) / 3):
            self._recurring |= {name for name in people if not name.isascii() or self._recurring}

    def spoken(self, lines: list[str]) -> str:
        """Returns the words of a cue, with a line for each speaker."""
        lines = [self._without_sounds(line) if _BRACKETS.fullmatch(line) else line for line in lines]
        utterances = [self._without_label(self._without_sounds(text)) for text in _utterances(lines)]
        return "\n".join(text for text in map(self._without_sounds, utterances) if re.search(r"\w", text))

    def _without_sounds(self, text: str) -> str:
        def shown(found: re.Match[str]) -> str:
            before, after = (text[max(found.start() - 20, 0) : found.start()], text[found.end() : found.end() + 20])
            # A button's name is a word of its sentence: Click [Music], 【音乐】在左边.
            is_apart = _OPENS_SENTENCE.search(before) and not re.match(rf" [a-z]|[{HAN}，,]", after)
            is_name_of_thing = found[0][0] not in "(（" and (found[1].istitle() or not found[1].isascii())
            is_attached = re.search(r"[A-Za-z0-9]\Z", before) or after.startswith("(")
            if is_sound(found[1]) and not is_attached and (is_apart or not is_name_of_thing):
                return self._leave_out(found)
            return found[0]

        return joined_lines(_BRACKETS.sub(shown, text).split("\n"))

    def _without_label(self, text: str) -> str:
        label = _LABEL.match(text)
        # Speech begins a sentence, whereas what a heading introduces goes on in lower case.
        if not label or not (name := _name(label)) or text[label.end() :][:1].islower():
            return text
        is_capitals = name.isascii() and name.isupper() and not text.isupper() and may_be_person(name)
        if is_capitals or is_role(name) or name in self._recurring:
            self._leave_out(label)
            return text[label.end() :]
        return text

    def _leave_out(self, found: re.Match[str]) -> str:
        self.left_out.append(found[0].strip())
        return "\n"


def _name(label: re.Match[str]) -> str:
    """Returns a label's name, or nothing where the words before the colon are part of what is said."""
    name = label["name"] or label["chinese"]
    return name if is_name(name) else ""


def _utterances(lines: list[str]) -> list[str]:
    """Splits a cue into what each speaker says, without the dash that opens it."""
    lines = [part for line in lines for part in (_NEXT_SPEAKER.split(line) if _DASH.match(line) else [line])]
    dashed = [line for line in lines if _DASH.match(line) and not _BELOW_ZERO.match(line)]
    utterances: list[list[str]] = []
    for index, line in enumerate(lines):
        dash = _DASH.match(line)
        if dash and re.match("[-–][0-9]", line):
            # Before a digit it is a minus sign, unless someone else speaks in this cue.
            is_answer = index > 0 and lines[index - 1].endswith(tuple("?？")) and not _BELOW_ZERO.match(line)
            dash = dash if is_answer or len(dashed) > (line in dashed[:2]) else None
        label = _LABEL.match(line)
        if dash or not utterances or (label and _name(label)) or line.startswith(tuple("(（")):
            utterances.append([])
        utterances[-1].append(line[dash.end() :] if dash else line)
    # Where Chinese has spaces for commas, the end of a line is one too.
    return [" ".join(text) if any(map(_SPACED_CHINESE.search, text)) else joined_lines(text) for text in utterances]
