import dataclasses
import errno
import shutil
import socket
import threading
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hwamei.errors import Cancelled, ModelError, StorageError
from hwamei.job import Job
from hwamei.models.download import address_of
from hwamei.models.store import ModelStore
from support.toy_model import TOY, WEIGHTS

HALF = len(WEIGHTS) // 2


def weights_in(store):
    return store.path("toy", "weights.bin").read_bytes()


def first_bytes(hub):
    return [start for path, start in hub.requests if path.endswith("weights.bin")]


def failure_of(store, kind=ModelError):
    with pytest.raises(kind) as failure:
        store.install("toy", Job())
    assert not store.is_installed("toy")
    assert "\n" not in str(failure.value)
    return str(failure.value)


def interrupt_halfway(store, hub):
    hub.faults = ["cut", 404]
    failure_of(store)
    hub.requests.clear()


def with_weights(store, **changes):
    model = dataclasses.replace(TOY, files=(dataclasses.replace(TOY.files[0], **changes),))
    return ModelStore(store.folder, store.mirror, {"toy": model})


def test_the_pinned_revision_arrives_with_progress_in_bytes(store, hub):
    reports = []
    assert not store.is_installed("toy")
    store.install("toy", Job(reports.append))
    assert store.is_installed("toy")
    assert weights_in(store) == WEIGHTS
    assert all(TOY.revision in path for path, _ in hub.requests)
    done = [report.done for report in reports]
    assert done == sorted(done) and (done[0], done[-1]) == (0, TOY.size_bytes) and len(set(done)) > 5
    assert {(report.total, report.unit) for report in reports} == {(TOY.size_bytes, "bytes")}


def test_the_mirror_setting_comes_before_hf_endpoint_which_comes_before_the_hub(monkeypatch):
    tail = f"/makers/toy/resolve/{TOY.revision}/tokens.txt"
    monkeypatch.delenv("HF_ENDPOINT", raising=False)
    assert address_of(TOY, TOY.files[1], "") == f"https://huggingface.co{tail}"
    monkeypatch.setenv("HF_ENDPOINT", "http://one.example/")
    assert address_of(TOY, TOY.files[1], "") == f"http://one.example{tail}"
    assert address_of(TOY, TOY.files[1], " two.example/hub ") == f"https://two.example/hub{tail}"


def test_no_token_goes_to_a_mirror(store, hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    store.install("toy", Job())
    assert [headers.get("Authorization") for headers in hub.headers] == [None, None]


@pytest.mark.parametrize("mirror", ["ftp://127.0.0.1", "http://", "http://[oops"])
def test_a_mirror_that_is_no_web_address_is_named_as_the_cause(store, mirror):
    store.mirror = mirror
    assert "mirror" in failure_of(store)


@pytest.mark.parametrize("scheme", ["socks", "socks4", "socks5"])
def test_a_proxy_that_is_not_used_for_the_address_does_no_harm(store, hub, monkeypatch, scheme):
    monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{hub.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    store.install("toy", Job())
    assert weights_in(store) == WEIGHTS


@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
def test_a_download_goes_through_a_socks_proxy(store, hub, monkeypatch, scheme):
    hub.speaks_socks = True
    monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{hub.server_port}/")
    store.install("toy", Job())
    assert weights_in(store) == WEIGHTS


def test_a_proxy_of_another_kind_is_named_without_its_password(store, hub, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks4://me:secret@127.0.0.1:{hub.server_port}")
    message = failure_of(store)
    assert "socks4" in message and "secret" not in message


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry-After": "42"},
        {"Retry-After": "Sun, 06 Nov 1994 08:49:42 GMT", "Date": "Sun, 06 Nov 1994 08:49:00 GMT"},
        {"RateLimit": '"resolvers";r=0;t=42'},
    ],
)
def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(store, hub, headers):
    hub.faults, waits_s, notices = [headers], [], []
    job = Job(on_notice=notices.append)
    job.sleep = waits_s.append
    store.install("toy", job)
    assert waits_s == [42] and "42 s" in str(notices[0])


def test_a_very_long_wait_is_reported_and_a_senseless_one_ignored(store, hub):
    hub.faults = [{"Retry-After": "soon"}, {"Retry-After": "7200"}]
    assert "120 more minutes" in failure_of(store)


def test_failed_reconnections_do_not_end_a_download(store, hub, monkeypatch):
    connect = socket.create_connection
    outcomes = [None, ConnectionRefusedError(), TimeoutError(), OSError(errno.ENETUNREACH, "No network")]

    def flaky(*arguments, **settings):
        if outcomes and (error := outcomes.pop(0)):
            raise error
        return connect(*arguments, **settings)

    monkeypatch.setattr(socket, "create_connection", flaky)
    hub.faults = ["cut"]
    store.install("toy", Job())
    assert not outcomes and first_bytes(hub) == [0, HALF]


def test_offline_mode_makes_no_request(store, hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "true")
    assert "HF_HUB_OFFLINE" in failure_of(store)
    assert not hub.requests


def test_a_file_may_come_from_a_plain_address_that_redirects(store, hub):
    hub.files["/releases/weights.bin"] = WEIGHTS
    hub.faults = ["redirect"]
    store.mirror = ""
    store = with_weights(store, url=f"{hub.url}/releases/weights.bin")
    store.install("toy", Job())
    assert weights_in(store) == WEIGHTS
    assert hub.requests[-1] == ("/moved/releases/weights.bin", 0)


@pytest.mark.parametrize("fault", [None, 404, "wrong bytes"])
def test_a_file_that_is_not_on_the_hub_is_asked_of_the_mirror_first(store, hub, fault):
    hub.files["/releases/weights.bin"], hub.faults = WEIGHTS, [fault]
    store = with_weights(store, url=f"{hub.url}/releases/weights.bin")
    store.install("toy", Job())
    assert weights_in(store) == WEIGHTS
    assert [path.split("/")[1] for path, _ in hub.requests] == (["makers", "releases"] if fault else ["makers"])


@pytest.mark.parametrize("rough_bytes", [1_000_000, 2_000_000])
def test_the_hash_alone_decides_for_a_file_of_rough_size(store, rough_bytes):
    store = with_weights(store, size_bytes=rough_bytes, size_is_exact=False)
    reports = []
    store.install("toy", Job(reports.append))
    assert store.is_installed("toy") and weights_in(store) == WEIGHTS
    assert max(report.done for report in reports) == rough_bytes


@pytest.mark.parametrize("fault", ["cut", "stall", "ends early"])
def test_a_broken_transfer_goes_on_where_it_stopped(store, hub, monkeypatch, fault):
    if fault == "stall":
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "3")  # Long enough for a busy machine to send the first half.
    hub.faults = [fault]
    store.install("toy", Job())
    assert first_bytes(hub)[:2] == [0, HALF]
    assert weights_in(store) == WEIGHTS


