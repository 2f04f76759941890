"""Saved phrases, and the plain text file in which they are kept, imported and exported."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.system.storage import check_replaceable, folder_lock, write_atomically
from hwamei.talk.lines import checked_line, tidied
from hwamei.text.decoding import decode, read_limited

KEYS = (*(f"F{n}" for n in range(1, 10)), *(f"{held}+{n}" for held in ("Ctrl", "Alt") for n in "1234567890"))
MAX_PHRASES = 1_000

_FORMAT = 1
_LARGEST_BYTES = 10**7
_HEADER = re.compile(r"Hwamei phrases,? format (\d{1,9})", re.IGNORECASE)
_GROUP = re.compile(r"\[(?!\[)(.*)\]|【(?!【)(.*)】")
_KEYED = re.compile(r"(F\d{1,2}|(?:Ctrl|Alt|Shift) ?\+ ?\S{1,3}?) ?[=＝](.*)", re.IGNORECASE)
_ESCAPE = "\\"


@dataclass(frozen=True)
class Phrase:
    text: str
    group: str = ""
    key: str = ""


Phrases = tuple[Phrase, ...]


def with_phrase(phrases: Phrases, phrase: Phrase, in_place_of: Phrase | None = None) -> Phrases:
    """Adds or replaces a phrase. Any other phrase loses that key, and a group has each text once."""
    phrase = Phrase(checked_line(phrase.text), tidied(phrase.group), phrase.key)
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


def grouped(phrases: Iterable[Phrase]) -> dict[str, list[Phrase]]:
    groups: dict[str, list[Phrase]] = {}
    for phrase in phrases:
        groups.setdefault(phrase.group, []).append(phrase)
    return groups


def to_text(phrases: Phrases) -> str:
    lines = [f"Hwamei phrases, format {_FORMAT}"]
    for group, members in grouped(phrases).items():
        lines += ["", f"[ {group}]" if group.startswith("[") else f"[{group}]"]
        for phrase in members:
            text = phrase.text
            if phrase.key:
                text = f"{phrase.key} = {text}"
            elif text.startswith(_ESCAPE) or any(form.fullmatch(text) for form in (_HEADER, _GROUP, _KEYED)):
                text = _ESCAPE + text
            lines.append(text)
    return "\n".join(lines) + "\n"


def parse(text: str) -> Phrases:
    """Reads phrases from any list of lines. Raises InputError with the number of a line that cannot be used."""
    phrases: Phrases = ()
    group = ""
    for number, line in enumerate(map(tidied, text.splitlines()), 1):
        try:
            if header := _HEADER.fullmatch(line):
                if int(header[1]) > _FORMAT:
                    raise InputError("These phrases are from a newer Hwamei. Update Hwamei to use them.")
            elif heading := _GROUP.fullmatch(line):
                group = heading[1] or heading[2] or ""
            elif keyed := _KEYED.fullmatch(line):
                phrases = with_phrase(phrases, Phrase(keyed[2], group, _free_key(keyed[1], keyed[2], phrases)))
            elif line:
                phrases = _merged(phrases, [Phrase(line.removeprefix(_ESCAPE), tidied(group))])
        except InputError as error:
            raise InputError("Line {line}: {problem}", line=number, problem=error.message) from error
    return phrases


class PhraseBook:
    """Keeps the user's phrases in a file. One that cannot be read is reported and never written over."""

    def __init__(self, folder: Path, starters: Callable[[], Phrases] = tuple) -> None:
        self.path = folder / "phrases.txt"
        self._starters = starters

    def load(self, job: Job) -> Phrases:
        return _read(self.path, job) if self.path.exists() else self._starters()

    def change(self, change: Callable[[Phrases], Phrases], job: Job) -> Phrases:
        """Changes the file as it is now, so that windows do not undo each other's changes."""
        with folder_lock(self.path.parent):
            changed = change(self.load(job))
            write_atomically(self.path, to_text(changed).encode())
        return changed

    def import_file(self, path: Path, job: Job) -> Phrases:
        """Adds a file's phrases, whose keys win over the saved ones."""
        if not (imported := _read(path, job)):
            raise InputError("{path} has no phrases. Write one on each line.", path=path)
        return self.change(lambda saved: _merged(saved, imported), job)

    def export(self, path: Path, job: Job) -> None:
        check_replaceable(path, Message("a list of phrases"), _has_header)
        write_atomically(path, to_text(self.load(job)).encode())


def _merged(phrases: Phrases, added: Iterable[Phrase]) -> Phrases:
    """Adds phrases. One that comes again without a key keeps the key that it has."""
    for phrase in added:
        if phrase.key or all((old.text, old.group) != (phrase.text, phrase.group) for old in phrases):
            phrases = with_phrase(phrases, phrase)
    return phrases


def _free_key(written: str, text: str, phrases: Phrases) -> str:
    key = written.replace(" ", "").capitalize()
    if key not in KEYS:
        raise InputError("{key} cannot be a phrase's key. Use F1 to F9, or Ctrl or Alt with a digit.", key=written)
    if any(phrase.key == key and phrase.text != tidied(text) for phrase in phrases):
        raise InputError("{key} is the key of an earlier phrase. Give this one another.", key=key)
    return key


def _read(path: Path, job: Job) -> Phrases:
    data = read_limited(path, _LARGEST_BYTES)
    try:
        decoded = decode(data)
        phrases = parse(decoded.text)
    except InputError as error:
        raise InputError("{name}: {problem}", name=path, problem=error.message) from error
    if decoded.damage:
        raise InputError("{name}: {problem}", name=path, problem=decoded.damage)
    if decoded.guess:
        job.notify(Message("{path} is not Unicode. If its phrases look wrong, save it as UTF-8.", path=path))
    return phrases


def _has_header(path: Path) -> bool:
    try:
        return _HEADER.match(decode(read_limited(path, _LARGEST_BYTES)).text) is not None
    except InputError:
        return False
