"""The words of mathematics in both languages, by symbol or TeX command."""

import re
from typing import NamedTuple


class Term(NamedTuple):
    en: str
    zh: str


def term_table(rows: str) -> dict[str, Term]:
    """Rows of `names -> English | Chinese`, with two spaces or a line break between them."""
    table: dict[str, Term] = {}
    for row in re.split(r"\s{2,}", rows.strip()):
        names, words = row.split(" -> ")
        table |= dict.fromkeys(names.split(), Term(*words.split(" | ")))
    return table


GREEK = term_table("""
    α alpha -> alpha | 阿尔法  β beta -> beta | 贝塔  γ gamma -> gamma | 伽马  δ delta -> delta | 德尔塔
    ε epsilon -> epsilon | 艾普西隆  ζ zeta -> zeta | 泽塔  η eta -> eta | 伊塔  θ theta -> theta | 西塔
    ι iota -> iota | 约塔  κ kappa -> kappa | 卡帕  λ lambda -> lambda | 兰姆达  μ mu -> mu | 缪  ν nu -> nu | 纽
    ξ xi -> xi | 克西  ο omicron -> omicron | 奥密克戎  π pi -> pi | 派  ρ rho -> rho | 柔  σ sigma -> sigma | 西格玛
    τ tau -> tau | 陶  υ upsilon -> upsilon | 宇普西隆  φ phi -> phi | 斐  χ chi -> chi | 凯  ψ psi -> psi | 普赛
    ω omega -> omega | 欧米伽
""")
OPERATORS = term_table("""
    + -> plus | 加  - – -> minus | 减  × * · ⋅ times cdot ast -> times | 乘  ÷ div -> divided by | 除以
    / -> over | 除以  ± pm -> plus or minus | 正负  ∓ mp -> minus or plus | 负正  = == -> equals | 等于
    ≠ != ne neq -> is not equal to | 不等于  ≈ approx simeq -> approximately | 约等于  < lt -> less than | 小于
    > gt -> greater than | 大于  ≤ ⩽ <= le leq leqslant -> less than or equal to | 小于等于
    ≥ ⩾ >= ge geq geqslant -> greater than or equal to | 大于等于  ≪ ll -> much less than | 远小于
    ≫ gg -> much greater than | 远大于  ≡ equiv -> is equivalent to | 恒等于  ≌ ≅ cong -> is congruent to | 全等于
    ∽ sim -> is similar to | 相似于  ∝ propto -> is proportional to | 正比于  ∈ in -> in | 属于
    ∉ notin -> not in | 不属于  ⊂ ⊆ subset subseteq -> is a subset of | 包含于  ⊃ ⊇ supset supseteq -> contains | 包含
    ∪ cup -> union | 并  ∩ cap -> intersect | 交  ⊥ perp -> is perpendicular to | 垂直于
    ∥ parallel -> is parallel to | 平行于  → to rightarrow mapsto -> to | 趋于  ⇒ Rightarrow implies -> implies | 推出
    ⇔ iff Leftrightarrow -> if and only if | 等价于  ∧ land wedge -> and | 且  ∨ lor vee -> or | 或
    ¬ neg lnot not -> not | 非  ∀ forall -> for all | 任意  ∃ exists -> there exists | 存在
    ∵ because -> because | 因为  ∴ therefore -> therefore | 所以  ∠ angle -> angle | 角
    triangle -> triangle | 三角形  ⊙ odot -> circle | 圆  ∂ partial -> partial | 偏  mid -> given | 满足
    mod bmod pmod -> mod | 模
""")
SIGNS = frozenset([*"+=×÷±∓≠≈≤⩽≥⩾≡≌≅∽∝∈∉⊂⊆⊃⊇∪∩⊥∥⇔∀∃∵∴∠", "==", "!=", "<=", ">="])
"""The operators that mean the same in prose."""
FUNCTIONS = term_table("""
    sin -> sine | sine  cos -> cosine | cosine  tan -> tangent | tangent  cot -> cotangent | cotangent
    sec -> secant | secant  csc -> cosecant | cosecant  arcsin -> arc sine | arc sine  arccos -> arc cosine | arc cosine
    arctan -> arc tangent | arc tangent  sinh -> hyperbolic sine | 双曲正弦  cosh -> hyperbolic cosine | 双曲余弦
    tanh -> hyperbolic tangent | 双曲正切  log lg -> log | log  ln -> natural log | 自然对数  max -> max | max
    min -> min | min  exp -> the exponential of | 指数函数  det -> the determinant of | 行列式
""")
VALUES = term_table("""
    ∞ infty -> infinity | 无穷大  ∅ emptyset varnothing -> the empty set | 空集  ° circ degree -> degrees | 度
    … ldots cdots dots -> and so on | 等等  ' ′ prime -> prime | 撇  ! -> factorial | 的阶乘  % -> percent | 百分号
""")
RANGING = term_table("""
    ∑ sum -> the sum | 求和  ∏ prod -> the product | 求积  ∫ int iint oint -> the integral | 积分
    lim -> the limit | 极限
""")
"""They take limits below and above."""
ACCENTS = term_table("""
    vec overrightarrow -> vector {0} | 向量{0}  bar overline -> {0} bar | {0}拔  hat widehat -> {0} hat | {0}帽
    tilde widetilde -> {0} tilde | {0}波浪  dot -> {0} dot | {0}点  √ sqrt -> the square root of {0} | 根号{0}
    ∛ -> the cube root of {0} | 三次根号{0}  ∜ -> the fourth root of {0} | 四次根号{0}
""")
FORMS = term_table("""
    negative -> minus | 负  positive -> plus | 正  squared -> {0} squared | {0}的平方  cubed -> {0} cubed | {0}的立方
    power -> {0} to the power of {1} | {0}的{1}次方  whole -> {0} all | {0}整体  index -> {0} sub {1} | {0} {1}
    base -> {0} base {1} of | 以{1}为底{0}  fraction -> {0} over {1} | {1}分之{0}  binom -> {0} choose {1} | {0}选{1}
    root -> the {1} root of {0} | {1}次根号{0}  absolute -> the absolute value of {0} | {0}的绝对值
    applied -> of {0} | {0}  between -> {0} from {1} to {2} of | 从{1}到{2}{0}，  below -> {0} over {1} of | 对{1}{0}，
    approaching -> {0} as {1} of | 当{1}时的{0}，  unbounded -> {0} of | {0}  percent -> {0} percent | 百分之{0}
    approaches -> approaches | 趋于  ratio -> to | 比
""")
