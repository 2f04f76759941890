"""Bare numbers in Chinese: telephone and room numbers, codes, versions and names."""

import re

from hwamei.text.scripts import word_set
from hwamei.text.spoken.chinese.amounts import MEASURE_WORD
from hwamei.text.spoken.chinese.numerals import cardinal, dialled, digits, number
from hwamei.text.spoken.rule import LONG_DIGITS, NUMBER, Match, Rule, follows, mentions, precedes, roman_value, rule
from hwamei.text.spoken.shared import VERSIONED, is_in_code

_LINK = r"(?:[号號][码碼]?)?(?:就?是|为|為|改为)?[：: ]{0,2}"
_CALLING = (
    rf"(?:电话|電話|手机|手機|热线|熱線|座机|分机|传真|客服|拨打?|撥打?|致电|呼叫|联系(?:方式)?|报警|急救|火警|转"
    rf"|(?i:tel)){_LINK}"
)
_CODE = (
    r"(?:[验驗][证證][码碼]|密[码碼]|[号號编編代件货区條条][码碼]|[编編单單账帳卡学工尾证型序房牌区座信批][号號]"
    r"|[邮郵][编編]|身份证|房间|房間|门牌|航班|车次|车牌"
    rf"|单元|[0-9][栋幢]|订单|快递|(?i:qq|room)|微信|ID|端口|错误|[后前][四六]位){_LINK}"
)
_QUANTITY = rf"{MEASURE_WORD}|[多余餘几]|左右|以[上下内]|[折名]"
_SERVICES = word_set("110 112 114 119 120 122 911 999 10000 10010 10086")
_SERVICE_AFTER = r"(?:报警|報警|急救|救护|火警|电话|電話|热线|指挥|民警|接警|出警|消防|客服|来了|赶到|到[了达]|[吧啊])"
_NAMES = word_set("985 211 996 618 315 520 404")
_MODEL_AFTER = (
    r"[PpTXi][A-Za-z]?\b|型|浏览器|安全卫士|[A-Z]?(?:不锈钢|钢[材板管]|铝[板材]|铝合金|[纯白]?银(?![元子两币])|芯片"
    r"|处理器|显卡|主板|电池)|系列|部队|研究所|大[楼厦]|艺术区|工程(?!师)"
)
_NAME_AFTER = (
    r"[/、和或](?:985|211)|[高院学大名工][校学程]|毕业|硕士|本科|工作制|加班|[大促购活晚节期当]|表白|快乐|页面"
    r"|错误|是|的"
)


@rule(
    r"(?:\+[0-9]{1,3}[ -]?)?1[3-9][0-9]([ -]?)[0-9]{4}\1[0-9]{4}(?![0-9])"
    r"|(?:\+[0-9]{1,3}[ -]?)?(?:[(（]0[0-9]{2,3}[)）] ?"
    r"|0[0-9]{2,3}[ -])[0-9]{3,4}[ -]?[0-9]{4}(?:-[0-9]{1,5})?(?![0-9])"
    r"|[48]00[ -]?[0-9]{3,4}[ -]?[0-9]{3,4}(?![0-9])|\+[0-9]{1,3}(?:[ -][0-9]{2,8}){2,4}(?![0-9])"
    r"|[0-9]{4}(?: [0-9]{3,4}){3,4}(?![0-9])|[0-9]{1,6}(?:-[0-9]{1,8}){2,6}(?![0-9])"
)
def telephone(found: Match) -> str | None:
    is_amount = follows(found, "第") or precedes(found, "[元人个吨米股]|美元") or found[0].endswith("00000")
    if found[0].isdigit() and is_amount and not follows(found, _CALLING):
        return None
    groups = re.findall("[0-9]+", found[0])
    if all(len(group) <= 2 for group in groups):
        return "".join(map(number, groups)) if precedes(found, "阵") else "杠".join(map(number, groups))
    return "加" * found[0].startswith("+") + " ".join(map(dialled, groups))


