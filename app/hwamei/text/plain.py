"""Typed text without its silent marks and odd character forms, still knowing where each character was typed."""

import functools
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field

from hwamei.text.citations import CITATION, CITATION_SIGN, is_citation
from hwamei.text.digits import CIRCLES, GROUPED, is_one_number, is_zero
from hwamei.text.emphasis import Emphasis
from hwamei.text.forced import Reading, reading_of_tag
from hwamei.text.glosses import GLOSS, TONE_MARKED, glossed
from hwamei.text.markdown import CODE_SPAN, HTML, INLINE_HTML, LINK_LABEL, SILENT, STRUCK, ends_link_text, unescape
from hwamei.text.markup import TAG, after_tags
from hwamei.text.references import REFERENCE, is_reference
from hwamei.text.scripts import LINE_BREAK, LINE_BREAKS, SPACE, is_han, is_wide
from hwamei.text.spoken.formulas.finding import TEX, is_tex
from hwamei.text.spoken.rule import compiled
from hwamei.text.spoken.shared import LONG_ADDRESS, TICKS
from hwamei.text.spoken.units import is_yuan
from hwamei.text.units import Omission, Piece

_RAISED = r"⁻?[⁰¹²³⁴-⁹ⁿ]{1,3}+(?![⁺⁻])"
_POWER = rf"(?<=[0-9A-Za-z)])(?![²³](?![⁰¹²³⁴-⁹])){_RAISED}|(?<=[0-9])\*\*(?=[0-9]+(?![0-9*]))"
_SPECIAL = re.compile(
    rf"(?P<power>{_POWER})|(?P<index>(?<=[a-z])[₀-₉ₙ]{{1,3}})"
    r"|(?P<raised>[⁰¹²³⁴-⁹]{2,3}(?=[A-Z])|[²³⁴][⁺⁻])"
    r"|(?P<masked>(?<=[0-9]{2})\*{3,12}(?=[0-9]{2}))"
    rf"|(?P<struck>{STRUCK})|(?P<cell>(?<=\|) *+[✅❌](?=\ufe0f? *\|))"
    rf"|(?P<silent>{SILENT})|(?P<html>{HTML})|(?P<entity>&#?\w{{2,8}};)|(?P<label>{LINK_LABEL})"
    rf"|(?P<hyphenation>(?<=[a-z])[-\xad‐][ \t]*(?:\r\n|[{LINE_BREAKS}])[ \t]*(?=[a-z]))"
    rf"|(?P<space>[{LINE_BREAKS}]|{SPACE}+)"
)
_REWRITTEN: dict[str, Callable[[str], str]] = {
    "entity": unescape,
    "power": lambda typed: "^" + unicodedata.normalize("NFKC", typed.strip("*")),
    "index": lambda typed: f"_{{{unicodedata.normalize('NFKC', typed)}}}",
    "raised": lambda typed: " " + unicodedata.normalize("NFKC", typed),  # An isotope's mass or an ion's charge.
    "yuan": lambda _: "CNY",
    "cell": lambda typed: " ✓" if "✅" in typed else " ✗",  # Elsewhere these are emoji, which only decorate.
}
_INSIDE_WORD = re.compile("[A-Za-z]{2}|[0-9]{2}")
_KEEPS_HYPHEN = re.compile(r"\b(?:well|self|half|ill|all|non|long|short|high|low|twenty|thirty|[a-z]{3,5}ty)\Z", re.I)
_UNCHANGED = frozenset("，。！？；：（）…°²³½⅓⅔¼¾⅕⅛⅜⅝⅞©′″△○ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫ→№").union(TICKS)
_REPLACED = {
    **dict.fromkeys("−‐‑‒", "-"),
    **dict.fromkeys("〜∼", "~"),
    **dict.fromkeys("ʼ´", "'"),
    **dict.fromkeys("™℠®", ""),
    **dict.fromkeys("ℹ〰〽㊗㊙Ⓜ", " "),
    **dict(zip("⁄∕∶º˚⋯―─・‧", "//:°°…——··", strict=True)),
}


