import pytest

from hwamei.text.sentences.reader import read_sentences
from support.reading import said

CASES = """
我们18号出发 => 我们十八号出发
涨了15%，占2/3 => 涨了百分之十五，占三分之二
着火请打119 => 着火请打幺幺九
花了119元 => 花了一百一十九元
售价¥12,999.50 => 售价一万两千九百九十九点五元
第2名有2个奖 => 第二名有两个奖
2月2日2点到2楼 => 二月二日两点到二楼
2年级读了2年 => 二年级读了两年
有12个，不是22个 => 有十二个，不是二十二个
共1200人和2000人 => 共一千二百人和两千人
共10010人 => 共一万零一十人
有100000001颗 => 有一亿零一颗
住 2 到 3 天 => 住两到三天
要1-2周 => 要一到两周
他在302室 => 他在三零二室
手机13912345678 => 手机幺三九幺二三四五六七八
电话021-55556666 => 电话零二幺 五五五五六六六六
验证码是5812 => 验证码是五八幺二
坐G102次 => 坐G幺零二次
2025年3月8日下午2:30 => 二零二五年三月八日下午两点三十分
截至2024-02-01 => 截至二零二四年二月一日
有5000年历史 => 有五千年历史
他98年出生，工作了10年 => 他九八年出生，工作了十年
同比+12%，环比-3% => 同比增长百分之十二，环比下降百分之三
哈哈666，花了666元 => 哈哈六六六，花了六百六十六元
90后不懂80年代 => 九零后不懂八十年代
在2020-2023年 => 在二零二零到二零二三年
营业9:00-18:05 => 营业九点到十八点零五分
比分是21:19 => 比分是二十一比十九
按1:10稀释 => 按一比十稀释
气温-5~10℃ => 气温零下五到零上十摄氏度
结果是-2 => 结果是负二
涨10-20% => 涨百分之十到二十
限速120km/h => 限速每小时一百二十公里
面积80㎡ => 面积八十平方米
苹果5元/斤 => 苹果五元每斤
身高1米75 => 身高一米七五
年薪30w => 年薪三十万
支持65W快充 => 支持六十五瓦快充
用5G网络 => 用五G网络
升级到v2.10.3 => 升级到V二点十点三
买iPhone 15 Pro => 买iPhone 十五 Pro
他是985毕业 => 他是九八五毕业
南燕（398年—410年） => 南燕（三九八年到四一零年）
以1-4落败 => 以一比四落败
看《歌手2017》 => 看《歌手二零一七》
他来了——2个人 => 他来了——两个人
5.1假期 => 五一假期
因为5-3=2 => 因为五减三等于二
歼-20首飞 => 歼 二十首飞
访问www.example.cn => 访问WWW 点 example 点 CN
有１２３個，占５０％ => 有一百二十三個，占百分之五十
他说 I have 2 cats，对吧 => 他说 I have two cats，对吧
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_is_said_as_a_person_would(case):
    written, spoken = case.split(" => ")
    assert said(written, language="en") == spoken


@pytest.mark.parametrize(
    ("text", "voice_language", "spoken"),
    [
        ("72", "zh", "七十二"),
        ("72", "en", "seventy-two"),
        ("5 kg", "zh", "五千克"),
        ("答案。\n72", "en", "答案。 七十二"),
        ("Answer.\n72", "zh", "Answer. seventy-two"),
        ("72\n\n是答案", "en", "七十二 是答案"),
        ("[[voice Heart]]72", "zh", "七十二"),
    ],
)
def test_digits_alone_follow_the_text_and_then_the_voice(text, voice_language, spoken):
    assert said(text, voice_language) == spoken


def test_a_written_out_number_keeps_the_offsets_of_its_digits():
    (sentence,) = read_sentences("涨了15%吧")
    assert "".join(word.spoken for word in sentence.words if word.start <= 2 and word.end >= 5) == "百分之十五"
    assert (sentence.words[-1].start, sentence.words[-1].end) == (5, 6)
