"""Cuts a long sentence into pieces. Nothing streams within one, and its cost grows faster than its length."""

from collections.abc import Sequence

from hwamei.engines.lux.duration import usual_s
from hwamei.engines.lux.tokens import Tokenizer, is_heard
from hwamei.text.units import Word

LONGEST_S = 9.0
_LEAST_SHARE = 0.15


def pieces_of(words: Sequence[Word], tokenizer: Tokenizer) -> list[list[str]]:
    """Cuts the words into pieces, and returns the tokens of each."""
    words = list(filter(is_heard, words))
    tokens = tokenizer.tokens(words)
    cut = _best_cut(words) if usual_s(tokens) > LONGEST_S else None
    if cut is None:
        return [tokens] if tokens else []
    first = words[:cut]
    if first[-1].kind != "mark":
        first.append(Word(first[-1].end, first[-1].end, ",", "mark"))
    return pieces_of(first, tokenizer) + pieces_of(words[cut:], tokenizer)


def _best_cut(words: Sequence[Word]) -> int | None:
    """The word that begins the second half: after the mark nearest the middle, unless that is too near an end."""
    starts = [index for index, word in enumerate(words) if word.kind != "mark"][1:]
    margin = _LEAST_SHARE * len(words)
    clauses = [index for index in starts if words[index - 1].kind == "mark" and margin <= index <= len(words) - margin]
    return min(clauses or starts, key=lambda index: abs(index - len(words) / 2), default=None)
