"""Weighs the tagger, g2pM and each source of proposals, on labels that the tagger has not seen."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import torch
from examples import PolyphoneExample, with_proposals

from hwamei.text.mandarin.polyphones import Chooser
from hwamei.text.mandarin.proposals import ProposalKind
from hwamei.text.mandarin.syllables import parse_syllable
from hwamei.text.mandarin.tagger import Tagger
from hwamei.text.mandarin.traditional import simplify

MOST_READINGS = 5
SHRINKAGE = 1e-4


def cpp_examples(folder: Path) -> Iterator[PolyphoneExample]:
    sentences, labels = ((folder / name).read_text("utf-8").splitlines() for name in ("dev.sent", "dev.lb"))
    for marked, label in zip(sentences, labels, strict=True):
        yield PolyphoneExample(simplify(marked.replace("▁", "")), {marked.index("▁"): parse_syllable(label) or label})


def fit_evidence_weights(tagger: Tagger, sets: Mapping[str, list[PolyphoneExample]]) -> np.ndarray:
    """Fits the weights by a logistic regression in which each set counts equally."""
    evidence = {name: _evidence(tagger, examples) for name, examples in sets.items()}
    weights = torch.zeros(next(iter(evidence.values())).shape[-1], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        total = SHRINKAGE * weights @ weights
        total -= sum(_scores(rows, weights).log_softmax(-1)[:, 0].mean() for rows in evidence.values())
        total.backward()
        return total

    optimiser.step(loss)
    for name, rows in evidence.items():
        proposed = rows[:, 0, : len(ProposalKind)].sum(-1).mean()
        right = (_scores(rows, weights).argmax(-1) == 0).float().mean()
        print(f"{name}: of {len(rows)} readings, {proposed:.1%} are proposed right and {right:.1%} are chosen right")
    return weights.detach().numpy()


def _scores(rows: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return (rows.nan_to_num() @ weights).masked_fill(rows[..., 0].isnan(), -1e4)


def _evidence(tagger: Tagger, examples: list[PolyphoneExample]) -> torch.Tensor:
    """For each label, the right reading's row first, then the other readings', then rows that are not numbers."""
    found = []
    for example in examples:
        if not any(len(tagger.readings(example.text[index])) > 1 for index in example.labels):
            continue
        chooser = Chooser(example.text, example.text, tagger)
        for index, proposal in with_proposals(example.text, {}, []).proposals.items():
            readings = tagger.readings(example.text[index])
            if len(readings) > 1 and {example.labels.get(index), proposal.reading} <= {*readings}:
                rows = np.roll(chooser.evidence(index, proposal), -readings.index(example.labels[index]), axis=0)
                found.append(np.pad(rows, ((0, MOST_READINGS - len(rows)), (0, 0)), constant_values=np.nan))
    return torch.tensor(np.array(found))
