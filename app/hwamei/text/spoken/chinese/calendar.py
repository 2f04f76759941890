"""Dates, years, times of day and scores in Chinese."""

from hwamei.text.spoken.chinese.amounts import MEASURE_WORD
from hwamei.text.spoken.chinese.numerals import cardinal, count, digits, number
from hwamei.text.spoken.rule import DASH, NUMBER, Match, follows, precedes, rule

_YEAR = r"(?:1[0-9]|20)[0-9]{2}"
_MONTH = r"(?:1[0-2]|0?[1-9])"
_DAY = r"(?:3[01]|[12][0-9]|0?[1-9])"
_LASTING_BEFORE = (
    r"(?:距今|长达|長達|历时|歷時|历经|经过|持续|延续|超过|将近|已有|已经|[有了近约約]|上下|寿命|产权|过去|未来)"
)
_LASTING_AFTER = r"年(?:的?[历歷]史|之久|多|[以之]?前|文明|的?时间|的?岁月)"
_CONTEST_BEFORE = r"(?:比分|比数|比例|比值|战成|打成|战至|大胜|险胜|爆冷|赔率|配比|比例尺)[^，。0-9]{0,6}"
_CONTEST_AFTER = (
    r"的?(?:大?比分|比例|成绩|战胜|击败|[大险完获小力]?胜|[不惜告惨落]?[负敌败]|输|赢|[战打逼踢]平|领先|落后|淘汰"
    r"|逆转|绝杀|横扫|夺冠|拿下|稀释|混合|兑|调配|配比|还原|复刻)"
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


@rule(rf"({_MONTH})([-/.])({_DAY})(?![0-9]|[-/.:][0-9])([日号號])?")
def month_and_day(found: Match) -> str | None:
    is_padded = found[1].startswith("0") and len(found[3]) == 2
    has_cue = (
        found[4]
        or follows(found, "(?:日期|截止|截至|生日)[是为到至：:]?")
        or precedes(found, "[（(]?(?:周|星期)[一二三四五六日天]")
    )
    if not (is_padded or (has_cue and found[2] != "-")):
        return None
    return _date(None, found[1], found[3])[:-1] + (found[4] or "日")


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
    is_birth_year = (
        written > "40" and len(written) == 2 and precedes(found, "年(?:出?生|的?时候|[春夏秋冬]|[初底末]|毕业|入)")
    )
    return digits(written) if has_month or is_birth_year else None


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
    is_bracketed = follows(found, "[(（]|《[^《》]*") and precedes(found, "[)）》]")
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


@rule(rf"({NUMBER})(?::|{DASH})({NUMBER})(?![0-9:])")
def score(found: Match) -> str | None:
    is_contest = follows(found, _CONTEST_BEFORE) or precedes(found, _CONTEST_AFTER)
    is_contest |= follows(found, "(?<![可所])以") and not precedes(found, f"{MEASURE_WORD}|[%A-Za-z为的]")
    return f"{number(found[1])}比{number(found[2])}" if is_contest and not found[2].startswith("00") else None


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


@rule(rf"{NUMBER}(?::{NUMBER}){{1,3}}")
def ratio(found: Match) -> str:
    return "比".join(map(number, found[0].split(":")))
