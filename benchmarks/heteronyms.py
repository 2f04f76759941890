"""Scores English heteronyms on the Wikipedia homograph data of Kyle Gorman, Gleb Mazovetskiy and Vitaly Nikolaev.

python benchmarks/heteronyms.py WikipediaHomographData/data
"""

import argparse
import csv
import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from pathlib import Path

from hwamei.text.english.symbols import VOWELS, from_ipa
from hwamei.text.sentences.reader import read_sentences

_ALIKE = str.maketrans("ᵻᵊɜɾʔɔ", "ɪəəttɑ", "ˌ")


def rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))


def likeness(first: str, second: str) -> float:
    """The data has its own transcriptions, so a reading counts as the nearest of them."""
    first, second = (re.sub("(?<!ˈ)ɪ", "ə", sound.translate(_ALIKE)) for sound in (first, second))
    stresses = {sum(symbol in VOWELS for symbol in sound.partition("ˈ")[0]) for sound in (first, second)}
    return SequenceMatcher(None, first, second).ratio() - len(stresses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="eval", choices=("eval", "train"))
    parser.add_argument("--show", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    sounds: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows(arguments.data / "wordids.tsv"):
        sounds[row["homograph"]][row["wordid"]] = from_ipa(re.sub("[0-9]", "", row["pronunciation"])) or ""
    counts: Counter[str] = Counter()
    for row in (row for path in sorted((arguments.data / arguments.split).glob("*.tsv")) for row in rows(path)):
        start = len(row["sentence"].encode()[: int(row["start"])].decode(errors="ignore"))
        words = [word for sentence in read_sentences(row["sentence"], "en") for word in sentence.words]
        word = next((word for word in words if word.start == start and word.spoken.lower() == row["homograph"]), None)
        if word is None:
            continue
        choices = sounds[row["homograph"]]
        is_wrong = max(choices, key=lambda name: likeness(choices[name], word.phonemes)) != row["wordid"]
        counts.update(all=1, wrong=is_wrong, marked=bool(word.unsure), caught=is_wrong and bool(word.unsure))
        if is_wrong and arguments.show:
            print(row["wordid"], word.phonemes, "marked" if word.unsure else "", row["sentence"], sep="\t")
    print(f"{counts['all']} heteronyms, {1 - counts['wrong'] / counts['all']:.1%} right")
    print(f"{counts['marked']} marked as unsure, among them {counts['caught']} of the {counts['wrong']} wrong ones")


if __name__ == "__main__":
    main()
