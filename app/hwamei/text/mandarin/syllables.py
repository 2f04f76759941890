"""The spelling of pinyin syllables: `hang2`, with neutral tone 5 and ü as v."""

import re
import unicodedata

_TONE_MARKS = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
_INITIAL = re.compile(r"[zcs]h|[bpmfdtnlgkhjqxrzcs]|")
_WITHOUT_VOWEL = frozenset({"m", "n", "ng", "hm", "hng"})
_FINALS = frozenset({
    "a", "ai", "an", "ang", "ao", "e", "ê", "ei", "en", "eng", "er", "i", "ia", "ian", "iang", "iao", "ie", "in",
    "ing", "io", "iong", "iou", "o", "ong", "ou", "u", "ua", "uai", "uan", "uang", "uei", "uen", "ueng", "uo", "v",
    "van", "ve", "vn",
})  # fmt: skip
_GLIDE_SPELLINGS = (("yu", "v"), ("yi", "i"), ("y", "i"), ("wu", "u"), ("w", "u"))
_SHORTENED_FINALS = {"iu": "iou", "ui": "uei", "un": "uen", "uong": "ueng"}


def parse_syllable(written: str) -> str | None:
    """Puts `háng`, `Hang2` or `lü4` in the standard spelling. None if it is no syllable. No tone is neutral."""
    letters = unicodedata.normalize("NFKD", written).lower().replace("u:", "v").replace("u\u0308", "v")
    tones = [_TONE_MARKS.get(mark, mark) for mark in letters if mark in _TONE_MARKS]
    letters = "".join(letter for letter in letters if letter not in _TONE_MARKS).replace("e\u0302", "ê")
    if letters.endswith(tuple("012345")):
        letters, tones = letters[:-1], [*tones, letters[-1].replace("0", "5")]
    letters = re.sub(r"^([jqxy])v", r"\1u", re.sub(r"^([ln])ue$", r"\1ve", letters))
    if len(tones) > 1 or not (letters in _WITHOUT_VOWEL or letters == "r" or split(letters)[1] in _FINALS):
        return None
    return letters + (tones[0] if tones else "5")


def split(toneless: str) -> tuple[str, str]:
    """Splits a syllable into initial and final, undoing the spelling rules: `you` is ("", "iou")."""
    if toneless in _WITHOUT_VOWEL:
        return ("h", toneless[1:]) if toneless.startswith("h") else ("", toneless)
    for spelling, glide in _GLIDE_SPELLINGS:
        if toneless.startswith(spelling) and toneless not in ("y", "w"):
            final = glide + toneless.removeprefix(spelling)
            return "", _SHORTENED_FINALS.get(final, final)
    final = _INITIAL.sub("", toneless, count=1)
    initial = toneless.removesuffix(final)
    if initial in ("j", "q", "x") and final.startswith("u"):
        final = "v" + final[1:]
    return initial, _SHORTENED_FINALS.get(final, final)
