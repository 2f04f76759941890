"""Fits, for each noun with two senses, a logistic regression on the vectors of the sentence and of two neighbours."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
from corpora import Text, WordLabel, example_of, homograph_rows, sections
from network import WordVectors
from sklearn.linear_model import LogisticRegression

from hwamei.text.english.tagger import EDGE, topic_weights

PHRASES = Path(__file__).with_name("senses.txt")
NEIGHBOUR_WEIGHT, PHRASE_WEIGHT, INVERSE_PENALTY = 0.6, 2.0, 8.0
# The phrases make the rarer sense look commoner than it is.
RARITY = 0.5


def sense_weights(homographs: Path, vocabulary: WordVectors) -> dict[str, np.ndarray]:
    """Fits the regressions. They are linear, so the app needs only three scores for each word."""
    _, rows = vocabulary.order()
    roles, scores, biases = {}, [], []
    for word, examples in _examples(homographs).items():
        texts, labels, weights = zip(*examples, strict=True)
        features = [_features(text, vocabulary) for text in texts]
        is_other = [label != "DEFAULT" for label in labels]
        model = LogisticRegression(C=INVERSE_PENALTY, max_iter=500).fit(features, is_other, weights)
        roles[word] = labels[is_other.index(True)]
        scores.append(vocabulary.vectors[rows] @ model.coef_.reshape(3, -1).T * [1, NEIGHBOUR_WEIGHT, NEIGHBOUR_WEIGHT])
        biases.append(model.intercept_[0] - RARITY)
    stacked = np.stack(scores, axis=1)
    scale = np.abs(stacked).max(axis=0) / 127
    return {
        "sense_words": np.array([*roles]), "sense_roles": np.array([*roles.values()]), "sense_bias": np.array(biases),
        "sense_scores": np.round(stacked / scale).astype(np.int8), "sense_scale": scale,
    }  # fmt: skip


def _examples(homographs: Path) -> dict[str, list[tuple[Text, str, float]]]:
    labelled = defaultdict(list)
    for reading, sentence, start, end in homograph_rows(homographs):
        labelled[reading].append(_marked(sentence, start, end))
    examples = defaultdict(list)
    for heading, phrases in sections(PHRASES):
        word, role, *readings = heading.split()
        examples[word] += [(text, role, 1.0) for reading in readings for text in labelled[reading]]
        for phrase in phrases:
            [found] = re.finditer(rf"\b{word}s?\b(?!.*\b{word}\b)", phrase)
            examples[word].append((_marked(phrase + ".", *found.span()), role, PHRASE_WEIGHT))
    return examples


def _marked(sentence: str, start: int, end: int) -> Text:
    return Text(sentence, [WordLabel(start, end, frozenset(), 1.0)])


def _features(text: Text, vocabulary: WordVectors) -> np.ndarray:
    tokens, labels = example_of(text)
    index = next((index for index, label in enumerate(labels) if label), 0)
    vectors = vocabulary.vectors[[vocabulary.id_of(token) for token in (EDGE, *tokens, EDGE)]]
    topic = topic_weights(len(tokens), index) @ vectors[1:-1]
    return np.concatenate([topic, NEIGHBOUR_WEIGHT * vectors[index], NEIGHBOUR_WEIGHT * vectors[index + 2]])
