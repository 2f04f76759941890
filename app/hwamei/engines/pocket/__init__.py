"""Pocket TTS: an English clone made by the model itself, with no transcript, streamed in frames of 80 ms."""

from hwamei.engines.protocol import Engine, EngineInfo, Option, Options
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.models.store import ModelStore

INFO = EngineInfo(
    id="pocket",
    title="Pocket TTS",
    summary=Message("A fast clone with the person's accent and manner. English only."),
    models=("pocket",),
    languages=("en",),
    clones=True,
    needs_transcript=False,
    run_on_real_weights=False,
    method_version=1,
    options=(Option("temperature", Message("Temperature (more is livelier and less steady)"), 0.3, limits=(0, 1.5)),),
    likeness_rank=1,
    speed_limits=(1, 1),
    fewest_words=3,
    shapes_voice=False,
)


def load(store: ModelStore, threads: int, options: Options, job: Job) -> Engine:
    from hwamei.engines.pocket.engine import PocketEngine
    from hwamei.engines.pocket.network import PocketNetwork

    return PocketEngine(PocketNetwork(store, threads, job))
