"""Loads Kokoro with its published float weights, for the scripts that build tables from it."""

import tempfile
from pathlib import Path

from hwamei.engines.kokoro.graphs.cut_graphs import SENTENCE_PARTS
from hwamei.engines.kokoro.graphs.published import PublishedModel
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.job import Job
from hwamei.models.store import ModelStore


def float_synthesizer(store: ModelStore) -> Synthesizer:
    """Returns a synthesizer whose timing, prosody and decoder are not quantised."""
    model = PublishedModel(store.path("kokoro", "onnx/model.onnx"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, write in SENTENCE_PARTS.items():
            write(model, Path(folder, f"{name}.onnx"))
        return Synthesizer(store, 1, Job(), Path(folder))
