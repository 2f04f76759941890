"""Works out a Word document's inherited style settings and the numbers of its lists."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from hwamei.documents.formats.paragraphs import list_numeral
from hwamei.text.spoken.chinese.numerals import cardinal

_LISTING_STYLE = re.compile(r"(?:toc|index) (?:[1-9]|heading)|table of figures", re.I)
_MAX_INHERITANCE = 20
_LATIN_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
}


class Styles:
    def __init__(self, part: Element) -> None:
        self._by_id = {style.get("styleId", ""): style for style in part.iter("style")}
        for style in self._by_id.values():
            # Word gives its own headings their level, whether or not the file does.
            if heading := re.fullmatch(r"(?:heading|标题|標題) ?([1-9])", value(style, "name").lower()):
                style.append(settings := Element("pPr"))
                settings.append(Element("outlineLvl", val=str(int(heading[1]) - 1)))
        self.of_listings = {key for key, style in self._by_id.items() if _LISTING_STYLE.fullmatch(value(style, "name"))}
        """The ids of the styles that Word gives to a table of contents and an index."""

    def settings(self, own: Element | None, style_tag: str) -> list[Element]:
        """Returns a paragraph's or run's own settings, then those of its styles, from the strongest to the weakest."""
        return [] if own is None else [own, *self.inherited(value(own, style_tag), own.tag)]

    def inherited(self, style_id: str, tag: str) -> list[Element]:
        found: list[Element] = []
        for _ in range(_MAX_INHERITANCE):
            if not style_id or (style := self._by_id.get(style_id)) is None:
                break
            found += style.findall(tag)
            style_id = value(style, "basedOn")
        return found


class Numbering:
    """Counts the paragraphs of each list, in the document's order."""

    def __init__(self, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get("numId", ""): each for each in part.iter("num")}
        self._schemes = {each.get("abstractNumId", ""): each for each in part.iter("abstractNum")}
        # Lists of one scheme share their count, unless one restarts it.
        self._counts: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, settings: Sequence[Element], style_id: str) -> str:
        """Counts a paragraph and returns its label, such as 2.1 or 第三章. Empty for a bullet, or outside a list."""
        list_id = first_value(settings, "numPr/numId")
        if (scheme := self._scheme(list_id)) is None:
            return ""
        overrides = {integer(each.get("ilvl", "")): each for each in self._lists[list_id].iter("lvlOverride")}
        levels = {integer(each.get("ilvl", "")): each for each in scheme.iter("lvl")}
        levels |= {depth: level for depth, each in overrides.items() for level in each.iter("lvl")}
        linked = (depth for depth, level in levels.items() if style_id and value(level, "pStyle") == style_id)
        depth = integer(stated) if (stated := first_value(settings, "numPr/ilvl")) else next(linked, 0)
        if depth not in levels:
            return ""

        counts = self._counts.setdefault(scheme, {})
        restart = value(overrides[depth], "startOverride") if depth in overrides else ""
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = integer(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else integer(value(levels[depth], "start"))
        self._begun.add((list_id, depth))
        for other, level in levels.items():
            if other < depth:
                counts.setdefault(other, integer(value(level, "start")))
            elif other > depth and value(level, "lvlRestart") != "0":
                counts.pop(other, None)
        return _label(levels, depth, counts)

    def _scheme(self, list_id: str) -> Element | None:
        scheme = self._own_scheme(list_id)
        if scheme is not None and (style_id := value(scheme, "numStyleLink")):
            return self._own_scheme(first_value(self._styles.inherited(style_id, "pPr"), "numPr/numId"))
        return scheme

    def _own_scheme(self, list_id: str) -> Element | None:
        return self._schemes.get(value(self._lists[list_id], "abstractNumId")) if list_id in self._lists else None


def value(parent: Element, path: str) -> str:
    element = parent.find(path)
    return "" if element is None else element.get("val", "")


def first_value(settings: Sequence[Element], path: str) -> str:
    return next(filter(None, (value(each, path) for each in settings)), "")


def is_on(settings: Sequence[Element], tag: str) -> bool:
    switches = (switch for each in settings for switch in each.findall(tag))
    return next((switch.get("val") not in ("0", "false", "off") for switch in switches), False)


def integer(text: str) -> int:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else 0


def _label(levels: dict[int, Element], depth: int, counts: dict[int, int]) -> str:
    def numeral(placeholder: re.Match[str]) -> str:
        meant = int(placeholder[1]) - 1
        if meant not in levels or meant not in counts:
            return ""
        is_all_digits = levels[depth].find("isLgl") is not None
        return _numeral(counts[meant], "decimal" if is_all_digits else value(levels[meant], "numFmt"))

    if value(levels[depth], "numFmt") == "bullet":
        return ""
    return re.sub("%([1-9])", numeral, value(levels[depth], "lvlText")[:100]).strip()


def _numeral(number: int, number_format: str) -> str:
    if 0 < number <= len(series := _SERIES.get(number_format, "")):
        return series[number - 1]
    if number_format.startswith(("chinese", "taiwanese", "japanese", "ideograph")):
        return cardinal(number, two="二")
    return "" if number_format == "none" else list_numeral(number, _LATIN_STYLES.get(number_format, "1"))
