"""Measures how often the reader gives a Chinese polyphone the right reading, and marks its misreadings.

    python benchmarks/polyphones.py DATA/text/cpp [--split dev] [--errors]

The folder holds a split of CPP (https://github.com/kakaobrain/g2pM): dev.sent and dev.lb.
"""

import argparse
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from hwamei.text.mandarin.syllables import parse_syllable
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import Word

EVERYDAY_SETS = {
    "Everyday, used to write the rules": Path(__file__).parents[1] / "tests/text/data/everyday_mandarin.txt",
    "Everyday, held out": Path(__file__).with_name("everyday_mandarin_held_out.txt"),
    "Everyday, held out, second set": Path(__file__).with_name("everyday_mandarin_held_out_2.txt"),
}
LABEL = re.compile(r"\(([a-z]+[1-5])\)")


class Case(NamedTuple):
    text: str
    offset: int
    reading: str


class PolyphoneResult(NamedTuple):
    pinyin: str | None
    is_marked: bool


def cpp_cases(folder: Path, split: str) -> Iterator[Case]:
    sentences, labels = ((folder / f"{split}.{end}").read_text("utf-8").split("\n") for end in ("sent", "lb"))
    for sentence, label in zip(filter(None, sentences), filter(None, labels), strict=True):
        reading = "er5" if label == "r5" else parse_syllable(label)
        yield Case(sentence.replace("▁", ""), sentence.index("▁"), reading or label)


def everyday_cases(path: Path) -> Iterator[Case]:
    for line in path.read_text("utf-8").splitlines():
        for label in LABEL.finditer(line):
            yield Case(LABEL.sub("", line), len(LABEL.sub("", line[: label.start()])) - 1, label[1])


def reading_at(words: list[Word], case: Case) -> PolyphoneResult:
    character = case.text[case.offset]
    for word in words:
        if word.start <= case.offset < word.end and character in word.spoken and word.pinyin:
            in_step = word.end - word.start == len(word.spoken)
            index = case.offset - word.start if in_step else word.spoken.index(character)
            return PolyphoneResult(word.pinyin[index], index in word.unsure)
    return PolyphoneResult(None, is_marked=False)


def report(title: str, cases: list[Case], show_errors: bool) -> None:
    words = {
        text: [word for sentence in read_sentences(text, "zh") for word in sentence.words if word.kind == "zh"]
        for text in {case.text for case in cases}
    }
    wrong = [(case, got) for case in cases if (got := reading_at(words[case.text], case)).pinyin != case.reading]
    every_word = list(chain.from_iterable(words.values()))
    marked_share = sum(len(word.unsure) for word in every_word) / sum(len(word.pinyin) for word in every_word)
    print(
        f"{title}: {len(cases) - len(wrong)} of {len(cases)} right ({1 - len(wrong) / len(cases):.2%}). "
        f"Marks on {marked_share:.2%} of the characters catch {sum(got.is_marked for _, got in wrong)} of {len(wrong)}"
    )
    for (text, offset, reading), got in wrong if show_errors else ():
        print(f"  {text[:offset][-8:]}[{text[offset]}]{text[offset + 1 :][:8]} {got.pinyin}, not {reading}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, only the everyday sentences are scored")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--errors", action="store_true", help="list each wrong reading")
    arguments = parser.parse_args()
    for title, path in EVERYDAY_SETS.items():
        report(title, list(everyday_cases(path)), arguments.errors)
    if arguments.folder:
        report(f"CPP {arguments.split}", list(cpp_cases(arguments.folder, arguments.split)), arguments.errors)


if __name__ == "__main__":
    main()
