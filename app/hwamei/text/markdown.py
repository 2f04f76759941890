"""Matches the Markdown marks that are not spoken. Each is told by its own shape, so none needs the whole file."""

import html
import re

from hwamei.text.emphasis import find_emphasis
from hwamei.text.markup import without_markup
from hwamei.text.scripts import HAN, LINE_BREAKS, joined_lines

BULLETS = "•‣⁃◦▪▫●○■□◆◇►▶"
_LINE_START = rf"(?<![^{LINE_BREAKS}\ufeff])"
_HTML_NAMES = (
    "a|b|i|u|s|p|br|hr|em|strong|span|div|sub|sup|small|big|mark|del|ins|kbd|code|pre|center|font|img|ul|ol|li"
    "|h[1-6]|table|thead|tbody|tr|td|th|details|summary|blockquote"
)
_IN_TILDES = r"~~(?![\s~])[^~\n]{1,300}+(?<!\s)~~(?!~)"
# Tildes that follow a word are a tone of voice unless they hold a number.
# Those around a whole line are an ornament.
STRUCK = (
    rf"(?:(?<=[ \t])|(?<![0-9~])(?=~~[$¥￥£€]?[0-9])){_IN_TILDES}"
    rf"|{_LINE_START}{_IN_TILDES}(?=[ \t]*+\S)|<(?:del|strike)>[^<>\n]{{0,300}}</(?:del|strike)>"
)

LINK_TARGET = (
    r"\]\((?=[^\s()]{0,200}[/.#:])[^\s()]++(?:\([^\s()]{0,200}\)[^\s()]{0,200}+)?(?: \"[^\"\n]{0,200}\")?\)"
    r"|\]\([a-z][\w-]{0,40}\)"
)
HTML = rf"<!--(?s:.{{0,2000}}?)-->|</?(?i:{_HTML_NAMES})(?:\s+[\w-]{{1,30}}=[^<>]{{0,1000}})? ?/?>"
HEADING_MARK = r"#{1,6}(?=[ \t\u3000])|#{2,6}"
ITEM_MARK = rf"[-*+–][ \t]{{1,8}}(?:\[[ xX]\][ \t])?|[{BULLETS}]"
FENCE = rf"(?:```+|~~~+)[\w+#-]{{0,20}}(?=[ \t]*+(?![^{LINE_BREAKS}]))"

SILENT_WHOLE = "|".join(
    [
        r"!\[[^\[\]]{0,300}\]\((?:[^()\n]++|\([^()\n]{0,200}\))*+\)",  # An image.
        r"!\[\[[^\[\]|\n]{1,200}\.(?i:png|jpe?g|gif|svg|webp|bmp|pdf)(?:\|[^\[\]\n]{0,100})?\]\]",  # And in a wiki.
        r"\[![A-Za-z]{2,20}\][+-]?",  # The kind of a callout.
        STRUCK,
        # A link's definition.
        rf"{_LINE_START}\[[^\[\]\n]{{1,100}}\]: +<?(?:https?://|mailto:|\.{{0,2}}/|#)\S{{1,2000}}+"
        rf"""(?: +["'(][^\n]{{0,200}}["')])?(?=[ \t]*+(?![^{LINE_BREAKS}]))""",
    ]
)
LINK_LABEL = r"\]\[(?:[0-9]{1,3}|[a-z][a-z0-9_-]{2,40})?\]"
"""Only where `ends_link_text` agrees."""
_ESCAPED = r"[\\`*_{}\[\]()#+.!|<>~$-]"
_ENTITY = r"&#?\w{1,10};"
CODE_SPAN = r"`++(?P<code>[^`]{1,500}+)`+"
_NEVER_SHOWN = "|".join(
    [
        SILENT_WHOLE,
        rf"{_LINE_START}[ \t\u3000]{{0,40}}(?:>[ \t]?){{0,8}}(?:{HEADING_MARK}|{ITEM_MARK}|{FENCE}|(?<=>)|(?<=> ))",
        r"!?\[(?=[^\[\]]{0,300}\]\(|!\[)",
        LINK_TARGET,
        r"\[\^[\w-]{1,20}\]:?",
        r"\x1b\[[0-9;]{0,20}[A-Za-z]",  # Terminal colours, in text that is piped in.
    ]
)
SILENT = rf"{_NEVER_SHOWN}|\\(?={_ESCAPED})|<(?=https?://[^\s<>]{{1,500}}>)|\*{{2,}}|_{{2,}}|~{{2,}}|`+|={{3,}}|#{{2,}}"
INLINE_HTML = re.compile(r"<!|</?(?:a|b|i|u|s|em|strong|span|su[bp]|small|big|mark|del|ins|kbd|code|font)\b", re.I)

