"""Converts words to LuxTTS's tokens: IPA for English, initials and toned finals for Mandarin, and six marks."""

import itertools
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from hwamei.engines.lux.english import phrase_ipa
from hwamei.text.units import Word

MARKS = frozenset(",.!?;:")
SENTENCE_ENDS = frozenset(".!?")
_OTHER_MARKS = {"。": ".", "、": ",", **dict.fromkeys("—–―…⋯()", ",")}
_INITIAL = re.compile(r"^([zcs]h|[bpmfdtnlgkhjqxrzcsyw])")
# A few finals lack a tone in the table. The nearest one serves better than a lost syllable.
_SPARE_TONES = "5142"


class Tokenizer:
    def __init__(self, table: Path) -> None:
        # One token is a space, so the lines are not stripped.
        rows = (line.rpartition("\t") for line in table.read_text(encoding="utf-8").split("\n") if line)
        self._ids = {token: int(number) for token, _, number in rows}

    def ids(self, tokens: Sequence[str]) -> list[int]:
        """Returns the tokens' ids. The rare diacritic that the table lacks is left out, as in training."""
        return [self._ids[token] for token in tokens if token in self._ids]

    def tokens(self, words: Sequence[Word]) -> list[str]:
        """Returns the words' tokens. They end with a mark, without which the model tends to lose the last word."""
        heard = list(itertools.dropwhile(lambda word: word.kind == "mark", filter(is_heard, words)))
        tokens: list[str] = []
        previous_kind = ""
        for kind, group in itertools.groupby(heard, lambda word: word.kind):
            run = list(group)
            if kind == "en":
                tokens += phrase_ipa(run)
            elif kind == "zh":
                tokens += [part for word in run for syllable in word.sounded_pinyin for part in self.parts(syllable)]
            else:
                # The makers' English front end puts a space after a mark inside a sentence, and nowhere else.
                mark = mark_of(run)
                tokens += [mark, " "] if previous_kind == "en" and mark not in SENTENCE_ENDS else [mark]
            previous_kind = kind
        return tokens if previous_kind in ("", "mark") else [*tokens, "."]

    def parts(self, syllable: str) -> list[str]:
        """Splits a syllable: `hao3` is h0 and ao3. The 0 keeps an initial apart from the English letter."""
        toneless, tone = ("er" if syllable == "r5" else syllable[:-1]), syllable[-1]
        final = _INITIAL.sub("", toneless)
        initial = toneless.removesuffix(final)
        spellings = [f"{letters}{spare}" for letters in (final or initial, "en") for spare in tone + _SPARE_TONES]
        toned = next(spelling for spelling in spellings if spelling in self._ids)
        return [f"{initial}0", toned] if initial else [toned]


def is_heard(word: Word) -> bool:
    """Tells whether the word gives a token. Quotation marks do not, nor other scripts, which the studio reports."""
    return bool(word.phonemes or word.sounded_pinyin or (word.kind == "mark" and mark_of([word])))


def mark_of(marks: Sequence[Word]) -> str:
    """Returns the one token for these marks in a row, or nothing."""
    written = (_OTHER_MARKS.get(mark.spoken) or unicodedata.normalize("NFKC", mark.spoken)[0] for mark in marks)
    known = [token for mark in written if (token := _OTHER_MARKS.get(mark, mark)) in MARKS]
    return next((token for token in known if token in SENTENCE_ENDS), known[0] if known else "")
