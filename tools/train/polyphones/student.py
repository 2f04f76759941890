"""Defines the tagger in PyTorch, with the layers of hwamei.text.mandarin.tagger, and the tables that it starts from."""

from collections import Counter
from pathlib import Path

import numpy as np
import torch
from examples import PolyphoneExample
from teacher import Bert
from torch import Tensor, nn

from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.tagger import PLACES_IN_WORD, WORD_VECTOR_STEP

CHARACTER_SIZE, WORD_SIZE, ROLE_SIZE, LOCAL_SIZE, STATE_SIZE, HIDDEN_SIZE = 128, 64, 16, 128, 80, 160
IMITATED_SIZE = 96
WORD_COUNT = 50_000
CHARACTER_COUNT = 5000
DROPOUT = 0.2

Arrays = dict[str, np.ndarray]


def starting_tables(vectors_file: Path, public: list[PolyphoneExample], bert: Bert) -> Arrays:
    """Makes the first embeddings: the mean vector of the common words with each character, beside BERT's own."""
    source = np.load(vectors_file)
    vectors = source["vectors"] / np.linalg.norm(source["vectors"], axis=1, keepdims=True).clip(1e-6)
    row_of = dict(zip(source["words"].tolist(), source["rows"].tolist(), strict=True))
    costs = {row[0]: int(row[1]) for row in dictionary.words().rows() if row[0] in row_of}
    words = sorted(sorted(costs, key=costs.get)[:WORD_COUNT])
    used_rows, vector_rows = np.unique([row_of[word] for word in words], return_inverse=True)
    counts = Counter(character for example in public for character in example.text)
    counts.update("".join(words))
    characters = sorted(character for character, _ in counts.most_common(CHARACTER_COUNT))
    sums = {character: np.zeros(vectors.shape[1]) for character in characters}
    for word in words:
        for character in sums.keys() & set(word):
            sums[character] += vectors[row_of[word]] * np.exp(-costs[word] / 30) * (4 if len(word) == 1 else 1)
    means = np.array([total / (np.linalg.norm(total) or 1) for total in sums.values()])
    word_vectors = _principal_parts(vectors[used_rows], WORD_SIZE) / WORD_VECTOR_STEP
    return {
        "words": np.array(["", *words]),
        "vector_rows": np.array([0, *vector_rows + 1], np.uint16),
        "word_vectors": word_vectors.round().clip(-127, 127).astype(np.int8),
        "characters": np.array(["", *characters]),
        "character_vectors": np.hstack(
            [_principal_parts(rows, CHARACTER_SIZE // 2) for rows in (means, bert.embeddings(characters))]
        ),
        "usual_tags": np.array(["", *sorted(set(map(dictionary.usual_tag, words)))]),
        "tags": np.array(sorted({tag for example in public for tag in example.tags})),
    }


def _principal_parts(vectors: np.ndarray, size: int) -> np.ndarray:
    """After a row of zeros, for what is unknown."""
    centred = vectors - vectors.mean(axis=0)
    parts = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -size:]
    return np.pad(0.7 * parts / parts.std(), ((1, 0), (0, 0))).astype(np.float32)


class Student(nn.Module):
    def __init__(self, tables: Arrays, reading_count: int) -> None:
        super().__init__()
        self.word_vectors = torch.tensor(tables["word_vectors"]) * WORD_VECTOR_STEP
        self.characters = nn.Embedding.from_pretrained(torch.tensor(tables["character_vectors"]), freeze=False)
        self.usual_tags = nn.Embedding(len(tables["usual_tags"]), ROLE_SIZE)
        self.places = nn.Embedding(PLACES_IN_WORD, ROLE_SIZE)
        self.local = nn.Linear(3 * (CHARACTER_SIZE + WORD_SIZE + ROLE_SIZE), LOCAL_SIZE)
        self.lstm = nn.LSTM(LOCAL_SIZE, STATE_SIZE, bidirectional=True, batch_first=True)
        self.tag = nn.Linear(2 * STATE_SIZE + LOCAL_SIZE, len(tables["tags"]))
        self.hidden = nn.Linear(2 * STATE_SIZE + LOCAL_SIZE + len(tables["tags"]), HIDDEN_SIZE)
        self.output = nn.Linear(HIDDEN_SIZE, reading_count)
        self.imitation = nn.Linear(2 * STATE_SIZE + LOCAL_SIZE, IMITATED_SIZE)

    def forward(self, inputs: Tensor, labelled: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """Returns logits of the tags and labelled readings, and guesses at BERT's states, for equal-length texts."""
        characters, words, usual_tags, places = inputs.unbind(-1)
        roles = self.usual_tags(usual_tags) + self.places(places)
        rows = self._dropped(torch.cat([self.characters(characters), self.word_vectors[words], roles], -1))
        padded = nn.functional.pad(rows, (0, 0, 1, 1))
        local = self.local(torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], -1)).relu()
        states = torch.cat([self.lstm(local)[0], local], -1)
        tags = self.tag(states)
        hidden = self.hidden(torch.cat([self._dropped(states[labelled]), tags[labelled].softmax(-1)], -1)).relu()
        return tags, self.output(self._dropped(hidden)), self.imitation(states)

    def _dropped(self, values: Tensor) -> Tensor:
        return nn.functional.dropout(values, DROPOUT, self.training)

    def arrays(self) -> Arrays:
        state = {name: value.numpy().copy() for name, value in self.state_dict().items()}

        def both_directions(name: str) -> np.ndarray:
            return np.stack([state[f"lstm.{name}_l0"].T, state[f"lstm.{name}_l0_reverse"].T])

        layers = ("local", "tag", "hidden", "output")
        return {f"{layer}_{part}": state[f"{layer}.{part}"] for layer in layers for part in ("weight", "bias")} | {
            "character_vectors": state["characters.weight"].astype(np.float16),
            "usual_tag_vectors": state["usual_tags.weight"],
            "place_vectors": state["places.weight"],
            "input_weight": both_directions("weight_ih"),
            "state_weight": both_directions("weight_hh"),
            "gate_bias": both_directions("bias_ih") + both_directions("bias_hh"),
        }
