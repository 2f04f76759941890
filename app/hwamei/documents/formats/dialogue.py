"""What is spoken of subtitles: one language, without styling, dashes, speakers' names and descriptions of sounds."""

import re
from collections import Counter
from dataclasses import dataclass, field

from hwamei.documents.document import MAX_CHARACTERS, Cue, Document, too_long
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.text.markdown import unescape
from hwamei.text.markup import without_markup
from hwamei.text.scripts import HAN, HAN_CHARACTER, joined_lines, word_set
from hwamei.text.sentences.speakers import is_name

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
_SQUARE = re.compile(
    r"(?<![\[【])[\[【［](?![\[【])(?=[^\[\]【】]{0,80}[^\W\d])[^\[\]【】［］]{2,80}[\]】］](?![\]】(])[:：]?"
)
_ROUND = re.compile(r"[(（](?=[^()（）]*[^\W\d])([^()（）.,!?。，！？]{1,40})[)）][:：]?")
_LABEL = re.compile(
    rf"(?:(?P<name>[A-Z][A-Za-z.'’-]{{0,20}}(?: (?:[A-Z][A-Za-z.'’-]{{0,20}}|#?[0-9]{{1,2}})){{0,2}})"
    rf"|(?P<chinese>[{HAN}]{{1,4}}[A-Z0-9]?))(?: ?[(（][^()（）]{{1,30}}[)）])? ?(?::(?=\s|\Z|[{HAN}])|：)\s*"
)
_SINGERS = word_set("男 女 合 旁白 画外音 畫外音 Narrator Man Woman")
_NAMES_A_SOUND = re.compile(
    r"[a-z]{2}(?:ing|s)\b|music|applause|laughter|silence|inaudible|indistinct|音乐|音樂|[声聲笑哭响響]|叹气|嘆氣|咳嗽|鼓掌",
    re.I,
)
_PRONOUN = re.compile(r"(?i:\b(?:I|you|we|me|my|your|it|this|that|is|was|yes)\b)|[我你]")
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


def spoken_document(subtitles: list[Subtitle], language: str | None, job: Job, is_lyrics: bool) -> Document:
    """Each cue becomes a paragraph. Cues with no words are left out."""
    # A line of lyrics may be sung any number of times.
    if sum(len(line) for subtitle in subtitles for line in subtitle.lines) > MAX_CHARACTERS:
        raise too_long()
    subtitles = _merged(subtitles)
    languages = _keep_one_language(subtitles, language, job)
    script = _Script(subtitles, is_lyrics)
    paragraphs: list[str] = []
    cues: list[Cue] = []
    position = 0
    for subtitle in subtitles:
        job.check()
        if paragraph := script.spoken(subtitle.lines):
            cues.append(Cue(subtitle.number, subtitle.start_s, subtitle.end_s, position, position + len(paragraph)))
            paragraphs.append(paragraph)
            position += len(paragraph) + len("\n\n")
    if script.left_out and cues:
        job.notify(
            Message(
                "Speakers' names and descriptions of sounds that were left out: {count}, such as {examples}",
                count=len(script.left_out),
                examples=" ".join(list(dict.fromkeys(script.left_out))[:_EXAMPLES]),
            )
        )
    return Document("\n\n".join(paragraphs), cues=tuple(cues), languages=languages)


def _merged(subtitles: list[Subtitle]) -> list[Subtitle]:
    """Without styling and in order of time. A translation, or a layer that repeats the words, joins its original."""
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
    """A cue that has only the other language keeps it."""
    paired = [subtitle for subtitle in subtitles if {"zh", "en"} <= set(map(_language, subtitle.lines))]
    if not paired or (wanted is None and len(paired) < _LEAST_BILINGUAL_SHARE * len(subtitles)):
        return ()
    on_top = Counter(next(filter(None, map(_language, subtitle.lines))) for subtitle in paired).most_common()[0][0]
    kept, other = ("zh", "en") if (wanted or on_top) == "zh" else ("en", "zh")
    for subtitle in paired:
        # A line such as a number is in both languages, and goes with the line above it.
        languages = list(map(_language, subtitle.lines))
        for index in range(1, len(languages)):
            languages[index] = languages[index] or languages[index - 1]
        subtitle.lines = [line for line, its in zip(subtitle.lines, languages, strict=True) if its != other]
    if wanted is None and kept == "zh":
        job.notify(Message("The subtitles are in Chinese and English. The Chinese was taken."))
    elif wanted is None:
        job.notify(Message("The subtitles are in Chinese and English. The English was taken."))
    return kept, other


