"""Cuts a directed sentence into phrases, for an engine that can follow only one speed and volume at a time."""

import dataclasses
import itertools

from hwamei.text.units import Direction, Sentence, Word


def phrases(sentence: Sentence) -> list[Sentence]:
    """Cuts wherever the speed or the volume changes. Each phrase keeps the sentence's offsets, and so its caption."""
    groups: list[list[Word]] = []
    for word in sentence.words:
        spoken = [other for other in groups[-1] if other.kind != "mark"] if groups else []
        if groups and (
            word.kind == "mark" or not spoken or _possible(spoken[0].direction) == _possible(word.direction)
        ):
            groups[-1].append(word)
        else:
            groups.append([word])
    starts: list[int] = []
    searched = 0
    for group in groups:
        starts.append(max(sentence.spoken.find(group[0].spoken, searched), searched) if starts else 0)
        for word in group:
            if (found := sentence.spoken.find(word.spoken, searched)) >= 0:
                searched = found + len(word.spoken)
    return [
        _phrase(sentence, group, sentence.spoken[start:end].strip())
        for group, (start, end) in zip(groups, itertools.pairwise([*starts, len(sentence.spoken)]), strict=True)
    ]


def needs_melody(sentence: Sentence) -> bool:
    """Tells whether it asks for more than speed and volume."""
    return any(word.direction != _possible(word.direction) for word in sentence.words)


def _possible(direction: Direction) -> Direction:
    return Direction(volume_db=direction.volume_db, speed=direction.speed)


def _phrase(sentence: Sentence, words: list[Word], spoken: str) -> Sentence:
    direction = next((word for word in words if word.kind != "mark"), words[0]).direction
    plain = tuple(dataclasses.replace(word, direction=Direction(volume_db=direction.volume_db)) for word in words)
    return dataclasses.replace(sentence, spoken=spoken, words=plain, speed=sentence.speed * direction.speed)
