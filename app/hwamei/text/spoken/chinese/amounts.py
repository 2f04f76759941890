"""Money, measures, percentages, fractions and counts in Chinese."""

from hwamei.text.spoken.chinese.numerals import cardinal, count, digits, number
from hwamei.text.spoken.rule import DASH, NUMBER, Match, follows, letters, mentions, precedes, rule
from hwamei.text.spoken.shared import is_in_code
from hwamei.text.spoken.units import CURRENCIES, CURRENCY, FRACTIONS, UNIT, unit_named

MEASURE_WORD = (
    "[个個位名人只隻条條张張本件台辆輛架艘家所座间間栋棟套双雙对對副把根支枝颗顆粒块塊片份杯瓶碗盘盤盒包袋箱桶罐"
    "勺次遍趟回场場"
    "顿頓声聲句段篇首封部集种種类類项項门門节節头頭匹棵株朵枚面幅笔筆批组組队隊群排行列页頁字步圈轮輪局盏盞滴道处"
    "處口户戶例起款"
    "天周週年岁歲秒晚夜点點倍成元角毛斤克吨噸米里尺寸升亩畝度瓦磅万萬亿億千百层層期站票球分手样樣边邊方股卷册冊餐"
    "打季大国國代室厅廳居房卫胜勝平岸地省眼脚拳刀枪针剂味色面核碟听串捆堆幢扇顶床则宗桩通番章题課课金银铜死伤男女"
    "连折招关任届屆]"
    "|小[时時]|公[斤里分顷升]|厘米|毫[米升克秒]|英[里寸尺镑]|平[方米]|立方|星期|礼拜|季度|美[元金]|欧元|日元"
    "|港[元币]|[大小][碗杯勺块盒袋瓶类]|多[万亿]"
)
_RANK_BEFORE = r"第|No\.?|[周期初]|礼拜|[0-9][-.]|[A-Za-z]"
_RANK_AFTER = (
    "年[级級]|单元|次方|分之|手[房车货书烟]|期(?:工程|项目|临床|[房楼]|开盘)|季度|大队|大爷|连连长"
    "|层(?:[小洋]?楼的?[东西南北]|[东西南北]侧|大厅|会议室|[0-9])|类(?:疫苗|医疗|账户|卡)"
    "|班的?(?:同学|学生|班长)|段奶粉|次元|把手|战|年制"
)
_PLACE_BEFORE = (
    "[在到至去上楼樓座栋负負住于於坐]|地下|我们|他们|商场|大厦|食堂|馆|[区园苑级]|[0-9][排期]|高[一二三]|初[一二三]"
)
_SCALE = r"(?:多?[万萬]亿|多?[万萬亿億千百]|[kKwW](?![A-Za-z]))"
_POWERED = "[快闪超慢]充|超级[快闪]充|充电|功[率耗]|电源|电机|灯[泡管]|适配器|氮化镓|音[箱响]|扬声器|耗电|供电|PD|LED"
_SIGNED = rf"-?{NUMBER}"


def _scale(written: str | None) -> str:
    return {"k": "千", "w": "万"}.get((written or "").lower(), written or "")


def _price(written: str) -> str:
    return count(written.rstrip("0").rstrip(".") if "." in written else written)


@rule(
    rf"({CURRENCY}) ?({NUMBER})({_SCALE})?(?:{DASH}(?:{CURRENCY})?({NUMBER})({_SCALE})?)?(美元|欧元|英镑|[日港]元"
    rf"|元|块)?"
)
def money(found: Match) -> str:
    high = f"到{_price(found[4])}{_scale(found[5])}" if found[4] else ""
    name = found[6] if found[6] and found[6] != "元" else CURRENCIES[found[1]].chinese
    return _price(found[2]) + _scale(found[3]) + high + name


@rule(rf"({NUMBER})({_SCALE})? ?({CURRENCY})(?![A-Za-z0-9])")
def money_with_currency_last(found: Match) -> str:
    return _price(found[1]) + _scale(found[2]) + CURRENCIES[found[3]].chinese


@rule(r"[0-9][0-9,]{0,18}\.[0-9]0(?=[元块])")
def price(found: Match) -> str:
    return _price(found[0])


@rule(rf"(?:({NUMBER}){DASH})?({NUMBER}) ?([%‰])")
def percentage(found: Match) -> str:
    amount = (f"{number(found[1])}到" if found[1] else "") + number(found[2])
    return ("百分之" if found[3] == "%" else "千分之") + ("百" if amount == "一百" else amount)


@rule(rf"({_SIGNED})(?:(?:°C|°|度)?(?:{DASH}|到|至)({_SIGNED}))? ?(°[CcFf]|度|摄氏度)")
def temperature(found: Match) -> str | None:
    is_sign = found[1].startswith("-")
    if (is_sign and follows(found, r"\w")) or not ("°" in found[0] or is_sign or "-" in (found[2] or "")):
        return None
    words = [f"零下{number(value[1:])}" if value[0] == "-" else count(value) for value in found.groups()[:2] if value]
    if is_sign and found[2] and found[2][0] not in "-0":
        words[1] = "零上" + words[1]
    return "到".join(words) + {"°c": "摄氏度", "°f": "华氏度"}.get(found[3].lower(), found[3])


def unit_name(written: str) -> str | None:
    found = unit_named(written)
    if found is None:
        return None
    name = letters(found[0].chinese) if found[0].chinese.isascii() else found[0].chinese
    return {1: "", 2: "平方", 3: "立方"}[found[1]] + name


def per(written: str) -> str | None:
    name = unit_name(written)
    return name and "每" + name.replace("平方秒", "二次方秒").removeprefix("个")


