"""Fits resources/pronunciation/english_tagger.npz. It takes about ten minutes on one core.

Needs torch, scikit-learn, wordfreq, spacy and its model en_core_web_lg 3.8.0, and a folder that holds:
  UD_English-EWT          github.com/UniversalDependencies/UD_English-EWT
  WikipediaHomographData  github.com/google-research-datasets/WikipediaHomographData (data/eval is held out)
  noun-verb               github.com/google-research-datasets/noun-verb (dev.conll and test.conll)
  litbank                 github.com/dbamman/litbank (only the novels' plain text is used)
  wordnet                 the dict folder of WordNet 3.1
"""

import argparse
from pathlib import Path

import corpora
import numpy as np
import spacy
from network import Vocabulary, trained, weights_of
from senses import sense_weights

from hwamei.text.english.tagger import TAGGER_FILE
from hwamei.text.table import TABLES

EPOCHS = 9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    teacher = spacy.load("en_core_web_lg", enable=["tok2vec", "tagger"])
    homographs = data / "WikipediaHomographData/data/train"
    partly_labelled = [
        *corpora.conll([data / "noun-verb/dev.conll", data / "noun-verb/test.conll"]),
        *corpora.homographs(homographs),
        *corpora.phrases(),
        *corpora.wordnet(data / "wordnet"),
        *corpora.novels(data / "litbank/original"),
    ]
    treebank = corpora.conll(sorted((data / "UD_English-EWT/not-to-release/sources").rglob("*.conllu")))
    examples = [corpora.example_of(text) for text in (*treebank, *corpora.with_guesses(partly_labelled, teacher))]
    vocabulary = Vocabulary(examples, teacher.vocab)
    weights = weights_of(trained(examples, vocabulary, EPOCHS), vocabulary) | sense_weights(homographs, vocabulary)
    # Not compressed, because it is opened on the way to the first sound.
    np.savez(TABLES / TAGGER_FILE, **weights)


if __name__ == "__main__":
    main()
