"""Text to sentences, lazily: the work for each sentence is bounded, however long the text is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from hwamei.text.forced import parse_reading
from hwamei.text.markup import MAX_TAG_LENGTH, TAG, pause_seconds, voice_name
from hwamei.text.plain import plain_text
from hwamei.text.pronunciations import Pronunciations
from hwamei.text.sentences.cutting import cut_points
from hwamei.text.sentences.segments import Segment, next_segment
from hwamei.text.sentences.source import CONTEXT_LENGTH, Incomplete, Source
from hwamei.text.spoken.language import language_of
from hwamei.text.spoken.pieces import spoken_pieces
from hwamei.text.units import Language, Piece, Sentence, Word

_NOT_SPACE = re.compile(r"[^\s\ufeff]|\Z")


def read_sentences(
    text: str | Iterable[str], language: str = "en", pronunciations: Pronunciations | None = None, *, start: int = 0
) -> Iterator[Sentence]:
    """Yields each sentence as soon as it is complete. An iterable is text that arrives in pieces.

    `language` is the voice's, for digits with no text around them. Reading begins at the offset `start`, in the voice
    that is in force there. Raises InputError on reaching a tag that cannot be used.
    """
    return _Reader(Source(text), "zh" if language.startswith("zh") else "en", pronunciations).read(max(start, 0))


def check_tags(text: str) -> list[str]:
    """Raises InputError for the first tag that cannot be used. Gives the names of the voices that are switched to."""
    if "[[" not in text and "【【" not in text:
        return []  # Far quicker than the pattern, which would delay a book's first sound.
    names = []
    for tag in TAG.finditer(text):
        if tag["written"]:
            parse_reading(tag["written"], tag["reading"])
        elif tag["pause"] is not None:
            pause_seconds(tag)
        elif name := voice_name(tag):
            names.append(name)
    return list(dict.fromkeys(names))


class _Reader:
    def __init__(self, source: Source, voice_language: Language, pronunciations: Pronunciations | None) -> None:
        self._source = source
        self._voice_language = voice_language
        self._pronunciations = pronunciations
        self._position = 0
        self._voice: str | None = None
        self._last_language: Language | None = None

    def read(self, start: int) -> Iterator[Sentence]:
        source = self._source
        if start:
            self._skip_to(start)
        while True:
            self._position = self._after_space(self._position)
            try:
                source.require(self._position)
                if self._position >= len(source.text):
                    return
                tag = TAG.match(source.text, self._position)
                if tag and not tag["written"]:
                    yield from self._obey(tag)
                else:
                    yield from self._say(next_segment(source, self._position))
            except Incomplete:
                self._position = source.extend(self._position)

    def _skip_to(self, start: int) -> None:
        source = self._source
        while not source.is_complete and len(source.text) < start + MAX_TAG_LENGTH:
            source.extend(0)
        self._position = min(start, len(source.text))
        for tag in TAG.finditer(source.text, 0, self._position + MAX_TAG_LENGTH):
            if tag.end() > start:
                self._position = min(self._position, tag.start())
                break
            if tag["voice"] is not None:
                self._voice = voice_name(tag)
        self._last_language = self._language_between(self._position - CONTEXT_LENGTH, self._position)

    def _obey(self, tag: re.Match[str]) -> Iterator[Sentence]:
        if tag["voice"] is not None:
            self._voice, self._position = voice_name(tag), tag.end()
            return
        pause_s = self._take_timed_pause()
        start, offset = tag.start(), self._source.offset
        yield Sentence(
            start=offset + start,
            end=offset + self._position,
            text=self._source.text[start : self._position],
            spoken="",
            language=self._last_language or self._voice_language,
            words=(),
            pause_after_s=pause_s or 0.0,
            pause_is_timed=True,
            voice=self._voice,
        )

    def _take_timed_pause(self) -> float | None:
        """Moves past a pause tag if one comes next."""
        tag = TAG.match(self._source.text, self._after_space(self._position))
        if not tag or tag["pause"] is None:
            return None
        self._position = tag.end()
        return pause_seconds(tag)

    def _say(self, segment: Segment) -> Iterator[Sentence]:
        # Its tables load on first use, not when a front end starts.
        from hwamei.text.pronounce import pronounce

        source, start = self._source, self._position
        self._position = segment.end
        plain = plain_text(source.text, start, segment.end, source.offset)
        language = (
            language_of(plain.prose)
            or self._last_language
            or self._language_between(segment.end, segment.end + CONTEXT_LENGTH)
        )
        self._last_language = language
        language = language or self._voice_language
        pieces = spoken_pieces(plain, language, self._pronunciations)
        words = pronounce(pieces)

        sentences: list[Sentence] = []
        first, part_start = 0, source.offset + start
        for last, pause_s in [*cut_points(words), (len(words), segment.pause_after_s)]:
            part_end = max(words[last].start, part_start) if last < len(words) else source.offset + segment.end
            if any(word.kind != "mark" for word in words[first:last]):
                sentences.append(self._sentence(part_start, part_end, pieces, words[first:last], language, pause_s))
            first, part_start = last, part_end
        if sentences and (timed_s := self._take_timed_pause()) is not None:
            sentences[-1] = replace(sentences[-1], pause_after_s=timed_s, pause_is_timed=True)
        yield from sentences

    def _sentence(
        self, start: int, end: int, pieces: Sequence[Piece], words: tuple[Word, ...], language: Language, pause_s: float
    ) -> Sentence:
        typed = self._source.text[start - self._source.offset : end - self._source.offset].rstrip()
        return Sentence(
            start=start,
            end=start + len(typed),
            text=typed,
            spoken=_spoken_between(pieces, start, end) or " ".join(word.spoken for word in words),
            language=language,
            words=words,
            pause_after_s=pause_s,
            voice=self._voice,
        )

    def _after_space(self, index: int) -> int:
        found = _NOT_SPACE.search(self._source.text, index)
        return found.start() if found else index

    def _language_between(self, start: int, end: int) -> Language | None:
        text = self._source.text[max(start, 0) : end]
        return language_of(TAG.sub(lambda tag: tag["written"] or " ", text))


def _spoken_between(pieces: Sequence[Piece], start: int, end: int) -> str:
    parts = []
    for piece in pieces:
        if len(piece.spoken) == piece.end - piece.start:
            parts.append(piece.spoken[max(start - piece.start, 0) : max(end - piece.start, 0)])
        elif start <= piece.start < end:
            parts.append(piece.spoken)
    return " ".join("".join(parts).split())
