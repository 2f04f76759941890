"""Has BERT, which is far too large to ship, learn the labelled sentences and label public text for the student."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from examples import PolyphoneExample
from huggingface_hub import hf_hub_download
from transformers import BertModel

from hwamei.text.mandarin.proposals import ProposalKind

BERT = "google-bert/bert-base-chinese"
LAYERS = 9
BATCH_CHARACTERS = 600
# How far BERT must favour another reading to overrule a proposal. Its scores lie between about 0 and 1.
HEAD_STARTS = dict(zip(ProposalKind, (0.6, 0.25, 1.0, 0.6, 0.1, 0.1), strict=True))
DICTIONARY_WORDS_FOR_A_READING = 25

States = Mapping[str, np.ndarray]


class Bert:
    def __init__(self) -> None:
        tokens = Path(hf_hub_download(BERT, "vocab.txt")).read_text("utf-8").split("\n")
        self._ids = {token: number for number, token in enumerate(tokens)}
        self._ids |= dict.fromkeys("“”", self._ids['"'])
        model = BertModel.from_pretrained(BERT, num_hidden_layers=LAYERS, add_pooling_layer=False).eval()
        self._model = torch.ao.quantization.quantize_dynamic(
            model, {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}, inplace=True
        )

    def ids(self, tokens: Sequence[str]) -> list[int]:
        return [self._ids.get(token.lower() if len(token) == 1 else token, self._ids["[UNK]"]) for token in tokens]

    def embeddings(self, characters: Sequence[str]) -> np.ndarray:
        return self._model.embeddings.word_embeddings.weight.detach().numpy()[self.ids(characters)]

    @torch.inference_mode()
    def states(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """Returns a vector for each character of each text."""
        by_length = defaultdict(list)
        for text in dict.fromkeys(texts):
            by_length[len(text)].append(text)
        found = {}
        for length, group in by_length.items():
            for start in range(0, len(group), size := BATCH_CHARACTERS // length):
                batch = group[start : start + size]
                ids = torch.tensor([self.ids(["[CLS]", *text, "[SEP]"]) for text in batch])
                found.update(zip(batch, self._model(ids).last_hidden_state[:, 1:-1].half().numpy(), strict=True))
        return found


def label(passages: list[PolyphoneExample], labelled: list[PolyphoneExample], states: States) -> None:
    """Labels passages by a ridge regression for each character on BERT's states. Names keep their readings."""
    lessons, places, words = defaultdict(list), defaultdict(list), defaultdict(dict)
    for example in labelled:
        for index, reading in example.labels.items():
            lessons[example.text[index]].append((states[example.text + "。"][index], reading))
    for passage in passages:
        for index, proposal in passage.proposals.items():
            character = passage.text[index]
            if not passage.tags[index].endswith(("PERSON", "NR")):
                places[character].append((passage, index))
            if proposal.source in (ProposalKind.LONG_WORD, ProposalKind.SHORT_WORD):
                words[character, proposal.reading][passage.text[index - 1 : index + 2]] = states[passage.text][index]
    for character, own in lessons.items():
        readings = sorted({reading for _, reading in own})
        for reading in readings:
            in_words = list(words[character, reading].values())[: min(len(own) // 4, DICTIONARY_WORDS_FOR_A_READING)]
            own += [(state, reading) for state in in_words]
        if len(readings) < 2 or not places[character]:
            continue
        targets = np.array([[reading == other for other in readings] for _, reading in own], np.float32)
        asked = [states[passage.text][index] for passage, index in places[character]]
        rows = _ridge(np.array([state for state, _ in own], np.float32), targets, np.array(asked, np.float32))
        for (passage, index), scores in zip(places[character], rows, strict=True):
            if (proposal := passage.proposals[index]).reading in readings:
                scores[readings.index(proposal.reading)] += HEAD_STARTS[proposal.source]
                second, best = np.sort(scores)[-2:]
                passage.labels[index] = readings[scores.argmax()]
                passage.trust[index] = 0.8 * float(np.clip(best - second - 0.1, 0, 1))


def _ridge(known: np.ndarray, targets: np.ndarray, asked: np.ndarray) -> np.ndarray:
    known, asked = known - known.mean(axis=0), asked - known.mean(axis=0)
    scale = np.square(known).sum(axis=1).mean()
    return (asked @ known.T / scale + 1) @ np.linalg.solve(
        known @ known.T / scale + 1 + 0.4 * np.eye(len(known)), targets
    )


def contextual_parts(states: States, size: int) -> dict[str, np.ndarray]:
    """Returns the principal components of each state, less most of its character's mean."""
    _, characters = np.unique(list("".join(states)), return_inverse=True)
    rows = torch.tensor(np.concatenate(list(states.values()))).float()
    indices = torch.tensor(characters)
    sums = torch.zeros(characters.max() + 1, rows.shape[1]).index_add_(0, indices, rows)
    rows -= 0.8 * (sums / torch.bincount(indices)[:, None])[indices]
    rows -= rows.mean(0)
    parts = rows @ torch.linalg.eigh(rows[::8].T @ rows[::8])[1][:, -size:]
    parts /= parts.std(0).sqrt()
    return dict(
        zip(states, np.split((parts / parts.std()).half().numpy(), np.cumsum(list(map(len, states)))[:-1]), strict=True)
    )
