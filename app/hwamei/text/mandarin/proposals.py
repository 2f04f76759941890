"""A first reading for each character. Rules come first, then the dictionary's words, then g2pM."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from hwamei.text.layers import Floats
from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.network import network
from hwamei.text.mandarin.rules import Place, rule_at
from hwamei.text.mandarin.segment import listed_parts


class ProposalKind(IntEnum):
    """What a proposal rests on, the firmest first."""

    FIRM_RULE = 0
    RULE = 1
    LONG_WORD = 2
    SHORT_WORD = 3
    WORD_OF_SEVERAL_READINGS = 4
    CHARACTER = 5


class Proposal(NamedTuple):
    reading: str
    source: ProposalKind
    listed: str
    """What the dictionary says, if the character is in a word and all the word's readings agree on it."""
    word: str = ""
    """The word that the reading comes from, if any."""
    is_final: bool = False


class Proposer:
    """Proposes the readings of one sentence in simplified characters."""

    def __init__(self, text: str) -> None:
        self._text = text

    def for_clause(self, start: int, words: Sequence[str]) -> list[Proposal]:
        """Proposes a reading for each character of the clause at `start`. An 儿 that merges is `r5`."""
        clause = "".join(words)
        parts = list(listed_parts(words))
        tags = ["", *map(dictionary.usual_tag, parts), ""]
        proposals: list[Proposal] = []
        for number, part in enumerate(parts):
            in_word = self._for_word(start + len(proposals), part)
            for offset in range(len(part)):
                index = len(proposals)
                if rule := rule_at(Place(self._text, clause, index, tags[number], tags[number + 2], bool(in_word))):
                    source = ProposalKind.FIRM_RULE if rule.overrides_words else ProposalKind.RULE
                    listed = in_word[offset].listed if in_word else ""
                    proposals.append(Proposal(rule.reading, source, listed, is_final=rule.is_final))
                elif in_word:
                    proposals.append(in_word[offset])
                else:
                    proposals.append(Proposal(self._likeliest(start + index), ProposalKind.CHARACTER, ""))
        return proposals

    def probabilities(self, index: int, readings: Sequence[str]) -> list[float] | None:
        """Returns g2pM's odds for the readings, if it has an opinion."""
        if self._text[index] not in network().polyphones:
            return None
        return network().probabilities(self._contexts[index], readings)

    @cached_property
    def _contexts(self) -> Floats:
        return network().contexts(self._text)

    def _for_word(self, start: int, word: str) -> list[Proposal]:
        entry = dictionary.word(word)
        if entry is None or not entry.readings:
            return []
        choices = list(zip(*entry.readings, strict=True))
        scores = [0.0] * len(entry.readings)
        for offset, syllables in enumerate(choices):
            if len(set(syllables)) > 1 and (probabilities := self.probabilities(start + offset, syllables)):
                scores = [score + probability for score, probability in zip(scores, probabilities, strict=True)]
        best = scores.index(max(scores))
        source = ProposalKind.LONG_WORD if len(word) > 2 else ProposalKind.SHORT_WORD
        return [
            Proposal(syllables[best], ProposalKind.WORD_OF_SEVERAL_READINGS, "")
            if len(set(syllables)) > 1
            else Proposal(syllables[0], source, syllables[0], word)
            for syllables in choices
        ]

    def _likeliest(self, index: int) -> str:
        readings = dictionary.readings(self._text[index])
        if len(readings) > 1 and (probabilities := self.probabilities(index, readings)):
            return readings[probabilities.index(max(probabilities))]
        return readings[0] if readings else ""
