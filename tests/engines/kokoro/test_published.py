import numpy as np
import onnx
import pytest
from google.protobuf.message import DecodeError
from hypothesis import given
from hypothesis import strategies as st

from hwamei.engines.kokoro.graphs.published import PublishedModel
from hwamei.models.graph_builder import GraphBuilder
from hwamei.models.runtime import open_graph


def small_model(weights):
    nodes = [
        onnx.helper.make_node("Neg", ["x"], ["negative"]),
        onnx.helper.make_node("Mul", ["negative", "weights"], ["scaled"]),
        onnx.helper.make_node("LeakyRelu", ["scaled"], ["y"], alpha=0.5),
    ]
    graph = onnx.helper.make_graph(nodes, "small", [], [], [onnx.numpy_helper.from_array(weights, "weights")])
    return onnx.helper.make_model(graph).SerializeToString()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("published") / "model.onnx"


@given(length=st.integers(0, 20_000))
def test_reads_a_tensor_of_any_length(path, length):
    weights = np.arange(length, dtype=np.float32)
    path.write_bytes(small_model(weights))
    assert np.array_equal(PublishedModel(path).tensor("weights"), weights)


@given(length=st.integers(0, 120))
def test_refuses_a_file_that_was_cut_short(path, length):
    path.write_bytes(small_model(np.ones(40, np.float32))[:length])
    with pytest.raises((ValueError, KeyError)):
        PublishedModel(path)


@given(content=st.binary(max_size=60))
def test_finds_no_weights_in_other_bytes(path, content):
    path.write_bytes(content)
    with pytest.raises((ValueError, KeyError, DecodeError)):
        PublishedModel(path).tensor("weights")


def test_a_copy_starts_at_the_given_tensor(path, tmp_path):
    path.write_bytes(small_model(np.array([2, -2], np.float32)))
    graph = GraphBuilder(tmp_path / "part.onnx")
    (result,) = PublishedModel(path).copy(graph, {"negative": graph.input("middle", [2])}, ["y"])
    graph.save({"result": result})
    (values,) = open_graph(tmp_path / "part.onnx", 1).run(None, {"middle": np.array([3, 3], np.float32)})
    assert values.tolist() == [6, -3]
