"""Builds resources/pronunciation/english.tsv.gz from misaki's American dictionaries.

pip download --no-deps --python-version 3.12 misaki==0.9.4
python packaging/scripts/build_english_lexicon.py misaki-0.9.4-py3-none-any.whl
"""

import argparse
import json
import zipfile
from pathlib import Path

from hwamei.text.english.lexicon import LEXICON_FILE, spelled
from hwamei.text.english.symbols import from_ipa
from hwamei.text.table import write_table

ADDITIONS = Path(__file__).with_name("english_additions.txt")
# misaki also gives "read" its past sound under VBP, to make up for a habit of its tagger.
ROLES = {"None": "FINAL", "VBD": "PAST", "VBN": None, "VBP": None}


def read_misaki(wheel: Path) -> dict[str, dict[str, str | None]]:
    entries = {}
    with zipfile.ZipFile(wheel) as archive:
        for grade in ("silver", "gold"):
            for word, value in json.loads(archive.read(f"misaki/data/us_{grade}.json")).items():
                by_tag = value if isinstance(value, dict) else {"DEFAULT": value}
                entries[word] = {role: sound for tag, sound in by_tag.items() if (role := ROLES.get(tag, tag))}
    return entries


def read_additions() -> dict[str, list[str]]:
    lines = [line.split() for line in ADDITIONS.read_text(encoding="utf-8").splitlines()]
    rows = {line[0]: line[1:] for line in lines if line and line[0] != "#"}
    for word, fields in rows.items():
        sounds = [field.rpartition("=")[2] for field in fields]
        if sounds != [from_ipa(sound) for sound in sounds]:
            raise SystemExit(f"{word} is not written in misaki's symbols")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wheel", type=Path)
    entries = read_misaki(parser.parse_args().wheel)
    # A role without a sound marks capitals that are spelled when they are a name: US, IT.
    acronyms = [word for word, entry in entries.items() if None in entry.values()]
    rows = {
        word: [str(entry["DEFAULT"])] + [f"{role}={sound}" for role, sound in entry.items() if role != "DEFAULT"]
        for word, entry in entries.items()
        if word not in acronyms
    }
    write_table(LEXICON_FILE, rows)  # Spelling needs the letters' names from it.
    write_table(LEXICON_FILE, rows | {word: [spelled(word)] for word in acronyms} | read_additions())


if __name__ == "__main__":
    main()