def _is_unit(found: Match, unit: str) -> bool:
    if len(unit) == 1 and (is_in_code(found) or precedes(found, "不锈钢")):
        return False
    if unit == "d":
        return follows(found, "[养察程续用药隔后]")
    if unit == "A":
        return follows(found, r"(?:电流|[0-9]V)[^，。]{0,4}") or precedes(found, "的?(?:电流|快充|插座)")
    if unit == "g" and found["value"] in ("3", "4", "5") and precedes(found, "网|信号|手机|时代|基站|套餐|流量"):
        return False
    if unit in ("W", "w"):  # Watts, or 万.
        if follows(found, r"功[率耗][^，。]{0,6}") or precedes(
            found, f"的?(?:{_POWERED}|[灯电]|[有无]线)(?![费价商影视])"
        ):
            return True
        is_amount = precedes(found, r"\+|[人粉元块台个件]|播放|点赞") or follows(
            found, "(?:薪|收入|存款|粉丝|赚了?|花了?|[价卖值]|预算|销量)[^，。]{0,3}"
        )
        return not is_amount and (unit == "W" or mentions(found, _POWERED))
    return unit not in ("in", "um", "ha") and not follows(found, r"[A-Za-z]{2} ?" if len(unit) == 1 else "[A-Za-z]{2}")


@rule(
    rf"(?:(?P<low>{NUMBER}){DASH})?(?P<value>{NUMBER})(?P<scale>[万亿])? ?(?P<unit>{UNIT})"
    r"(?:/(?P<per>hr?|s)(?![A-Za-z²2]))?"
)
def measure(found: Match) -> str | None:
    is_kelvin = found["unit"] == "K" and mentions(found, "色温|温度")
    name = "开尔文" if is_kelvin else "瓦" if found["unit"] == "w" else unit_name(found["unit"])
    if name is None or not _is_unit(found, found["unit"]):
        return None
    words = (f"{count(found['low'])}到" if found["low"] else "") + count(found["value"]) + (found["scale"] or "") + name
    if not found["per"]:
        return words
    period = per(found["per"]) or ""
    return words if follows(found, "时速[^，。]{0,3}") and period == "每小时" else period + words


@rule(rf"({UNIT})\^?-([123])\b")
def inverse_unit(found: Match) -> str | None:
    is_in_measure = follows(found, r"[0-9] ?(?:[A-Za-zμ]{1,5}(?:\^?-[123])?[ ·]){1,3}")
    return per(found[1] + {"1": "", "2": "²", "3": "³"}[found[2]]) if is_in_measure else None


@rule(r"mm ?Hg|μ(?:[gLlm]|mol)\b|(?:[kmn]g|mmol|mol|m[lL]|km|kcal)(?=/[A-Za-z])")
def unit_alone(found: Match) -> str | None:
    return unit_name(found[0])


@rule(rf"({NUMBER})° ?({NUMBER})['’′](?: ?({NUMBER})(?:[\"”″]|''))?")
def angle(found: Match) -> str:
    return f"{number(found[1])}度{number(found[2])}分" + (f"{number(found[3])}秒" if found[3] else "")


@rule(rf"({NUMBER})(?:([wW])|([kK]))(?![A-Za-z])")
def scaled(found: Match) -> str | None:
    is_picture = found[3] and found[1] in ("2", "4", "8") and not follows(found, "(?:薪|工资|收入)[^，。]{0,3}")
    if follows(found, "[A-Za-z]") or is_in_code(found) or is_picture or precedes(found, "金"):
        return None
    return count(found[1]) + "万" if found[2] else count(found[1]) + letters("K")


@rule(rf"(?:([0-9]{{1,4}})[ 又]?)?([{''.join(FRACTIONS)}])|({NUMBER}) ?/ ?({NUMBER})(?![0-9/])")
def fraction(found: Match) -> str:
    if found[2]:
        top, bottom = FRACTIONS[found[2]]
        return (f"{number(found[1])}又" if found[1] else "") + f"{cardinal(bottom)}分之{cardinal(top)}"
    if precedes(found, " ?mm ?Hg|毫米汞柱") or follows(found, "血压[^，。]{0,4}|第") or found[0] in ("24/7", "985/211"):
        say = digits if found[0] == "985/211" else number
        return f"{say(found[3])}、{say(found[4])}"
    return f"{number(found[4])}分之{number(found[3])}"


@rule(r"[0-9]{2}(?![0-9.])")
def spoken_decimals(found: Match) -> str | None:
    """Says the last two digits of 1米75 and 9块99 one by one."""
    return (
        digits(found[0])
        if follows(found, "[0-9一两][米块秒]") and not precedes(found, "厘米|公分|毫秒|[个分次帧米]")
        else None
    )


@rule(rf"2(?![0-9]|[.,][0-9])(?=(?:(?:{DASH}|[到至或、])[0-9]{{1,2}})?(?:{MEASURE_WORD}))")
def two(found: Match) -> str | None:
    """Says 两 for a 2 that counts things, and leaves one that ranks or names them."""
    is_range_end = follows(found, r"(?<![第0-9])1-")
    is_rank = (follows(found, _RANK_BEFORE) and not is_range_end) or follows(found, r"第[0-9]+[-~到至、和]")
    is_place = precedes(found, "[层層期排组組栋棟队隊]") and follows(found, _PLACE_BEFORE)
    is_place |= precedes(found, "代(?![人同单之以])") and not follows(found, "[了过有传这那前后共]|连续|整整")
    is_name = precedes(found, r"[栋棟期排][0-9]") or (
        precedes(found, "[分角毛]") and follows(found, "[0-9][点點时元块角毛]")
    )
    return None if is_rank or is_place or is_name or precedes(found, _RANK_AFTER) else "两"
