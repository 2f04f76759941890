"""`hwamei voices`."""

import argparse
import dataclasses
from typing import Any

from hwamei.cli import streams
from hwamei.engines.registry import checked_options, engine_info
from hwamei.errors import InputError, Message, UnknownVoiceError
from hwamei.job import Job
from hwamei.studio.cloning.design import describe
from hwamei.studio.cloning.refining import Outcome
from hwamei.studio.core import Studio
from hwamei.studio.speech.options import is_refined
from hwamei.voices.metadata import check_was_refined
from hwamei.voices.voice import Voice, VoiceSettings


def show(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    voices = studio.voices.all()
    if arguments.json:
        streams.show_json([_fields(voice) for voice in voices])
    else:
        rows = [(voice.id, voice.kind, voice.language, _engine_of(voice), voice.full_name) for voice in voices]
        streams.show_table([("ID", "KIND", "LANGUAGE", "ENGINE", "NAME"), *rows])
    for problem in studio.voices.scan().problems:
        job.notify(problem)


def rename(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    studio.voices.rename(_own_voice(studio, arguments.voice).id, arguments.name)


def delete(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    try:
        voice_id = _own_voice(studio, arguments.voice).id
    except UnknownVoiceError as error:
        # A voice that is too damaged to be listed can still be deleted by its id.
        try:
            studio.voices.delete(arguments.voice)
        except UnknownVoiceError:
            raise error from None
    else:
        studio.voices.delete(voice_id)


def export(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    studio.voices.export(_own_voice(studio, arguments.voice).id, arguments.file, job)


def import_file(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    voice = studio.voices.import_file(arguments.file, job)
    job.notify(Message("Imported “{name}”.", name=voice.name))
    streams.show(voice.id)


def refine(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    tell_outcome(studio.cloning.refine(studio.voices.find(arguments.voice), arguments.audio, job=job), job)


def tell_outcome(outcome: Outcome, job: Job) -> None:
    if outcome.is_better:
        job.notify(Message("“{name}” is refined.", name=outcome.voice.name))


def recordings(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    voice = studio.voices.find(arguments.voice)
    if voice.kind != "recorded":
        raise InputError("“{name}” has no recording.", name=voice.title)
    further = dict(enumerate(voice.further_recordings, 2))
    if 1 in arguments.remove:
        raise InputError("The instant voice is made from recording 1, so that one cannot be removed.")
    if unknown := sorted(set(arguments.remove) - further.keys()):
        raise InputError("“{name}” has no recording {number}.", name=voice.name, number=unknown[0])
    if arguments.remove:
        voice = studio.voices.remove_recordings(voice.id, [further[number].digest for number in arguments.remove])
    listed = [(studio.voices.recording(voice.id).duration_s, voice.language, voice.transcript)]
    listed += [(item.duration_s, item.language, item.transcript) for item in voice.further_recordings]
    rows = [(str(number), f"{seconds:.1f}", *rest) for number, (seconds, *rest) in enumerate(listed, 1)]
    streams.show_table([("N", "SECONDS", "LANGUAGE", "WORDS"), *rows])


def change(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    voice = _own_voice(studio, arguments.voice)
    changes = _given(arguments, "likeness", "pitch_semitones", "pace", "brightness")
    if not (changes or arguments.engine or arguments.option or arguments.use or arguments.transcript is not None):
        raise InputError("Say what to change. See 'hwamei voices set --help'.")
    settings = dataclasses.replace(voice.settings, **changes)
    if arguments.engine and arguments.engine != _engine_of(voice):
        settings = dataclasses.replace(settings, engine=arguments.engine, options={})
    if arguments.option:
        settings = _with_options(settings, dict(arguments.option))
    if arguments.use == "refined":
        check_was_refined(voice)
    if arguments.transcript is not None:
        voice = studio.cloning.set_transcript(dataclasses.replace(voice, settings=settings), arguments.transcript, job)
    studio.voices.adjust(voice, settings, job)
    if arguments.use:
        studio.voices.set_refined(voice.id, arguments.use == "refined")


def design(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    design = describe(arguments.description)
    changes = _given(arguments, "pitch_semitones", "pace", "brightness")
    if not (design.understood or changes):
        raise InputError("No word of the description is known. Try “male, young adult, low pitch” or “温柔的女声”.")
    voice = studio.voices.design(arguments.name, dataclasses.replace(design.settings, **changes), design.language)
    if design.understood:
        job.notify(Message("Understood: {words}", words=", ".join(design.understood)))
    streams.show(voice.id)


def _own_voice(studio: Studio, name_or_id: str) -> Voice:
    voice = studio.voices.find(name_or_id)
    if voice.kind == "builtin":
        raise InputError("“{name}” is built in. Choose a voice of your own.", name=voice.title)
    return voice


def _given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def _with_options(settings: VoiceSettings, typed: dict[str, str]) -> VoiceSettings:
    """Only what was chosen is stored, so the other options follow the engine's defaults."""
    chosen = {**settings.options, **typed}
    checked = checked_options(engine_info(settings.engine), chosen)
    return dataclasses.replace(settings, options={name: checked[name] for name in chosen})


def _engine_of(voice: Voice) -> str:
    return voice.settings.engine or engine_info().id


def _fields(voice: Voice) -> dict[str, object]:
    return {
        "id": voice.id,
        "name": voice.name,
        "title": voice.title,
        "kind": voice.kind,
        "language": voice.language,
        "created": voice.created,
        "transcript": voice.transcript,
        "refined": is_refined(voice),
        "engine": _engine_of(voice),
        "options": dict(voice.settings.options),
        "likeness": voice.settings.likeness,
        "pitch": voice.settings.pitch_semitones,
        "pace": voice.settings.pace,
        "brightness": voice.settings.brightness,
    }
