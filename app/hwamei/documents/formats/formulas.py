"""Writes Word's equations (OMML) and MathML on one line: plainly, as √2 or a/b, where that will do, or else as TeX."""

import re
from xml.etree.ElementTree import Element

from selectolax.lexbor import LexborNode

from hwamei.documents.formats.paragraphs import MAX_DEPTH, too_deep

_OPERATORS = {"∑": "sum", "∏": "prod", "∫": "int", "∬": "iint", "∭": "iiint", "∮": "oint", "⋃": "bigcup", "⋂": "bigcap"}
_OPERATORS |= {name: name for name in ("lim", "max", "min", "log")}
_ACCENTS = {
    mark: name
    for name, marks in {
        "hat": "\u0302^ˆ",
        "bar": "\u0304\u0305¯‾―_",
        "vec": "\u20d7\u20d1→",
        "dot": "\u0307˙",
        "ddot": "\u0308¨",
        "tilde": "\u0303~˜",
    }.items()
    for mark in marks
}
_STRUCTURE = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}|(\\sqrt|\^|_)\{([^{}]*)\}")
# Any other command, one structure inside another, or a fraction whose slash could be taken for "or", as in dy/dx.
_NEEDS_TEX = re.compile(
    r"\\(?!sqrt\{|frac\{(?:[0-9.]+|\w+[-+−]\w+)\}\{[0-9.]+\}|(?<=[-+−=]\\)frac\{[a-z]\}\{[a-z]\})|\{[^{}]*\{"
)


def one_line_formula(tex: str) -> str:
    def plain(found: re.Match[str]) -> str:
        if found[3] is None:
            written = f"{_operand(found[1])}/{_operand(found[2])}"
        else:
            written = found[3].replace("\\sqrt", "√") + _operand(found[4])
        # Apart from its neighbours, or 1½ would be 11/2 and x²y would be x^2y.
        before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
        is_apart = found[3] is None and before.isalnum()
        return " " * is_apart + written + " " * after.isalnum()

    tex = " ".join(tex.split())
    if _NEEDS_TEX.search(tex):
        return f"${tex}$"
    return _STRUCTURE.sub(plain, tex)


def omml_tex(element: Element, parts: list[tuple[str, str]]) -> str:
    """Returns the TeX of one element of a Word equation. `parts` has the tag and the TeX of each of its children."""

    def setting(name: str, default: str) -> str:
        found = element.find(f"{element.tag}Pr/{name}")
        return default if found is None else found.get("val", "")

    named = dict(parts)
    base, lower, upper = (named.get(tag, "") for tag in ("e", "sub", "sup"))
    texts = [text for _, text in parts]
    match element.tag:
        case "f":
            return _fraction(named.get("num", ""), named.get("den", ""), has_bar=setting("type", "") != "noBar")
        case "rad":
            return _root(base, named.get("deg", ""))
        case "sSup" | "sSub" | "sSubSup":
            return _with_scripts(base, lower, upper)
        case "sPre":
            return f" {upper} {lower} {base}"
        case "nary":
            return f"{_with_scripts(setting('chr', '∫'), lower, upper)} {base}"
        case "limLow":
            return _with_scripts(base, named.get("lim", ""), "")
        case "limUpp":
            return _with_scripts(base, "", named.get("lim", ""))
        case "acc" | "bar":
            return _accented(base, setting("chr", "^" if element.tag == "acc" else "¯"))
        case "d":
            return (
                escaped(setting("begChr", "(")) + setting("sepChr", "|").join(texts) + escaped(setting("endChr", ")"))
            )
        case "func":
            return f" {named.get('fName', '')} {base} "
    return {"m": "; ", "eqArr": "; ", "mr": ", "}.get(element.tag, "").join(texts)


def mathml_tex(node: LexborNode, depth: int) -> str:
    if depth > MAX_DEPTH:
        raise too_deep()
    name, attributes = (node.tag or "").rpartition(":")[2], node.attributes
    if name in ("mphantom", "annotation", "annotation-xml"):
        return ""
    if not (parts := [mathml_tex(child, depth + 1) for child in node.iter() if child.is_element_node]):
        text = re.sub("[\u2061-\u2064]", " ", node.text().strip())
        return f" {text} " if name in ("mtext", "mspace") or (name == "mi" and len(text) > 1) else escaped(text)
    first, second, third, *_ = (*parts, "", "")
    match name:
        case "mfrac":
            return _fraction(first, second, has_bar=not re.fullmatch("0[a-z]*", attributes.get("linethickness") or ""))
        case "msqrt":
            return _root("".join(parts), "")
        case "mroot":
            return _root(first, second)
        case "mover" if second in _ACCENTS:
            return _accented(first, second)
        case "msup" | "mover":
            return _with_scripts(first, "", second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return _with_scripts(first, second, third)
        case "mfenced":
            separator = (attributes.get("separators", ",") or "")[:1]
            opening, closing = attributes.get("open", "(") or "", attributes.get("close", ")") or ""
            return escaped(opening) + separator.join(parts) + escaped(closing)
    return {"mtable": "; ", "mtr": ", ", "mmultiscripts": " "}.get(name, "").join(parts)


def escaped(text: str) -> str:
    """Turns a formula's own braces into brackets, so that they are not taken for TeX's groups."""
    return text.replace("{", "(").replace("}", ")")


def _fraction(numerator: str, denominator: str, has_bar: bool) -> str:
    return f"\\{'frac' if has_bar else 'binom'}{{{numerator}}}{{{denominator}}}"


def _root(radicand: str, degree: str) -> str:
    return f"\\sqrt{{{radicand}}}" if degree in ("", "2") else f"\\sqrt[{degree}]{{{radicand}}}"


def _with_scripts(base: str, lower: str, upper: str) -> str:
    base = base.strip()
    if base in _OPERATORS:
        base = f"\\{_OPERATORS[base]}"
    elif re.search(r"[-+−=^]|\\frac", base) and not base.endswith((")", "]", "|")):
        base = f"({base})"
    # A prime or a degree sign is raised already.
    raised = upper if re.fullmatch("[′″'°]*", upper) else f"^{{{upper}}}"
    return base + (f"_{{{lower}}}" if lower else "") + raised + " " * base.startswith("\\")


def _accented(base: str, mark: str) -> str:
    return f"\\{_ACCENTS[mark]}{{{base}}}" if mark in _ACCENTS else base + mark


def _operand(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[0-9.]+|[^\W\d]+|\([^()]*\)", text) else f"({text})"
