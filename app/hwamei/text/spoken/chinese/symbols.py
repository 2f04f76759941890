"""Symbols, and the few Latin abbreviations with a reading of their own, in Chinese."""

from hwamei.text.spoken.chinese.amounts import unit_name
from hwamei.text.spoken.chinese.numerals import cardinal
from hwamei.text.spoken.rule import Match, any_of, follows, letters, precedes, rule
from hwamei.text.spoken.units import CURRENCIES, UNIT

_SYMBOLS = {
    **{
        "+": "加",
        "=": "等于",
        "==": "等于",
        "×": "乘",
        "÷": "除以",
        "±": "正负",
        "≈": "约等于",
        "≠": "不等于",
        "!=": "不等于",
    },
    **{"≤": "小于等于", "<=": "小于等于", "≥": "大于等于", ">=": "大于等于", "²": "的平方", "³": "的立方", "√": "根号"},
    **{"∞": "无穷大", "°": "度", "°C": "摄氏度", "°F": "华氏度", "%": "百分号", "‰": "千分号", "&": "和", "@": "at"},
    **{
        "©": "版权所有",
        "№": "第",
        "§": "第",
        "∠": "角",
        "∈": "属于",
        "∵": "因为",
        "∴": "所以",
        "⊥": "垂直于",
        "∥": "平行于",
    },
}
_OPERAND_BEFORE = r"(?:[0-9)）%²³]|\b[A-Za-z]) ?"
_OPERAND_AFTER = r" ?(?:[-(（$¥]?[0-9]|[A-Za-z]\b)"
_RANGE_START = (
    r"(?:[0-9](?:[%年月日号號点點时分秒岁元块万亿千天个人次米度岁层楼章页届级倍折周kKwW°]|[a-z]{1,3}|°C|小时"
    r"|公[斤里]|分钟|世纪|点半)?|(?:周|星期)[一二三四五六日]) ?"
)

ADDRESS_SEPARATORS = {
    ".": "点",
    "@": "at",
    "/": "斜杠",
    ":": "冒号",
    "-": "杠",
    "_": "下划线",
    "?": "问号",
    "=": "等于",
} | {
    "&": "and",
    "#": "井号",
    "%": "百分号",
    "+": "加",
    "~": "波浪号",
}


@rule(r"——|--?|[–—~]")
def dash(found: Match) -> str | None:
    """A range, a subtraction, a minus sign, or only a dash."""
    is_sum = precedes(found, r"[-+*×÷/0-9a-z()（）. ]{1,20}(?:=|等于)") or follows(
        found, r"= ?[-+*×÷/0-9a-z(). ]{1,20}"
    )
    if found[0] in "-–" and is_sum and follows(found, _OPERAND_BEFORE) and precedes(found, _OPERAND_AFTER):
        return "减"
    if (
        follows(found, r"[A-Za-z][0-9]*|[栋楼座元]")
        and found[0] == "-"
        and not follows(found, r"[0-9](?:[a-z]{1,3}|[KW元])|°C")
    ):
        return ("杠" if follows(found, "[0-9]") else " ") if precedes(found, "[0-9]") else None
    if follows(found, _RANGE_START) and precedes(found, r" ?(?:[-$¥第前]?[0-9]|周|星期|次日|[上下中]午|晚上)"):
        return "杠" if precedes(found, "[0-9]+(?:室|号[楼房院])") else "到"
    if found[0] == "-" and precedes(found, r"[$¥]?[0-9]"):
        return " " if follows(found, "[歼运轰直苏米图安碳铀钚钴碘铯锶氦钾氢旗风浪击鹰箭基杂素]") else "负"
    if found[0] == "~":
        return (
            "约"
            if precedes(found, "[0-9]") and follows(found, r"\A|[ （(]")
            else "，"
            if precedes(found, r"[^~，。！？”]")
            else None
        )
    return "—" if found[0] == "--" else None


@rule(r"[-+](?=[0-9])")
def growth(found: Match) -> str | None:
    return {"+": "增长", "-": "下降"}[found[0]] if follows(found, "[同环環]比 ?") else None


@rule(r"[xX*]")
def times(found: Match) -> str | None:
    return "乘" if follows(found, r"[0-9)）](?:[cm]?m)? ?") and precedes(found, r" ?[0-9(（]") else None


@rule(r"\^\(?(-?)([0-9]{1,3})\b\)?|\^([a-z])\b")
def power(found: Match) -> str | None:
    if not follows(found, r"[\w)）]"):
        return None
    exponent = letters(found[3]) if found[3] else "负" * bool(found[1]) + cardinal(int(found[2]))
    return {"二": "的平方", "三": "的立方"}.get(exponent, f"的{exponent}次方")


@rule(rf"/(?:({UNIT})|(?=[人天月年次个件斤份晚位张吨克米升股瓶盒箱台只本度秒周]|小时|分钟|公[斤里]|千克|平))")
def per_unit(found: Match) -> str | None:
    if not follows(found, r"[0-9][^0-9，。/]{0,4}"):
        return None
    return "每" + (unit_name(found[1]) if found[1] else "")


@rule(r"[-=]>|[→⇒]|[<>](?!=)|[#/|]")
def symbol_by_context(found: Match) -> str | None:
    symbol = found[0]
    is_between_words = follows(found, r"[^|/\s] ?") and precedes(found, r" ?[^|/\s]")
    if symbol == "#":
        if follows(found, r"\b[CF]"):
            return "sharp"
        return (
            "号"
            if follows(found, "[0-9]")
            else "井号"
            if precedes(found, "号?键") and not precedes(found, "号")
            else None
        )
    if symbol in "<>":
        if precedes(found, r" ?[-$¥]?[0-9]") or (follows(found, _OPERAND_BEFORE) and precedes(found, _OPERAND_AFTER)):
            return "小于" if symbol == "<" else "大于"
        return "，" if symbol == ">" and is_between_words and not follows(found, "<[^>]*") else None
    if symbol in "/|":
        is_latin = follows(found, "[A-Za-z]") and precedes(found, "[A-Za-z]")
        return ("、" if symbol == "/" else "，") if is_between_words and not is_latin else None
    return "到" if is_between_words else None


@rule(rf"{any_of(_SYMBOLS)}|[$€£¥₩₹₽¢]")
def symbol(found: Match) -> str | None:
    if found[0] == "+" and follows(found, r"\bC\+?"):
        return "加"
    if found[0] == "+" and follows(found, "[0-9万亿千百wW]") and not precedes(found, r" ?[0-9A-Za-z(（]"):
        return "多" if not follows(found, r"[A-Za-z] ?[0-9]+") else "加"
    if found[0] == "&" and follows(found, "[A-Za-z] ?") and precedes(found, " ?[A-Za-z]"):
        return "and"
    if found[0] == "√" and not precedes(found, r"[0-9a-z(（]"):
        return None
    return _SYMBOLS.get(found[0]) or CURRENCIES[found[0]].chinese


@rule(r"(?i:vs)\b\.?|N[Oo]\. ?(?=[0-9])|[BCOP]2[BCOP]\b")
def abbreviation(found: Match) -> str:
    written = found[0]
    if written[1] == "2":
        return f"{letters(written[0])} to {letters(written[2])}"
    return "第" if written[0] == "N" else letters("VS")
