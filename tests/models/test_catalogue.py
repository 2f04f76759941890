import re
from pathlib import Path

import pytest

from hwamei.errors import ModelError
from hwamei.models.catalogue import catalogue, read_catalogue

FIXTURE = Path(__file__).parents[1] / "fixtures" / "models" / "catalogue-v1.toml"


@pytest.mark.parametrize("model", catalogue().values(), ids=lambda model: model.id)
def test_every_model_has_a_licence_and_files_that_can_be_told_apart(model):
    assert model.licence and model.size_bytes > 0
    assert len({file.name for file in model.files}) == len(model.files)
    assert all(file.url.startswith("https://") for file in model.files if file.url)


@pytest.mark.parametrize("model_id", ["kokoro", "whisper-base"])
def test_the_models_that_everyone_needs_are_pinned_to_a_commit(model_id):
    assert re.fullmatch("[0-9a-f]{40}", catalogue()[model_id].revision)


def test_the_first_format_is_still_read():
    model = read_catalogue(FIXTURE.parent)["example"]
    assert (model.engine, model.size_bytes) == ("example", 3000)
    assert model.file("graph.onnx") is model.file("onnx/graph.onnx")
    assert not model.file("vocoder.onnx").size_is_exact


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("format = 1", "format = 2"), ("onnx/graph", "../graph"), ("aaaa", ""), ("licence", "license"), ("]]", "]")],
)
def test_a_faulty_entry_names_its_file(tmp_path, right, wrong):
    (tmp_path / "faulty.toml").write_text(FIXTURE.read_text().replace(right, wrong))
    with pytest.raises(ModelError, match=r"faulty\.toml"):
        read_catalogue(tmp_path)
