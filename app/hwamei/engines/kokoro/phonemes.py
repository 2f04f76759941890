"""A sentence in the symbols that Kokoro v1.0 was trained on, which are those of misaki, its makers' front end."""

from functools import cache

from hwamei.text.mandarin.syllables import split
from hwamei.text.units import Sentence, Word

_INITIALS = {
    "": "", "b": "p", "p": "pʰ", "m": "m", "f": "f", "d": "t", "t": "tʰ", "n": "n", "l": "l",
    "g": "k", "k": "kʰ", "h": "x", "j": "ʨ", "q": "ʨʰ", "x": "ɕ",
    "zh": "ꭧ", "ch": "ꭧʰ", "sh": "ʂ", "r": "ɻ", "z": "ʦ", "c": "ʦʰ", "s": "s",
}  # fmt: skip
# The tone's arrow takes the place of the underscore.
_FINALS = {
    "a": "a_", "ai": "ai_", "an": "a_n", "ang": "a_ŋ", "ao": "au_", "o": "wo_", "ong": "ʊ_ŋ", "ou": "ou_",
    "e": "ɤ_", "ê": "ɛ_", "ei": "ei_", "en": "ə_n", "eng": "ə_ŋ", "er": "ɚ_",
    "i": "i_", "ia": "ja_", "ian": "jɛ_n", "iang": "ja_ŋ", "iao": "jau_", "ie": "je_", "in": "i_n", "ing": "i_ŋ",
    "io": "jwo_", "iong": "jʊ_ŋ", "iou": "jou_",
    "u": "u_", "ua": "wa_", "uai": "wai_", "uan": "wa_n", "uang": "wa_ŋ", "uei": "wei_", "uen": "wə_n",
    "ueng": "wə_ŋ", "uo": "wo_", "v": "y_", "van": "ɥɛ_n", "ve": "ɥe_", "vn": "y_n",
    "m": "m_", "n": "n_", "ng": "ŋ_",
}  # fmt: skip
_WHOLE_SYLLABLES = {"o": "ɔ_", "yo": "jɔ_", "r": "ɚ_", "hm": "hm_", "hng": "hŋ_"}
_INITIALS_BEFORE_APICAL_I = frozenset({"z", "c", "s", "zh", "ch", "sh", "r"})
_TONES = {"1": "→", "2": "↗", "3": "↓", "4": "↘", "5": ""}

_MARKS = {
    mark: symbol
    for symbol, marks in {
        ",": ",，、､﹐﹑", ".": ".。．｡﹒", "!": "!！﹗‼", "?": "?？﹖⁇⁈⁉", ":": ":：﹕", ";": ";；﹔",
        "—": "—–―─-", "…": "…⋯‥", "(": "(（[［{｛〔", ")": ")）]］}｝〕", "“": "“«《「『【〈", "”": "”»》」』】〉",
    }.items()
    for mark in marks
}  # fmt: skip
_OPENING = ("(", "“")
_ENGLISH_SYMBOLS = str.maketrans({"ɾ": "T", "ʔ": "t"})


def phonemize(sentence: Sentence) -> list[tuple[str, Word | None]]:
    """Kokoro's symbols by word, with None for the spaces between. Other scripts and silent marks are left out."""
    result: list[tuple[str, Word | None]] = []
    previous = ""
    in_quotes = False
    for word in sentence.words:
        symbols = _symbols(word)
        if word.spoken in ('"', "＂"):
            in_quotes = not in_quotes and word is not sentence.words[-1]
            symbols = "“" if in_quotes else "”"
        if not symbols:
            continue
        clings_to_previous = word.kind == "mark" and symbols not in _OPENING
        if previous and previous not in _OPENING and not clings_to_previous:
            result.append((" ", None))
        result.append((symbols, word))
        previous = symbols
    return result


def _symbols(word: Word) -> str:
    if word.kind == "zh":
        return "".join(map(syllable_symbols, word.sounded_pinyin))
    if word.kind == "en":
        return word.phonemes.translate(_ENGLISH_SYMBOLS)
    return _MARKS.get(word.spoken, "") if word.kind == "mark" else ""


@cache
def syllable_symbols(syllable: str) -> str:
    """The symbols of one syllable such as `hang2`."""
    toneless, tone = syllable[:-1], _TONES[syllable[-1]]
    if toneless in _WHOLE_SYLLABLES:
        return _WHOLE_SYLLABLES[toneless].replace("_", tone)
    initial, final = split(toneless)
    rhyme = "ɨ_" if final == "i" and initial in _INITIALS_BEFORE_APICAL_I else _FINALS[final]
    return _INITIALS[initial] + rhyme.replace("_", tone)
