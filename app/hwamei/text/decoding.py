"""Text from bytes, whichever of the usual encodings they were saved in."""

import codecs
import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from hwamei.errors import InputError
from hwamei.text.scripts import is_han, is_latin

_MARKED_ENCODINGS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
_UNMARKED_ENCODINGS = ("gb18030", "cp950", "big5hkscs", "cp1252", "utf-16-le", "utf-16-be")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE_LENGTH = 1500
_LEAST_PLAUSIBILITY = 0.3
_FREQUENT_HAN = frozenset(
    "的一是不了在人有我他她你们們这這那个個中大来來上下为為和国國地到以说說时時要就出会會可也对對生能而子得于於着著"
    "自之年过過发發后後作里裡用道行所然家种種事成方多经經么麼去法学學如都同现現当當没沒动動面起看定天分还還进進好小"
    "部其些主样樣理心本前开開但因只从從想实實日意力它与與长長把机機十民第公此已工使情明性知全三又关關点點正业業外两"
    "兩高间間问問很最重物手应應向头頭文体體美相见見被利什二等新己身果加西月话話回信表老给給世位次度门門先海教儿兒东"
    "東声聲比水名真走各入几幾口认認条條平气氣活更别別打女四电電安少才再吗嗎呢吧今早晚请請谢謝界银銀测測试試章音北台"
)
_COMMON_MARKS = frozenset("，。、！？；：“”‘’（）《》「」『』【】…—–·～\u3000\u00a0€£¥°©®™•«»½¼¾×±§²³µ¢¿¡")


def decode_text(data: bytes) -> str:
    """Without a byte order mark, and with every kind of line end as a line feed."""
    text = _decode(data)
    # Files that were joined carry a mark at each seam, and DOS ended a file with Ctrl-Z.
    text = text.replace("\ufeff", "").rstrip("\x1a\x00")
    if text.count("\x00") * 20 > len(text):
        raise _not_text()
    text = text.replace("\x00", "")
    return re.sub(r"\r\r\n|\r\n?", "\n", text)


@contextlib.contextmanager
def open_limited(path: Path, limit_bytes: int) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as stream:
            if path.stat().st_size > limit_bytes:
                raise _too_large(path, limit_bytes)
            yield stream
    except OSError as error:
        raise InputError(
            "Cannot read {path}: {reason}. Check the name and that it is a file you may open.",
            path=path,
            reason=error.strerror or error,
        ) from error


def read_limited(path: Path, limit_bytes: int) -> bytes:
    with open_limited(path, limit_bytes) as stream:
        # A pipe or a device reports no size, so the read is bounded as well.
        data = stream.read(limit_bytes + 1)
    if len(data) > limit_bytes:
        raise _too_large(path, limit_bytes)
    return data


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKED_ENCODINGS:
        if data.startswith(mark):
            try:
                return data.decode(encoding)
            except UnicodeDecodeError as error:
                raise _damaged(error, encoding) from error
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        # Other encodings do not pass for UTF-8 for long, so this is UTF-8 with a fault in it.
        if error.start - len(data[: error.start].decode("utf-8")) > 24:
            raise _damaged(error, "utf-8") from error
    else:
        if len(_CONTROL.findall(text[:_SAMPLE_LENGTH].rstrip("\x00"))) * 20 <= len(text[:_SAMPLE_LENGTH]):
            return text
    return _most_plausible(data)


def _most_plausible(data: bytes) -> str:
    best_text, best_score = None, _LEAST_PLAUSIBILITY
    for encoding in _UNMARKED_ENCODINGS:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        score = _plausibility(text, is_utf16=encoding.startswith("utf-16"))
        if score > best_score:
            best_text, best_score = text, score
    if best_text is None:
        raise _not_text()
    return best_text


def _plausibility(text: str, is_utf16: bool) -> float:
    """How much the characters on which the encodings disagree look like Chinese or Western writing, up to 1."""
    total, count = 0.0, 0
    for found in re.finditer(r"(?s)." if is_utf16 else r"[^\t\n\r\f -~]", text):
        before = text[max(found.start() - 1, 0) : found.start()]
        total += _character_plausibility(found[0], before, text[found.end() : found.end() + 1])
        count += 1
        if count == _SAMPLE_LENGTH:
            break
    score = total / count if count else 0.0
    # Any two letters make a Chinese character in UTF-16, whose real files nearly always hold a zero byte.
    return score - 0.25 if is_utf16 and not re.search(r"[\n -~。，]", text) else score


def _character_plausibility(character: str, before: str, after: str) -> float:
    if _CONTROL.match(character):
        return -3.0
    if character.isascii():
        return 1.0
    if is_han(character):
        inside_word = before.isascii() and before.isalpha() and after.isascii()
        return _han_plausibility(character) * (0.6 if inside_word else 1.0)
    if character in "£¥©®§¢±¼½¾²³" and after >= "@":
        return 0.3
    if character in _COMMON_MARKS or "！" <= character <= "～":
        return 0.3 if character <= "ÿ" and not (before + after).isascii() else 0.9
    if is_latin(character):
        return 0.8 if (before + after).isascii() else 0.4 if before.isascii() or after.isascii() else 0.0
    return -0.2


def _han_plausibility(character: str) -> float:
    if character in _FREQUENT_HAN:
        return 1.0
    # Both national standards put their everyday characters in a first level.
    is_everyday = b"\xb0\xa1" <= character.encode("gb2312", "ignore") <= b"\xd7\xf9" or (
        b"\xa4\x40" <= character.encode("big5", "ignore") <= b"\xc6\x7e"
    )
    return 0.7 if is_everyday else 0.1


def _not_text() -> InputError:
    return InputError("This is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252. Save it as UTF-8 text.")


def _damaged(error: UnicodeDecodeError, encoding: str) -> InputError:
    return InputError(
        "The text is damaged at line {line}. Open it in an editor and save it again as UTF-8.",
        line=error.object[: error.start].decode(encoding, "replace").count("\n") + 1,
    )


def _too_large(path: Path, limit_bytes: int) -> InputError:
    return InputError(
        "{name} is larger than {limit} MB. Split it into smaller files.", name=path.name, limit=limit_bytes // 10**6
    )
