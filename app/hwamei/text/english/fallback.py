"""Phonemes for words that the lexicon lacks: espeak-ng's guess, in the symbols that misaki turns it into."""

import logging
import re
from functools import lru_cache

from hwamei.errors import EngineError
from hwamei.text import espeak
from hwamei.text.english.symbols import SYMBOLS

_TIE = "^"
# espeak-ng cuts longer words short.
_LONGEST_WORD = 48
_FROM_ESPEAK = {
    "ʔˌn\u0329": "ʔn", "ʔn\u0329": "ʔn", "n\u0329": "ᵊn", "l\u0329": "ᵊl", "m\u0329": "ᵊm", "ə^l": "ᵊl",
    "a^ɪ": "I", "a^ʊ": "W", "e^ɪ": "A", "o^ʊ": "O", "ɔ^ɪ": "Y", "d^ʒ": "ʤ", "t^ʃ": "ʧ",
    "ɜːɹ": "ɜɹ", "ɜː": "ɜɹ", "ɪə": "iə", "ʲo": "jɔ", "ʲə": "jə", "ɚ": "əɹ",
    "a": "ɑ", "e": "A", "o": "ɔ", "ɐ": "ə", "r": "ɹ", "x": "k", "ç": "k", "ɬ": "l",
}  # fmt: skip
_ESPEAK_SPELLING = re.compile("|".join(map(re.escape, sorted(_FROM_ESPEAK, key=len, reverse=True))))
_LANGUAGE_SWITCH = re.compile(r"\([^)]*\)")

_log = logging.getLogger(__name__)


@lru_cache(maxsize=4096)
def guess(word: str) -> str:
    """Empty if espeak-ng has no answer or cannot start."""
    parts = [word[start : start + _LONGEST_WORD] for start in range(0, len(word), _LONGEST_WORD)]
    try:
        ipa = " ".join(clause for part in parts for clause in espeak.ipa_by_clause(part, _TIE))
    except EngineError as error:
        _log.warning("Unknown words are spelled out: %s", error)
        return ""
    phonemes = _ESPEAK_SPELLING.sub(lambda match: _FROM_ESPEAK[match[0]], _LANGUAGE_SWITCH.sub("", ipa))
    return "".join(symbol for symbol in phonemes if symbol in SYMBOLS or symbol == " ").strip()
