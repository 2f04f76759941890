"""Reads the public corpora as examples. Where people labelled only one word of a sentence, spaCy labels the rest."""

import csv
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hwamei.text.english import lexicon
from hwamei.text.english.tagger import TAGS, TOKEN

VERBS = frozenset({"VERB", "PAST", "PARTICIPLE"})
NON_VERBS = frozenset(TAGS) - VERBS
NOUNS = frozenset({"NOUN", "NAME"})
PENN = {
    penn: tag
    for tag, listed in {
        "NOUN": "NN NNS", "NAME": "NNP NNPS", "ADJ": "JJ JJR JJS", "ADV": "RB RBR RBS RP", "VERB": "VB VBP VBZ VBG MD",
        "PAST": "VBD", "PARTICIPLE": "VBN", "DT": "DT PDT", "LINK": "IN TO CC WDT WRB", "PRONOUN": "PRP PRP$ WP EX",
    }.items()
    for penn in listed.split()
}  # fmt: skip
HOMOGRAPH_TAGS = {
    "nou": NOUNS, "vrb": VERBS, "adj": frozenset({"ADJ", "ADV"}), "adj-nou": NON_VERBS,
    "past": VERBS - {"VERB"}, "present": NOUNS | {"VERB"},
}  # fmt: skip
WORDNET_TAGS = {"noun": NOUNS, "verb": VERBS, "adj": frozenset({"ADJ"}), "adv": frozenset({"ADV"})}
NUMBER_WORDS = ("two", "three", "five", "ten", "twelve", "twenty", "fifty", "nineteen", "hundred")
PLAIN_MARKS = str.maketrans("’‘“”_", "''\"\" ")
MOST_FROM_NOVELS = {"read": 2500, "lead": 400, "close": 600, "live": 600, "use": 600, "used": 600, "wound": 400}
USUAL_FROM_NOVELS = 150
PHRASE_REPEATS = 3

# The weights of labels: by spaCy, by people, and by people for a word that was chosen for being hard.
GUESSED, LABELLED, CHOSEN = 0.5, 1.0, 6.0


class WordLabel(NamedTuple):
    start: int
    end: int
    tags: frozenset[str]
    """The word has one of these."""
    weight: float


class Text(NamedTuple):
    text: str
    labels: list[WordLabel]


class TaggedSentence(NamedTuple):
    tokens: list[str]
    labels: list[WordLabel | None]


def example_of(text: Text) -> TaggedSentence:
    """Makes an example of a text. Digits become words, because the tagger sees them written out."""
    by_offset = {offset: label for label in text.labels for offset in range(label.start, label.end)}
    found = list(TOKEN.finditer(text.text.translate(PLAIN_MARKS)))
    tokens = [random.Random(match[0]).choice(NUMBER_WORDS) if match[0][0].isdigit() else match[0] for match in found]
    return TaggedSentence(tokens, [by_offset.get(match.start()) for match in found])


def with_guesses(texts: list[Text], teacher: Any) -> Iterator[Text]:
    for text, document in zip(texts, teacher.pipe((text.text for text in texts), batch_size=64), strict=True):
        guesses = [WordLabel(word.idx, word.idx + len(word), _tag(word.tag_), GUESSED) for word in document]
        narrowed = [
            label._replace(
                tags=next((g.tags & label.tags for g in guesses if g.start == label.start), None) or label.tags
            )
            for label in text.labels
        ]
        yield Text(text.text, guesses + narrowed)


def conll(files: Iterable[Path]) -> Iterator[Text]:
    """Reads a treebank, or the noun-verb set, whose sentences have one label."""
    for path in files:
        for block in path.read_text("utf-8").split("\n\n"):
            rows = [line.split("\t") for line in block.splitlines() if re.match(r"[0-9]+\t", line)]
            text, labels = "", []
            for _, word, _, _, penn, *_ in rows:
                text += "" if re.fullmatch(r"(?i)n['’]t|['’](s|d|m|ll|re|ve)", word) else " "
                chosen = {"VERB": VERBS, "NON-VERB": NON_VERBS}.get(penn)
                if penn != "_":
                    labels.append(
                        WordLabel(len(text), len(text + word), chosen or _tag(penn), CHOSEN if chosen else LABELLED)
                    )
                text += word
            if rows:
                yield Text(text, labels)


