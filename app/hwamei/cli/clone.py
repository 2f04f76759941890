"""`hwamei clone`."""

import argparse
import locale

from hwamei.audio.clip import Clip
from hwamei.audio.devices.microphone import Microphone
from hwamei.cli import streams
from hwamei.cli.models import install_announced
from hwamei.cli.progress import TerminalJob
from hwamei.cli.voices import tell_outcome
from hwamei.errors import Message
from hwamei.studio.cloning.scripts import RECORDING_S, reading_script
from hwamei.studio.core import Studio

_COUNTDOWN_S = 3


def clone(studio: Studio, arguments: argparse.Namespace, job: TerminalJob) -> None:
    sources, script = arguments.audio, None
    studio.cloning.check(sources, arguments.engine, refine=arguments.refine)
    if arguments.record:
        script = arguments.transcript or reading_script(arguments.language or _language(studio))
        _get_ready(studio, arguments, job)
        sources = [_record(studio, script, job)]
    voice = studio.cloning.clone(
        sources[0], arguments.name, transcript=arguments.transcript, script=script, engine=arguments.engine, job=job
    )
    job.clear()
    streams.show(voice.id)  # The voice exists from here on, however the rest ends.
    if arguments.refine:
        tell_outcome(studio.cloning.refine(voice, sources, transcript=arguments.transcript, job=job), job)
    elif len(sources) > 1:
        studio.cloning.teach(voice, sources, job=job)
        job.notify(Message("The instant voice is made from the first file. 'hwamei voices refine' uses them all."))


def _get_ready(studio: Studio, arguments: argparse.Namespace, job: TerminalJob) -> None:
    """What could fail after the recording is tried first, so that nobody reads the script in vain."""
    studio.voices.free_name(arguments.name)
    missing = studio.models.missing(engine=arguments.engine)
    with Microphone(studio.settings.load().microphone):
        pass
    if not arguments.transcript and (recogniser := studio.models.missing_recogniser()):
        missing.append(recogniser)
    for model in missing:
        install_announced(studio, model, job)


def _record(studio: Studio, script: str, job: TerminalJob) -> Clip:
    job.notify(Message("Read this aloud in your everyday voice. Recording starts in {count} s.", count=_COUNTDOWN_S))
    for line in ("", *script.splitlines(), ""):
        streams.tell(line)
    job.sleep(_COUNTDOWN_S)
    job.notify(Message("Speak now, for {count:g} s.", count=RECORDING_S))
    return Microphone(studio.settings.load().microphone).record(RECORDING_S, job)


def _language(studio: Studio) -> str:
    name = studio.settings.load().interface_language or locale.setlocale(locale.LC_CTYPE)
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"
