"""Converts the student to the graph that ships, and back again."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from student import VocoderStudent

from hwamei.engines.kokoro.layout import FEATURE_SIZE, TIMBRE_SIZE
from hwamei.engines.kokoro.vocoders.excitation import PITCH_CUES
from hwamei.system import storage

HALVED = ".half"


def export(checkpoint: Path, graph: Path) -> None:
    """Writes the graph, with its weights in half precision. onnxruntime widens them once, as it loads."""
    student = VocoderStudent(is_sharpened=True)
    student.load_state_dict(torch.load(checkpoint)["average"])
    example = torch.zeros(1, 8, FEATURE_SIZE), torch.zeros(1, 8, PITCH_CUES), torch.zeros(1, TIMBRE_SIZE)
    outputs, traced = ["tone", "phase", "breath", "hiss", "comb", "harmonics"], io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            student.eval(),
            example,
            traced,
            input_names=["features", "cues", "timbre"],
            output_names=outputs,
            dynamic_axes={name: {1: "frames"} for name in ["features", "cues", *outputs]},
            opset_version=20,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(traced.getvalue())
    for tensor in model.graph.initializer:
        name = tensor.name
        tensor.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(tensor).astype(np.half), name + HALVED))
        model.graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    storage.write_atomically(graph, model.SerializeToString())


def shipped_weights(graph: Path) -> dict[str, torch.Tensor]:
    return {
        tensor.name.removesuffix(HALVED): torch.tensor(onnx.numpy_helper.to_array(tensor)).float()
        for tensor in onnx.load(graph).graph.initializer
    }
