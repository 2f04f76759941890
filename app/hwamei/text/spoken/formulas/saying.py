"""Says a formula. One reader serves TeX and bare algebra, which is TeX without commands."""

import re
from collections.abc import Iterator

from hwamei.text.spoken.chinese import numerals as chinese
from hwamei.text.spoken.english import numerals as english
from hwamei.text.spoken.maths_words import ACCENTS, FORMS, FUNCTIONS, GREEK, OPERATORS, RANGING, VALUES, Term
from hwamei.text.spoken.rule import NUMBER, any_of, compiled, letters
from hwamei.text.units import Language

_PROSE = r"\\(?:text[a-z]{0,2}|mathrm|mbox|operatorname) ?\{(?P<prose>[^{}\\0-9]{2,100})\}"
_LAYOUT = (
    r"\\(?:begin|end|label|tag|color|hspace)\*?\{[^{}]{0,40}\}|\\(?:left|right)\.|\\[,;:! ()\[\]]|[\s$&~]"
    r"|\\(?:left|right|[Bb]igg?[lr]?|q?quad|(?:display|text)style|(?:no)?limits|nonumber|math[a-z]{2,4}|text[a-z]{0,2}"
    r"|boldsymbol|bm|rm|bf|boxed|underline)(?![A-Za-z])"
)
_TOKEN = (
    rf"{_PROSE}|(?P<layout>{_LAYOUT})|\\[A-Za-z]+|\\.|(?:(?<=frac)|(?<=frac[0-9]))[0-9]|{NUMBER}|[0-9]{{1,4}}"
    rf"|[<>!=]=|{any_of(FUNCTIONS)}|sqrt|[a-z]{{4,30}}|(?s:.)"
)
_CLOSERS = {"{": "}", "(": ")", "[": "]", "\\{": "\\}", "|": "|", "\\|": "\\|", "\\lvert": "\\rvert"}
_DEEPEST = 20


def say_formula(text: str, start: int, end: int, language: Language) -> Iterator[tuple[int, int, str]]:
    """Yields the start, the end and the words of each term and operator. An unknown command is said by its name."""
    tokens = [token for token in compiled(_TOKEN).finditer(text, start, end) if not token["layout"]]
    return _Formula(tokens, language).parts()


