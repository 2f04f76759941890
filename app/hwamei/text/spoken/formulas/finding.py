"""Where a formula begins and ends: between TeX's marks, or as bare algebra in prose."""

import re

from hwamei.text.scripts import HAN
from hwamei.text.spoken.maths_words import ACCENTS, GREEK, OPERATORS, VALUES
from hwamei.text.spoken.rule import NUMBER, compiled, follows, precedes

_PARAGRAPH = r"(?:[^\n$]|\n(?![ \t\r]*\n)){1,500}?"
TEX = (
    rf"\$\${_PARAGRAPH}\$\$|\\\({_PARAGRAPH}\\\)|\\\[{_PARAGRAPH}\\\]"
    r"|(?<![\\$0-9A-Za-z])\$(?:[^\s$][^\n$]{0,300}+(?<![ \\])| [^\n$]{1,300}+(?<= ))\$(?![0-9]|(?!th\b)[A-Za-z])"
    rf"|\\begin\{{(?:equation|align|gather)\*?\}}{_PARAGRAPH}\\end\{{(?:equation|align|gather)\*?\}}"
    r"|(?<![A-Za-z:\\.])\\[A-Za-z]{2,12}(?:\{(?:[^{}\n]|\{[^{}\n]{0,80}\}){0,80}\}){0,2}(?![A-Za-z]{2}|\\[A-Z])"
)
"""Only where `is_tex` agrees."""
UNFINISHED_TEX = r"(?:\$\$|\\[(\[]|\\begin)(?:[^\n$]|\n(?![ \t\r]*\n)){0,500}+\$?\Z|\$[A-Za-z\\][^\n$]{0,300}+\Z"

_FUNCTION = r"(?:arc)?(?:sin|cos|tan|cot)h?|log|ln|lg|exp|sqrt"
_LETTERS = (
    r"(?!(?:is|in|of|to|it|at|as|an|on|or|if|so|no|be|we|he|me|do|go|up|us|my|pH)\b)"
    r"(?:[A-Z]{1,3}|abc|xyz|nRT|mgh|[A-Za-z][a-z]?)(?![A-Za-z])"
)
_MEASURED = r" ?(?:[kcm][mgl]\b|m[²³/]|[%:°][CF0-9]|%)"
_FACTOR = (
    rf"(?:{_FUNCTION})(?: (?=[a-zα-ω]\b))?|(?>{NUMBER})(?!{_MEASURED})|{_LETTERS}|[α-ωΔ∂√∛∜²³°′()|{{}}]|[\^_]-?"
    r"|(?<=[0-9]) (?=[√∛∜])|d[A-Z](?=/d)|'(?=\()|!(?= ?[=/)])"
)
_TERM = rf"(?:{_FACTOR}){{1,24}}+"
_RELATION = r"[<>!=]=|[=<>≤≥≠≈]"
_ALGEBRA = rf"-?{_TERM}(?: ?(?:{_RELATION}|[-–+*/×÷·±]) ?-?{_TERM}|(?<=\()-{_TERM}){{0,30}}"
_VARIABLE = r"(?:(?<![A-Za-z])[A-Za-z]{1,2}(?![A-Za-z])|[α-ω])"
_SIGNS_OF_ALGEBRA = (
    # An equation that computes something, unlike n = 12.
    rf"(?=.*(?:{_RELATION}))(?=.*{_VARIABLE})(?:.*[\w)|²³°!] ?[-–+*/×÷·] ?[\w(|√α-ω]|.*[²³^√(|]|.*-[a-z])",
    r"[A-Za-z] ?= ?(?:[0-9.]*[a-zα-ω]{1,3}|[A-Z]{2})\Z",
    # Without a relation, capitals and digits after a letter are more often codes: F-16, x86-64, 5G+4K.
    r"(?!.*[a-z][0-9]|.*[A-Z])(?=.*(?<![0-9a-z])[a-z](?![a-z])|.*[0-9][a-cnxyz])"
    r"(?:.*[\w)²³] ?\+ ?[\w(]|.*(?:[²³]|\^\w).*[-–/])",
    r"\(?(?:[0-9]*[xyzn] ?[-–] ?[0-9]{1,2}[yz]?|[ikm] ?[-–] ?1)\)?[²³]?\Z|[0-9]{1,2} ?[-–] ?[xyn]\Z",
    rf"[fgh]['′]?\([-+a-z0-9]+\)\Z|(?:{_FUNCTION}) ?(?:[(²α-ω_]|[0-9]+°|[0-9]?x\b)|\(.*[a-z].*\)[(²³^]|\|[a-z]\|",
    # A root, or a product that is written without its sign. 12(3-4) is more often a journal's issue or a range.
    r".*[√∛∜][\w(α-ω]|.*(?:[0-9)]\([^()]*[\w²³] ?[+×÷*] ?\w|\w ?[-–+] ?\w+\)\([0-9]|\w ?\+ ?\w+\)[0-9])",
    # A quotient, unlike km/h, a/c and and/or.
    r".*(?:π ?/ ?[\w(]|[\w)] ?/ ?[0-9]*π|[α-ω]/[0-9]|[0-9]/[α-κξ-ω])|[d∂]²?[a-zA-Zα-ω]/[d∂][xyztruvθ]²?\Z|d/d[xyt]\Z",
    r"(?:[0-9.]+|[a-z])/\((?:[0-9]+[a-z]\)|\w+ ?[-–+*×] ?\w)|\(\w+ ?[-–+*×] ?\w+\)/[\w(]",
    r"-?(?:[0-9]*[xyzn][²³]?/[0-9]{1,3}|[0-9]{1,3}/[0-9]*[xyzn][²³]?|[0-9]*[xz]/[0-9]*[yz]|y/x)\Z",
    # Two letters, short of those that abbreviate something.
    r"(?!a/[cdv]|b/[cw]|c/[ow]|d/a|h/t|i/o|j/k|m/[fhs]|n/a|o/s|p/[amw]|r/[ow]|s/[no]"
    r"|w/[cdeo]|y/[no]|[gl]/[dhls])[a-z]/[a-z]\Z",
)
_RANGE = r"\(?[A-Za-z]+\)? ?= ?([0-9.]+) ?[-–] ?([0-9.]+)"