def _language(line: str) -> str:
    line = without_markup(line)
    han_count, word_count = len(HAN_CHARACTER.findall(line)), len(re.findall("[A-Za-z]+", line))
    return "zh" if han_count and 2 * han_count >= word_count else "en" if word_count else ""


class _Script:
    def __init__(self, subtitles: list[Subtitle], is_lyrics: bool) -> None:
        self.left_out: list[str] = []
        self._is_lyrics = is_lyrics
        openings = (_LABEL.match(turn) for subtitle in subtitles for turn in _turns(subtitle.lines))
        self._label_counts = Counter(name for label in openings if label and (name := _name(label)))
        # Where labels are the file's habit, one that occurs once is a speaker too.
        self._is_labelled = not is_lyrics and self._label_counts.total() >= max(2, len(subtitles) / 3)

    def spoken(self, lines: list[str]) -> str:
        """A line for each speaker."""
        turns = [self._without_label(self._without_sounds(turn)) for turn in _turns(lines)]
        return "\n".join(turn for turn in map(self._without_sounds, turns) if re.search(r"\w", turn))

    def _without_sounds(self, turn: str) -> str:
        def round_brackets(found: re.Match[str]) -> str:
            # They also hold asides and whispers, which are spoken.
            is_sound = not found.start() and _NAMES_A_SOUND.search(found[1]) and not _PRONOUN.search(found[1])
            is_shouted = found[1].isupper() and (not found.start() or len(found[1]) > 5) and not turn.isupper()
            is_all_capitals = found[1].isupper() and found[0] == turn
            is_chinese_sound = not found[1].isascii() and re.fullmatch(".{0,3}(?:[声聲笑]|音[乐樂])", found[1])
            return self._leave_out(found) if is_sound or is_shouted or is_all_capitals or is_chinese_sound else found[0]

        turn = _SQUARE.sub(self._leave_out, turn)
        return joined_lines((turn if self._is_lyrics else _ROUND.sub(round_brackets, turn)).split("\n"))

    def _without_label(self, turn: str) -> str:
        label = _LABEL.match(turn)
        if not label or not (name := _name(label)):
            return turn
        is_capitals = bool(label["name"]) and name.isupper() and not turn.isupper()
        if is_capitals or name in _SINGERS or self._is_labelled or self._label_counts[name] > 1:
            self._leave_out(label)
            return turn[label.end() :]
        return turn

    def _leave_out(self, found: re.Match[str]) -> str:
        self.left_out.append(found[0].strip())
        return "\n"


def _name(label: re.Match[str]) -> str:
    """Empty where the words before the colon are part of what is said."""
    name = label["name"] or label["chinese"]
    return name if is_name(name) else ""


def _turns(lines: list[str]) -> list[str]:
    """What each speaker says, without the dash that opens it."""
    lines = [part for line in lines for part in (_NEXT_SPEAKER.split(line) if _DASH.match(line) else [line])]
    dashed = [line for line in lines if _DASH.match(line) and not _BELOW_ZERO.match(line)]
    turns: list[list[str]] = []
    for index, line in enumerate(lines):
        dash = _DASH.match(line)
        if dash and re.match("[-–][0-9]", line):
            # Before a digit it is a minus sign, unless someone else speaks in this cue.
            is_answer = index > 0 and lines[index - 1].endswith(tuple("?？")) and not _BELOW_ZERO.match(line)
            dash = dash if is_answer or len(dashed) > (line in dashed[:2]) else None
        label = _LABEL.match(line)
        if dash or not turns or (label and _name(label)) or line.startswith(tuple("(（")):
            turns.append([])
        turns[-1].append(line[dash.end() :] if dash else line)
    # Where Chinese has spaces for commas, the end of a line is one too.
    return [" ".join(turn) if any(map(_SPACED_CHINESE.search, turn)) else joined_lines(turn) for turn in turns]