class _Formula:
    def __init__(self, tokens: list[re.Match[str]], language: Language) -> None:
        self._tokens = tokens
        self._language = language
        self._next = 0
        self._depth = 0
        self._in_limit = False

    def parts(self, closers: tuple[str, ...] = ()) -> Iterator[tuple[int, int, str]]:
        while self._peek() and self._peek() not in closers:
            first = self._tokens[self._next]
            said = self._scripted(self._atom())
            yield first.start(), self._tokens[self._next - 1].end(), said

    def _peek(self, offset: int = 0) -> str:
        index = self._next + offset
        return self._tokens[index][0] if 0 <= index < len(self._tokens) else ""

    def _advance(self) -> str:
        written = self._peek()
        self._next += bool(written)
        return written

    def _atom(self) -> str:
        previous, prose = self._peek(-1), self._tokens[self._next]["prose"]
        written = self._advance()
        name = written.removeprefix("\\")
        if prose:
            return str(prose).strip()
        if written[0] in "0123456789":
            amount = (chinese.number if self._language == "zh" else english.number)(written)
            return self._joined([self._word(OPERATORS["*"]), amount]) if previous == ")" else amount
        if self._depth < _DEEPEST:
            self._depth += 1
            said = self._nested(written, previous)
            self._depth -= 1
            if said is not None:
                return said
        if written in ("-", "–", "+") and not _ends_value(previous):
            return self._form("positive" if written == "+" else "negative")
        if self._in_limit and name in ("to", "rightarrow", "→"):
            return self._form("approaches")
        if written == ":" and previous.isalnum() and self._peek().isalnum():
            return self._form("ratio")
        greek = GREEK.get(name.lower().removeprefix("var"))
        if term := OPERATORS.get(name) or FUNCTIONS.get(name) or VALUES.get(name) or greek:
            return self._word(term)
        if name.isalpha():
            return letters(name) if name in ("a", "A") else name  # Not the article.
        return "," if name in (",", ";", ":", "\\", "，") else "." if written == "." else ""

    def _nested(self, written: str, previous: str) -> str | None:
        """What takes arguments or encloses something."""
        name = written.removeprefix("\\")
        if written in ("|", "\\|", "\\lvert"):
            is_closed = any(token[0] == _CLOSERS[written] for token in self._tokens[self._next :])
            return self._form("absolute", self._until(_CLOSERS[written])) if is_closed else self._word(OPERATORS["mid"])
        if written in ("(", "["):
            return self._bracketed(previous)
        if written in _CLOSERS:
            return self._until(_CLOSERS[written])
        if name in ("frac", "dfrac", "tfrac", "cfrac"):
            return self._fraction()
        if name in ("binom", "dbinom"):
            return self._form("binom", self._argument(), self._argument())
        if (
            name in ("sqrt", *"√∛∜")
            and _ends_value(previous)
            and previous.lstrip("\\") not in ("}", *FUNCTIONS, *RANGING)
        ):
            return self._joined([self._word(OPERATORS["*"]), self._nested(written, "") or ""])
        if name == "sqrt" and self._peek() == "[":
            self._advance()
            index = self._peek()
            said = self._until("]")
            if self._language == "en":
                is_small = re.fullmatch("[0-9]{1,3}", index)
                said = "cube" if index == "3" else english.ordinal(int(index)) if is_small else f"{said} th"
            return self._form("root", self._argument(), said)
        if name in ACCENTS:
            return self._word(ACCENTS[name]).format(self._argument())
        return self._ranging(name) if name in RANGING else None

    def _bracketed(self, previous: str) -> str:
        is_applied = previous in ("f", "g", "h", "F", "G", "P", "O", "'", "′")
        first = self._next
        inside = self._until(")", "]")  # Either closes an interval.
        if is_applied:
            return self._form("applied", inside)
        if self._next - first <= 2:
            return inside
        said = f"({inside})"
        if previous.lstrip("\\") not in FUNCTIONS and _ends_value(previous):
            said = self._joined([self._word(OPERATORS["*"]), said])
        return self._form("whole", said) if self._peek() in ("^", "²", "³") else said

    def _until(self, *closers: str) -> str:
        said = self._joined([part for _, _, part in self.parts(closers)])
        self._advance()
        return said

    def _argument(self) -> str:
        written = self._peek()
        if written in ("-", "+") and self._peek(1):
            return self._joined([self._atom(), self._atom()])
        return self._atom() if written else ""

    def _fraction(self) -> str:
        first = self._next
        top, bottom = self._argument(), self._argument()
        if self._language == "zh":
            return self._form("fraction", top, bottom)
        written = " ".join(token[0] for token in self._tokens[first : self._next] if token[0] not in "{}")
        if (common := re.fullmatch("([1-9]) ([2-9]|10)", written)) and int(common[1]) < int(common[2]):
            return english.fraction(int(common[1]), int(common[2]))
        # The pause tells where the denominator ends.
        return self._form("fraction", top, bottom) + "," * (self._peek() not in ("", "}", ")", ",", "."))

    def _ranging(self, name: str) -> str:
        limits: dict[str, str] = {}
        self._in_limit = name == "lim"
        while (side := self._peek()) in ("_", "^") and side not in limits:
            self._advance()
            limits[side] = self._argument()
        self._in_limit = False
        form = ("unbounded", "approaching" if name == "lim" else "below", "between")[len(limits)]
        return self._form(form, self._word(RANGING[name]), *(limits[side] for side in "_^" if side in limits))

    def _scripted(self, said: str) -> str:
        """With the exponents and indices that follow it."""
        is_logarithm = self._peek(-1).lstrip("\\") == "log"
        while (mark := self._peek()) in ("^", "_", "²", "³", "\\%"):
            self._advance()
            if mark == "\\%":
                said = self._form("percent", said)
                continue
            first = self._next
            script = self._argument() if mark in "^_" else ""
            written = "".join(token[0] for token in self._tokens[first : self._next]).strip("{}()\\") or mark
            if mark == "_":
                is_plain = written.isdigit() and not is_logarithm
                form = "base" if is_logarithm else "index"
                said = self._joined([said, script]) if is_plain else self._form(form, said, script)
            elif written in ("circ", "prime", "+", "-"):
                said = self._joined([said, script])
            else:
                form = "squared" if written in ("2", "²") else "cubed" if written in ("3", "³") else "power"
                said = self._form(form, said, script)
        return said

    def _word(self, term: Term) -> str:
        return term.zh if self._language == "zh" else term.en

    def _form(self, name: str, *parts: str) -> str:
        return self._word(FORMS[name]).format(*parts)

    def _joined(self, parts: list[str]) -> str:
        said = " ".join(filter(None, parts)).replace(" ,", ",")
        return re.sub(r"(?<=[^\x00-\x7f]) | (?=[^\x00-\x7f])", "", said) if self._language == "zh" else said


def _ends_value(written: str) -> bool:
    name = written.removeprefix("\\")
    return bool(name) and name not in OPERATORS and name not in tuple("([{,;^_\\|") and name not in ACCENTS
