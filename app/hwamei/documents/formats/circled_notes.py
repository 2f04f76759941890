"""Finds notes that are tied to the text by nothing but a circled number: 挂冠①, and later a line that opens with ①."""

import re
from collections.abc import Iterator

from hwamei.documents.formats.revising import Replacement

CIRCLED = "①-⒇⓫-⓴❶-➓㈠-㈩㉑-㉟㊀-㊉㊱-㊿"
_NOTES_HEADING = r"[【\[〔]?(?:[注註][释釋解]?|[译譯]注|[脚腳]注|Notes?|NOTES?)[】\]〕]?[:：]?"

_MAX_DISTANCE_CHARACTERS = 30_000
_NUMBER = re.compile(f"[{CIRCLED}]")
_OPENS_LINE = re.compile(rf"(?:^(?P<heading>[^\S\n]*{_NOTES_HEADING})\s*|^[^\S\n]*)\Z", re.M)
_NOTE_LINES = re.compile(rf"(?:[^\S\n]*[{CIRCLED}].*\n*)+")
# After these a number counts items or refers to one: 有三点：①, 步骤①, ①和②.
_LEADS_TO_ITEM = re.compile(
    rf"(?:[\s:：;；、,，(（第图圖式见見项項]|步[骤驟]|[条條]件|方[案法]|[{CIRCLED}][和与與或及至到~～-]?)\Z"
)
_HEADWORD = re.compile(r"\s*[〔【\[]?(\w{1,20})[〕】\]:：(（]")
_GLOSS = re.compile(r"\s*(?:指|即|[参參]?[见見]《|原文|[语語]出|[出选選]自)|.*[—(（]\w{1,2}[注註]")


def circled_notes(text: str) -> Iterator[tuple[list[Replacement], int]]:
    """Yields the removals for each block of notes and its marks, and the number of notes. A list is no such block."""
    marks: dict[str, list[int]] = {}
    position = 0
    while found := _NUMBER.search(text, position):
        start, position = found.span()
        opening = _OPENS_LINE.search(text, max(start - 40, 0), start)
        if opening and (block := _NOTE_LINES.match(text, start)):
            position = block.end()
            notes = re.findall(rf"([{CIRCLED}])([^\n{CIRCLED}]*)", block[0])
            recent = {label: places.pop() for label in dict(notes) if (places := marks.get(label))}
            paired = [(recent.get(label, -1), note) for label, note in notes]
            is_marked = all(mark >= max(start - _MAX_DISTANCE_CHARACTERS, 0) for mark, _ in paired)
            if is_marked and (opening["heading"] or any(_explains(text, mark, note) for mark, note in paired)):
                removals = [Replacement(mark, mark + 1) for mark in recent.values()]
                yield [*removals, Replacement(opening.start(), position)], len(notes)
        elif not _LEADS_TO_ITEM.search(text, max(start - 2, 0), start):
            marks.setdefault(found[0], []).append(start)


def _explains(text: str, mark: int, note: str) -> bool:
    """Tells whether a line is worded as a note: it repeats the marked word, or it opens or is signed as notes are."""
    headword = _HEADWORD.match(note)
    return bool((headword and headword[1] in text[max(mark - 30, 0) : mark + 10]) or _GLOSS.match(note))
