"""Finds the likeliest tokens by beam search, and avoids the loops that Whisper falls into."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hwamei.recognition.network import Decoder, log_softmax
from hwamei.recognition.vocabulary import WhisperVocabulary

BEAM_WIDTH = 4
_HOPELESS_GAP = 5.0
"""A hypothesis this far behind the best, in log probability, is not worth the time."""
_LONGEST_LOOP = 40
_LOOPED_TOKENS = 12
_LOOPED_TIMES = 3


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[int, ...]
    log_probability: float

    @property
    def confidence(self) -> float:
        """The mean log probability of the tokens and the end."""
        return self.log_probability / (len(self.tokens) + 1)


def search(
    decoder: Decoder, vocabulary: WhisperVocabulary, opening: Sequence[int], most_tokens: int, width: int = BEAM_WIDTH
) -> Hypothesis:
    decoder.restart()
    logits = decoder.feed([opening])
    logits[:, vocabulary.end] = -np.inf
    alive = [Hypothesis((), 0.0)]
    finished: list[Hypothesis] = []
    for _ in range(most_tokens):
        logits = logits[:, : vocabulary.end + 1]
        logits[:, vocabulary.unspoken] = -np.inf
        totals = log_softmax(logits) + np.array([[hypothesis.log_probability] for hypothesis in alive])
        hopeful = np.flatnonzero(totals >= totals.max() - _HOPELESS_GAP)
        best = hopeful[np.argsort(-totals.flat[hopeful])[:width]]
        parents, grown = [], []
        for parent, token in zip(*np.unravel_index(best, totals.shape), strict=True):
            tokens, total = alive[parent].tokens, float(totals[parent, token])
            if token == vocabulary.end:
                finished.append(Hypothesis(tokens, total))
            elif looped := looped_tokens((*tokens, int(token))):
                # What led into the loop stands, but any other ending is preferred.
                finished.append(Hypothesis(tokens[: len(tokens) + 1 - looped], total - _HOPELESS_GAP))
            else:
                parents.append(int(parent))
                grown.append(Hypothesis((*tokens, int(token)), total))
        alive = grown
        if not alive or _is_settled(finished, alive):
            break
        decoder.keep(parents)
        logits = decoder.feed([hypothesis.tokens[-1:] for hypothesis in alive])
    return max(finished or alive, key=lambda hypothesis: hypothesis.confidence)


def _is_settled(finished: Sequence[Hypothesis], alive: Sequence[Hypothesis]) -> bool:
    """A long hypothesis has a lower total than one that ended early, so it is dropped only if it is less sure too."""
    best_total = max((hypothesis.log_probability for hypothesis in finished), default=-np.inf)
    best_confidence = max((hypothesis.confidence for hypothesis in finished), default=-np.inf)
    return all(
        hypothesis.log_probability < best_total - _HOPELESS_GAP / 2 and hypothesis.confidence < best_confidence
        for hypothesis in alive
    )


def looped_tokens(tokens: Sequence[int]) -> int:
    """Counts the tokens at the end that only repeat earlier ones, if they repeat more than people do."""
    for period in range(1, _LONGEST_LOOP + 1):
        repeats = max(_LOOPED_TIMES, -(-_LOOPED_TOKENS // period)) * period
        if len(tokens) >= repeats + period and tokens[-repeats:] == tokens[-repeats - period : -period]:
            return repeats
    return 0
