"""Fits resources/pronunciation/english_tagger.npy. It takes about ten minutes on one core.

Needs torch, scikit-learn, wordfreq, spacy and its model en_core_web_lg 3.8.0, and a folder that holds:
  UD_English-EWT          github.com/UniversalDependencies/UD_English-EWT
  WikipediaHomographData  github.com/google-research-datasets/WikipediaHomographData (data/eval is held out)
  noun-verb               github.com/google-research-datasets/noun-verb (dev.conll and test.conll)
  litbank                 github.com/dbamman/litbank (only the novels' plain text is used)
  wordnet                 the dict folder of WordNet 3.1
"""

import argparse
import random
import sys
from pathlib import Path
from typing import Any

import corpora
import spacy
import torch
from network import TaggerNetwork, WordVectors, train, weights_of
from senses import sense_weights

from hwamei.text.english.tagger import TAGGER_FILE

sys.path.append(str(Path(__file__).resolve().parents[2] / "tables"))

from table_files import write_arrays

REHEARSED_EXAMPLES = 12_000


def finish(
    network: TaggerNetwork, examples: list[corpora.TaggedSentence], vocabulary: WordVectors, data: Path, teacher: Any
) -> None:
    """Ends the training on the hardest examples, among enough of the others that those are not forgotten."""
    texts = [*corpora.phrases(), *corpora.conll([data / "noun-verb/dev.conll"])]
    hard = [corpora.example_of(text) for text in corpora.with_guesses(texts, teacher)]
    train(network, hard + random.Random(0).sample(examples, REHEARSED_EXAMPLES), vocabulary, epochs=2, rate=1e-3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    teacher = spacy.load("en_core_web_lg", enable=["tok2vec", "tagger"])
    homographs = data / "WikipediaHomographData/data/train"
    partly_labelled = [
        *corpora.conll([data / "noun-verb/test.conll"]),
        *corpora.homographs(homographs),
        *corpora.wordnet(data / "wordnet"),
        *corpora.novels(data / "litbank/original"),
    ]
    treebank = corpora.conll(sorted((data / "UD_English-EWT/not-to-release/sources").rglob("*.conllu")))
    examples = [corpora.example_of(text) for text in (*treebank, *corpora.with_guesses(partly_labelled, teacher))]
    vocabulary = WordVectors(examples, teacher.vocab)
    torch.manual_seed(0)
    network = TaggerNetwork(vocabulary.vectors)
    train(network, examples, vocabulary, epochs=5, rate=4e-3)
    finish(network, examples, vocabulary, data, teacher)
    weights = weights_of(network, vocabulary) | sense_weights(homographs, vocabulary)
    write_arrays(TAGGER_FILE, **weights)


if __name__ == "__main__":
    main()
