"""What both languages treat alike: web addresses, codes and single symbols."""

import re
from collections.abc import Callable

from hwamei.text.scripts import word_set
from hwamei.text.spoken.maths_words import GREEK, term_table
from hwamei.text.spoken.rule import Match, Rule, after, before, follows, letters, precedes, rule
from hwamei.text.units import Language

_ENDINGS = (
    "com|org|net|edu|gov|io|ai|app|dev|info|cn|uk|hk|tw|jp|de|fr|ca|au|tv|xyz|co(?=\\.)|me(?=/)|ly(?=/)"
    "|txt|md|srt|epub|pdf|docx?|xlsx?|pptx?|csv|json|xml|ya?ml|toml|html?|css|js|ts|py|exe|zip|jpe?g|png|gif|mp[34]|wav"
)
_PATH = r"(?:[/?#](?:[\w/%~=&+@#-]|[.:?](?=[\w/]))*+)?"
_ADDRESS = (
    rf"(?<![\w.])(?:(?:(?i:https?|ftp|file)://|(?i:www)\.)(?:[\w/%~=&+@#-]|[.:?](?=[\w/]))++"
    r"|[\w.+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z][A-Za-z0-9-]{1,62}){1,5}"
    rf"|(?:[\w-]{{1,63}}+\.){{1,6}}(?:{_ENDINGS}|COM|CN)\b(?::[0-9]{{2,5}})?{_PATH})"
)
LONG_ADDRESS = (
    r"(?<![\w.])(?=[!-~]{41})(?:(?i:https?|ftp)://(?i:www\.)?|(?i:www)\.|(?=[\w.-]{1,63}\.(?:com|org|net|edu|gov|io|cn)/))"
    r"(?P<site>[\w.-]{1,100}+)(?::[0-9]{2,5})?(?=[/?#][!-~]{8})"
    r"(?:[\w/%~=&+@#$-]|[.,:;!?'](?=[\w/%])|\([\w%,.-]{1,80}\)|(?<=[/=])[\u4e00-\u9fff]{1,30}(?=[/&?#\s]|\Z))++"
)
"""One that nobody could follow by ear, so that only its site is said."""
ADDRESS_MARKS = term_table("""
    . -> dot | 点  @ -> at | at  / -> slash | 斜杠  : -> colon | 冒号  - -> dash | 杠  _ -> underscore | 下划线
    ? -> question mark | 问号  = -> equals | 等于  & -> and | and  # -> hash | 井号  % -> percent | 百分号
    + -> plus | 加  ~ -> tilde | 波浪号
""")
TICKS = term_table("✓ ✔ 🗸 -> check | 对勾  ✗ ✘ -> cross | 叉  ☑ ☒ 🗹 -> checked | 已选  ☐ -> unchecked | 未选")
_ANSWERS = term_table("✓ ✔ 🗸 -> yes | 是  ✗ ✘ -> no | 否")
_SAID_AS_WORDS = word_set("a i in on to of my me go do is it at by or and app co")
OPERAND_BEFORE = r"(?:[0-9)）%²³]|\b[A-Za-z]) ?"
OPERAND_AFTER = r" ?(?:[-(（.$€£¥]?[0-9]|[A-Za-z]\b)"
VERSIONED = (
    r"\b(?i:v|version|ver\.|release|python|ios|ipados|macos|android|ubuntu|node(?:\.?js)?|java|ruby|rust|php|perl|cuda"
    r"|numpy|pandas|django|torch|pytorch|react|vue|qt|gcc|linux|kernel|kubernetes|minecraft)[ =@]?|[a-z][=>~<]= ?"
)
"""Before a number whose parts are counted, not decimals: 3.10 comes after 3.9."""
HONORABLE = r"\b(?i:my|the|right|rt\.?|an|other|her|his) "
"""Before the hon. of a member of parliament."""
_LETTERED = (
    r"\b(?i:plan|vitamin|grade|option|type|class|gate|group|section|an|letter|model|series|hepatitis|influenza|team"
    r"|appendix|block|point|part|side|level|phase|zone|category|exhibit|table|figure|panel|protein) "
)
_NAMES_A_LETTER = r"\b(?i:letter|vowel|variable|constant|coefficient|parameter|(?:lower|upper)-?case|an|the) "
_VERB = r" (?:[a-z]+[^su'’i ]s|can|will|may|must|should|came|before|after|as|with|for|from|on|at|by|then|twice)\b"
_GAME_STAT = (
    r"\b(?:[HhMmSs][Pp]|EXP|[Ee]xp|XP|ATK|DEF|STR|DEX|AGI|INT|SAN|[Ss]an|[IE]Q)"
    r"|(?:攻击|防御|生命|法力|魔力|体力|智力|敏捷|力量|血量|经验|好感|魅力|幸运|理智)[力值度]?"
)
STANDARD = (
    r"\b(?:(?:GB|JGJ|[A-Z]{2}|DB[0-9]{2})/[TZ]|GBZ?|GJB|JGJ|JJ[FG]|ISO|IEC|IEEE|EN|BS|DIN|ASTM|ANSI|HJ|YY) ?[A-Z]?"
)


