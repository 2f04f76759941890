"""Translates text in the Symbol and Wingdings fonts, which show µ for m and − for -, into Unicode."""

import re

# From code 0x20 and from 0xA0. The pieces of tall brackets are spaces.
_SYMBOL_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_ αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
_SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑           ⟩∫∫           "
_WINGDINGS = dict(zip(b" JKLlnoquv\x9f\xa7\xa8\xab\xd8", " ☺😐☹●■☐☐◆◆•▪☐★►", strict=True))
_WINGDINGS |= dict(zip(b"\xdf\xe0\xe1\xe2\xe7\xe8\xf0\xfb\xfc\xfd\xfe", "←→↑↓←→→✗✓☒☑", strict=True))
_FONTS = {
    "symbol": dict(enumerate(_SYMBOL_LOW, 0x20)) | dict(enumerate(_SYMBOL_HIGH, 0xA0)),
    "wingdings": _WINGDINGS,
}
# Windows also keeps each character of a symbol font in the private use area, this far above its code.
_PRIVATE_OFFSET = 0xF000
_FONT_NAME = re.compile(r"(?:[A-Z]{6}\+)?(symbol|wingdings)(?: ?MT|-Regular)?", re.I)

PRIVATE_CHARACTER = re.compile("[\uf020-\uf0ff]")


def is_symbol_font(font: str) -> bool:
    return _FONT_NAME.fullmatch(font) is not None


def as_unicode(text: str, font: str) -> str:
    """Returns what `text` shows in `font`. A picture that has no translation becomes a `PRIVATE_CHARACTER`."""
    if not (name := _FONT_NAME.fullmatch(font)):
        return text
    shown = _FONTS[name[1].lower()]

    def translated(found: re.Match[str]) -> str:
        code = ord(found[0]) % _PRIVATE_OFFSET
        return shown.get(code, chr(_PRIVATE_OFFSET + code))

    return re.sub("[!-~\xa1-\xff\uf020-\uf0ff]", translated, text)
