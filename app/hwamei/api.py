"""The Python API.

Every function may be called from several threads at once: they share one loaded model, block by block.
One generator from `speak` may move between threads, but only one may be inside it at a time.
Notices, such as advice on a recording or words that were left out, are logged as warnings to the logger `hwamei`.
"""

import logging
import os
import threading
from collections.abc import AsyncIterable, Generator, Iterable, Mapping, Sequence
from pathlib import Path

from hwamei.errors import HwameiError, InputError
from hwamei.export.replacing import check_targets
from hwamei.export.request import ExportRequest, Finish
from hwamei.export.targets import TrackFiles
from hwamei.export.track import write_track
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.system import paths
from hwamei.voices.voice import Voice

__all__ = ["Chunk", "HwameiError", "Voice", "clone", "list_voices", "refine", "save", "speak", "use_refined"]

_logger = logging.getLogger("hwamei")
_studio_lock = threading.Lock()
_shared_studio: Studio | None = None


def clone(
    recording: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    name: str,
    *,
    transcript: str | None = None,
    engine: str | None = None,
    refine: bool = False,
) -> Voice:
    """Adds a voice to the library from an audio or video file, or from several of one person.

    The instant voice is made from the first. `refine` then takes some minutes to learn from all of their speech.
    Calling this confirms that the voice is yours or used with permission.
    """
    cloning, job = _studio().cloning, _job()
    files = [Path(recording)] if isinstance(recording, str | os.PathLike) else [Path(file) for file in recording]
    if not files:
        raise InputError("A voice needs at least one recording.")
    cloning.check(files, engine, refine=refine)
    voice = cloning.clone(files[0], name, transcript=transcript, engine=engine, job=job)
    if refine:
        return cloning.refine(voice, files, transcript=transcript, job=job).voice
    return cloning.teach(voice, files, job=job) if len(files) > 1 else voice


def refine(voice: Voice | str, *recordings: str | os.PathLike[str]) -> Voice:
    """Takes some minutes to bring a recorded voice closer, from its recordings and these, and returns it as it is then.

    If that does not help, a warning is logged and the voice speaks as before. It keeps the recordings either way.
    """
    return _studio().cloning.refine(_found(voice), [Path(file) for file in recordings], job=_job()).voice


def use_refined(voice: Voice | str, refined: bool = True) -> Voice:
    """Goes back to the instant voice, or forward to the refined one again, and returns the voice as it is then."""
    return _studio().voices.set_refined(_found(voice).id, refined)


def list_voices() -> list[Voice]:
    """Lists your own voices, oldest first, and then the built-in ones."""
    return _studio().voices.all()


def speak(
    text: str | Iterable[str] | None = None,
    voice: Voice | str | None = None,
    *,
    speed: float = 1.0,
    seed: int = 0,
    engine: str | None = None,
    options: Mapping[str, int | float | str] | None = None,
    citations: bool = False,
    like: str | os.PathLike[str] | None = None,
) -> Generator[Chunk, None, None]:
    """Makes speech as the generator is read. Closing it stops the work.

    An iterable is text that arrives in pieces: each sentence is spoken once it is complete.
    `voice` is a Voice, a name or an id. With none, a built-in voice of the text's language speaks.
    `like` is a recording whose timing and melody are followed, and whose words are said if there is no text.
    """
    if isinstance(text, AsyncIterable) and not isinstance(text, Iterable):
        raise InputError(
            "speak() cannot read an async iterable. Put its pieces on a queue.Queue, "
            "and pass iter(queue.get, None) to speak() in another thread."
        )
    chosen = None if voice is None else _found(voice)
    choices = SpeechOptions(chosen, speed, seed, engine, options, citations=citations)
    if like is not None:
        whole = text if text is None or isinstance(text, str) else "".join(text)
        text, choices = _studio().performing.like(Path(like), whole, choices, _job())
    return _studio().speech.speak("" if text is None else text, choices, _job())


def save(
    chunks: Iterable[Chunk], path: str | os.PathLike[str], *, loudness_lufs: float | None = None, force: bool = False
) -> None:
    """Writes a .wav, .flac, .mp3, .opus, .m4a or .m4b file.

    Without `force`, it replaces only an empty file or one that Hwamei made and nobody has altered since.
    """
    files = TrackFiles(Path(path))
    check_targets(files.paths, ExportRequest(files.audio, overwrite=force))
    write_track(chunks, files, Finish(loudness_lufs=loudness_lufs), _job())


def _found(voice: Voice | str) -> Voice:
    return _studio().voices.find(voice) if isinstance(voice, str) else voice


def _studio() -> Studio:
    global _shared_studio
    with _studio_lock:
        home = paths.home_folder()
        if _shared_studio is None or _shared_studio.home != home:
            _shared_studio = Studio(home)
            if fault := _shared_studio.settings.fault():
                _job().notify(fault)
        return _shared_studio


def _job() -> Job:
    return Job(on_notice=lambda notice: _logger.warning("%s", notice))
