"""Gives each word of a sentence the direction that is in force where it was typed."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from hwamei.text.english.symbols import stressed_form
from hwamei.text.sentences.directions import DirectedSpan
from hwamei.text.units import Direction, Word

_UNDIRECTED = Direction()


def direction_edges(span: DirectedSpan) -> list[int]:
    """Returns the offsets in a span at which the direction changes, in order."""
    stress_edges = (edge for each in span.emphases if each.is_stress for edge in (each.inner_start, each.inner_end))
    return sorted([*(offset for offset, _ in span.directions[1:]), *stress_edges])


def directed(words: tuple[Word, ...], span: DirectedSpan, is_british: bool) -> tuple[tuple[Word, ...], float]:
    """Returns the words with their directions, and the sentence's speed, which is that of most of them."""
    if not span.emphases and all(direction == _UNDIRECTED for _, direction in span.directions):
        return words, 1.0
    directions = [_direction_of(word, span) for word in words]
    said = [direction for word, direction in zip(words, directions, strict=True) if word.kind != "mark"]
    # Of equally common speeds the last wins, since the pause after the sentence follows it.
    [(speed, _)] = Counter(direction.speed for direction in reversed(said)).most_common(1)
    return tuple(
        replace(
            word,
            direction=replace(direction, speed=round(direction.speed / speed, 6)),
            phonemes=stressed_form(word.spoken, word.phonemes, is_british)
            if word.kind == "en" and _is_stressed_alone(directions, index)
            else word.phonemes,
        )
        for index, (word, direction) in enumerate(zip(words, directions, strict=True))
    ), speed


def _direction_of(word: Word, span: DirectedSpan) -> Direction:
    _, direction = span.directions[max(bisect_right(span.directions, word.start, key=lambda each: each[0]) - 1, 0)]
    is_emphasised = any(
        each.is_stress and each.inner_start < word.end and word.start < each.inner_end for each in span.emphases
    )
    return replace(direction, stressed=word.kind != "mark" and (direction.stressed or is_emphasised))


def _is_stressed_alone(directions: Sequence[Direction], index: int) -> bool:
    """In *the best*, the article stays weak."""
    near = directions[max(index - 1, 0) : index + 2]
    return directions[index].stressed and sum(direction.stressed for direction in near) == 1
