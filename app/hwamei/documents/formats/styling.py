"""Tells which elements of a page its styles hide, strike out or set in a symbol font."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from hwamei.documents.formats.symbol_fonts import is_symbol_font

_HIDING = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all)", re.I)
_STRIKING = re.compile(r"(?<![\w-])text-decoration(?:-line)?\s*:[^;:]*line-through", re.I)
_FONT_FAMILY = re.compile(r"""(?<![\w-])font-family\s*:\s*["']?([^;,"']*)""", re.I)


@dataclass(frozen=True)
class Styling:
    """The selectors of a page's style sheets that hide text, and those that strike it out."""

    hiding: frozenset[str] = frozenset()
    striking: frozenset[str] = frozenset()

    @classmethod
    def of(cls, style_sheet: str) -> "Styling":
        if not style_sheet:
            return cls()
        return cls(
            _selectors(style_sheet, _HIDING, "display|visibility"),
            _selectors(style_sheet, _STRIKING, "text-decoration"),
        )

    def __or__(self, other: "Styling") -> "Styling":
        return Styling(self.hiding | other.hiding, self.striking | other.striking)

    def hides(self, node: LexborNode) -> bool:
        return node.attributes.get("hidden", "until-found") != "until-found" or _applies(node, _HIDING, self.hiding)

    def strikes(self, node: LexborNode) -> bool:
        return node.tag in ("del", "s", "strike") or _applies(node, _STRIKING, self.striking)


def symbol_font(node: LexborNode, inherited: str) -> str:
    """Returns the symbol font of an element's text, or nothing if its font is an ordinary one."""
    attributes = node.attributes
    family = _FONT_FAMILY.search(attributes.get("style") or "")
    font = (family[1] if family else attributes.get("face") or inherited).partition(",")[0].strip()
    return font if is_symbol_font(font) else ""


def _applies(node: LexborNode, declaration: re.Pattern[str], selectors: frozenset[str]) -> bool:
    attributes = node.attributes
    return declaration.search(attributes.get("style") or "") is not None or any(
        f".{name}" in selectors or f"{node.tag}.{name}" in selectors for name in (attributes.get("class") or "").split()
    )


def _selectors(style_sheet: str, declaration: re.Pattern[str], properties: str) -> frozenset[str]:
    """Returns the plain selectors, such as `.a` and `p.a`, with this declaration, unless another rule may undo it."""
    declared: set[str] = set()
    undone: set[str] = set()
    depth, selectors = 0, ""
    for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", style_sheet)):
        if brace == "{":
            depth, selectors = depth + 1, text.rpartition(";")[2]
        elif brace == "}":
            if not declaration.search(text):
                undone.update(re.findall(r"\.([\w-]+)", selectors) if re.search(properties, text) else ())
            elif depth == 1:
                declared.update(re.findall(r"(?:^|,)\s*+(\w*+\.[\w-]++)\s*+(?=,|$)", selectors))
            depth, selectors = max(depth - 1, 0), ""
    return frozenset(selector for selector in declared if selector.partition(".")[2] not in undone)
