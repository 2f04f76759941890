"""Numbers joined by a dash or a colon that are neither a range nor a time: scores, ratios, figures and standards."""

import re

from hwamei.text.spoken.chinese.amounts import MEASURE_WORD
from hwamei.text.spoken.chinese.numerals import digits, number
from hwamei.text.spoken.rule import DASH, NUMBER, Match, follows, mentions, precedes, rule
from hwamei.text.spoken.shared import STANDARD

_CONTEST_BEFORE = (
    r"(?:比分|比数|比例|比值|比率|[战打追扳踢改写]成|战至|扳为|改写为|大胜|险胜|爆冷|赔率|配比|比例尺)[^，。0-9]{0,6}"
)
_CONTEST_AFTER = (
    r"的?(?:大?比分|比例|成绩|战胜|击败|[大险完获小力]?胜|[不惜告惨落完]?[负敌败]|输|赢|[战打逼踢扳追]平|领先|落后|淘汰"
    r"|逆转|绝杀|横扫|夺冠|拿下|稀释|混合|兑|调配|配比|还原|复刻|晋级|出局|[力轻]?[克取擒](?![0-9，。的])|零封|平局"
    r"|握手言和|车模|模型|[宽全]?屏|画幅)"
)
_SPORT = (
    "[主客半全]场|回合|[联决比]赛|[首次末本]轮|加时|点球|终场|进球|破门|国足|[男女][足篮排单双]|[英中]超|[西意德法]甲"
    "|欧冠|世界杯|[NC]BA|[首次]局|决胜|比分|[队军]以"
)
_RATIO_BEFORE = r"[水液粉出宽高女生效价噪金重量度积速料肥别缩动薪油米母力之]比[是为约达到在了：: ]{0,3}"
_ILLUSTRATION = r"(?:[图圖表式例题題]|定理|定义|算法|清单|案例|实验|练习|附[录件]|任务|方程) ?[(（]?"
_COUNTED = rf"{MEASURE_WORD}|[%A-Za-z月号號]|日(?!本)|分钟|[之以][间内上下]|左右"


@rule(r"[0-9]{1,6}(?:\.[0-9]{1,3})?(?:(?:[-–—:]|——)[0-9]{1,4}){0,3}(?![0-9.])")
def label(found: Match) -> str | None:
    parts = re.split("[-–—:]+", found[0])
    if follows(found, STANDARD + "|波音|空客A?") and len(found[0]) > 2:
        return "杠".join("点".join(map(digits, part.split("."))) for part in parts)
    if len(parts) == 1 or ":" in found[0] or not follows(found, _ILLUSTRATION):
        return None
    # 发表2-3篇 and 代表3-5人 only end like a table's name.
    is_counted = precedes(found, _COUNTED) and not precedes(found, "所[示列]|列[出举]|分别|对比|[A-Za-z]\\b|[把则]")
    return None if is_counted and _ascends(parts[0], parts[1]) else "杠".join(map(number, parts))


@rule(rf"({NUMBER})(:|{DASH})({NUMBER})(?![0-9:])")
def score(found: Match) -> str | None:
    is_counted = precedes(found, _COUNTED)
    is_contest = follows(found, _CONTEST_BEFORE) or precedes(found, _CONTEST_AFTER)
    is_contest |= follows(found, "(?<![可所])以") and not is_counted and not precedes(found, "[为的]")
    if found[2] == ":":
        is_ratio = follows(found, _RATIO_BEFORE + "|屏幕[是为]?") or (found[1] == "1" and follows(found, "按照?"))
        is_contest |= is_ratio and not precedes(found, "[早晚还更]|提前|的时")
    elif found[0].replace(found[2], "").isdigit() and max(len(found[1]), len(found[3])) <= 3:
        # No range runs downward, so between two names that is a score.
        is_no_range = not _ascends(found[1], found[3])
        is_between_names = follows(found, r"[\u4e00-\u9fff]") and not is_counted and len(found[1]) == len(found[3])
        is_sport = mentions(found, _SPORT) and (is_no_range or not is_counted)
        is_other = follows(found, "[第栋楼座元室号码]|[0-9]-|[=+]") or precedes(found, r"[-+*×÷/=]|等于|[室号]")
        is_contest |= (is_sport or (is_no_range and is_between_names)) and not is_other
    if (
        found[2] != ":"
        and is_counted
        and _ascends(found[1], found[3])
        and not precedes(found, _CONTEST_AFTER + "|平|大比分")
    ):
        return None
    return f"{number(found[1])}比{number(found[3])}" if is_contest and not found[3].startswith("00") else None


@rule(rf"{NUMBER}(?::{NUMBER}){{1,3}}")
def ratio(found: Match) -> str:
    return "比".join(map(number, found[0].split(":")))


def _ascends(first: str, second: str) -> bool:
    return float(first.replace(",", "")) < float(second.replace(",", ""))
