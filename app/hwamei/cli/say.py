"""`hwamei say`."""

import argparse
import contextlib
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

from hwamei.audio.encode import STREAM_FORMATS
from hwamei.audio.player import Player
from hwamei.cli import streams
from hwamei.cli.text_input import is_pipe_or_device, open_text, source_file, whole_text
from hwamei.documents.document import Document
from hwamei.errors import InputError, Message
from hwamei.export.dubbing import Dub
from hwamei.export.exporter import ExportRequest, export
from hwamei.export.narrator import Narrator
from hwamei.export.request import LONG_TEXT_CHARACTERS
from hwamei.export.stream import EncodedSpeech
from hwamei.export.targets import TrackFiles, check_targets
from hwamei.export.track import write_track
from hwamei.job import Job
from hwamei.storage import storage_errors
from hwamei.studio.chunk import Chunk
from hwamei.studio.core import Studio
from hwamei.studio.playback import play


def say(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    output = None if arguments.output is None else Path(arguments.output)
    is_stream = output is not None and (arguments.output == "-" or _is_stream(output))
    needs_whole_text = bool(arguments.subtitles or arguments.word_times or arguments.chapters)
    if needs_whole_text and (output is None or is_stream):
        raise InputError("--subtitles, --word-times and --chapters write files. Name the audio file with -o.")
    if arguments.format and not is_stream:
        raise InputError("--format is for -o -. A file's format is the end of its name, as in -o speech.mp3.")

    voice = None if arguments.voice is None else studio.find_voice(arguments.voice)
    text = whole_text(arguments, job) if needs_whole_text else open_text(arguments, job)
    if voice is None and isinstance(text, Document):
        voice = studio.default_voice(text.text, arguments.engine)
    narrator = Narrator(studio, voice, job, arguments.speed, arguments.seed, arguments.engine, dict(arguments.option))

    if output is None:
        _play(narrator, text)
    elif is_stream:
        _stream(narrator, text, arguments.output, _stream_format(output, arguments.format))
    elif isinstance(text, Document):
        _export(narrator, text, output, arguments)
    else:
        check_targets([output], overwrite=True)
        with _speech(narrator, text) as chunks:
            write_track(chunks, TrackFiles(output))


def _play(narrator: Narrator, text: Document | Iterator[str]) -> None:
    speaker = narrator.studio.settings.load().speaker
    with _speech(narrator, text) as chunks, Player(narrator.rate_hz, speaker) as player:
        play(chunks, player, narrator.job)


def _stream(narrator: Narrator, text: Document | Iterator[str], output: str, stream_format: str) -> None:
    if output == "-" and streams.output_is_terminal():
        raise InputError("Audio would fill the terminal with noise. Pipe it to a program, or give -o a file name.")
    with _speech(narrator, text) as chunks:
        pieces = EncodedSpeech(chunks, stream_format).pieces()
        if output == "-":
            for piece in pieces:
                streams.show_bytes(piece)
        else:
            _write_to_device(pieces, Path(output))


def _write_to_device(pieces: Iterable[bytes], path: Path) -> None:
    with storage_errors(path):
        try:
            with path.open("ab") as device:
                for piece in pieces:
                    device.write(piece)
                    device.flush()
        except OSError as error:
            if streams.is_closed_pipe(error):
                raise streams.OutputClosedError from error
            raise


def _export(narrator: Narrator, document: Document, output: Path, arguments: argparse.Namespace) -> None:
    request = ExportRequest(
        output,
        narrator.voice,
        narrator.speed,
        narrator.seed,
        narrator.engine,
        narrator.options,
        subtitles=arguments.subtitles,
        word_times=arguments.word_times,
        by_chapter=arguments.chapters,
        overwrite=True,
        source=source_file(arguments),
    )
    if len(document.text) >= LONG_TEXT_CHARACTERS:
        _offer_quicker_options(narrator)
    result = export(narrator.studio, document, request, narrator.job)
    for cue in result.unfitted_cues:
        narrator.job.notify(cue.message)
    for path in result.files if arguments.chapters else ():
        streams.show(path)


def _offer_quicker_options(narrator: Narrator) -> None:
    studio, choice = narrator.studio, (narrator.voice, narrator.engine, narrator.options)
    studio.rate_hz(*choice, narrator.job)  # Loads the engine.
    if quicker := studio.quicker_options(*choice):
        flags = " ".join(f"--option {name}={value}" for name, value in quicker.items())
        narrator.job.notify(Message("{flags} saves several times sooner, and sounds less natural.", flags=flags))


@contextlib.contextmanager
def _speech(narrator: Narrator, text: Document | Iterator[str]) -> Iterator[Generator[Chunk, None, None]]:
    dub = Dub(narrator, text) if isinstance(text, Document) and text.cues else None
    chunks = dub.chunks() if dub else narrator.speak(text.text if isinstance(text, Document) else text)
    with contextlib.closing(chunks):
        yield chunks
    for cue in dub.unfitted if dub else ():
        narrator.job.notify(cue.message)


def _is_stream(output: Path) -> bool:
    """Renaming a finished file onto a pipe or onto /dev/null would destroy it."""
    return is_pipe_or_device(output) or output == Path("/dev/stdout")


def _stream_format(output: Path, asked: str | None) -> str:
    by_suffix = output.suffix.removeprefix(".").lower()
    return asked or (by_suffix if by_suffix in STREAM_FORMATS else "wav")
