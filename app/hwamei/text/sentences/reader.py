"""Text to sentences, lazily: the work for each sentence is bounded, however long the text is."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from hwamei.text.forced import parse_reading
from hwamei.text.markup import TAG, has_tags, kind_of, pause_seconds, speed_factor, take_number, voice_name
from hwamei.text.plain import plain_text
from hwamei.text.pronunciations import Pronunciations
from hwamei.text.sentences.cutting import cut_points
from hwamei.text.sentences.directions import Stretch, after_space, stretches
from hwamei.text.sentences.source import CONTEXT_LENGTH, Source
from hwamei.text.spoken.language import language_of
from hwamei.text.spoken.pieces import spoken_pieces
from hwamei.text.units import Language, Piece, Sentence, Word


def read_sentences(
    text: str | Iterable[str],
    language: str = "en",
    pronunciations: Pronunciations | None = None,
    *,
    start: int = 0,
    is_british: Callable[[str | None], bool] = lambda _: False,
) -> Iterator[Sentence]:
    """Yields each sentence as soon as it is complete. An iterable is text that arrives in pieces.

    `language` is the voice's, for digits with no text around them. Reading begins at the offset `start`, under the
    directions in force there. `is_british` is asked of a `Sentence.voice`. Raises InputError at an unusable tag.
    """
    reader = _Reader(Source(text), "zh" if language.startswith("zh") else "en", pronunciations, is_british)
    return reader.read(max(start, 0))


def check_tags(text: str) -> list[str]:
    """Raises InputError for the first tag that cannot be used. Gives the names of the voices that are switched to."""
    names = []
    for tag in TAG.finditer(text) if has_tags(text) else ():
        match kind_of(tag):
            case "reading":
                parse_reading(tag["written"], tag["reading"])
            case "pause":
                pause_seconds(tag)
            case "speed":
                speed_factor(tag)
            case "take":
                take_number(tag)
            case "voice" | "cast":
                names.append(voice_name(tag))
    return list(dict.fromkeys(filter(None, names)))


class _Reader:
    def __init__(
        self,
        source: Source,
        voice_language: Language,
        pronunciations: Pronunciations | None,
        is_british: Callable[[str | None], bool],
    ) -> None:
        self._source = source
        self._voice_language = voice_language
        self._pronunciations = pronunciations
        self._is_british = is_british
        self._last_language: Language | None = None
        self._taken_pause_at = -1

    def read(self, start: int) -> Iterator[Sentence]:
        source = self._source
        for stretch in stretches(source, start):
            if start:
                start, first = 0, stretch.start - source.offset
                self._last_language = self._language_between(first - CONTEXT_LENGTH, first)
            if stretch.kind == "pause" and stretch.start != self._taken_pause_at:
                language = self._last_language or self._voice_language
                yield self._timed(
                    self._sentence(stretch, stretch.start, stretch.end, (), (), language, 0), stretch.start
                )
            elif stretch.kind == "speech":
                yield from self._say(stretch)

    def _timed(self, sentence: Sentence, offset: int) -> Sentence:
        """With the pause of a tag that comes next after `offset`, if one has arrived."""
        source = self._source
        tag = TAG.match(source.text, after_space(source.text, offset - source.offset))
        if not tag or kind_of(tag) != "pause":
            return sentence
        self._taken_pause_at = source.offset + tag.start()
        return replace(sentence, pause_after_s=pause_seconds(tag), pause_is_timed=True)

    def _say(self, stretch: Stretch) -> Iterator[Sentence]:
        # Its tables load on first use, not when a front end starts.
        from hwamei.text.pronounce import pronounce

        source = self._source
        start, end = stretch.start - source.offset, stretch.end - source.offset
        plain = plain_text(source.text, start, end, source.offset)
        language = language_of(plain.prose) or self._last_language or self._language_between(end, end + CONTEXT_LENGTH)
        self._last_language = language
        language = language or self._voice_language
        is_british = self._is_british(stretch.voice)
        pieces = spoken_pieces(plain, language, self._pronunciations, is_british)
        words = pronounce(pieces, is_british)

        sentences: list[Sentence] = []
        first, part_start = 0, stretch.start
        for last, pause_s in [*cut_points(words), (len(words), stretch.pause_after_s)]:
            part_end = max(words[last].start, part_start) if last < len(words) else stretch.end
            if any(word.kind != "mark" for word in words[first:last]):
                part = self._sentence(stretch, part_start, part_end, pieces, words[first:last], language, pause_s)
                sentences.append(part)
            first, part_start = last, part_end
        if sentences:
            sentences[-1] = self._timed(sentences[-1], stretch.end)
        yield from sentences

    def _sentence(
        self,
        stretch: Stretch,
        start: int,
        end: int,
        pieces: Sequence[Piece],
        words: tuple[Word, ...],
        language: Language,
        pause_s: float,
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
            voice=stretch.voice,
            speed=stretch.speed,
            take=stretch.take,
        )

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
