"""Dates, years, times of day and durations in Chinese."""

from hwamei.text.spoken.chinese.amounts import MEASURE_WORD
from hwamei.text.spoken.chinese.numerals import cardinal, count, digits, number
from hwamei.text.spoken.rule import DASH, Match, follows, mentions, precedes, rule

_YEAR = r"(?:1[0-9]|20)[0-9]{2}"
_MONTH = r"(?:1[0-2]|0?[1-9])"
_DAY = r"(?:3[01]|[12][0-9]|0?[1-9])"
_LASTING_BEFORE = (
    r"(?:距今|长达|長達|历时|歷時|历经|经过|持续|延续|超过|将近|已有|已经|[有了近约約]|上下|寿命|产权|过去|未来)"
)
_LASTING_AFTER = r"年(?:的?[历歷]史|之久|多|[以之]?前|文明|的?时间|的?岁月)"
_DATE_BEFORE = (
    r"(?:日期|截[止至]|生日|[定将已拟]于|今天|明天|昨天|[今去明]年|(?:周|星期)[一二三四五六日天]|有效期至?|假期|档期"
    r"|(?:活动|报名|考试|比赛|放假|会议|演出|开[始学课售]|结束|发[货售布]|出发|入住|上[线映市])时间)[是为到至：:]?"
)
_DATE_AFTER = (
    r"[（(]?(?:周|星期)[一二三四五六日天]|[当那][天日晚]|[上中下]午|[早晚]上|凌晨|晚?[0-9]{1,2}[点:]| [0-9]{1,2}:"
    r"|举[行办]|召开|放假|国庆|休[息假市]|暂停|停[业课运]|[闭开][馆园幕学业]|营业|截止|期间|出发|入住|报名|考试|发货"
    r"|大促|上映|见[！。!]|(?:之?前|起)[^，。]{0,4}(?:提交|完成|报名)"
)
_EVENT = "之?[前后]|起|开始|结束|上[线市]|发[布售]|开[售抢播奖会]|活动|全场|优惠|正式|[回返][来国程校]"
_HAPPENED = (
    r"(?:[初底末]|[上下]半年|年[初底末中]|[春夏秋冬][天季]|[暑寒]假|春节|国庆|过年|的?时候|那[年会时]"
    r"|出?生(?![产活长命涯])|款|届|世界杯|奥运|毕业|高考|考研|入[学职伍行党]|疫情|(?:[才就刚]?(?:买|购[买入]|提车?"
    r"|考[上入进]|结婚?|上市|上牌|建成?|成立|开[业始]|搬|来|去|拍|发[布生行]|出[版厂]|退休|认识|装修|参加|注册"
    r"|生产)[^，。年]{0,6}的))"
)
_TIMED_BEFORE = (
    r"(?:成绩|[用耗历计]时|[时片全总]长|长度|配速|[纪记]录|跑[出进了]|游出|完赛|还剩|剩余|圈速|续航|PB|(?:视频|音频"
    r"|录音)的?第?)[是为约了达：: ]{0,3}"
)


def _date(written_year: str | None, month: str, day: str | None) -> str:
    words = f"{digits(written_year)}年" if written_year else ""
    return words + f"{cardinal(int(month))}月" + (f"{cardinal(int(day))}日" if day else "")


@rule(rf"({_YEAR})([-/.·])({_MONTH})\2({_DAY})(?![0-9])(?:([日号號])|T(?=[0-9]))?")
def full_date(found: Match) -> str:
    return _date(found[1], found[3], found[4])[:-1] + (found[5] or "日")


@rule(rf"({_DAY})([-/])({_DAY})\2({_YEAR})(?![0-9])")
def year_last_date(found: Match) -> str | None:
    month, day = (found[3], found[1]) if int(found[1]) > 12 else (found[1], found[3])
    return _date(found[4], month, day) if int(month) <= 12 else None


@rule(rf"((?:19|20)[0-9]{{2}})(?:[-/]({_MONTH})|\.(0[1-9]|1[0-2]))(?![0-9元万亿块%米克吨美]|[./][0-9]|赛季|学年|年)月?")
def year_and_month(found: Match) -> str:
    return _date(found[1], found[2] or found[3], None)


@rule(r"(0[1-9]|1[0-2])/((?:19|20)[0-9]{2})(?![0-9])")
def month_and_year(found: Match) -> str:
    return _date(found[2], found[1], None)


