import pytest

from hwamei.job import Job
from hwamei.models.store import ModelStore
from support.model_hub import hub  # noqa: F401
from support.toy_model import CONTENTS, TOY


@pytest.fixture
def store(tmp_path, hub):  # noqa: F811
    hub.publish(TOY, CONTENTS)
    return ModelStore(tmp_path / "模型 café", hub.url, {"toy": TOY})


@pytest.fixture
def installed(store, hub):  # noqa: F811
    store.install("toy", Job())
    hub.requests.clear()
    return store
