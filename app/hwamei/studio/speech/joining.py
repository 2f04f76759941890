"""Joins very short sentences to a neighbour, for engines that stumble over a word or two alone."""

import dataclasses
from collections.abc import Iterable, Iterator

from hwamei.text.scripts import LINE_BREAK
from hwamei.text.units import Sentence

# Both halves are then still within what the default engine says in one go, should it be the fallback.
_MAX_JOINED_CHARACTERS = 300


def joined_if_short(sentences: Iterable[Sentence], text: str, fewest_words: int) -> Iterator[Sentence]:
    held: Sentence | None = None
    for sentence in sentences:
        if held and min(_word_count(held), _word_count(sentence)) < fewest_words and _may_join(held, sentence, text):
            held = dataclasses.replace(
                sentence,
                start=held.start,
                text=text[held.start : sentence.end],
                spoken=f"{held.spoken} {sentence.spoken}",
                words=held.words + sentence.words,
            )
            continue
        if held:
            yield held
        held = sentence
    if held:
        yield held


def _word_count(sentence: Sentence) -> int:
    return sum(word.kind != "mark" for word in sentence.words)


def _may_join(first: Sentence, second: Sentence, text: str) -> bool:
    return (
        bool(first.words and second.words)
        and (first.voice, first.speed, first.language) == (second.voice, second.speed, second.language)
        and first.take == second.take == 1
        and not (first.pause_is_timed or first.is_heading or second.is_heading)
        and not LINE_BREAK.search(text, first.end, second.start)
        and len(first.spoken) + len(second.spoken) <= _MAX_JOINED_CHARACTERS
    )
