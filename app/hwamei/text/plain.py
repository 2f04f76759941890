"""Typed text without its silent marks and odd character forms, still knowing where each character was typed."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from hwamei.text.forced import Reading, parse_reading
from hwamei.text.markdown import HTML, INLINE_HTML, LINK_LABEL, SILENT, ends_link_text, unescape
from hwamei.text.markup import READING_TAG
from hwamei.text.scripts import LINE_BREAK, LINE_BREAKS, is_han, is_wide
from hwamei.text.units import Piece

_POWER = r"(?<=[0-9])(?:(?![²³](?![⁰¹²³⁴-⁹]))⁻?[⁰¹²³⁴-⁹]{1,3}|\*\*(?=[0-9]+(?![0-9*])))"
_SPECIAL = re.compile(
    rf"(?P<tag>{READING_TAG})|(?P<power>{_POWER})|(?P<silent>{SILENT})|(?P<html>{HTML})|(?P<entity>&#?\w{{2,8}};)"
    rf"|(?P<label>{LINK_LABEL})"
    rf"|(?P<hyphenation>(?<=[a-z])[-\xad‐][ \t]*(?:\r\n|[{LINE_BREAKS}])[ \t]*(?=[a-z]))"
    r"|(?P<thousands>(?<=[0-9])(?<![0-9]{4})(?:[\xa0\u2009\u202f](?=[0-9]{3})"
    r"| (?=(?:[0-9]{3} )?000))(?![0-9 ]*[0-9]{4}))"
    rf"|(?P<space>[{LINE_BREAKS}]|[^\S{LINE_BREAKS}]+)"
)
_KEEPS_HYPHEN = re.compile(r"\b(?:well|self|half|ill|all|non|long|short|high|low|twenty|thirty|[a-z]{3,5}ty)\Z", re.I)
_UNCHANGED = frozenset("，。！？；：（）…°²³½⅓⅔¼¾⅕⅛⅜⅝⅞©′″ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫ→№")
_REPLACED = {
    **dict.fromkeys("−‐‑‒", "-"),
    **dict.fromkeys("〜∼", "~"),
    **dict.fromkeys("ʼ´", "'"),
    **dict.fromkeys("™℠®\u200c\u200d\u2060\ufeff\xad", ""),
    **dict.fromkeys("ℹ〰〽㊗㊙Ⓜ", " "),
    **{
        "⁄": "/",
        "∕": "/",
        "∶": ":",
        "º": "°",
        "˚": "°",
        "⋯": "…",
        "―": "—",
        "─": "—",
        "・": "·",
        "‧": "·",
        "\u200b": "",
    },
}


@dataclass
class Plain:
    characters: list[str] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)
    forced: dict[int, tuple[int, Reading]] = field(default_factory=dict)
    """By the index at which each begins: where it ends, and the user's reading."""

    @functools.cached_property
    def text(self) -> str:
        return "".join(self.characters)

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.spans[start][0], self.spans[end - 1][1]

    def verbatim(self, start: int, end: int) -> Iterator[Piece]:
        """One piece for each stretch that was typed without a gap."""
        first = start
        for index in range(start + 1, end + 1):
            if index == end or not self._continues(index):
                yield Piece(*self.span(first, index), self.text[first:index])
                first = index

    def _continues(self, index: int) -> bool:
        (start, end), (next_start, next_end) = self.spans[index - 1 : index + 1]
        return end - start == 1 == next_end - next_start and end == next_start