@rule(r"[0-9]{3,16}(?:[ -][0-9]{3,8})?(?![0-9]|[.,][0-9])")
def code(found: Match) -> str | None:
    written = found[0]
    is_quantity = precedes(found, _QUANTITY)
    if follows(found, f"{_CALLING}|{_CODE}") and not (
        is_quantity and len(written) < 7 and not precedes(found, "[转分][0-9机]")
    ):
        return " ".join(map(dialled, re.split("[ -]", written)))
    if not written.isdigit():
        return None
    is_service = written in _SERVICES or re.fullmatch("123[0-9]{2}|95[0-9]{3}", written)
    is_emergency = mentions(found, "[警救急]|火灾|电话|有困难")
    is_called = (follows(found, "[打叫给报](?:了|个|过)?") or is_emergency) and not is_quantity
    is_well_known = written in ("12306", "12315", "10086", "10010") and not is_quantity
    if is_service and (
        is_called or is_well_known or precedes(found, _SERVICE_AFTER) or written == found.string in ("110", "119")
    ):
        return dialled(written)
    if len(written) <= 4 and precedes(
        found, "室|号?房|号?病房|教室|会议室|包[厢间]|宿舍|寝室|办公室|国道|省道|医院|路(?![人军大])|次(?:列车|航班)"
    ):
        return dialled(written)
    if follows(found, r"[国省县]道|[0-9][*×]{3,12}") or precedes(found, r"\*{3}"):
        return dialled(written)
    if (written in _NAMES and precedes(found, _NAME_AFTER)) or (written in ("985", "211", "996") and not is_quantity):
        return dialled(written)
    if (
        re.fullmatch("666+|233+", written)
        and follows(found, "(?:哈哈|老铁|[真太]|[太真].{1,2}了)[，！ ]?")
        and not is_quantity
    ):
        return digits(written)  # Applause and laughter in a chat.
    is_identifier = (
        len(written) > 12 or (len(written) > 5 and follows(found, "[号號码碼打][^，。第]{0,4}"))
    ) and not is_quantity
    return dialled(written) if is_identifier or (written.startswith("0") and len(written) > 3) else None


@rule(r"[0-9]{3,16}(?![0-9]|\.[0-9])")
def model_number(found: Match) -> str | None:
    """Says the digits of a name one by one: G1234次, 波音737, RTX 4090, 1080P."""
    if follows(
        found,
        r"\b[GDCKTZ]|\b[A-Z]{2}|[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼][A-Z][· ]?[A-Z]{0,2}",
    ):
        return dialled(found[0])
    is_named = follows(
        found,
        r"[A-Za-z][-—]?|[A-Z]{2} |Office |波音|空客|骁龙|麒麟|天玑|奇虎|锐龙|酷睿|诺基亚|保时捷|标致|宝马|奔驰"
        r"|[型牌]号[是为：:]?",
    )
    is_named = (is_named or is_in_code(found)) and not precedes(found, "[元块个人万]")
    return digits(found[0]) if is_named or precedes(found, _MODEL_AFTER) else None


@rule(r"[0-9]{1,6}(?:\.[0-9]{1,6}){1,7}(?![0-9])")
def dotted_number(found: Match) -> str | None:
    parts = found[0].split(".")
    if len(parts) == 4 and all(int(part) < 256 for part in parts):
        return "点".join(map(digits, parts))
    is_version = follows(found, rf"{VERSIONED}|版本号?[是为：]?|[第图圖表]") or precedes(found, "版本")
    return "点".join(map(number, parts)) if len(parts) > 2 or is_version else None


@rule(
    r"(1[0-2]|[1-9])(?:·|\.(?=[0-9]{1,2}(?:小?长?假|黄金周|期间|晚会|事[件变]|大?地震|国[庆际]|(?:劳动|儿童"
    r"|妇女)?节)))([0-9]{1,2})(?![0-9])"
)
def anniversary(found: Match) -> str:
    return number(found[1]) + digits(found[2])


@rule(r"0[0-9]{1,5}(?= ?[章回节節卷集话話篇课課讲講期部幕季关單单天步条页])")
def padded_chapter(found: Match) -> str | None:
    return cardinal(int(found[0]), two="二") if follows(found, "第 ?") else None


@rule(NUMBER)
def any_number(found: Match) -> str:
    written = found[0]
    if written.isdigit() and not written.startswith("0") and follows(found, "第"):
        return cardinal(int(written), two="二")
    return number(written)


long_digits = Rule(LONG_DIGITS, lambda found: dialled(found[0]))


@rule(r"[IVXLC]{1,8}\b")
def roman_chapter(found: Match) -> str | None:
    value = roman_value(found[0])
    is_unknown = re.fullmatch("X+|C|L", found[0]) is not None
    is_numbered = follows(found, "第 ?") or (len(found[0]) > 1 and follows(found, "(?:[卷篇表图]|附录|部分) ?"))
    if value is None or is_unknown:
        return None
    if follows(found, "(?:路易|亨利|查理|乔治|爱德华|伊丽莎白|威廉|腓力|彼得|保罗|拿破仑) ?") and not precedes(
        found, "世"
    ):
        return cardinal(value) + "世"
    return cardinal(value, two="二") if is_numbered else None


@rule(r"[Ⅰ-Ⅻ]|(?:I{1,3}|IV|VI{0,3})(?=[期级型类世代])|I{2,3}\b")
def roman_numeral(found: Match) -> str | None:
    value = roman_value(found[0]) if found[0].isascii() else ord(found[0]) - ord("Ⅰ") + 1
    return None if value is None or found[0] == "V" else cardinal(value)
