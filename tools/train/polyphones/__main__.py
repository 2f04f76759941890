"""Trains the Mandarin tagger and writes it to resources/pronunciation. It takes about fifteen minutes of one core.

    pip install torch transformers
    python tools/train/polyphones WORK_FOLDER CPP_FOLDER

Run tag_text.py first, with the same work folder. The second folder holds CPP's dev.sent and dev.lb, whose labels only
help to weigh the tagger against the rules and g2pM. The slow stages are kept in the work folder, so that a run with
more labelled sentences is quick. Delete the .pt files there after a change to the characters' readings.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from examples import PolyphoneExample, hard_passages, labelled_sentences, public_text, tagged_sentences, with_proposals
from student import IMITATED_SIZE, Arrays, Student, starting_tables
from teacher import Bert, States, contextual_parts, label
from training import Encoded, Encoder, train
from weighing import cpp_examples, fit_evidence_weights

from hwamei.text.mandarin.tagger import TAGGER_FILE, Tagger

sys.path.append(str(Path(__file__).resolve().parents[2] / "tables"))

from table_files import write_arrays

PUBLIC_EPOCHS, TAUGHT_EPOCHS, LAST_EPOCHS = 2, 6, 2
PUBLIC_SENTENCES_IN_A_LATER_EPOCH = 3500
HELD_BACK_SENTENCES, HELD_BACK_PASSAGES = 700, 1000

bert = cache(Bert)


def kept(path: Path, make: Callable[[], Any]) -> Any:
    if not path.exists():
        torch.save(make(), path, pickle_protocol=4)
    return torch.load(path, weights_only=False)


def learn_public_text(folder: Path) -> tuple[Arrays, list[Encoded], dict[str, torch.Tensor]]:
    examples = list(public_text(tagged_sentences(folder / "tagged.jsonl")))
    tables = starting_tables(folder / "vectors.npz", examples, bert())
    encoder = Encoder(tables)
    public = list(map(encoder.encode, examples))
    student = Student(tables, len(encoder.outputs))
    train(student, encoder, [public] * PUBLIC_EPOCHS, top_rate=4e-3)
    return tables, public, student.state_dict()


def bert_states(path: Path, texts: list[str]) -> States:
    states = kept(path, dict)
    if missing := [text for text in texts if text not in states]:
        states |= bert().states(missing)
        torch.save(states, path, pickle_protocol=4)
    return {text: states[text] for text in texts}


def in_a_setting(example: PolyphoneExample, before: str, after: str) -> PolyphoneExample:
    labels = {len(before) + index: reading for index, reading in example.labels.items()}
    whole = with_proposals(before + example.text + after, labels, [])
    whole.proposals = {index: proposal for index, proposal in whole.proposals.items() if index in labels}
    return whole


def in_two_settings(
    labelled: list[PolyphoneExample], encoder: Encoder, states: States, chance: random.Random
) -> list[Encoded]:
    """Gives each labelled example twice: as a sentence, and with other punctuation or another clause."""
    encoded = []
    for example in labelled:
        other = chance.choice(labelled).text
        before, after = chance.choice([(other + "，", "。"), ("", f"，{other}。"), ("“", "！”"), ("", ""), ("", "？")])
        encoded.append(encoder.encode(in_a_setting(example, "", "。"), states[example.text + "。"]))
        encoded.append(encoder.encode(in_a_setting(example, before, after)))
    return encoded


def log_shares(passages: list[PolyphoneExample], outputs: list[str]) -> np.ndarray:
    counts = Counter(
        passage.text[index] + reading
        for passage in passages
        for index, reading in passage.labels.items()
        if not passage.proposals[index].listed
    )
    return np.log([counts[name] + 2 for name in outputs], dtype=np.float32)


def shipped_arrays(student: Student, tables: Arrays, encoder: Encoder, labelled: list[PolyphoneExample]) -> Arrays:
    """Returns the arrays that ship. The tagger chooses only between readings that it was shown with a label."""
    shown = {example.text[index] + reading for example in labelled for index, reading in example.labels.items()}
    rows = [number for number, name in enumerate(encoder.outputs) if name in shown]
    arrays = tables | student.arrays() | {"readings": np.array(encoder.outputs), "evidence_weights": np.zeros(0)}
    del arrays["tags"]
    return arrays | {name: arrays[name][rows] for name in ("readings", "log_shares", "output_weight", "output_bias")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("cpp", type=Path)
    arguments = parser.parse_args()
    folder, chance = arguments.folder, random.Random(0)
    torch.manual_seed(0)
    tables, public, state = kept(folder / "public.pt", lambda: learn_public_text(folder))
    encoder, labelled = Encoder(tables), list(labelled_sentences())
    student = Student(tables, len(encoder.outputs))
    student.load_state_dict(state)

    chance.shuffle(labelled)
    passages = kept(
        folder / "passages.pt", lambda: [*hard_passages(tagged_sentences(folder / "tagged.jsonl"), labelled)]
    )
    states = bert_states(folder / "states.pt", [one.text for one in passages] + [one.text + "。" for one in labelled])
    label(passages, labelled[HELD_BACK_SENTENCES:], states)
    tables["log_shares"] = log_shares(passages, encoder.outputs)
    states = contextual_parts(states, IMITATED_SIZE)
    taught = [encoder.encode(passage, states[passage.text]) for passage in passages[HELD_BACK_PASSAGES:]]
    own = in_two_settings(labelled, encoder, states, chance)
    # Sentences with a name or a placeholder have labels, and are shown more often than the rest.
    public += 3 * [sentence for sentence in public if any(weight == 1 for *_, weight in sentence.labels)]

    def epochs(count: int, sentences: list[Encoded], taught_count: int) -> list[list[Encoded]]:
        return [
            sentences + chance.sample(taught, taught_count) + chance.sample(public, PUBLIC_SENTENCES_IN_A_LATER_EPOCH)
            for _ in range(count)
        ]

    train(student, encoder, epochs(TAUGHT_EPOCHS, own[2 * HELD_BACK_SENTENCES :], len(taught)), top_rate=4e-3)
    unseen = {
        "Labelled": [in_a_setting(example, "", "。") for example in labelled[:HELD_BACK_SENTENCES]],
        "Labelled by BERT": passages[:HELD_BACK_PASSAGES],
        "CPP": list(cpp_examples(arguments.cpp)),
    }
    weights = fit_evidence_weights(Tagger(shipped_arrays(student, tables, encoder, labelled)), unseen)
    train(student, encoder, epochs(LAST_EPOCHS, own, len(taught) // 5), top_rate=1e-3)
    write_arrays(TAGGER_FILE, **shipped_arrays(student, tables, encoder, labelled) | {"evidence_weights": weights})


if __name__ == "__main__":
    main()
