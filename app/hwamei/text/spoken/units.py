"""Units of measure and currencies, by their symbols."""

import re
from typing import NamedTuple

from hwamei.text.spoken.rule import any_of


class Name(NamedTuple):
    one: str
    many: str
    chinese: str


def _table(rows: str) -> dict[str, Name]:
    """Rows of `symbols: English[/plural] Chinese`, with semicolons or line breaks between them."""
    table: dict[str, Name] = {}
    for row in filter(str.strip, re.split(r"[;\n]", rows)):
        symbols, names = row.split(":")
        english, chinese = names.strip().rsplit(" ", 1)
        one, _, many = english.partition("/")
        table |= dict.fromkeys(symbols.split(), Name(one, many or one + "s", chinese))
    return table


def _with_prefixes(rows: str) -> dict[str, Name]:
    table = {}
    for written, name in _table(rows).items():
        prefixes, symbol = written.split("/")
        for prefix in prefixes:
            english, _, chinese = _PREFIXES[prefix]
            table[prefix + symbol] = Name(english + name.one, english + name.many, chinese + name.chinese)
    return table


UNITS = _table("""
    km KM Km: kilometer 公里; m: meter 米; dm: decimeter 分米; cm CM: centimeter 厘米; mm: millimeter 毫米
    μm um: micrometer 微米; nm: nanometer 纳米; mi: mile 英里; yd yds: yard 码; ft: foot/feet 英尺; in: inch/inches 英寸
    ha: hectare 公顷; sqft: square foot/square feet 平方英尺; sqm: square meter 平方米
    kg KG Kg kgs: kilogram 千克; g: gram 克; mg: milligram 毫克; μg ug mcg: microgram 微克; t: ton 吨
    lb lbs LBS Lb Lbs: pound 磅; oz OZ Oz: ounce 盎司; L l: liter 升; ml mL ML: milliliter 毫升
    dL dl: deciliter 分升; cl: centiliter 厘升
    gal: gallon 加仑; qt: quart 夸脱; tsp: teaspoon 茶匙; tbsp Tbsp: tablespoon 汤匙
    cc: cubic centimeter 毫升; gals: gallon 加仑; qts: quart 夸脱; ozs: ounce 盎司
    tsps Tsp TSP: teaspoon 茶匙; tbsps Tbsps TBSP tbs Tbs tbl Tbl: tablespoon 汤匙
    IU: international unit 国际单位; mIU: milli international unit 毫国际单位; mEq: milliequivalent 毫当量
    atm: atmosphere 个大气压; psi PSI: pound per square inch/pounds per square inch 磅每平方英寸; lx: lux/lux 勒克斯
    lm: lumen 流明; dpi DPI: dot per inch/dots per inch DPI; rad: radian 弧度; Å: angstrom 埃; d: day 天
    mol: mole 摩尔; eV: electron volt 电子伏; Gy: gray 戈瑞
    h hr hrs: hour 小时; min mins: minute 分钟; s sec secs: second 秒; ms: millisecond 毫秒; μs: microsecond 微秒
    ns: nanosecond 纳秒; yr yrs: year 年; mo mos: month 个月; wk wks: week 周
    mph MPH: mile per hour/miles per hour 英里每小时; kph kmh: kilometer per hour/kilometers per hour 公里每小时
    mpg: mile per gallon/miles per gallon 英里每加仑; rpm RPM: revolution per minute/revolutions per minute 转每分钟
    fps FPS: frame per second/frames per second 帧每秒; bpm BPM: beat per minute/beats per minute 次每分钟
    °C °c: degree Celsius/degrees Celsius 摄氏度; °F °f: degree Fahrenheit/degrees Fahrenheit 华氏度; °: degree 度
    Hz hz HZ: hertz/hertz 赫兹; kHz KHz khz: kilohertz/kilohertz 千赫兹; MHz mhz: megahertz/megahertz 兆赫兹
    GHz ghz Ghz: gigahertz/gigahertz 吉赫兹; dB db: decibel 分贝; px: pixel 像素
    W: watt 瓦; kW kw KW: kilowatt 千瓦; mW: milliwatt 毫瓦; MW: megawatt 兆瓦; GW: gigawatt 吉瓦; Wh: watt hour 瓦时
    kWh kwh KWh: kilowatt hour 千瓦时; MWh: megawatt hour 兆瓦时; GWh: gigawatt hour 吉瓦时
    hp: horsepower/horsepower 马力
    V: volt 伏; kV kv: kilovolt 千伏; mV: millivolt 毫伏; A: amp 安; mA: milliamp 毫安; mAh mah: milliamp hour 毫安时
    Ah: amp hour 安时; Ω: ohm 欧姆; kΩ: kilohm 千欧; kJ: kilojoule 千焦; cal: calorie 卡; kcal: kilocalorie 千卡
    Nm: newton meter 牛米; Pa: pascal 帕; hPa: hectopascal 百帕; kPa: kilopascal 千帕; MPa: megapascal 兆帕
    ppb: part per billion/parts per billion PPB; dBm: decibel milliwatt 分贝毫瓦
    mmHg: millimeter of mercury/millimeters of mercury 毫米汞柱; ppm: part per million/parts per million PPM
    KB kB kb KiB: kilobyte KB; MB mb MiB: megabyte 兆; GB gb GiB: gigabyte GB; TB tb TiB: terabyte TB; PB: petabyte PB
    Mb Mbit: megabit 兆比特; Gb Gbit: gigabit 吉比特; kbps Kbps: kilobit per second/kilobits per second 千比特每秒
    Mbps mbps: megabit per second/megabits per second 兆比特每秒
    Gbps gbps: gigabit per second/gigabits per second 吉比特每秒
""")
_PREFIXES = _table("p: pico 皮; n: nano 纳; μ u: micro 微; m: milli 毫; k: kilo 千; M: mega 兆; G: giga 吉; T: tera 太")
# Each with the prefixes that it is met with, since other pairs are words: pm, am, Ms.
UNITS |= _with_prefixes("""
    pnμum/mol: mole 摩尔; nμu/L μu/l: liter 升; pn/g: gram 克; p/s: second 秒; nμm/M: molar/molar 摩尔每升
    nμk/A: amp 安; μ/V: volt 伏; μT/W: watt 瓦; T/Wh: watt hour 瓦时; T/Hz: hertz/hertz 赫兹; mM/Ω: ohm 欧姆
    mMG/J: joule 焦; k/N: newton 牛; G/Pa: pascal 帕; pnμu/F: farad 法; kMGT/eV: electron volt 电子伏
    k/Da: dalton 道尔顿; μm/Sv: sievert 希沃特; m/Gy: gray 戈瑞; m/bar: bar 巴
""")
CURRENCIES = _table("""
    $: dollar 美元; US$ USD: US dollar 美元; HK$ HKD: Hong Kong dollar 港元; A$ AU$ AUD: Australian dollar 澳元
    C$ CA$ CAD: Canadian dollar 加元; S$ SGD: Singapore dollar 新加坡元; NT$ TWD NTD: Taiwan dollar 新台币
    NZ$ NZD: New Zealand dollar 新西兰元; R$ BRL: real/reais 雷亚尔; € EUR: euro 欧元; £ GBP: pound 英镑
    ¥: yen/yen 元; CNY RMB CN¥ RMB¥ CNY¥: yuan/yuan 元; JPY JP¥ JPY¥: yen/yen 日元
    ₽ RUB: ruble 卢布; CHF: Swiss franc 瑞士法郎; ฿ THB: baht/baht 泰铢; ₫: dong/dong 越南盾; ₱: peso 比索
    ₩ KRW: won/won 韩元; ₹ INR: rupee 卢比; ₦ NGN: naira/naira 奈拉; Rs Rs.: rupee 卢比
    DKK: Danish krone/Danish kroner 丹麦克朗; NOK: Norwegian krone/Norwegian kroner 挪威克朗; PLN: zloty 兹罗提
    SEK: Swedish krona/Swedish kronor 瑞典克朗; CZK: Czech koruna 捷克克朗; ZAR: rand/rand 兰特; AED: dirham 迪拉姆
    ₺: lira/lira 里拉; ₪: shekel 谢克尔; ₿ BTC: bitcoin 比特币; ¢: cent 美分
""")
FRACTIONS = dict(
    zip("½⅓⅔¼¾⅕⅛⅜⅝⅞", [(1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 5), (1, 8), (3, 8), (5, 8), (7, 8)], strict=True)
)

