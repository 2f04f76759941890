"""Has spaCy's Chinese pipeline give public text its parts of speech and names, and saves its word vectors.

    pip install "spacy==3.8.*" spacy-pkuseg && python -m spacy download zh_core_web_md
    python tools/train/polyphones/tag_text.py WORK_FOLDER TEXT_FILE...

docs/internals/mandarin.md lists the texts that the shipped model learnt from.
"""

import argparse
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc, Token

from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.traditional import simplify
from hwamei.text.spoken.chinese.numerals import count, digits

SENTENCE = re.compile(r"[^。！？!?；\n]+[。！？!?；]*”?")
SENTENCE_CHARACTERS = range(4, 70)


def sentences_in(paths: Iterable[Path]) -> Iterator[str]:
    """Reads sentences as the reader meets them: simplified, and with their numbers written out."""
    for path in paths:
        for written in SENTENCE.findall(path.read_text("utf-8")):
            text = re.sub(r"\d{4}(?=年)", lambda year: digits(year[0]), "".join(written.split()))
            text = re.sub(r"[0-9]{1,9}(?:\.[0-9]+)?", lambda number: count(number[0]), text)
            if len(text) in SENTENCE_CHARACTERS and sum(map(dictionary.is_chinese, text)) > 0.7 * len(text):
                yield simplify(text)


def tagged_words(sentence: Doc) -> list[tuple[str, str]]:
    def tag(token: Token) -> str:
        return "PERSON" if token.ent_type_ == "PERSON" else token.tag_

    return [(token.text, tag(token)) for token in sentence]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--pipeline", default="zh_core_web_md", help="its name or its folder")
    arguments = parser.parse_args()
    pipeline = spacy.load(arguments.pipeline, exclude=["parser", "attribute_ruler"])
    vectors = pipeline.vocab.vectors
    rows = {pipeline.vocab.strings[key]: row for key, row in vectors.key2row.items()}
    rows = {word: row for word, row in rows.items() if len(word) <= 4 and all(map(dictionary.is_chinese, word))}
    np.savez(arguments.folder / "vectors.npz", words=list(rows), rows=list(rows.values()), vectors=vectors.data)
    with (arguments.folder / "tagged.jsonl").open("w", encoding="utf-8") as output:
        for sentence in pipeline.pipe(dict.fromkeys(sentences_in(arguments.texts)), batch_size=128):
            print(json.dumps(tagged_words(sentence), ensure_ascii=False), file=output)


if __name__ == "__main__":
    main()