@dataclass
class Plain:
    """Cleaned text, with the typed offsets of each character."""

    characters: list[str] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)
    forced: dict[int, tuple[int, Reading]] = field(default_factory=dict)
    """By the index at which each begins: where it ends, and the user's reading."""
    formulas: dict[int, int] = field(default_factory=dict)
    """Where each span of TeX begins and ends."""
    omissions: set[Omission] = field(default_factory=set)

    @property
    def prose(self) -> str:
        """The text without its formulas, whose letters belong to no language."""
        edges = [0, *(edge for formula in self.formulas.items() for edge in formula), len(self.text)]
        return " ".join(self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))

    @functools.cached_property
    def text(self) -> str:
        return "".join(self.characters)

    def formula_end(self, index: int) -> int | None:
        """Returns the end of the TeX that `index` lies in."""
        return next((end for start, end in self.formulas.items() if start <= index < end), None)

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.spans[start][0], self.spans[end - 1][1]

    def verbatim(self, start: int, end: int) -> Iterator[Piece]:
        """Yields the text as it stands, in one piece for each span that was typed without a gap."""
        first = start
        for index in range(start + 1, end + 1):
            if index == end or not self._continues(index):
                yield Piece(*self.span(first, index), self.text[first:index])
                first = index

    def _continues(self, index: int) -> bool:
        (start, end), (next_start, next_end) = self.spans[index - 1 : index + 1]
        return end - start == 1 == next_end - next_start and end == next_start


def plain_text(
    text: str, start: int, end: int, offset: int = 0, emphases: Sequence[Emphasis] = (), *, citations: bool = False
) -> Plain:
    """Cleans text[start:end], and keeps its citations only if asked. `offset` is where `text` begins in the input."""
    builder = _Builder(offset, {index for each in emphases for index in each.marks})
    omissions = builder.plain.omissions
    # The marks that begin a line are known by the indent before them.
    position = start
    while position > max(start - 40, 0) and text[position - 1] in " \t\u3000":
        position -= 1
    for kind, found in _special(text, position, end):
        builder.add_typed(text, position, found.start())
        position = found.end()
        if kind == "tag" and found["written"]:
            builder.add_forced(unescape(found["written"]), reading_of_tag(found), *found.span())
        elif kind == "tag":
            beyond = after_tags(text, position)
            # A direction cannot change inside an English word or a number, so there it parts two.
            if _INSIDE_WORD.fullmatch(text[found.start() - 1 : found.start()] + text[beyond : beyond + 1]):
                builder.add_space(*found.span())
        elif kind == "tex":
            builder.add_formula(text, *found.span())
        elif kind == "masked" or (kind == "citation" and citations):
            builder.add_typed(text, *found.span())
        elif kind == "code":
            builder.add_typed(text, *found.span("code"))
        elif kind == "gloss" and (gloss := glossed(found)):
            builder.read_last_as(*gloss)
        elif kind == "struck":
            omissions.add("struck")
        elif kind in _REWRITTEN:
            builder.add("".join(map(_plain_form, _REWRITTEN[kind](found[0]))), *found.span())
        elif kind == "label":
            kept_until = found.start() + 1 if ends_link_text(text, found.start()) else position
            builder.add_typed(text, found.start(), kept_until)
        elif kind == "grouped":
            separator = "" if "." in found[0] else ","
            for index, character in enumerate(found[0], found.start()):
                builder.add(separator if character.isspace() else character, index, index + 1)
        elif kind == "hyphenation":
            if _KEEPS_HYPHEN.search(text, max(found.start() - 8, 0), found.start()):
                builder.add("-", *found.span())
        elif kind == "citation":
            omissions.add("citation")
            builder.drop_space()
            if text[position : position + 1].isascii() and text[position : position + 1].isalnum():
                builder.add_space(*found.span())
        elif kind == "space" or (kind == "html" and not INLINE_HTML.match(found[0])):
            builder.add_space(*found.span(), is_line_break=LINE_BREAK.match(found[0]) is not None)
    builder.add_typed(text, position, end)
    if "/" in builder.plain.text and compiled(LONG_ADDRESS).search(builder.plain.text):
        omissions.add("address")
    return builder.plain


def _special(text: str, position: int, end: int) -> Iterator[tuple[str, re.Match[str]]]:
    """Each span that is not taken as it was typed, with its kind."""
    doubtful = sorted(
        (
            (found.start(), kind, found)
            for kind, sign, pattern, is_meant in _DOUBTFUL
            if sign.search(text, position, end)
            for found in re.compile(pattern).finditer(text, position, end)
            if is_meant(found)
        ),
        key=lambda item: item[0],
    )
    for start, kind, candidate in [*doubtful, (end, "", None)]:
        while (found := _SPECIAL.search(text, position, end)) and found.start() < start:
            yield found.lastgroup or "", found
            position = found.end()
        if candidate and start >= position:
            yield kind, candidate
            position = candidate.end()


