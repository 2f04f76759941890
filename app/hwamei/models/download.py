"""Fetches one file of a model, going on from whatever an earlier attempt left."""

import contextlib
import math
import os
from pathlib import Path
from urllib.parse import quote, urlsplit

from hwamei.errors import Message, ModelError
from hwamei.job import Job
from hwamei.models.catalogue import Model, ModelFile
from hwamei.models.integrity import OnBytes, sha256_of
from hwamei.models.transfer import NoAnswerError, TransferError, read_url

HUB = "https://huggingface.co"
STALL_S = 30.0
RETRY_WAITS_S = (0.5, 2.0)
"""Between attempts that bring nothing new. An attempt that makes headway is never the last."""
RECONNECTION_WAITS_S = (0.5, 2.0, 4.0, 8.0, 15.0, 30.0)
"""Once bytes have arrived the address is known to be good, and a laptop may need a minute to find its network again."""
LONGEST_ASKED_WAIT_S = 600

_RANGE_NOT_SATISFIABLE = 416


def address_of(model: Model, file: ModelFile, mirror: str) -> str:
    """Returns the file's URL. A mirror is asked in the same way for a file that is not on the hub."""
    endpoint = (mirror.strip() or os.environ.get("HF_ENDPOINT", "").strip() or HUB).rstrip("/")
    if "://" not in endpoint:
        endpoint = f"https://{endpoint}"
    if file.url and endpoint == HUB:
        return file.url
    return f"{endpoint}/{model.repository}/resolve/{quote(model.revision, safe='')}/{file.path}"


def download(model: Model, file: ModelFile, mirror: str, partial: Path, on_bytes: OnBytes, job: Job) -> None:
    """Downloads the file to `partial`, which then is whole and has the right hash."""
    if _size_of(partial) and file.may_have_size(_size_of(partial)) and _has_hash(partial, file, job):
        return
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        raise ModelError(
            "{title} must be downloaded, but HF_HUB_OFFLINE is set. Unset it, or install the model from a folder.",
            title=model.title,
        )
    url = address_of(model, file, mirror)
    host = _host_of(url)
    if file.url and url != file.url:
        with contextlib.suppress(TransferError):
            _download_checked(url, file, partial, on_bytes, job)
            return
        url = file.url
    try:
        _download_checked(url, file, partial, on_bytes, job)
    except TransferError as error:
        if file.url:
            raise ModelError(
                "Cannot download {title}: {reason}. Try again, or save {url} in a folder and install from there.",
                title=model.title,
                reason=error.reason,
                url=url,
            ) from error
        raise ModelError(
            "Cannot download {title} from {host}: {reason}. "
            "Try again, choose a mirror (in the settings or with HF_ENDPOINT), or install it from a folder.",
            title=model.title,
            host=host,
            reason=error.reason,
        ) from error


def _download_checked(url: str, file: ModelFile, partial: Path, on_bytes: OnBytes, job: Job) -> None:
    # The fault may lie in what an earlier run left, so a resumed download gets one more try from the start.
    for _ in range(2 if _size_of(partial) else 1):
        _download_with_retries(url, file, partial, on_bytes, job)
        if _has_hash(partial, file, job):
            return
        partial.unlink()
    raise TransferError(Message("the {name} that it sent has the wrong sha256", name=file.name))


def _download_with_retries(url: str, file: ModelFile, partial: Path, on_bytes: OnBytes, job: Job) -> None:
    partial.touch()
    furthest_bytes = _size_of(partial)
    waits_s, has_arrived = list(RETRY_WAITS_S), False
    while _size_of(partial) < file.largest_bytes:
        try:
            _append(url, file, partial, on_bytes, job)
            return
        except TransferError as error:
            if error.status == _RANGE_NOT_SATISFIABLE:
                return
            if _size_of(partial) > furthest_bytes:
                furthest_bytes = _size_of(partial)
                waits_s, has_arrived = list(RECONNECTION_WAITS_S), True
            # Where the server is blocked, the user should hear of mirrors after one long wait, not three.
            elif error.may_pass and waits_s and (has_arrived or not isinstance(error, NoAnswerError)):
                _wait(error.wait_s, waits_s.pop(0), job)
            else:
                raise


def _wait(asked_s: float, least_s: float, job: Job) -> None:
    if asked_s > LONGEST_ASKED_WAIT_S:
        raise TransferError(Message("the server is busy for {minutes} more minutes", minutes=math.ceil(asked_s / 60)))
    if asked_s > least_s:
        job.notify(Message("The server is busy. The download goes on in {seconds} s.", seconds=math.ceil(asked_s)))
    job.sleep(max(asked_s, least_s))


def _append(url: str, file: ModelFile, partial: Path, on_bytes: OnBytes, job: Job) -> None:
    blocks = read_url(url, _size_of(partial), _stall_s(), job)
    with contextlib.closing(blocks), partial.open("r+b") as stream:
        stream.seek(0, os.SEEK_END)
        for offset, block in blocks:
            if offset > stream.tell() or offset + len(block) > file.largest_bytes:
                stream.truncate(0)
                raise TransferError(Message("what it sent is not {name}", name=file.name), may_pass=False)
            if offset < stream.tell():
                stream.truncate(stream.seek(offset))
            stream.write(block)
            on_bytes(stream.tell())
        if not file.may_have_size(stream.tell()):
            raise TransferError(Message("the connection was cut off"))


def _has_hash(partial: Path, file: ModelFile, job: Job) -> bool:
    return sha256_of(partial, lambda _: job.check()) == file.sha256


def _size_of(partial: Path) -> int:
    return partial.stat().st_size if partial.exists() else 0


def _stall_s() -> float:
    try:
        return max(0.1, float(os.environ["HF_HUB_DOWNLOAD_TIMEOUT"]))
    except (KeyError, ValueError):
        return STALL_S


def _host_of(url: str) -> str:
    """Leaves out any password that the address holds."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return parts.hostname
    raise ModelError("The mirror is not a web address. Give one such as https://hf-mirror.com, or none.")
