"""Small graphs that replace weights which cannot be had: the real names, types and ranks, and made-up sums."""

import dataclasses
import hashlib

import numpy as np
from onnx import numpy_helper, parser

from hwamei.models.catalogue import ModelFile, catalogue
from hwamei.models.store import ModelStore


def graph(source, **constants):
    """The bytes of a graph that is written in ONNX's text syntax."""
    model = parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> fake_model {source}')
    model.graph.initializer.extend(
        numpy_helper.from_array(np.asarray(array), name) for name, array in constants.items()
    )
    return model.SerializeToString()


def weights(*shape, scale=1.0, seed=0):
    return (np.random.default_rng(seed).standard_normal(shape) * scale).astype(np.float32)


def store_of(folder, contents_by_model):
    """A store in which each catalogue entry has its real paths, and the content given for each file's name."""
    models = {}
    for model_id, contents in contents_by_model.items():
        files = []
        for file in catalogue()[model_id].files:
            content, path = contents[file.name], folder / model_id / file.path
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            files.append(ModelFile(file.path, hashlib.sha256(content).hexdigest(), len(content)))
        models[model_id] = dataclasses.replace(catalogue()[model_id], files=tuple(files))
    return ModelStore(folder, models=models)


def record_feeds(monkeypatch):
    """Returns a list that gains the feeds of every run of any graph, whoever drives it."""
    import onnxruntime

    runs, run = [], onnxruntime.InferenceSession.run

    def recording_run(session, names, feeds, *arguments):
        runs.append({name: np.array(array) for name, array in feeds.items()})
        return run(session, names, feeds, *arguments)

    monkeypatch.setattr(onnxruntime.InferenceSession, "run", recording_run)
    return runs


def assert_same_feeds(ours, theirs):
    assert [sorted(feeds) for feeds in ours] == [sorted(feeds) for feeds in theirs]
    for our_feeds, their_feeds in zip(ours, theirs, strict=True):
        for name, array in our_feeds.items():
            np.testing.assert_array_equal(array, their_feeds[name], err_msg=name, strict=True)