def homograph_rows(folder: Path) -> Iterator[tuple[str, str, int, int]]:
    """Reads each row's reading name, sentence, and the word's span in it."""
    for path in sorted(folder.glob("*.tsv")):
        for row in csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"):
            start = len(row["sentence"].encode()[: int(row["start"])].decode(errors="ignore"))
            yield row["wordid"], row["sentence"], start, start + len(row["homograph"])


def homographs(folder: Path) -> Iterator[Text]:
    for reading, sentence, start, end in homograph_rows(folder):
        # A noun's sound is also that of the adjective, and these verbs lend theirs to a noun.
        tags = None if reading in ("tear_vrb", "close_vrb") else HOMOGRAPH_TAGS.get(reading.partition("_")[2])
        if tags:
            yield Text(sentence, [WordLabel(start, end, tags, CHOSEN)])


def wordnet(folder: Path) -> Iterator[Text]:
    """Reads WordNet's examples of words that may be a verb or something else."""
    lemmas = {
        part: {line.split()[0] for line in (folder / f"index.{part}").read_text("utf-8").splitlines()}
        for part in WORDNET_TAGS
    }
    ambiguous = lemmas["verb"] & (lemmas["noun"] | lemmas["adj"])
    for part, tags in WORDNET_TAGS.items():
        for line in (folder / f"data.{part}").read_text("utf-8").splitlines():
            head, _, gloss = line.partition("|")
            words = ambiguous.intersection(re.sub(r"\(\w+\)", "", head).split()[4:])
            for sentence in re.findall(r'"([^"]+)"', gloss) if words else ():
                found = list(re.finditer(rf"(?i)\b({'|'.join(map(re.escape, words))})(e?s)?\b", sentence))
                if len(found) == 1:
                    yield Text(sentence, [WordLabel(*found[0].span(), tags, CHOSEN / 2)])


def phrases() -> Iterator[Text]:
    for tag, written in sections(Path(__file__).with_name("phrases.txt")):
        for phrase in written:
            starred = enumerate(re.finditer(r"\*(\w+)", phrase))
            labels = [
                WordLabel(m.start() - count, m.end() - count - 1, frozenset({tag}), CHOSEN) for count, m in starred
            ]
            yield from [Text(phrase.replace("*", "") + "." * (phrase[-1] != "?"), labels)] * PHRASE_REPEATS


def sections(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Reads the heading and the phrases of each section of a file."""
    for heading, body in re.findall(r"^\[(.+)\]\n([^\[]+)", path.read_text("utf-8"), re.MULTILINE):
        yield heading, re.split(r"; |\n", body.strip())


def novels(folder: Path) -> Iterator[Text]:
    """Picks the novels' sentences that have a heteronym, with a cap for each frequent one."""
    sentences = [
        " ".join(sentence.split())
        for path in sorted(folder.glob("*.txt"))
        for sentence in re.split(r"\n\s*\n|(?<=[a-z]{3}[.!?])\s+", path.read_text("utf-8").translate(PLAIN_MARKS))
    ]
    random.Random(0).shuffle(sentences)
    heteronyms = {row[0] for row in lexicon.table().rows() if len(row) > 2 and not row[2].startswith(("FINAL", "DT"))}
    counts: Counter[str] = Counter()
    for sentence in sentences:
        words = heteronyms.intersection(re.findall("[a-z]+", sentence.lower())) if len(sentence) < 170 else set()
        if "Gutenberg" not in sentence and any(counts[w] < MOST_FROM_NOVELS.get(w, USUAL_FROM_NOVELS) for w in words):
            counts.update(words)
            yield Text(sentence, [])


def _tag(penn: str) -> frozenset[str]:
    return frozenset({PENN.get(penn, "REST")})
