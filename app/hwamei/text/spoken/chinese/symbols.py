"""Symbols, and the few Latin abbreviations with a reading of their own, in Chinese."""

from hwamei.text.spoken.chinese.amounts import MEASURE_WORD, per, unit_name
from hwamei.text.spoken.chinese.numerals import cardinal, digits, number
from hwamei.text.spoken.maths_words import OPERATORS, SIGNS
from hwamei.text.spoken.rule import Match, any_of, follows, letters, mentions, precedes, rule
from hwamei.text.spoken.shared import OPERAND_AFTER, OPERAND_BEFORE, is_subtraction
from hwamei.text.spoken.units import CURRENCIES, UNIT

_SYMBOLS = {
    **{symbol: term.zh for symbol, term in OPERATORS.items() if symbol in SIGNS},
    **{"²": "的平方", "³": "的立方", "√": "根号", "∞": "无穷大", "°": "度", "°C": "摄氏度", "°F": "华氏度"},
    **{"%": "百分号", "‰": "千分号", "&": "和", "@": "at", "©": "版权所有", "№": "第", "§": "第"},
}
_PER_WHAT = rf"{MEASURE_WORD}|[月日时時车車亩畝股户戶孔]|学[期年]|课时|单(?!位)"
_HIDDEN_BEFORE = "[张王李赵刘陈杨黄周吴徐孙胡朱高林何郭马罗梁宋郑谢韩唐冯董萧程曹袁邓许傅沈曾彭吕苏卢蒋蔡贾丁魏薛叶第]"
_HIDDEN_AFTER = (
    "[省市县区镇乡村路街号年月日]|有限|公司|集团|银行|[大中小]学|学[校院]|医院|单位|部门|先生|女士|同[志学]|老师"
)
_RANGE_START = (
    r"(?:[0-9](?:[%年月日号號点點时分秒岁元块万亿千天个人次米度岁层楼章页届级倍折周kKwW°]|[a-z]{1,3}|°C|小时"
    r"|公[斤里]|分钟|世纪|点半)?|(?:周|星期)[一二三四五六日]) ?"
)


@rule(r"——|--?|[–—~]")
def dash(found: Match) -> str | None:
    """Says a dash as a range, a subtraction or a minus sign, or leaves it a dash."""
    if is_subtraction(found):
        return "减"
    if (
        follows(found, r"[A-Za-z][0-9]*|[栋楼座元]")
        and found[0] in "-—"
        and not follows(found, r"[0-9](?:[a-z]{1,3}|[KW元])|°C")
    ):
        return ("杠" if follows(found, "[0-9]") else " ") if precedes(found, "[0-9]") else None
    if follows(found, _RANGE_START) and precedes(found, r" ?(?:[-$¥第前]?[0-9]|周|星期|次日|[上下中]午|晚上)"):
        return "杠" if precedes(found, "[0-9]+(?:室|号[楼房院])") else "到"
    if found[0] == "-" and precedes(found, r"[$¥]?[0-9]"):
        return " " if follows(found, "[歼运轰直苏米图安碳铀钚钴碘铯锶氦钾氢旗风浪击鹰箭基杂素]") else "负"
    if found[0] == "~":
        if precedes(found, "[0-9]") and follows(found, r"\A|[ （(]"):
            return "约"
        return "，" if precedes(found, r"[^~，。！？”]") else None
    return "—" if found[0] == "--" else None


@rule(r"[-+](?=[0-9])")
def growth(found: Match) -> str | None:
    return {"+": "增长", "-": "下降"}[found[0]] if follows(found, "[同环環]比 ?") else None


