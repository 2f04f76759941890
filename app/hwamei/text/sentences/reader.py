"""Text to sentences, lazily: the work for each sentence is bounded, however long the text is."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from hwamei.errors import InputError, Message
from hwamei.text.forced import reading_of_tag
from hwamei.text.markup import (
    TAG,
    Kind,
    has_tags,
    kind_of,
    pause_seconds,
    pause_tag_after,
    tags_between,
    take_number,
    unknown_tag_notice,
    voice_name,
)
from hwamei.text.pieces import spoken_pieces
from hwamei.text.plain import plain_text
from hwamei.text.pronunciations import Pronunciations
from hwamei.text.prosody import Prosody
from hwamei.text.sentences.buffer import CONTEXT_LENGTH, TextBuffer
from hwamei.text.sentences.cutting import cut_points
from hwamei.text.sentences.directed_words import directed, direction_edges
from hwamei.text.sentences.directions import DirectedSpan, spans
from hwamei.text.sentences.lines import is_in_heading
from hwamei.text.spoken.language import language_of
from hwamei.text.units import Language, Mood, Omission, Piece, Sentence

_PARSERS: dict[Kind, Callable[[re.Match[str]], object]] = {
    "reading": reading_of_tag,
    "pause": pause_seconds,
    "take": take_number,
}
_NOTICES: dict[Omission, Message] = {
    "citation": Message("Citations and references are skipped. They stay in the text, and can be read on request."),
    "struck": Message("Words that are struck out are skipped."),
    "address": Message("A long web address is said by the name of its site."),
    "reasoning": Message("The reasoning in a <think> block is skipped."),
}


def read_sentences(
    text: str | Iterable[str],
    language: str = "en",
    pronunciations: Pronunciations | None = None,
    *,
    start: int = 0,
    is_british: Callable[[str | None], bool] = lambda _: False,
    mood: Mood | None = None,
    citations: bool = False,
    on_notice: Callable[[Message], None] = lambda _: None,
) -> Iterator[Sentence]:
    """Yields each sentence as soon as it is complete. An iterable is text that arrives in pieces.

    `language` is the voice's, for digits with no text around them. Reading begins at the offset `start`, under the
    directions in force there. `is_british` is asked of a `Sentence.voice`. `mood` holds where the markup sets none.
    Citations and lists of references are said only with `citations`. `on_notice` is told once of each kind of thing
    that is left out, an unknown tag included. Raises InputError at an unusable tag.
    """
    reader = _Reader(
        TextBuffer(text), "zh" if language.startswith("zh") else "en", pronunciations, is_british, citations, on_notice
    )
    return reader.read(max(start, 0), mood)


def check_tags(text: str) -> list[str]:
    """Raises InputError for the first tag that cannot be used. Gives the names of the voices that are switched to."""
    names = []
    for tag in tags_between(text, 0, len(text)):
        _PARSERS.get(kind_of(tag), Prosody().after)(tag)
        names.append(voice_name(tag))
    return list(dict.fromkeys(filter(None, names)))


def tag_fault(tag: re.Match[str]) -> Message | None:
    """Says what is wrong with a match of TAG, whether it would stop the reading or only be left out."""
    try:
        check_tags(tag[0])
    except InputError as error:
        return error.message
    return unknown_tag_notice(tag) if kind_of(tag) == "unknown" else None


@dataclass
class _Reader:
    """Gives each span of speech its words, and each timed pause its place."""

    _buffer: TextBuffer
    _voice_language: Language
    _pronunciations: Pronunciations | None
    _is_british: Callable[[str | None], bool]
    _citations: bool
    _on_notice: Callable[[Message], None]
    _told_of: set[str] = field(default_factory=set)
    _last_language: Language | None = None
    _used_pause_at: int = -1

    def read(self, start: int, mood: Mood | None) -> Iterator[Sentence]:
        buffer = self._buffer
        for span in spans(buffer, start, mood, citations=self._citations):
            if span.kind == "citation" or span.kind == "reasoning":
                self._tell_once(span.kind, _NOTICES[span.kind])
                continue
            if span.kind == "stage":
                self._tell_once(span.kind, Message("Stage directions in brackets, such as (laughs), are not spoken."))
                if span.pause_after_s:
                    blank = self._blank(span, span.start, span.end)
                    yield replace(blank, pause_after_s=span.pause_after_s, pause_is_timed=True)
                continue
            for tag in tags_between(buffer.text, span.start - buffer.offset, span.end - buffer.offset):
                if kind_of(tag) == "unknown":
                    self._tell_once(tag[0], unknown_tag_notice(tag))
            if start:
                start, first = 0, span.start - buffer.offset
                self._last_language = self._language_between(first - CONTEXT_LENGTH, first)
            if span.kind == "pause" and span.start != self._used_pause_at:
                yield self._timed(self._blank(span, span.start, span.end), span.start)
            elif span.kind == "speech":
                yield from self._say(span)

    def _tell_once(self, subject: str, notice: Message) -> None:
        if subject not in self._told_of:
            self._told_of.add(subject)
            self._on_notice(notice)

    def _timed(self, sentence: Sentence, offset: int) -> Sentence:
        """With the pause of a tag that comes next after `offset`, if one has arrived."""
        buffer = self._buffer
        if not (tag := pause_tag_after(buffer.text, offset - buffer.offset)):
            return sentence
        self._used_pause_at = buffer.offset + tag.start()
        return replace(sentence, pause_after_s=pause_seconds(tag), pause_is_timed=True)

    def _say(self, span: DirectedSpan) -> Iterator[Sentence]:
        # Its tables load on first use, not when a front end starts.
        from hwamei.text.pronounce import pronounce

        buffer = self._buffer
        start, end = span.start - buffer.offset, span.end - buffer.offset
        plain = plain_text(buffer.text, start, end, buffer.offset, span.emphases, citations=self._citations)
        for omission in sorted(plain.omissions):
            self._tell_once(omission, _NOTICES[omission])
        language = language_of(plain.prose) or self._last_language or self._language_between(end, end + CONTEXT_LENGTH)
        self._last_language = language
        is_british = self._is_british(span.voice)
        pieces = spoken_pieces(plain, language or self._voice_language, self._pronunciations, is_british)
        words = pronounce(pieces, is_british, direction_edges(span))
        is_heading = is_in_heading(buffer, start, end)

        sentences: list[Sentence] = []
        first, part_start = 0, span.start
        for last, pause_s in [*cut_points(words), (len(words), span.pause_after_s)]:
            part_end = max(words[last].start, part_start) if last < len(words) else span.end
            if any(word.kind != "mark" for word in words[first:last]):
                part = replace(self._blank(span, part_start, part_end), pause_after_s=pause_s, is_heading=is_heading)
                part_words, speed = directed(words[first:last], span, is_british)
                spoken = _spoken_between(pieces, part_start, part_end) or " ".join(word.spoken for word in part_words)
                sentences.append(
                    replace(part, spoken=spoken, words=part_words, speed=speed, performance_name=span.performance_name)
                )
            first, part_start = last, part_end
        if sentences:
            sentences[-1] = self._timed(sentences[-1], span.end)
        yield from sentences

    def _blank(self, span: DirectedSpan, start: int, end: int) -> Sentence:
        """Returns the sentence between two offsets, as yet without words."""
        typed = self._buffer.text[start - self._buffer.offset : end - self._buffer.offset].rstrip()
        language = self._last_language or self._voice_language
        return Sentence(start, start + len(typed), typed, "", language, (), 0, False, span.voice, span.speed, span.take)

    def _language_between(self, start: int, end: int) -> Language | None:
        text = self._buffer.text[max(start, 0) : end]
        return language_of(TAG.sub(lambda tag: tag["written"] or " ", text) if has_tags(text) else text)


def _spoken_between(pieces: Sequence[Piece], start: int, end: int) -> str:
    parts = []
    for piece in pieces:
        if len(piece.spoken) == piece.end - piece.start:
            parts.append(piece.spoken[max(start - piece.start, 0) : max(end - piece.start, 0)])
        elif start <= piece.start < end:
            parts.append(piece.spoken)
    return " ".join("".join(parts).split())