_HINT_REACH = 300
_YUAN_OR_YEN = (
    r"(?P<yuan>[\u4e00-\u9fff]|\b(?:Chin(?:a|ese)|PRC|RMB|CNY|[Yy]uan|[Rr]enminbi|[Mm]ainland|Beijing|Peking|Shanghai"
    r"|Tianjin|Chongqing|Chengdu|Nanjing|Wuhan|Xi['’]?an|Xiamen|Qingdao|Dalian|Harbin|Kunming|Guilin|Changsha|Hefei|Sanya"
    r"|Lhasa|Tibet|Shenyang|Ningbo|Wuxi|Jinan|Yunnan|Sichuan|Hainan|Fujian|H[eu](?:nan|bei)|Shandong|Guang[a-z]+"
    r"|[A-Z][a-z]+(?:zhou|zhen|jiang)|Jiang[a-z]+|Shaa?nxi|Taobao|Tmall|Alipay|Alibaba|WeChat|Tencent|Meituan|Didi"
    r"|Pinduoduo|Douyin|Baidu|Huawei|Xiaomi|BYD)\b)"
    r"|\b(?:Japan(?:ese)?|JPY|[Yy]en|Tokyo|Osaka|Kyoto|Yokohama|Nagoya|Sapporo|Kobe|Fukuoka|Hiroshima|Okinawa|Hokkaido"
    r"|Nara|Shinjuku|Shibuya|Ginza|Nikkei|[Ss]hinkansen|Toyota|Honda|Sony|Nintendo|SoftBank)\b"
)
CURRENCY = any_of(CURRENCIES)
UNIT = r"(?:mm ?Hg|kW·h|°[CcFf]?|[A-Za-zμΩÅ]{1,5})(?:[²³]|(?<=m)[23](?![0-9]))?(?![A-Za-z])"
"""The shape of one. Only `unit_named` knows whether it is."""


