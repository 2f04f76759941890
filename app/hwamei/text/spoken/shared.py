"""What both languages treat alike: web addresses, codes and single symbols."""

import re
from collections.abc import Callable, Mapping

from hwamei.text.scripts import word_set
from hwamei.text.spoken.rule import Match, Rule, follows, letters, precedes, rule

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
_SAID_AS_WORDS = word_set("a i in on to of my me go do is it at by or and app co")
_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρστυφχψω",
        """alpha/阿尔法 beta/贝塔 gamma/伽马 delta/德尔塔 epsilon/艾普西隆 zeta/泽塔 eta/伊塔 theta/西塔 iota/约塔
        kappa/卡帕 lambda/兰姆达 mu/缪 nu/纽 xi/克西 omicron/奥密克戎 pi/派 rho/柔 sigma/西格玛 tau/陶
        upsilon/宇普西隆 phi/斐 chi/凯 psi/普赛 omega/欧米伽""".split(),  # noqa: SIM905
        strict=True,
    )
)


def address_rule(separators: Mapping[str, str], say_digits: Callable[[str], str]) -> Rule:
    """E-mail and web addresses, and file names."""

    def say(found: Match) -> str:
        words = []
        for part in re.findall(r"[A-Z]?[a-z]{1,30}|[A-Z]{1,30}(?![a-z])|[0-9]+|.", found[0].rstrip("/")):
            if part.isdigit():
                words.append(say_digits(part))
            elif not part.isalpha():
                words.append(separators.get(part, ""))
            elif part.lower() in _SAID_AS_WORDS or (
                len(part) > 2 and part != "edu" and re.search("[aeiouy]", part, re.I)
            ):
                words.append(part)
            else:
                words.append(letters(part))
        return " ".join(filter(None, words))

    return Rule(_ADDRESS, say)


def greek_rule(column: int) -> Rule:
    """A letter on its own is a symbol. A Greek word stays, and is reported as another script."""
    pattern = r"(?<![\u0370-\u03ff\u1f00-\u1fff])[α-ρσ-ωΔΩΣ](?![\u0370-\u03ff\u1f00-\u1fff])"
    return Rule(pattern, lambda found: _GREEK[found[0].lower()].split("/")[column])


@rule(r"(?:[A-Za-z]\.){2,6}(?![A-Za-z])|(?:[A-Z]\.){1,5}[A-Z]\b|(?:[a-z]\.){2,5}[a-z]\b|Ph\.? ?D\b\.?")
def dotted_initials(found: Match) -> str | None:
    return None if follows(found, r"[A-Za-z.]") else letters(re.sub(r"[. ]", "", found[0])) + closing_stop(found)


@rule(r"[A-Z]\.(?= [A-Z])")
def initial(found: Match) -> str | None:
    return None if follows(found, r"[\w.'’]") else letters(found[0][0])


@rule(r"[A-Za-z]{1,4}(?![A-Za-z])")
def code_letters(found: Match) -> str | None:
    """The letters of A4, B2B, x86, R&D and C++."""
    written = found[0]
    touches_digit = follows(found, r"[0-9]") or precedes(found, r"[0-9]|[+#](?![A-Za-z]{2})|-[0-9]")
    if touches_digit and (len(written) == 1 or not re.search("[aeiouy]", written, re.I)):
        return letters(written)
    if touches_digit and len(written) == 2 and written.isupper():
        return letters(written)
    is_joined = follows(found, r"\b[A-Z]{1,2}[&/]") or precedes(found, r"[&/][A-Z]{1,2}\b")
    is_variable = written in ("a", "A") and (follows(found, r"[=+×÷<>^] ?") or precedes(found, r" ?[=+×÷<>^²³]"))
    is_label = written == "A" and follows(found, r"\b(?i:plan|vitamin|grade|option|type|class|gate|group|section|an) ")
    return (
        letters(written) if (is_joined and written.isupper() and len(written) < 3) or is_variable or is_label else None
    )


@rule(r"\$\$?")
def formula_mark(found: Match) -> str | None:
    """The dollar signs around a TeX formula, or before a shell variable."""
    is_mark = found[0] == "$$" or precedes(found, r"[A-Za-z\\]") or follows(found, r"\$[A-Za-z\\][^$]*(?<! )")
    return "" if is_mark else None


def closing_stop(found: Match) -> str:
    """An abbreviation's dot is silent, unless it also ends the sentence."""
    return "." if found[0].endswith(".") and precedes(found, r"['\"”’)]*\Z") else ""
