"""`hwamei models`: installs, verifies and removes models, and connects a speech server."""

import argparse
from pathlib import Path

from hwamei.cli import streams
from hwamei.cli.progress import TerminalJob
from hwamei.engines import remote
from hwamei.engines.protocol import EngineInfo, Option
from hwamei.engines.registry import engine_info, engine_infos
from hwamei.engines.remote.connection import read_key
from hwamei.errors import HwameiError, ModelError
from hwamei.models.catalogue import Model
from hwamei.models.store import ModelStore
from hwamei.studio.core import Studio
from hwamei.studio.runtime.pool import RECOGNISER_MODEL, fetching_notice


def show(studio: Studio, arguments: argparse.Namespace, job: TerminalJob) -> None:
    store = studio.models.store
    if arguments.json:
        streams.show_json([_fields(model, store.is_installed(model.id)) for model in store.models.values()])
        return
    rows = [
        (model.id, "yes" if store.is_installed(model.id) else "no", model.size_mb, model.engine, model.licence)
        for model in store.models.values()
    ]
    streams.show_table([("MODEL", "INSTALLED", "MB", "ENGINE", "LICENCE"), *rows])
    for info in engine_infos().values():
        _show_engine(info, studio)


def install(studio: Studio, arguments: argparse.Namespace, job: TerminalJob) -> None:
    for model in _chosen(studio, arguments.models or essential_ids()):
        install_announced(studio, model, job, arguments.source)
        job.clear()
        streams.show(f"{model.id}: installed")


def install_announced(studio: Studio, model: Model, job: TerminalJob, source: Path | None = None) -> None:
    if not studio.models.store.is_installed(model.id):
        job.notify(fetching_notice(model))
    studio.models.install(model.id, job, source)


def verify(studio: Studio, arguments: argparse.Namespace, job: TerminalJob) -> int:
    """Verifies models. It goes on after a fault, so that one run shows them all."""
    store = studio.models.store
    present = [model.id for model in store.models.values() if is_present(store, model)]
    if not (arguments.models or present):
        raise ModelError("No model is installed. Run 'hwamei models install'.")
    status = 0
    for model in _chosen(studio, arguments.models or present):
        try:
            verdict = studio.models.verify(model.id, job)
        except HwameiError as error:
            job.notify(error.message)
            status = 1
            continue
        job.clear()
        if verdict and verdict.failures:
            streams.tell(f"{model.id}: speaks, but not in {', '.join(verdict.failures)}. {verdict.reason}")
            status = 1
        else:
            speed = f", speaks at {verdict.times_real_time:.1f} times real time" if verdict else ""
            streams.show(f"{model.id}: sound{speed}")
    return status


def remove(studio: Studio, arguments: argparse.Namespace, job: TerminalJob) -> None:
    for model in _chosen(studio, arguments.models):
        studio.models.remove(model.id)


def connect(studio: Studio, arguments: argparse.Namespace, job: TerminalJob) -> None:
    key = read_key(arguments.key_file) if arguments.key_file else None
    connection = studio.models.remote.connect(arguments.url, key, arguments.model, job)
    job.clear()
    streams.show(f"{remote.INFO.id}: connected to {connection.url}, model {connection.model}")
    streams.show(f"'hwamei voices' lists its voices: {len(connection.voices)}. Speak with --engine {remote.INFO.id}.")
    streams.show("Choosing this engine for a voice sends that voice's recording and transcript to the server.")
    if connection.is_exposed:
        streams.show(
            "The text, the recording and the key travel unencrypted. Use https on a network that others share."
        )


def disconnect(studio: Studio, arguments: argparse.Namespace, job: TerminalJob) -> None:
    studio.models.remote.disconnect(job)


def essential_ids() -> list[str]:
    return [*engine_info().models, RECOGNISER_MODEL]


def is_present(store: ModelStore, model: Model) -> bool:
    """Tells whether any of the model is on disk, even if it is damaged or incomplete."""
    return store.is_installed(model.id) or any((store.folder / model.id / file.path).is_file() for file in model.files)


def _chosen(studio: Studio, model_ids: list[str]) -> list[Model]:
    """A misspelt name is refused before anything is done."""
    return [studio.models.store.model(model_id) for model_id in model_ids]


def _show_engine(info: EngineInfo, studio: Studio) -> None:
    streams.show("")
    streams.show(f"--engine {info.id} ({', '.join(info.languages)}): {info.summary}")
    if info.is_remote:
        connection = studio.models.remote.file.usable()
        streams.show(f"  Connected to {connection.url}." if connection else "  Connect one: hwamei models connect URL")
        streams.show(f"  {remote.UNPROVEN}")
    if info.needs_check:
        streams.show("  This project has never run it on its published weights. It is checked here before first use.")
    for option in info.options:
        streams.show(f"  --option {option.name}={option.default}  {option.label} ({_allowed(option)})")


def _allowed(option: Option) -> str:
    if option.is_text:
        return "text"
    return ", ".join(option.choices) or f"{option.limits[0]:g} to {option.limits[1]:g}"


def _fields(model: Model, installed: bool) -> dict[str, object]:
    return {
        "id": model.id,
        "title": model.title,
        "engine": model.engine or None,
        "installed": installed,
        "size_bytes": model.size_bytes,
        "licence": model.licence,
    }