def is_yuan(sign: re.Match[str]) -> bool:
    """Whether a ¥ is China's rather than Japan's: by the nearest hint in its sentence, else by the last before it."""
    text, index = sign.string, sign.start()
    hints = [*re.compile(_YUAN_OR_YEN).finditer(text, max(sign.pos - _HINT_REACH, 0), sign.endpos)]
    if not hints:
        return (
            sign[0] == "￥" or re.match(r" ?[0-9,]+\.[0-9]{2}\b(?! ?[mbt])", text[index + 1 : index + 24]) is not None
        )
    # "¥500 in Beijing and ¥9,000 in Tokyo" names each place after its price.
    placed = (hint for hint in hints if re.fullmatch(r"[^¥￥]{1,24} in (?:\w+ )?", text[index + 1 : hint.start()]))
    nearest = min(hints, key=lambda hint: (hint.start() < sign.pos, abs(hint.start() - index)))
    return next(placed, nearest)["yuan"] is not None


def unit_named(written: str) -> tuple[Name, int] | None:
    """Looks up a match of UNIT. Returns its name, and its power from 1 to 3."""
    power = {"²": 2, "2": 2, "³": 3, "3": 3}.get(written[-1], 1)
    name = UNITS.get(re.sub("[ ·]", "", written[:-1] if power > 1 else written))
    return (name, power) if name else None