# Brackets that follow a name are its indices: row[key][0].
_LINK_TEXT = r"(?<![A-Za-z0-9_\])])\[(?=[^\[\]]{0,300}[^\W\d_])[^\[\]]{2,300}"
_ENDS_LINK_TEXT = re.compile(rf"{_LINK_TEXT}\Z")
_SHOWN_OTHERWISE = (
    rf"(?P<html>{HTML})|{_NEVER_SHOWN}|{CODE_SPAN}|\\(?P<escaped>{_ESCAPED})|(?P<entity>{_ENTITY})"
    rf"|<(?P<address>https?://[^\s<>]{{1,500}})>|(?P<link>{_LINK_TEXT}){LINK_LABEL}"
    r"|\[\[(?P<page>[^\[\]|\n]{1,200})\]\]"
    # Emphasis clings to a word on one side only, unlike the marks in 2*3, a * b and snake_case.
    r"|(?<![A-Za-z0-9*_)])(?:\*{1,3}+|_{1,3}+)(?=[^\s*_])|(?<=[^\s*_])(?:\*{1,3}+|_{1,3}+)(?![A-Za-z0-9*_(])"
    rf"|(?<=[A-Za-z{HAN}])\*\*|\*\*(?=[A-Za-z])|~~(?!~)(?<!~~~)|`+|[ \t]#+[ \t]*\Z|{_LINE_START}[=*_-]{{3,}}[ \t]*$"
    rf"|{_LINE_START}\|(?P<row>.*?)\|?[ \t]*$"
)

_INDENT = re.compile(rf"{_LINE_START}[ \t\u3000>]*\Z")


def unescape(text: str) -> str:
    """Replaces whole HTML entities. html.unescape alone would also turn R&copy or &para into symbols."""
    return re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def ends_link_text(text: str, index: int) -> bool:
    return _ENDS_LINK_TEXT.search(text, max(index - 301, 0), index) is not None


def shown_text(typed: str) -> str:
    """Returns text as a subtitle or a title shows it: on one line, with neither Markdown nor Hwamei's own markup."""
    text = without_markup(re.sub(f"{CODE_SPAN}|{SILENT_WHOLE}", lambda found: found[0] if found["code"] else "", typed))
    marks = {index for each in find_emphasis(text, 0, len(text))[0] for index in each.marks}
    return joined_lines(_without_marks("".join(c for index, c in enumerate(text) if index not in marks)).splitlines())


def _without_marks(text: str) -> str:
    def shown(found: re.Match[str]) -> str:
        if found["html"]:
            return "" if INLINE_HTML.match(found[0]) else " "
        if found["link"]:
            return _without_marks(found["link"][1:])
        if found["row"]:
            return _without_marks(re.sub(r"(?<!\\)\|", " ", found["row"]))
        return found["code"] or found["escaped"] or unescape(found["entity"] or found["address"] or found["page"] or "")

    return re.sub(_SHOWN_OTHERWISE, shown, text, flags=re.M)


def starts_line(text: str, index: int) -> bool:
    return _INDENT.search(text, max(index - 40, 0), index) is not None
