"""Chooses each character's reading, by weighing the proposal, the tagger and g2pM, and says how sure that is."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hwamei.text.layers import Floats, log_softmax
from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.proposals import Proposal, ProposalKind, Proposer
from hwamei.text.mandarin.segment import cohesion
from hwamei.text.mandarin.tagger import Tagger
from hwamei.text.mandarin.traditional import as_written

# g2pM has seen only an encyclopaedia, so it may rule nothing out.
_LEAST_PROBABILITY = 0.003


class Choice(NamedTuple):
    reading: str
    probability: float


class Chooser:
    """Chooses the readings of one sentence, given as it is written and in simplified characters."""

    def __init__(self, written: str, simplified: str, tagger: Tagger) -> None:
        self._written = written
        self._simplified = simplified
        self._tagger = tagger
        self._proposer = Proposer(simplified)

    def read_clause(self, start: int, words: Sequence[str]) -> list[Choice]:
        """Chooses a reading for each character of the clause at `start`. An 儿 that merges is `r5`."""
        choices = []
        for index, proposal in enumerate(self._proposer.for_clause(start, words), start):
            choice = self._choose(index, proposal)
            reading = as_written(self._written[index], self._simplified[index], choice.reading)
            choices.append(choice if reading == choice.reading else Choice(reading, 1.0))
        return choices

    def evidence(self, index: int, proposal: Proposal) -> Floats:
        """Returns a row for each of the tagger's readings, with a column for each thing that speaks for it."""
        character = self._simplified[index]
        readings = self._tagger.readings(character)
        is_proposed = np.array(readings) == proposal.reading
        by_g2pm = None
        if proposal.source >= ProposalKind.WORD_OF_SEVERAL_READINGS:
            by_g2pm = self._proposer.probabilities(index, readings)
        columns = [
            *(is_proposed * (proposal.source == source) for source in ProposalKind),
            is_proposed * (cohesion(proposal.word) if proposal.source == ProposalKind.SHORT_WORD else 0),
            self._tagger.log_probabilities(self._contexts[index], character, proposal.listed),
            self._tagger.log_shares(character) * (not proposal.listed),
            np.log(np.add(by_g2pm or [1] * len(readings), _LEAST_PROBABILITY)),
        ]
        return np.array(columns, np.float32).T

    @cached_property
    def _contexts(self) -> Floats:
        return self._tagger.contexts(self._simplified)

    def _choose(self, index: int, proposal: Proposal) -> Choice:
        readings = self._tagger.readings(self._simplified[index])
        if len(readings) > 1 and proposal.reading in readings and not proposal.is_final:
            scores = log_softmax(self.evidence(index, proposal) @ self._tagger.evidence_weights)
            return Choice(readings[scores.argmax()], float(np.exp(scores.max())))
        readings = list(dictionary.readings(self._simplified[index]))
        is_from_g2pm = proposal.source == ProposalKind.CHARACTER and len(readings) > 1
        probabilities = self._proposer.probabilities(index, readings) if is_from_g2pm else None
        return Choice(proposal.reading, max(probabilities or [1.0]))