@rule(
    rf"({_MONTH})([-/.])({_DAY})(?![0-9])([日号號])?(?:(?:{DASH}|[到至])({_MONTH})\2({_DAY})(?![0-9])([日号號])?)?"
    r"(?![-/.:][0-9])"
)
def month_and_day(found: Match) -> str | None:
    is_padded = found[1].startswith("0") and len(found[3]) == 2
    if not (is_padded or (found[2] != "-" and (found[4] or found[7] or _is_date(found)))):
        return None
    words = _date(None, found[1], found[3])[:-1] + (found[4] or found[7] or "日")
    return words + (f"到{_date(None, found[5], found[6])[:-1]}{found[7] or '日'}" if found[5] else "")


def _is_date(found: Match) -> bool:
    """Rather than a fraction or a decimal. The less likely those are, the less it takes."""
    month, day = int(found[1]), int(found[3])
    if follows(found, "[A-Za-z] ?|版本|[第图表]") or precedes(found, "版"):
        return False
    if found[0] in ("5.1", "10.1") and precedes(found, "期间"):
        return False  # The holiday goes by its digits.
    if precedes(found, _DATE_AFTER):
        return True
    is_before_event = precedes(found, _EVENT)
    if not is_before_event and precedes(found, f"{MEASURE_WORD}|[%A-Za-z]|分钟|之间"):
        return False
    if follows(found, rf"{_DATE_BEFORE}|{_YEAR}(?:年|[./][0-9./]+{DASH})"):
        return True
    is_share = (
        precedes(found, "[的拍]")
        or follows(found, "[占约有为得分]了?|完成了?")
        or mentions(found, "[=+]|等于|分数|概率")
    )
    is_odd_fraction = found[2] == "/" and (month > day or day not in (2, 3, 4, 5, 6, 8, 10)) and not is_share
    hints = [
        follows(found, "(?<![大小等当高低多少约近介])于|[在从自]|时间[是为：:]?"),
        is_before_event,
        bool(found[5]),
        is_odd_fraction,
        is_odd_fraction and month > 1 and day != 16 and not month <= day <= 12,
    ]
    return sum(hints) >= 2


@rule(rf"({_YEAR})(?:{DASH}|/)({_YEAR}|[0-9]{{2}})(?![0-9])(?=年|学年|赛季|财年|[)）]|$)")
def year_range(found: Match) -> str | None:
    is_round = found[1].endswith("00") and found[2].endswith("00")
    runs_backward = int(found[2]) <= int(found[1][-len(found[2]) :]) and not found[1].endswith("99")
    return (
        None if runs_backward or (is_round and not precedes(found, "年")) else f"{digits(found[1])}到{digits(found[2])}"
    )


@rule(r"[0-9]{2,4}(?=年)")
def year(found: Match) -> str | None:
    written = found[0]
    if written.startswith("0") or follows(found, "公元前?|西元前?"):
        return cardinal(int(written)) if written.endswith("00") and follows(found, "前") else digits(written)
    has_month = precedes(found, "年(?:[0-9]{1,2}|[一二三四五六七八九十]{1,2})月")
    if len(written) == 4:
        is_round = written.endswith("00") and not (written in ("1800", "1900") or follows(found, "[在于於到]"))
        is_lasting = follows(found, _LASTING_BEFORE) or precedes(found, _LASTING_AFTER)
        is_span = (is_round and (is_lasting or written > "2100" or written == "1000")) or follows(
            found, "距今|长达|历时"
        )
        return digits(written) if has_month or not (is_span or written > "2999") else None
    if len(written) == 3 and (has_month or not written.endswith("0") or follows(found, "[(（]|年[-—~]")):
        is_lasting = follows(found, _LASTING_BEFORE + "|[共活]") or precedes(found, _LASTING_AFTER + "|年[后後间来]")
        return None if is_lasting or written < "200" else digits(written)
    is_lasting = follows(found, _LASTING_BEFORE + "|[用过满共判活等花干住学做第每需要]|工作|连续|[0-9][-~到至]")
    is_point = precedes(found, f"年{_HAPPENED}") or (
        follows(found, "[从自]|早在") and precedes(found, "年(?:开始|起|到|至|以来)")
    )
    is_short_year = len(written) == 2 and (written < "30" or written > "40") and is_point and not is_lasting
    return digits(written) if has_month or is_short_year else None


