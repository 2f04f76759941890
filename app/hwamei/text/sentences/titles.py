"""The lines that head a chapter, a section or a volume in plain text. Each pattern is for one whole line."""

import re

_GAP = r"[ \t\u3000\xa0]"
_NUMERALS = "0-9０-９零〇○一二两兩三四五六七八九十廿卅百千万萬壹贰貳叁參肆伍陆陸柒捌玖拾佰仟IVXL"
_NUMBER = rf"{_GAP}?[{_NUMERALS}]{{1,9}}{_GAP}?"
# A name that is set apart may hold anything but a full stop. One that runs on must not be prose: 第二回合开始了
_NAME = (
    rf"(?:(?:{_GAP}|[】\]》」：:、.．·—（(《【-])[^\r\n。]{{0,50}}"
    r"|(?![的中里裡是合课課头頭])[^\r\n。，,！？；：…]{0,30})"
)
_OPENING = rf"(?:[【\[《「]|[☆★◆●]、?{_GAP}?)?"
_VOLUME = rf"(?:第{_NUMBER}[卷部集篇册冊]|卷{_NUMBER})"
_SHELF = rf"(?:正文卷?|VIP[卷章节]{{0,2}}|{_VOLUME}[^\r\n。，第]{{0,24}})[】\]]?{_GAP}{{0,4}}"
_BEFORE_CHAPTER = rf"{_OPENING}(?:{_SHELF}){{0,2}}{_OPENING}"
_ENGLISH_NUMBER = (
    r" {1,3}(?:[0-9]{1,4}|[IVXLC]{1,8}|(?i:(?:the )?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|twent|thir|fort|fif|first|second|ninth|twelfth|last)[a-z]{0,6}(?:[- ](?:hundred|one|two|three|four|five|six"
    r"|seven|eight|nine)){0,3}|[a-z]{5,7}-[a-z]{5,7}))"
)
_ENGLISH_NAME = r"(?:[.:]?|(?: ?: | [—–-]{1,2} |(?: ?[.:—–-]{1,2} ?| )[^a-z\s,]).{0,80})"

CHAPTER = rf"{_BEFORE_CHAPTER}第{_NUMBER}[章回]{_NAME}|(?:Chapter|CHAPTER){_ENGLISH_NUMBER}{_ENGLISH_NAME}"
SECTION = rf"{_BEFORE_CHAPTER}第{_NUMBER}[节節话話幕]{_NAME}"
VOLUME = rf"{_OPENING}{_VOLUME}(?=\W|\Z){_NAME}|(?:Part|PART|Book|BOOK|Volume|VOLUME){_ENGLISH_NUMBER}{_ENGLISH_NAME}"
UNNUMBERED = (
    rf"{_OPENING}(?:正文{_GAP})?(?:序章|序言|楔子|引子|尾声|尾聲|终章|終章|后记|後記|番外篇?(?:{_NUMBER})?)(?=\W"
    rf"|\Z){_NAME}|(?:Prologue|PROLOGUE|Epilogue|EPILOGUE)(?:[.:]| ?[:—–-] [^a-z\s].{{0,60}})?"
)
BEGINNING = r"[第【\[《「☆★◆●正卷序楔引尾终終后後番]|C[Hh]|P[AaRr]|B[Oo]|V[IOo]|E[Pp]"
"""Of all those. Looking at this first spares most lines the patterns, which are slow to compile and to try."""


def is_title(line: str) -> bool:
    line = line.strip()
    return bool(re.match(BEGINNING, line) and re.fullmatch(f"{CHAPTER}|{SECTION}|{VOLUME}|{UNNUMBERED}", line))