@rule(r"([0-9]{1,3})?(×{1,12}|○{1,12}|[Xx]{1,4}(?![A-Za-z]))")
def placeholder(found: Match) -> str | None:
    """Says 某 for what 张×× and 20××年 leave out, but not for 3×4 and 长×宽."""
    marks = found[2]
    is_hidden = follows(found, _HIDDEN_BEFORE) or precedes(found, _HIDDEN_AFTER)
    if found[1]:
        said = digits(found[1]) + ("零" if marks[0] == "○" else "某") * len(marks)
        return said if precedes(found, "[年月日号]") or (len(marks) > 1 and not marks.isascii()) else None
    if marks[0] == "○":
        return "圈" if follows(found, '[打画划个]上?[“"]?') else "某" * len(marks) if is_hidden else None
    if marks[0] != "×":
        is_date = precedes(found, "[年月日]") and mentions(found, "[Xx][年月日]")
        is_name = len(marks) > 1 and is_hidden and not follows(found, "[A-Za-z0-9]") and not precedes(found, "世纪")
        return "某" * len(marks) if is_name or is_date else None
    if len(marks) == 1 and follows(found, '[打画划个]上?[“"]?'):
        return "叉"
    is_product = precedes(found, r" ?[0-9A-Za-zα-ω(（]") or mentions(found, "[=÷]|等于") or not is_hidden
    return None if len(marks) == 1 and is_product else "某" * len(marks)


@rule(r"\*{3,}")
def hidden_digits(found: Match) -> str:
    return " 星号 "


@rule(r"△(?=[A-Z]{3})")
def triangle(found: Match) -> str:
    return "三角形"


@rule(r"[xX*]")
def times(found: Match) -> str | None:
    return "乘" if follows(found, r"[0-9)）](?:[cm]?m)? ?") and precedes(found, r" ?[0-9(（]") else None


@rule(r"\^\(?(-?)([0-9]{1,3})\b\)?|\^([a-z])\b")
def power(found: Match) -> str | None:
    if not follows(found, r"[\w)）]"):
        return None
    exponent = letters(found[3]) if found[3] else "负" * bool(found[1]) + cardinal(int(found[2]))
    return {"二": "的平方", "三": "的立方"}.get(exponent, f"的{exponent}次方")


@rule(rf" ?/ ?(10{{1,4}}|[25]?50|500|5|24)?(?:({UNIT})|(?=[\u4e00-\u9fff]))")
def per_unit(found: Match) -> str | None:
    amount = (
        r"(?:[0-9一二两三四五六七八九十百千万半] ?[^0-9，。、/]{0,5}|单位[：:为是]?.{1,3}|[(（][元吨克个次人]"
        r"|(?<!\w)[a-zμ]{2,4})"
    )
    if not follows(found, rf"{amount}(?:/[0-9]{{0,4}}[^0-9，。、/]{{1,4}}){{0,3}} ?"):
        return None
    if found[1]:
        is_rate = follows(found, "[元块克升gLlJ卡度]|kWh") and (
            found[2] in ("g", "kg", "ml", "mL", "km", "h") or precedes(found, "[克人]|毫升|公里|千米|小时")
        )
        return f"每{number(found[1])}{unit_name(found[2]) if found[2] else ''}" if is_rate else None
    if found[2]:
        return per(found[2])
    # A price can be per anything, but 3室/厅 and 28岁/男 only list things.
    is_price = follows(found, "[元块币]|[0-9]万") and precedes(found, r"[\u4e00-\u9fff]{1,2}(?![\u4e00-\u9fff])")
    return "每" if is_price or (precedes(found, _PER_WHAT) and not follows(found, "[岁室楼号]")) else None


@rule(r"[-=]>|[→⇒]|[<>](?!=)|[#/|]")
def symbol_by_context(found: Match) -> str | None:
    symbol = found[0]
    is_between_words = follows(found, r"[^|/\s] ?") and precedes(found, r" ?[^|/\s]")
    if symbol == "#":
        if follows(found, r"\b[CF]"):
            return "sharp"
        return "号" if follows(found, "[0-9]") else "井号" if precedes(found, "键") else None
    if symbol in "<>":
        if precedes(found, r" ?[-$¥]?[0-9]") or (follows(found, OPERAND_BEFORE) and precedes(found, OPERAND_AFTER)):
            return "小于" if symbol == "<" else "大于"
        return "，" if symbol == ">" and is_between_words and not follows(found, "<[^>]*") else None
    if symbol in "/|":
        is_latin = follows(found, "[A-Za-z]") and precedes(found, "[A-Za-z]")
        return ("、" if symbol == "/" else "，") if is_between_words and not is_latin else None
    return "到" if is_between_words else None


@rule(rf"{any_of(_SYMBOLS)}|[$€£¥₩₹₽¢]")
def symbol(found: Match) -> str | None:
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
