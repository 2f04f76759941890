"""`hwamei voices`: lists, changes, shares and deletes voices."""

import argparse
import dataclasses
from collections.abc import Sequence
from typing import Any, TypeVar

from hwamei.cli import streams
from hwamei.engines.registry import checked_options, engine_info
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.studio.cloning.design import describe
from hwamei.studio.cloning.refining import Outcome
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import engine_of, is_british, is_refined
from hwamei.system.storage import KEPT_DELETED_DAYS
from hwamei.voices.metadata import check_was_refined
from hwamei.voices.voice import FurtherRecording, StoredRefinement, Voice, VoiceSettings

_Item = TypeVar("_Item")


def show(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    listing = studio.voices.deleted() if arguments.deleted else studio.voices.scan()
    voices = listing.voices if arguments.deleted else studio.voices.all()
    if arguments.json:
        streams.show_json([_fields(voice) for voice in voices])
    else:
        rows = [(voice.id, voice.kind, voice.language, engine_of(voice), voice.full_name) for voice in voices]
        streams.show_table([("ID", "KIND", "LANGUAGE", "ENGINE", "NAME"), *rows])
    for problem in listing.problems:
        job.notify(problem)


def rename(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    studio.voices.rename(_own_voice(studio, arguments.voice).id, arguments.name)


def delete(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    voice_id = studio.voices.id_to_delete(arguments.voice, forever=arguments.forever)
    studio.voices.delete(voice_id, forever=arguments.forever, job=job)
    if not arguments.forever:
        job.notify(
            Message(
                "The voice is in the bin for {days} days. 'hwamei voices restore {id}' brings it back.",
                days=KEPT_DELETED_DAYS,
                id=voice_id,
            )
        )


def restore(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    studio.voices.restore(studio.voices.id_to_restore(arguments.voice), job)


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
        if len(outcome.voice.refinement_history.get(engine_of(outcome.voice), ())) > 1:
            job.notify(
                Message(
                    "To go back to the earlier refinement: hwamei voices set {id} --use earlier", id=outcome.voice.id
                )
            )


def recordings(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    voice = studio.voices.find(arguments.voice)
    if voice.kind != "recorded":
        raise InputError("“{name}” has no recording.", name=voice.title)
    if arguments.forever and not arguments.remove:
        raise InputError("--forever goes with --remove. Say which recordings to erase.")
    if arguments.restore:
        for removed in _by_number(studio.voices.removed_recordings(voice), 1, arguments.restore, voice):
            voice = studio.voices.restore_recording(removed)
    elif arguments.remove:
        digests = [item.digest for item in _recordings_to_remove(studio, voice, arguments)]
        voice = studio.voices.remove_recordings(voice.id, digests, forever=arguments.forever)
    if arguments.deleted:
        listed, further = [], tuple(removed.recording for removed in studio.voices.removed_recordings(voice))
    else:
        first = studio.voices.recording(voice.id).duration_s, voice.language, voice.transcript
        listed, further = [first], voice.further_recordings
    listed += [(item.duration_s, item.language, item.transcript) for item in further]
    rows = [(str(number), f"{seconds:.1f}", *rest) for number, (seconds, *rest) in enumerate(listed, 1)]
    streams.show_table([("N", "SECONDS", "LANGUAGE", "WORDS"), *rows])


def change(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    voice = _own_voice(studio, arguments.voice)
    changes = _given(arguments, "likeness", "pitch_semitones", "pace", "brightness", "accent")
    if not (changes or arguments.engine or arguments.option or arguments.use or arguments.transcript is not None):
        raise InputError("Say what to change. See 'hwamei voices set --help'.")
    settings = dataclasses.replace(voice.settings, **changes)
    if arguments.engine and arguments.engine != engine_of(voice):
        settings = dataclasses.replace(settings, engine=arguments.engine, options={})
    if arguments.option:
        settings = _with_options(settings, dict(arguments.option))
    if arguments.use == "refined":
        check_was_refined(voice)
    refinement = _kept_refinement(voice, arguments.use) if arguments.use in ("earlier", "latest") else None
    if arguments.transcript is not None:
        voice = studio.cloning.set_transcript(dataclasses.replace(voice, settings=settings), arguments.transcript, job)
    studio.voices.adjust(voice, settings, job)
    if refinement:
        studio.voices.use_refinement(voice.id, engine_of(voice), refinement)
    elif arguments.use:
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


def _recordings_to_remove(studio: Studio, voice: Voice, arguments: argparse.Namespace) -> list[FurtherRecording]:
    if arguments.deleted:
        if not arguments.forever:
            raise InputError("Those recordings are in the bin already. Add --forever to erase them.")
        in_bin = [removed.recording for removed in studio.voices.removed_recordings(voice)]
        return _by_number(in_bin, 1, arguments.remove, voice)
    if 1 in arguments.remove:
        raise InputError("The instant voice is made from recording 1, so that one cannot be removed.")
    return _by_number(voice.further_recordings, 2, arguments.remove, voice)


def _by_number(listed: Sequence[_Item], first_number: int, numbers: Sequence[int], voice: Voice) -> list[_Item]:
    numbered = dict(enumerate(listed, first_number))
    if unknown := sorted(set(numbers) - numbered.keys()):
        raise InputError("“{name}” has no recording {number}.", name=voice.name, number=unknown[0])
    return [numbered[number] for number in sorted(set(numbers))]


def _kept_refinement(voice: Voice, which: str) -> StoredRefinement:
    """Returns the latest refinement, or the one before the chosen one."""
    engine_id = engine_of(voice)
    if not (kept := voice.refinement_history.get(engine_id)):
        raise InputError("“{name}” has not been refined. Refine it first.", name=voice.name)
    if which == "latest":
        return kept[-1]
    if position := kept.index(voice.refinements[engine_id]):
        return kept[position - 1]
    raise InputError("“{name}” has no earlier refinement. '--use instant' gives the instant voice.", name=voice.name)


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
        "engine": engine_of(voice),
        "options": dict(voice.settings.options),
        "likeness": voice.settings.likeness,
        "pitch": voice.settings.pitch_semitones,
        "pace": voice.settings.pace,
        "brightness": voice.settings.brightness,
        "accent": "british" if is_british(voice) else "american",
    }
