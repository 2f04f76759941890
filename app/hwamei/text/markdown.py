"""The parts of Markdown that a reader does not say. Each is told by its own shape, so none needs the whole file."""

import html
import re

from hwamei.text.scripts import LINE_BREAKS

BULLETS = "•‣⁃◦▪▫●○■□◆◇►▶"
_LINE_START = rf"(?<![^{LINE_BREAKS}\ufeff])"
_HTML_NAMES = (
    "a|b|i|u|s|p|br|hr|em|strong|span|div|sub|sup|small|big|mark|del|ins|kbd|code|pre|center|font|img|ul|ol|li"
    "|h[1-6]|table|thead|tbody|tr|td|th|details|summary|blockquote"
)

LINK_TARGET = (
    r"\]\((?=[^\s()]{0,200}[/.#:])[^\s()]++(?:\([^\s()]{0,200}\)[^\s()]{0,200}+)?(?: \"[^\"\n]{0,200}\")?\)"
    r"|\]\([a-z][\w-]{0,40}\)"
)
HTML = rf"<!--(?s:.{{0,2000}}?)-->|</?(?i:{_HTML_NAMES})(?:\s+[\w-]{{1,30}}=[^<>]{{0,1000}})? ?/?>"
HEADING_MARK = r"#{1,6}(?=[ \t\u3000])|#{2,6}"
ITEM_MARK = rf"[-*+–][ \t]{{1,8}}(?:\[[ xX]\][ \t])?|[{BULLETS}]"
FENCE = rf"(?:```+|~~~+)[\w+#-]{{0,20}}(?=[ \t]*+(?![^{LINE_BREAKS}]))"

SILENT = "|".join(
    [
        rf"{_LINE_START}[ \t\u3000]{{0,40}}(?:>[ \t]?){{0,8}}(?:{HEADING_MARK}|{ITEM_MARK}|{FENCE}|(?<=>)|(?<=> ))",
        r"!?\[(?=[^\[\]]{0,300}\]\()",
        LINK_TARGET,
        r"\[\^\w{1,20}\]:?",
        r"\x1b\[[0-9;]{0,20}[A-Za-z]",  # Terminal colours, in text that is piped in.
        r"\\(?=[\\`*_{}\[\]()#+.!|<>~$-])",
        r"<(?=https?://[^\s<>]{1,500}>)",
        r"\*{2,}|_{2,}|~{2,}|`+|={3,}|#{2,}",
    ]
)

_INDENT = re.compile(rf"{_LINE_START}[ \t\u3000>]*\Z")


def unescape(text: str) -> str:
    """Only whole entities: html.unescape alone would also turn R&copy or &para into symbols."""
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def starts_line(text: str, index: int) -> bool:
    return _INDENT.search(text, max(index - 40, 0), index) is not None
