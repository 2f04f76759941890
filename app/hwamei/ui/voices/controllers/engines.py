"""Words what the window says about engines, from their descriptions and the catalogue."""

from collections.abc import Sequence
from dataclasses import replace

from hwamei.engines import registry, remote
from hwamei.engines.protocol import EngineInfo, Options
from hwamei.errors import Message
from hwamei.models.catalogue import Model
from hwamei.studio.core import Studio
from hwamei.studio.self_test import Verdict
from hwamei.ui.core.wording import language_name, size_text
from hwamei.ui.translation import from_catalogue
from hwamei.voices.voice import Voice


def closer_engine() -> EngineInfo | None:
    """Returns the engine with the closest likeness, unless that is the default."""
    cloning = (info for info in registry.engine_infos().values() if info.clones)
    closest = max(cloning, key=lambda info: info.likeness_rank)
    return None if closest.id == registry.DEFAULT_ENGINE else closest


def on_engine(voice: Voice, info: EngineInfo) -> Voice:
    """Returns the voice as that engine speaks it, with the engine's default options."""
    return replace(voice, settings=replace(voice.settings, engine=info.id, options={}))


def terms_of(model: Model) -> Message:
    return Message(
        "{title}: {size}. Licence: {licence}",
        title=model.title,
        size=size_text(model.size_bytes),
        licence=from_catalogue(model.licence),
    )


def total_size_text(models: Sequence[Model]) -> str:
    return size_text(sum(model.size_bytes for model in models))


def verdict_message(info: EngineInfo, verdict: Verdict) -> Message:
    if verdict.passed and verdict.failures:
        return Message(
            "{engine} passed its check on this computer, but not in {language}: {reason}",
            engine=info.title,
            language=", ".join(map(language_name, verdict.failures)),
            reason=verdict.reason,
        )
    if verdict.passed:
        return Message(
            "{engine} passed its check on this computer, speaking at {speed:.1f} times real time.",
            engine=info.title,
            speed=verdict.times_real_time,
        )
    return Message("{engine} failed its check on this computer: {reason}", engine=info.title, reason=verdict.reason)


def connection_message(studio: Studio) -> Message:
    if connection := studio.models.remote.file.usable():
        return Message("Connected to {address}, model {model}.", address=connection.url, model=connection.model)
    return Message("No speech server is connected.")


def standing_of(studio: Studio, info: EngineInfo, options: Options | None = None) -> list[Message]:
    """Says how far the engine has been tested, by the project and on this computer."""
    if info.is_remote:
        return [connection_message(studio), remote.UNPROVEN]
    verdict = studio.models.verdict(info.id, options)
    facts = [verdict_message(info, verdict)] if verdict else []
    if info.needs_check:
        facts.insert(0, Message("Hwamei's makers have never run {engine} on its real weights.", engine=info.title))
        if not verdict:
            facts.append(Message("It is checked on this computer before it is used."))
    return facts
