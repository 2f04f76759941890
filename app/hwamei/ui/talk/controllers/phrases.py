"""Saved phrases, and the plain text file in which they are kept, imported and exported."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from hwamei.errors import InputError
from hwamei.talk.lines import checked_line, tidied
from hwamei.ui.talk.controllers import recordings

KEYS = (*(f"F{n}" for n in range(1, 10)), *(f"{held}+{n}" for held in ("Ctrl", "Alt") for n in "1234567890"))
MAX_PHRASES = 1_000
HEADER = re.compile(r"Hwamei phrases,? format (\d{1,9})", re.IGNORECASE)

_PLAIN_FORMAT, _RECORDED_FORMAT = 1, 2
_RECORDED = re.compile(rf"(.*?) ?\|(?: ?({recordings.NAME.pattern}))?")
_GROUP = re.compile(r"\[(?!\[)(.*)\]|【(?!【)(.*)】")
_KEYED = re.compile(r"(F\d{1,2}|(?:Ctrl|Alt|Shift) ?\+ ?\S{1,3}?) ?[=＝](.*)", re.IGNORECASE)
_ESCAPE = "\\"


@dataclass(frozen=True)
class Phrase:
    text: str
    group: str = ""
    key: str = ""
    recording: str = ""
    """The name of the file that is played. The text is then only a label."""


Phrases = tuple[Phrase, ...]


def with_phrase(phrases: Phrases, phrase: Phrase, in_place_of: Phrase | None = None) -> Phrases:
    """Adds or replaces a phrase. Any other phrase loses that key, and a group has each text once.

    A phrase without a recording keeps that of the one which it replaces.
    """
    phrase = replace(phrase, text=checked_line(phrase.text), group=tidied(phrase.group))
    namesakes = (old for old in phrases if (old.text, old.group) == (phrase.text, phrase.group))
    recorded = (each.recording for each in (phrase, in_place_of, *namesakes) if each and each.recording)
    phrase = replace(phrase, recording=next(recorded, ""))
    changed: list[Phrase] = []
    for old in phrases:
        if old != in_place_of and (old.text, old.group) != (phrase.text, phrase.group):
            changed.append(replace(old, key="") if old.key and old.key == phrase.key else old)
        elif phrase not in changed:
            changed.append(phrase)
    if phrase not in changed:
        changed.append(phrase)
    if len(changed) > MAX_PHRASES:
        raise InputError("There is room for {limit} phrases. Remove some first.", limit=MAX_PHRASES)
    return tuple(changed)


def without_recording(phrases: Phrases, phrase: Phrase) -> Phrases:
    return tuple(replace(old, recording="") if old == phrase else old for old in phrases)


def moved(phrases: Phrases, phrase: Phrase, steps: int) -> Phrases:
    """Moves a phrase within its group, as far as it can go."""
    groups = grouped(phrases)
    if phrase in (members := groups.get(phrase.group, [])):
        index = members.index(phrase)
        members.insert(max(0, index + steps), members.pop(index))
    return tuple(member for members in groups.values() for member in members)


def grouped(phrases: Iterable[Phrase]) -> dict[str, list[Phrase]]:
    groups: dict[str, list[Phrase]] = {}
    for phrase in phrases:
        groups.setdefault(phrase.group, []).append(phrase)
    return groups


def to_text(phrases: Phrases) -> str:
    """Writes the oldest format that can hold the phrases."""
    has_recordings = any(phrase.recording for phrase in phrases)
    lines = [f"Hwamei phrases, format {_RECORDED_FORMAT if has_recordings else _PLAIN_FORMAT}"]
    for group, members in grouped(phrases).items():
        lines += ["", f"[ {group}]" if group.startswith("[") else f"[{group}]"]
        for phrase in members:
            text = phrase.text
            if phrase.key:
                text = f"{phrase.key} = {text}"
            elif text.startswith(_ESCAPE) or any(form.fullmatch(text) for form in (HEADER, _GROUP, _KEYED)):
                text = _ESCAPE + text
            # A bar with nothing after it protects a text that itself ends as a recording's name does.
            if phrase.recording or (has_recordings and _RECORDED.fullmatch(text)):
                text = f"{text} | {phrase.recording}".rstrip()
            lines.append(text)
    return "\n".join(lines) + "\n"


def parse(text: str) -> Phrases:
    """Reads phrases from any list of lines. Raises InputError with the number of a line that cannot be used."""
    phrases: Phrases = ()
    group, version = "", _PLAIN_FORMAT
    for number, whole in enumerate(map(tidied, text.splitlines()), 1):
        recorded = _RECORDED.fullmatch(whole) if version == _RECORDED_FORMAT else None
        line, recording = (recorded[1], recorded[2] or "") if recorded else (whole, "")
        try:
            if header := HEADER.fullmatch(whole):
                if (version := int(header[1])) > _RECORDED_FORMAT:
                    raise InputError("These phrases are from a newer Hwamei. Update Hwamei to use them.")
            elif heading := _GROUP.fullmatch(whole):
                group = heading[1] or heading[2] or ""
            elif keyed := _KEYED.fullmatch(line):
                key = _free_key(keyed[1], keyed[2], phrases)
                phrases = with_phrase(phrases, Phrase(keyed[2], group, key, recording))
            elif whole:
                phrases = merged(phrases, [Phrase(line.removeprefix(_ESCAPE), tidied(group), "", recording)])
        except InputError as error:
            raise InputError("Line {line}: {problem}", line=number, problem=error.message) from error
    return phrases


def merged(phrases: Phrases, added: Iterable[Phrase]) -> Phrases:
    """Adds phrases. One that comes again without a key or a recording keeps the one that it has."""
    for phrase in added:
        keys = (old.key for old in phrases if (old.text, old.group) == (phrase.text, phrase.group))
        phrases = with_phrase(phrases, replace(phrase, key=phrase.key or next(keys, "")))
    return phrases


def _free_key(written: str, text: str, phrases: Phrases) -> str:
    key = written.replace(" ", "").capitalize()
    if key not in KEYS:
        raise InputError("{key} cannot be a phrase's key. Use F1 to F9, or Ctrl or Alt with a digit.", key=written)
    if any(phrase.key == key and phrase.text != tidied(text) for phrase in phrases):
        raise InputError("{key} is the key of an earlier phrase. Give this one another.", key=key)
    return key
