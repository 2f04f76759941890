"""Every test gets a home of its own. Models are shared between tests and runs, because they are large."""

import contextlib
import os
import shutil

import psutil
import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers
from threadpoolctl import threadpool_limits

from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.studio.synthesis.cache import SentenceCache
from hwamei.system import paths

pytest_plugins = ["support.fake_engine"]

os.environ["HWAMEI_MODELS"] = str(paths.models_folder())
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.pop("DBUS_SESSION_BUS_ADDRESS", None)  # A test's window must not join the desktop's players.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whichever modules are loaded, so its examples would depend on earlier tests.
providers.is_local_module_file = lambda _: False


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks every test that uses a sound server, whose clock waits for nobody."""
    for item in items:
        if "virtual_audio" in item.fixturenames:
            item.add_marker(pytest.mark.real_time)


@pytest.fixture(scope="session", autouse=True)
def one_core(request):
    """Gives the models one thread, except in a run of real-time tests, which has the processor to itself.

    The threads of onnxruntime and BLAS spin while they wait for each other, so on shared cores they only waste them.
    """
    with contextlib.ExitStack() as stack:
        if not all(item.get_closest_marker("real_time") for item in request.session.items):
            patch = stack.enter_context(pytest.MonkeyPatch.context())
            patch.setattr(psutil, "cpu_count", lambda logical=True: 1)
            patch.setenv("OPENBLAS_NUM_THREADS", "1")
            stack.enter_context(threadpool_limits(1))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HWAMEI_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def sentence_cache(monkeypatch):
    """Off, or a test that speaks twice would compare a sound with its own copy. Folders that want it override this."""
    monkeypatch.setattr(SentenceCache, "limit_bytes", 0)


@pytest.fixture
def private_models(tmp_path_factory, monkeypatch):
    """A models folder that holds the real Kokoro and Whisper, and in which a test may leave other things."""
    shared, folder = ModelStore(paths.models_folder()), tmp_path_factory.mktemp("models")
    for model_id in ("kokoro", "whisper-base"):
        shared.install(model_id, Job())
        # On Windows a link needs an administrator.
        (shutil.copytree if os.name == "nt" else os.symlink)(shared.folder / model_id, folder / model_id)
    shutil.copytree(shared.folder / ".hashes", folder / ".hashes")
    monkeypatch.setenv("HWAMEI_MODELS", str(folder))
    return folder