def is_tex(typed: str) -> bool:
    """Tells TeX from two prices, two shell variables, or brackets that Markdown escaped."""
    if "[[" in typed or "【【" in typed:
        return False  # The user's markup comes first.
    if (command := re.match(r"\\([A-Za-z]+)", typed)) and command[1] != "begin":
        return command[1] == "frac" or any(command[1] in known for known in (GREEK, OPERATORS, ACCENTS, VALUES))
    body = typed.strip("$") if typed[0] == "$" else typed[2:-2]
    if re.search(r"\\[A-Za-z]{2}", body) and not re.search(r"[A-Za-z]:\\", body):
        return True
    if re.search(rf"[{HAN}]|[a-z]{{4}}|[A-Z]{{5}}|[a-z]{{2}} [a-z]{{2}}|[0-9],? [a-z]{{2}}|[-/:(,]\s*\Z", body):
        return False
    is_plain = not re.search(r"[=+^_<>]|\A\s*[A-Za-z]\s*\Z", body)
    return bool(body.strip()) and not (is_plain and typed.startswith(("\\[", "$ ")))


def may_hold_algebra(text: str) -> bool:
    """Rules out most sentences quickly, before the slow patterns are tried."""
    signs = r"[=<>≤≥≠≈+^²³|_°/√∛∜]|\b[0-9]*[a-z] ?[-–] ?[0-9]*[a-z]?\b|[-–] ?[xyn]\b|[a-z0-9)'′][(α-ω]"
    return compiled(signs).search(text) is not None


def algebra_end(text: str, start: int, end: int) -> int | None:
    """Returns the end of the bare formula that begins at `start`, if one does."""
    found = compiled(_ALGEBRA).match(text, start, end)
    if not found or follows(found, r"[A-Za-z0-9'’&?]|[A-Za-z][-/.]") or precedes(found, r"\.[a-z]"):
        return None
    written = _balanced(found[0])
    limits = compiled(_RANGE).fullmatch(written)
    if limits and [len(limits[1]), limits[1]] < [len(limits[2]), limits[2]]:
        return None
    if written == "a/b" and precedes(found, " ?(?:test|测试)"):
        return None
    is_aside = written.startswith("(") and written.find(")") == len(written) - 1
    is_asked_for = follows(
        found, "求|化简|计算|则|那么|(?i:simplify|factor|expand|evaluate|find|expression) "
    ) and re.fullmatch("[0-9]*[a-z]-[0-9]*[a-z]", written)
    if is_aside or not (is_asked_for or any(compiled(sign).match(written) for sign in _SIGNS_OF_ALGEBRA)):
        return None
    return start + len(written)


def _balanced(written: str) -> str:
    """Up to the first bracket that belongs to the prose around it."""
    opened: list[int] = []
    for index, character in enumerate(written):
        if character == "(":
            opened.append(index)
        elif character == ")":
            if not opened:
                return written[:index]
            opened.pop()
    return written[: opened[0]] if opened else written
