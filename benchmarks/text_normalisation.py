"""Scores the reading of numbers and symbols, and the sentence boundaries, on public test sets.

    python benchmarks/text_normalisation.py DATA_FOLDER [--show]

DATA_FOLDER holds tn-wetext/ and tn-nemo/ (the test data of WeTextProcessing and NeMo text processing, by language) and
sentence-boundaries/ (the Golden Rules as JSON lines). No case is left out. Each falls into one of three groups:

same   equal to a reference reading once case, spaces and punctuation are dropped
style  equal once both sides are also rewritten by the STYLES below, each of which joins two correct readings
other  the rest: mistakes, and references that ask for something else, such as dropping a word
"""

import argparse
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from hwamei.errors import InputError
from hwamei.text.sentences.reader import read_sentences

_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
STYLES = {
    "en": [
        (r"\b(hundred|thousand|million|dollars?|pounds?|euros?) and\b", r"\1"),
        (r"\bnegative\b", "minus"),
        (r"\b(oh|o)\b(?! clock)", "zero"),
        (r"\ba (half|third|quarter)\b", r"one \1"),
        (r"\bfourth(s)\b", r"quarter\1"),
        (rf"\bthe ((?:twenty |thirty )?\w+) of ({_MONTH})\b", r"\2 \1"),
        (r"\bmister\b", "mr"),
        (r"\bmissus\b", "mrs"),
    ],
    "zh": [
        ("两", "二"),
        ("幺", "一"),
        ("公里", "千米"),
        ("人民币", "元"),
        ("(?<=[点分])零(?=[一二三四五六七八九][分秒])", ""),
    ],
}


def cases(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Reads each written text and its accepted readings."""
    text = path.read_text(encoding="utf-8")
    if path.name.endswith("normalize_with_audio.txt"):
        for block in ("\n" + text).split("\n~")[1:]:
            written, *readings = block.strip().splitlines()
            yield written, readings
        return
    separator = "=>" if "wetext" in path.parent.parent.name else "~"
    for line in text.splitlines():
        written, found, reading = line.partition(separator)
        if found and written.strip():
            yield written.strip(), [reading.strip()]


def comparable(text: str, styles: list[tuple[str, str]]) -> str:
    words = " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower()))
    for pattern, replacement in styles:
        words = re.sub(pattern, replacement, words)
    return words.replace(" ", "")


def judge(said: str, readings: list[str], language: str) -> str:
    for group, styles in (("same", []), ("style", STYLES[language])):
        if any(comparable(said, styles) == comparable(reading, styles) for reading in readings):
            return group
    return "other"


def score_normalisation(folder: Path, show: bool) -> None:
    counts: Counter[str] = Counter()
    for path in sorted(folder.glob("*.txt")):
        for written, readings in cases(path):
            try:
                said = " ".join(sentence.spoken for sentence in read_sentences(written, folder.name))
            except InputError as error:
                said = f"({error})"
            group = judge(said, readings, folder.name)
            counts[group] += 1
            if show and group == "other":
                print(f"  {path.stem}: {written} | {said} | expected {readings[0] if readings else ''}")
    total = counts.total()
    shares = ", ".join(f"{group} {counts[group]} ({counts[group] / total:.1%})" for group in ("same", "style", "other"))
    print(f"{folder.parent.name} {folder.name}: {total} cases, {shares}")


def score_boundaries(path: Path, show: bool) -> None:
    rules = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    passed = 0
    for rule in rules:
        found = [sentence.text for sentence in read_sentences(rule["text"])]
        passed += found == rule["sentences"]
        if show and found != rule["sentences"]:
            print(f"  {found}")
    print(f"{path.stem}: {passed} of {len(rules)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_folder", type=Path)
    parser.add_argument("--show", action="store_true", help="list the cases that differ")
    arguments = parser.parse_args()
    folders = [folder for folder in sorted(arguments.data_folder.glob("tn-*/*")) if folder.name in STYLES]
    if not folders:
        parser.error(f"{arguments.data_folder} holds no tn-wetext or tn-nemo folder")
    for folder in folders:
        score_normalisation(folder, arguments.show)
    for path in sorted(arguments.data_folder.glob("sentence-boundaries/*.jsonl")):
        score_boundaries(path, arguments.show)


if __name__ == "__main__":
    main()
