"""Phonemes for words that the lexicon lacks: espeak-ng's guess, in the symbols that misaki turns it into."""

import logging
import re
from functools import lru_cache

from hwamei.errors import EngineError
from hwamei.text import espeak
from hwamei.text.english.symbols import BRITISH_SYMBOLS, SYMBOLS

_TIE = "^"
# espeak-ng cuts longer words short.
_LONGEST_WORD = 48
_FROM_EITHER = {
    "ʔˌn\u0329": "ʔn", "ʔn\u0329": "ʔn", "n\u0329": "ᵊn", "l\u0329": "ᵊl", "m\u0329": "ᵊm", "ə^l": "ᵊl",
    "a^ɪ": "I", "a^ʊ": "W", "e^ɪ": "A", "ɔ^ɪ": "Y", "d^ʒ": "ʤ", "t^ʃ": "ʧ", "ʲo": "jɔ", "ʲə": "jə",
    "e": "A", "o": "ɔ", "ɐ": "ə", "r": "ɹ", "x": "k", "ç": "k", "ɬ": "l",
}  # fmt: skip
_FROM_AMERICAN = _FROM_EITHER | {"o^ʊ": "O", "ɜːɹ": "ɜɹ", "ɜː": "ɜɹ", "ɪə": "iə", "ɚ": "əɹ", "a": "ɑ"}
_FROM_BRITISH = _FROM_EITHER | {
    "ə^ʊ": "Q", "e^ə": "ɛː", "iə": "ɪə", "i^ə": "ɪə", "ɚ": "ə", "æ": "a", "ᵻ": "ɪ", "ʔ": "t",
}  # fmt: skip
_LANGUAGE_SWITCH = re.compile(r"\([^)]*\)")

_log = logging.getLogger(__name__)


@lru_cache(maxsize=4096)
def guess(word: str, is_british: bool) -> str:
    """Returns espeak-ng's phonemes for a word, which are empty if it has no answer or cannot start."""
    parts = [word[start : start + _LONGEST_WORD] for start in range(0, len(word), _LONGEST_WORD)]
    try:
        ipa = " ".join(clause for part in parts for clause in espeak.ipa_by_clause(part, _TIE, is_british))
    except EngineError as error:
        _log.warning("Unknown words are spelled out: %s", error)
        return ""
    spellings, symbols = (_FROM_BRITISH, BRITISH_SYMBOLS) if is_british else (_FROM_AMERICAN, SYMBOLS)
    longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    phonemes = re.sub(longest_first, lambda match: spellings[match[0]], _LANGUAGE_SWITCH.sub("", ipa))
    # espeak-ng writes an r between vowels twice: as the end of one and the start of the other.
    return "".join(symbol for symbol in phonemes if symbol in symbols or symbol == " ").strip().replace("ɹɹ", "ɹ")
