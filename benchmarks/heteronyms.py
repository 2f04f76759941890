"""Measures how often the reader gives an English heteronym the right sound, and marks a wrong one as unsure.

    python benchmarks/heteronyms.py WikipediaHomographData/data [--split eval] [--errors]

The folder is from https://github.com/google-research-datasets/WikipediaHomographData.
"""

import argparse
import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from hwamei.text.english.symbols import VOWELS, from_ipa
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import Word

HELD_OUT = Path(__file__).with_name("heteronyms_held_out.txt")
_ALIKE = str.maketrans("ᵻᵊɜɾʔɔ", "ɪəəttɑ", "ˌ")


def rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))


def likeness(first: str, second: str) -> float:
    """Scores how alike two transcriptions are. The data has its own, so a reading counts as the nearest of them."""
    first, second = (re.sub("(?<!ˈ)ɪ", "ə", sound.translate(_ALIKE)) for sound in (first, second))
    stresses = {sum(symbol in VOWELS for symbol in sound.partition("ˈ")[0]) for sound in (first, second)}
    return SequenceMatcher(None, first, second).ratio() - len(stresses)


def word_at(sentence: str, start: int) -> Word | None:
    return next((word for part in read_sentences(sentence, "en") for word in part.words if word.start == start), None)


def wikipedia(data: Path, split: str) -> Iterator[tuple[str, Word, bool]]:
    """Reads each sentence, and gives its heteronym and whether that is right. Parts of compounds are left out."""
    sounds: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows(data / "wordids.tsv"):
        sounds[row["homograph"]][row["wordid"]] = from_ipa(re.sub("[0-9]", "", row["pronunciation"])) or ""
    for row in (row for path in sorted((data / split).glob("*.tsv")) for row in rows(path)):
        word = word_at(row["sentence"], len(row["sentence"].encode()[: int(row["start"])].decode(errors="ignore")))
        if word and word.spoken.lower() == row["homograph"]:
            likenesses = {name: likeness(sound, word.phonemes) for name, sound in sounds[row["homograph"]].items()}
            yield row["sentence"], word, max(likenesses, key=likenesses.__getitem__) == row["wordid"]


def everyday() -> Iterator[tuple[str, Word, bool]]:
    for line in HELD_OUT.read_text("utf-8").splitlines()[1:]:
        marked, sound = line.split(" | ")
        if word := word_at(marked.replace("*", ""), marked.index("*")):
            yield marked, word, sound in word.phonemes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="eval", choices=("eval", "train"))
    parser.add_argument("--errors", action="store_true", help="list the wrong readings")
    arguments = parser.parse_args()
    for name, results in {"Wikipedia": wikipedia(arguments.data, arguments.split), "Everyday": everyday()}.items():
        counts: Counter[str] = Counter()
        for sentence, word, is_right in results:
            is_marked = bool(word.unsure)
            counts.update(all=1, wrong=not is_right, marked=is_marked, caught=is_marked and not is_right)
            if arguments.errors and not is_right:
                print(word.spoken, word.phonemes, "marked" * is_marked, sentence, sep="\t")
        print(
            f"{name}: {counts['all']} heteronyms, {1 - counts['wrong'] / counts['all']:.1%} right; "
            f"{counts['marked']} marked, among them {counts['caught']} of the {counts['wrong']} wrong ones"
        )


if __name__ == "__main__":
    main()