# Shapes that only their surroundings confirm. Most sentences lack the sign, and never compile the pattern.
_DOUBTFUL: tuple[tuple[str, re.Pattern[str], str, Callable[[re.Match[str]], bool]], ...] = (
    ("tag", re.compile(r"\[\[|【【|<"), TAG.pattern, bool),
    ("tex", re.compile(r"[$\\]"), TEX, lambda found: is_tex(found[0])),
    ("code", re.compile("`"), CODE_SPAN, lambda found: re.search(r"&#?\w+;|~~", found[0]) is not None),
    ("citation", re.compile(r"[\[［【〔¹²³⁴-⁹①-⑳]"), REFERENCE, is_reference),
    ("citation", CITATION_SIGN, CITATION, is_citation),
    ("gloss", re.compile(f"[{TONE_MARKED}]"), GLOSS, lambda found: glossed(found) is not None),
    ("yuan", re.compile("[¥￥]"), r"(?<![A-Za-z])[¥￥](?= ?[0-9])|(?<=[0-9])[¥￥]", is_yuan),
    ("grouped", re.compile(r"[0-9]\s[0-9]"), GROUPED, is_one_number),
)


def plain_form(text: str) -> Plain:
    """Cleans a text that holds no markup, such as a respelling."""
    builder = _Builder(0)
    builder.add_typed(text, 0, len(text))
    return builder.plain


class _Builder:
    def __init__(self, offset: int, silent_offsets: Collection[int] = ()) -> None:
        self._silent_offsets = silent_offsets
        self.plain = Plain()
        self._offset = offset
        self._space: tuple[int, int] | None = None
        self._space_is_line_break = False

    def add_typed(self, text: str, start: int, end: int) -> None:
        characters = self.plain.characters
        for index in range(start, end):
            character = text[index]
            if self._offset + index in self._silent_offsets:
                continue
            if unicodedata.combining(character) and characters and not self._space:
                composed = unicodedata.normalize("NFC", characters[-1] + character)
                if len(composed) == 1:
                    characters[-1] = composed
                    self.plain.spans[-1] = (self.plain.spans[-1][0], self._offset + index + 1)
                    continue
            if character == "：" and text[index - 1 : index].isdigit() and text[index + 1 : index + 2].isdigit():
                character = ":"
            elif character in CIRCLES and is_zero(text, index):
                character = "〇"
            self.add(_plain_form(character), index, index + 1)

    def add_space(self, start: int, end: int, is_line_break: bool = False) -> None:
        """Spaces wait for the next character, so that runs of them count as one and none is left at either end."""
        self._space = self._space or (self._offset + start, self._offset + end)
        self._space_is_line_break |= is_line_break

    def drop_space(self) -> None:
        self._space, self._space_is_line_break = None, False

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

    def read_last_as(self, distance: int, pinyin: tuple[str, ...]) -> None:
        """Gives a reading to the characters that begin `distance` from the end, unless the user gave them one."""
        characters, forced = self.plain.characters, self.plain.forced
        first = len(characters) - distance
        if first >= max((end for end, _ in forced.values()), default=0):
            forced[first] = (first + len(pinyin), Reading("".join(characters[first : first + len(pinyin)]), pinyin))

    def add_formula(self, text: str, start: int, end: int) -> None:
        self._settle_space(text[start])
        first = len(self.plain.characters)
        self._silent_offsets = {each for each in self._silent_offsets if each >= self._offset + end}
        self.add_typed(text, start, end)
        self.plain.formulas[first] = len(self.plain.characters)

    def _settle_space(self, following: str) -> None:
        if self._space and self.plain.characters:
            last = self.plain.characters[-1]
            is_wrap = self._space_is_line_break and is_wide(last) and is_wide(following)
            pads_number = (is_han(last) and following.isdigit()) or (last.isdigit() and is_han(following))
            if not (is_wrap or pads_number or following in "，。！？；：、"):
                self.plain.characters.append(" ")
                self.plain.spans.append(self._space)
        self.drop_space()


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
