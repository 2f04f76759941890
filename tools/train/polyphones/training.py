"""Teaches the student parts of speech, names and readings together."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from examples import PolyphoneExample
from student import Arrays, Student
from torch.nn.functional import cross_entropy

from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.tagger import LISTED_LOGIT, TaggerVocabulary

BATCH_CHARACTERS = 900
NO_TAG = -100
# How much a proposed reading counts, beside a label.
PROPOSED_WEIGHT = 0.25
IMITATION_WEIGHT = 12


class Encoded(NamedTuple):
    inputs: np.ndarray
    tags: np.ndarray
    labels: list[tuple[int, int, int, float]]
    """The character's index, the right output, the dictionary's output or -1, and a weight."""
    states: np.ndarray | None = None
    """BERT's, for the student to imitate."""


class Encoder:
    """Encodes examples as arrays. The outputs are the readings of characters that have several, such as 行hang2."""

    def __init__(self, tables: Arrays) -> None:
        self._vocabulary = TaggerVocabulary(tables)
        self._tag_ids = {tag: number for number, tag in enumerate(tables["tags"].tolist())}
        choices = {character: dictionary.readings(character) for character in tables["characters"].tolist()}
        self.outputs = [key + reading for key, readings in choices.items() if len(readings) > 1 for reading in readings]
        self._output_ids = {name: number for number, name in enumerate(self.outputs)}
        owners = np.array([name[0] for name in self.outputs])
        self.rivals = torch.tensor(owners[:, None] == owners)

    def encode(self, example: PolyphoneExample, states: np.ndarray | None = None) -> Encoded:
        labels = []
        for index, proposal in example.proposals.items():
            reading = example.labels.get(index, proposal.reading)
            if (right := self._output_ids.get(example.text[index] + reading)) is not None:
                listed = self._output_ids.get(example.text[index] + proposal.listed, -1)
                weight = example.trust.get(index, 1.0) if index in example.labels else PROPOSED_WEIGHT
                labels.append((index, right, listed, weight))
        tags = [self._tag_ids[tag] for tag in example.tags] or [NO_TAG] * len(example.text)
        return Encoded(self._vocabulary.encode(example.text).astype(np.int32), np.array(tags, np.int16), labels, states)


def train(student: Student, encoder: Encoder, epochs: Sequence[Sequence[Encoded]], top_rate: float) -> None:
    chance = random.Random(0)
    batches = [batch for epoch in epochs for batch in _batches(epoch, chance)]
    optimiser = torch.optim.AdamW(student.parameters(), top_rate, weight_decay=0.02, fused=True)
    student.train()
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = top_rate * min((step + 1) / 40, 1 - step / len(batches))
        loss = _loss(student, encoder, batch)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        if step % 200 == 0:
            print(f"Step {step} of {len(batches)}: loss {loss.item():.3f}", flush=True)


def _batches(examples: Sequence[Encoded], chance: random.Random) -> Iterator[list[Encoded]]:
    by_length = defaultdict(list)
    for example in chance.sample(examples, len(examples)):
        if example.labels:
            by_length[len(example.inputs)].append(example)
    batches = [
        group[start : start + BATCH_CHARACTERS // length]
        for length, group in by_length.items()
        for start in range(0, len(group), BATCH_CHARACTERS // length)
    ]
    yield from chance.sample(batches, len(batches))


def _loss(student: Student, encoder: Encoder, batch: list[Encoded]) -> torch.Tensor:
    inputs = torch.tensor(np.stack([example.inputs for example in batch])).long()
    tags = torch.tensor(np.stack([example.tags for example in batch])).long()
    labels = [(number, *label) for number, example in enumerate(batch) for label in example.labels]
    numbers, indices, right, listed, weights = map(torch.tensor, zip(*labels, strict=True))
    tag_logits, logits, guesses = student(inputs, (numbers, indices))
    logits = logits + LISTED_LOGIT * (torch.arange(len(encoder.outputs)) == listed[:, None])
    readings = cross_entropy(logits.masked_fill(~encoder.rivals[right], -1e4), right, reduction="none") @ weights
    loss = 10 * readings + cross_entropy(tag_logits.flatten(0, 1), tags.flatten(), reduction="sum")
    if taught := [number for number, example in enumerate(batch) if example.states is not None]:
        states = torch.tensor(np.stack([batch[number].states for number in taught])).float()
        loss += IMITATION_WEIGHT * (guesses[taught] - states).square().mean(-1).sum()
    return loss / BATCH_CHARACTERS