def plain_text(text: str, start: int, end: int, offset: int = 0) -> Plain:
    """Cleans text[start:end]. `offset` is where `text` begins in the whole input."""
    builder = _Builder(offset)
    # The marks that begin a line are known by the indent before them.
    position = start
    while position > max(start - 40, 0) and text[position - 1] in " \t\u3000":
        position -= 1
    for found in _SPECIAL.finditer(text, position, end):
        builder.add_typed(text, position, found.start())
        position = found.end()
        if found["tag"]:
            builder.add_forced(found["written"], parse_reading(found["written"], found["reading"]), *found.span())
        elif found["entity"]:
            builder.add("".join(map(_plain_form, unescape(found[0]))), *found.span())
        elif found["label"]:
            builder.add_typed(
                text, found.start(), found.start() + 1 if ends_link_text(text, found.start()) else position
            )
        elif found["power"]:
            builder.add(
                "^" + "".join(map(_plain_form, unicodedata.normalize("NFKC", found[0].strip("*")))), *found.span()
            )
        elif found["thousands"]:
            builder.add(",", *found.span())
        elif found["hyphenation"]:
            if _KEEPS_HYPHEN.search(text, max(found.start() - 8, 0), found.start()):
                builder.add("-", *found.span())
        elif found["space"] or (found["html"] and not INLINE_HTML.match(found[0])):
            builder.add_space(*found.span(), is_line_break=LINE_BREAK.match(found[0]) is not None)
    builder.add_typed(text, position, end)
    return builder.plain


def plain_form(text: str) -> Plain:
    """For a respelling, which holds no markup."""
    builder = _Builder(0)
    builder.add_typed(text, 0, len(text))
    return builder.plain


class _Builder:
    def __init__(self, offset: int) -> None:
        self.plain = Plain()
        self._offset = offset
        self._space: tuple[int, int] | None = None
        self._space_is_line_break = False

    def add_typed(self, text: str, start: int, end: int) -> None:
        characters = self.plain.characters
        for index in range(start, end):
            character = text[index]
            if unicodedata.combining(character) and characters and not self._space:
                composed = unicodedata.normalize("NFC", characters[-1] + character)
                if len(composed) == 1:
                    characters[-1] = composed
                    self.plain.spans[-1] = (self.plain.spans[-1][0], self._offset + index + 1)
                    continue
            if character == "：" and text[index - 1 : index].isdigit() and text[index + 1 : index + 2].isdigit():
                character = ":"
            self.add(_plain_form(character), index, index + 1)

    def add_space(self, start: int, end: int, is_line_break: bool = False) -> None:
        """Spaces wait for the next character, so that runs of them count as one and none is left at either end."""
        self._space = self._space or (self._offset + start, self._offset + end)
        self._space_is_line_break |= is_line_break

    def add(self, characters: str, start: int, end: int) -> None:
        for character in characters:
            if character == " ":
                self.add_space(start, end)
                continue
            self._settle_space(character)
            self.plain.characters.append(character)
            self.plain.spans.append((self._offset + start, self._offset + end))

    def add_forced(self, written: str, reading: Reading, start: int, end: int) -> None:
        """The written form stays in the text, as context for the numbers around it."""
        context = plain_form(written).text or "·"
        self._settle_space(context[0])
        first = len(self.plain.characters)
        self.add(context, start, end)
        self.plain.forced[first] = (len(self.plain.characters), reading)

    def _settle_space(self, following: str) -> None:
        if self._space and self.plain.characters:
            last = self.plain.characters[-1]
            is_wrap = self._space_is_line_break and is_wide(last) and is_wide(following)
            pads_number = (is_han(last) and following.isdigit()) or (last.isdigit() and is_han(following))
            if not (is_wrap or pads_number or following in "，。！？；：、"):
                self.plain.characters.append(" ")
                self.plain.spans.append(self._space)
        self._space, self._space_is_line_break = None, False


@functools.lru_cache(maxsize=8192)
def _plain_form(character: str) -> str:
    if " " <= character <= "~" or character in _UNCHANGED:
        return character
    if character in _REPLACED:
        return _REPLACED[character]
    category = unicodedata.category(character)
    if category == "Cf" or "VARIATION SELECTOR" in unicodedata.name(character, "") or category == "Me":
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(character))
    normal = unicodedata.normalize("NFKC", character)
    if category == "No" and (value := unicodedata.numeric(character, 0.5)).is_integer() and not is_han(normal[0]):
        # A circled number labels an item, while a raised or lowered one belongs to what stands before it.
        return f" {int(value)}, " if character >= "①" else f" {int(value)} "
    if category[0] in "CZ":
        # A character that is newer than this Python's tables may be Chinese.
        return character if is_han(character) else " "
    if category in ("So", "Sk") and (normal == character or character >= "\U0001f000" or normal[0] == " "):
        return " "
    return normal.replace("⁄", "/")