@rule(rf"{_YEAR}(?![0-9]|\.[0-9])")
def year_as_name(found: Match) -> str | None:
    names = (
        "[届屆级級款版]|赛季|财年|学年|[春夏秋冬][季天]|新[年款春]|[上下]半年|全年|高考|考研|国考|世界杯"
        "|.{0,2}[奥亚]运|欧洲杯|Q[1-4]|[到至和、][12][0-9]{3}年"
    )
    is_recent = "1900" < found[0] < "2060" and found[0] != "2000"
    stands_alone = follows(found, r"\A|[(（《©] ?|你好，?|再见，?|[迎接来别顾望入]") and precedes(
        found, r"\Z|[)）》，。！]|的"
    )
    is_bracketed = follows(found, r"[(（〔【\[]|《[^《》]*") and precedes(found, r"[)）》〕】\]]")
    is_bracketed |= follows(found, r"[(（][^()（）]*[^0-9][,，] ?") and precedes(
        found, "[a-z]?[)）;；:：]"
    )  # A source's year.
    is_when = follows(found, "[在于自]") and not precedes(found, f"{MEASURE_WORD}|[多余左到至-]")
    return (
        digits(found[0])
        if precedes(found, names) or is_bracketed or (is_recent and (stands_alone or is_when))
        else None
    )


@rule(r"[0-9][05](?=[后後])")
def generation(found: Match) -> str | None:
    return digits(found[0]) if not follows(found, "[到满过至]") else None


@rule(r"0([1-9])(?=[月日号號时時点點])")
def padded_day(found: Match) -> str | None:
    if precedes(found, "[号號]") and not follows(found, "月"):
        return None
    return count(found[1]) if precedes(found, "[点點]") else cardinal(int(found[1]))


@rule(r"(?:([0-9]{1,3}):)?([0-9]{1,2}):([0-5][0-9])(?:\.([0-9]{1,3}))?(?![0-9]|:[0-9])")
def duration(found: Match) -> str | None:
    is_timed = follows(found, _TIMED_BEFORE) or precedes(
        found, "的?(?:成绩|配速|视频)|完赛|冲线|打破|刷新|夺[冠得]|处|/(?:km|公里)"
    )
    is_no_clock = int(found[1] or 0) > 24 or (found[4] and not found[1])
    if not (is_timed or is_no_clock) or (not found[1] and not found[4] and mentions(found, "比分|[战获]胜|击败")):
        return None
    hours, minutes, seconds = (int(value or 0) for value in found.groups()[:3])
    if (
        not found[1]
        and 0 < minutes < 7
        and mentions(found, "[全半]马|马拉松|电影|片长")
        and not mentions(found, "配速")
    ):
        hours, minutes, seconds = minutes, seconds, 0
    return _lasting(hours, minutes, seconds, found[4])


@rule(r"([0-9]{1,3})['’′]([0-5]?[0-9])(?![0-9])(?:(?:[\"”″]|'')([0-9]{1,3})?)?")
def marked_duration(found: Match) -> str:
    if follows(found, "身高[^，。]{0,3}"):
        return f"{cardinal(int(found[1]))}英尺{cardinal(int(found[2]))}英寸"
    return _lasting(0, int(found[1]), int(found[2]), found[3])


@rule(r"([0-9]{1,2})[\"”″]([0-9]{2})(?![0-9])")
def marked_seconds(found: Match) -> str | None:
    return None if follows(found, '["“][^"”]*') else _lasting(0, 0, int(found[1]), found[2])


@rule(r"([0-9]{1,3})h ?([0-5]?[0-9])m(?:in)?\b")
def lettered_duration(found: Match) -> str:
    return _lasting(int(found[1]), int(found[2]), 0, None)


def _lasting(hours: int, minutes: int, seconds: int, decimals: str | None) -> str:
    words = f"{count(str(hours))}小时" if hours else ""
    if minutes:
        words += "零" * (hours > 0 and minutes < 10) + count(str(minutes)) + ("分" if hours or seconds else "分钟")
    if seconds or decimals or not words:
        words += "零" * (bool(words) and 0 < seconds < 10) + f"{cardinal(seconds)}秒{digits(decimals or '')}"
    return words


@rule(
    r"(2[0-4]|[01]?[0-9]):([0-5][0-9])(?::([0-5][0-9]))?(?![0-9]|:[0-9])(?: ?([AaPp])\.?[Mm]\b\.?)?[分]?"
    r"|(1[0-2]|[1-9]) ?([AaPp])\.?[Mm]\b\.?"
)
def time_of_day(found: Match) -> str:
    hours, minutes, seconds = found[1] or found[5], found[2] or "00", found[3] or "00"
    meridiem = "" if follows(found, "[午上晨]") or int(hours) > 12 else (found[4] or found[6] or "").lower()
    words = (
        {"a": "上午", "p": "晚上" if 7 <= int(hours) < 12 else "下午", "": ""}[meridiem] + count(str(int(hours))) + "点"
    )
    if minutes != "00" or seconds != "00":
        words += ("零" if minutes == "00" else number(minutes)) + "分"
    return words + (f"{number(seconds)}秒" if seconds != "00" else "")