def address_rule(language: Language, say_digits: Callable[[str], str]) -> Rule:
    """Makes the rule for e-mail and web addresses and file names."""

    def say(found: Match) -> str:
        words = []
        said = found["site"] or found[0].rstrip("/")
        for part in re.findall(r"[A-Z]?[a-z]{1,30}|[A-Z]{1,30}(?![a-z])|[0-9]+|.", said):
            if part.isdigit():
                words.append(say_digits(part))
            elif not part.isalpha():
                words.append(getattr(ADDRESS_MARKS.get(part), language, ""))
            elif part.lower() in _SAID_AS_WORDS or (
                len(part) > 2 and part != "edu" and re.search("[aeiouy]", part, re.I)
            ):
                words.append(part)
            else:
                words.append(letters(part))
        return " ".join(filter(None, words))

    return Rule(f"{LONG_ADDRESS}|{_ADDRESS}", say)


def tick_rule(language: Language) -> Rule:
    """Makes the rule for ticks, crosses and boxes. One that fills a table's cell or follows a colon is an answer."""

    def say(found: Match) -> str:
        is_answer = follows(found, "[|:：] ?") and precedes(found, r" ?(?:[|,.;，。；]|\Z)")
        said: str = getattr((is_answer and _ANSWERS.get(found[0])) or TICKS[found[0]], language)
        heads_item = follows(found, r"\A") and precedes(found, r" ?[^\s,.，。]")
        return said + ("，" if language == "zh" else ",") * heads_item

    return Rule(f"[{''.join(TICKS)}]", say)


def greek_rule(language: Language) -> Rule:
    """Makes the rule for a lone Greek letter. A Greek word stays, and is reported as another script."""
    pattern = r"(?<![\u0370-\u03ff\u1f00-\u1fff])[α-ρσ-ωΔΩΣ](?![\u0370-\u03ff\u1f00-\u1fff])"
    return Rule(pattern, lambda found: getattr(GREEK[found[0].lower()], language))


@rule(r"(?:[A-Za-z]\.){2,6}(?![A-Za-z])|(?:[A-Z]\.){1,5}[A-Z]\b|(?:[a-z]\.){2,5}[a-z]\b|Ph\.? ?D\b\.?")
def dotted_initials(found: Match) -> str | None:
    return None if follows(found, r"[A-Za-z.]") else letters(re.sub(r"[. ]", "", found[0])) + closing_stop(found)


@rule(r"[A-Z]\.(?= [A-Z])")
def initial(found: Match) -> str | None:
    return None if follows(found, r"[\w.'’]") else letters(found[0][0])


@rule(r"[A-Za-z]{1,4}(?![A-Za-z])")
def code_letters(found: Match) -> str | None:
    """Spells the letters of A4, B2B, x86, R&D and C++."""
    written = found[0]
    touches_digit = follows(found, r"[0-9]") or precedes(found, r"[0-9]|[+#](?![A-Za-z]{2})|-[0-9]")
    if touches_digit and (len(written) == 1 or not re.search("[aeiouy]", written, re.I)):
        return letters(written)
    if touches_digit and len(written) == 2 and written.isupper():
        return letters(written)
    is_joined = follows(found, r"\b[A-Z]{1,2}[&/]") or precedes(found, r"[&/][A-Z]{1,2}\b")
    is_variable = written in ("a", "A") and (follows(found, r"[=+×÷<>^] ?") or precedes(found, r" ?[=+×÷<>^²³]"))
    is_label = written == "A" and follows(found, _LETTERED)
    is_label |= written == "a" and follows(found, _NAMES_A_LETTER) and precedes(found, _VERB)
    return (
        letters(written) if (is_joined and written.isupper() and len(written) < 3) or is_variable or is_label else None
    )


@rule(r"\$\$|\$(?=[A-Za-z\\{(])")
def variable_mark(found: Match) -> str:
    """Silences the dollar sign of a shell variable, or of TeX that is never closed."""
    return ""


def is_subtraction(found: Match) -> bool:
    """Tells whether a dash subtracts. After an equals sign, one from a smaller to a larger number is a range."""
    if found[0] == "-" and follows(found, _GAME_STAT) and precedes(found, r"[0-9]+(?![0-9A-Za-z]|型|[计打]|-[0-9])"):
        return True
    if found[0] not in "-–" or not (follows(found, OPERAND_BEFORE) and precedes(found, OPERAND_AFTER)):
        return False
    if precedes(found, r"[-+*×÷/0-9a-z()（）. ]{1,20}(?:=|等于)") and not follows(found, "= ?[0-9.]+ ?"):
        return True
    if precedes(found, r" ?[0-9.]+ ?[×÷+] ?[0-9]") and follows(
        found, r"(?:计算|[Cc]alculate |[Ee]valuate |[×÷+] ?)[0-9. ]+"
    ):
        return True
    if follows(found, r"(?<![0-9.])1 ") and precedes(found, r" 0\.[0-9]"):
        return True
    low, high = re.search(r"= ?([0-9]+\.?[0-9]*) ?\Z", before(found)), re.match(r" ?([0-9]+\.?[0-9]*)", after(found))
    if low and high and not follows(found, r"(?:[0-9]|[0-9a-z]\)) ?= ?[0-9.]+ ?"):
        return float(low[1]) >= float(high[1])
    return follows(found, r"= ?[-+*×÷/0-9a-z(). ]{1,20}")


def is_in_code(found: Match) -> bool:
    """Whether a number continues a model's name, as in i7-13700K, and so is no amount."""
    return follows(found, r"(?<![0-9])(?:[A-Za-z][0-9]{1,3}|\b[A-Z]{1,4})-|\b(?:Ryzen|Ultra|锐龙) ?[3579] |\bi[3579] ")


def closing_stop(found: Match) -> str:
    """Returns an abbreviation's dot if it also ends the sentence, and otherwise nothing."""
    return "." if found[0].endswith(".") and precedes(found, r"['\"”’)]*\Z") else ""