def test_it_keeps_trying_for_as_long_as_it_makes_headway(store, hub):
    hub.faults = ["cut", 503, 429] * 4
    store.install("toy", Job())
    assert weights_in(store) == WEIGHTS


def test_a_later_run_resumes_even_after_a_sign_in_page(store, hub):
    interrupt_halfway(store, hub)
    hub.faults = ["sign-in page"]
    assert "sign in" in failure_of(store)
    store.install("toy", Job())
    assert first_bytes(hub) == [HALF, HALF]
    assert not (store.folder / "toy" / ".partial").exists()


def test_a_server_that_cannot_resume_sends_it_all_again(store, hub):
    interrupt_halfway(store, hub)
    hub.faults = ["no ranges"]
    store.install("toy", Job())
    assert weights_in(store) == WEIGHTS and len(first_bytes(hub)) == 1


def test_a_spoilt_partial_file_costs_only_a_fresh_start(store, hub):
    interrupt_halfway(store, hub)
    (store.folder / "toy" / ".partial" / TOY.files[0].sha256).write_bytes(bytes(HALF))
    store.install("toy", Job())
    assert first_bytes(hub) == [HALF, 0]


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        (["wrong bytes"], "wrong sha256"),
        (["too long"], "is not weights.bin"),
        ([403], "refused access"),
        ([404], "does not have it"),
        ([500] * 3, "HTTP 500"),
        (["no answer"] * 3, "stopped sending"),
    ],
)
def test_a_failure_is_one_line_and_the_next_attempt_works(store, hub, monkeypatch, faults, cause):
    if "no answer" in faults:
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.2")
    hub.faults = list(faults)
    message = failure_of(store)
    assert cause in message and "mirror" in message
    monkeypatch.delenv("HF_HUB_DOWNLOAD_TIMEOUT", raising=False)
    store.install("toy", Job())
    assert weights_in(store) == WEIGHTS


def test_an_unreachable_mirror_is_named_without_its_password(store):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        store.mirror = f"http://me:secret@127.0.0.1:{unlistening.getsockname()[1]}"
        message = failure_of(store)
    assert "127.0.0.1: the server cannot be reached" in message and "secret" not in message


@pytest.mark.parametrize("fault", ["stall", "no answer"])
def test_cancel_works_while_the_server_is_silent(store, hub, fault):
    hub.faults = [fault]
    job = Job()
    with ThreadPoolExecutor() as pool:
        installing = pool.submit(store.install, "toy", job)
        assert hub.stalled.wait(20)
        job.cancel()
        assert isinstance(installing.exception(10), Cancelled)
    if fault == "no answer":
        hub.released.set()
    for thread in [thread for thread in threading.enumerate() if thread.name == "hwamei-download"]:
        thread.join(10)
        assert not thread.is_alive()


def test_a_download_that_cannot_fit_is_refused_before_it_starts(store, hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: types.SimpleNamespace(free=1_000_000))
    assert "needs 2 MB" in failure_of(store, StorageError)
    assert not hub.requests


def test_a_disk_that_fills_up_midway_keeps_what_has_arrived(store, hub):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (HALF, limits[1]))
    try:
        message = failure_of(store, StorageError)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "free space" in message
    store.install("toy", Job())
    assert first_bytes(hub) == [0, HALF]


def test_a_folder_that_cannot_be_written_is_reported(store, monkeypatch):
    def refuse(path, *_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "mkdir", refuse)
    assert "Read-only" in failure_of(store, StorageError)
