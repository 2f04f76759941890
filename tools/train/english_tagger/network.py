"""Defines the tagger in torch: its vocabulary, its training, and its weights as the app reads them."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from corpora import TaggedSentence
from torch import nn
from wordfreq import top_n_list

from hwamei.text.english.tagger import EDGE, TAGS, case_of, hashed, keys_of

WORDS, ENDINGS, FREQUENT_WORDS = 28_000, 1_000, 3_000
WIDTH, STATE_SIZE = 64, 80
BATCH_TOKENS, LONGEST_EXAMPLE = 800, 70
UNKNOWN_SHARE = 0.03


class WordVectors:
    """The commonest words with spaCy's vectors. An ending has the mean vector of the rarer words that have it."""

    def __init__(self, examples: Sequence[TaggedSentence], spacy_vocabulary: Any) -> None:
        counts = Counter(token.lower() for example in examples for token in example.tokens)
        ranked = [word for word in top_n_list("en", 4 * WORDS) if word.isalpha() and spacy_vocabulary.has_vector(word)]
        words = list(dict.fromkeys([EDGE, "~", *dict(counts.most_common(FREQUENT_WORDS)), *ranked]))[:WORDS]
        by_ending = defaultdict(list)
        for word in ranked[WORDS // 2 :]:
            by_ending[keys_of(word)[1]].append(word)
        endings = sorted(by_ending, key=lambda ending: -len(by_ending[ending]))[:ENDINGS]
        groups = [*zip(words), *(by_ending[ending] for ending in endings)]
        stacked = np.array([np.mean([*map(spacy_vocabulary.get_vector, group)], axis=0) for group in groups])
        stacked /= np.maximum(np.linalg.norm(stacked, axis=1, keepdims=True), 1e-6)
        self.vectors = (stacked - stacked.mean(axis=0)).astype(np.float32)
        self.keys = [*words, *endings]
        self._ids = {key: index for index, key in enumerate(self.keys)}

    def id_of(self, token: str, *, as_unknown: bool = False) -> int:
        return next(self._ids[key] for key in keys_of(token)[as_unknown:] if key in self._ids)

    def order(self) -> tuple[np.ndarray, np.ndarray]:
        """Returns the sorted hashes by which the app finds a word, and the row of each."""
        return np.unique(np.array([*map(hashed, self.keys)], np.uint32), return_index=True)


class TaggerNetwork(nn.Module):
    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.vectors = torch.from_numpy(vectors / vectors.std())
        self.projection = nn.Linear(vectors.shape[1], WIDTH)
        self.own = nn.Embedding(FREQUENT_WORDS + 1, WIDTH, padding_idx=FREQUENT_WORDS)
        self.case = nn.Embedding(3, WIDTH)
        nn.init.zeros_(self.own.weight)
        nn.init.zeros_(self.case.weight)
        self.lstm = nn.LSTM(WIDTH, STATE_SIZE, num_layers=2, bidirectional=True, batch_first=True, dropout=0.15)
        self.dropout = nn.Dropout(0.15)
        self.output = nn.Linear(2 * STATE_SIZE, len(TAGS))

    def embedded(self, ids: torch.Tensor) -> torch.Tensor:
        return self.projection(self.vectors[ids]) + self.own(ids.clamp(max=FREQUENT_WORDS))

    def forward(self, ids: torch.Tensor, cases: torch.Tensor) -> torch.Tensor:
        states, _ = self.lstm(self.dropout(self.embedded(ids) + self.case(cases)))
        return self.output(states[:, 1:-1]).log_softmax(-1)


def train(
    network: TaggerNetwork, examples: Sequence[TaggedSentence], vocabulary: WordVectors, epochs: int, rate: float
) -> None:
    chance = random.Random(0)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    for epoch in range(epochs):
        batches, total = list(_batches(examples, vocabulary, chance)), 0.0
        chance.shuffle(batches)
        for step, (ids, cases, allowed, weights) in enumerate(batches):
            optimiser.param_groups[0]["lr"] = rate * (1 - (epoch + step / len(batches)) / epochs)
            likelihoods = network(ids, cases).masked_fill(~allowed, -1e4).logsumexp(-1)
            loss = -(likelihoods * weights).sum() / BATCH_TOKENS
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / len(batches):.4f}", flush=True)


def weights_of(network: TaggerNetwork, vocabulary: WordVectors) -> dict[str, np.ndarray]:
    hashes, rows = vocabulary.order()
    embedding = network.embedded(torch.from_numpy(rows)).detach().numpy()
    scale = np.abs(embedding).max(axis=0) / 127
    named = {name: value.numpy() for name, value in network.state_dict().items()}
    weights = {
        "hashes": hashes, "embedding": np.round(embedding / scale).astype(np.int8), "embedding_scale": scale,
        "case": named["case.weight"], "output_weight": named["output.weight"].T, "output_bias": named["output.bias"],
    }  # fmt: skip
    for number, layer in enumerate(("first", "second")):
        both = {
            name: np.stack([named[f"lstm.{name}_l{number}{way}"].T for way in ("", "_reverse")])
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        }
        weights[f"{layer}_input"] = both["weight_ih"].astype(np.float16)
        weights[f"{layer}_state"] = both["weight_hh"].astype(np.float16)
        weights[f"{layer}_bias"] = both["bias_ih"] + both["bias_hh"]
    return weights


def _batches(
    examples: Sequence[TaggedSentence], vocabulary: WordVectors, chance: random.Random
) -> Iterator[list[torch.Tensor]]:
    """Of sentences with the same length. Some lose their capitals or their last mark, as typed text does."""
    by_length = defaultdict(list)
    masks = {None: [True] * len(TAGS)}
    for tokens, labels in chance.sample(examples, len(examples)):
        end = len(tokens) - (len(tokens) > 1 and tokens[-1] in ".!?" and chance.random() < 0.2)
        recase = chance.choices([str, str.lower, str.title, str.upper], [88, 8, 2, 2])[0]
        ids = [vocabulary.id_of(token, as_unknown=chance.random() < UNKNOWN_SHARE) for token in tokens[:end]]
        tags = [label and label.tags for label in labels[:end]]
        masks.update({allowed: [tag in allowed for tag in TAGS] for allowed in set(tags) - masks.keys()})
        cases = [case_of(recase(token)) for token in tokens[:end]]
        weights = [label.weight if label else 0.0 for label in labels[:end]]
        by_length[end].append(([0, *ids, 0], [0, *cases, 0], [masks[allowed] for allowed in tags], weights))
    for length in by_length.keys() & range(1, LONGEST_EXAMPLE):
        size = BATCH_TOKENS // (length + 2)
        for start in range(0, len(by_length[length]), size):
            yield [
                torch.from_numpy(np.array(column))
                for column in zip(*by_length[length][start : start + size], strict=True)
            ]
