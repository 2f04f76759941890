"""`hwamei say`."""

import argparse
import contextlib
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

from hwamei.audio.formats import STREAM_FORMATS
from hwamei.audio.player import Player
from hwamei.cli import streams
from hwamei.cli.documents import voice_of
from hwamei.cli.text_input import is_pipe_or_device, open_text, source_file, whole_text
from hwamei.documents.document import Document
from hwamei.errors import InputError, Message
from hwamei.export.dubbing import Dub
from hwamei.export.exporter import export
from hwamei.export.request import LONG_TEXT_CHARACTERS, ExportRequest
from hwamei.export.stream import EncodedSpeech
from hwamei.export.targets import TrackFiles, check_targets
from hwamei.export.track import write_track
from hwamei.job import Job
from hwamei.storage import storage_errors
from hwamei.studio.core import Studio
from hwamei.studio.speech.chunk import Chunk
from hwamei.studio.speech.options import SpeechOptions
from hwamei.studio.speech.playback import play
from hwamei.studio.speech.service import Speech


def say(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    output = None if arguments.output is None else Path(arguments.output)
    is_stream = output is not None and (arguments.output == "-" or _is_stream(output))
    needs_whole_text = bool(arguments.subtitles or arguments.word_times or arguments.chapters)
    if needs_whole_text and (output is None or is_stream):
        raise InputError("--subtitles, --word-times and --chapters write files. Name the audio file with -o.")
    if arguments.format and not is_stream:
        raise InputError("--format is for -o -. A file's format is the end of its name, as in -o speech.mp3.")

    voice = None if arguments.voice is None else studio.voices.find(arguments.voice)
    text: Document | Iterator[str]
    if arguments.document is None:
        text = whole_text(arguments, job) if needs_whole_text else open_text(arguments, job)
        source, speed = source_file(arguments), 1.0
    else:
        entry, text = studio.documents.load(studio.documents.find(arguments.document))
        voice = voice or voice_of(studio, entry, job)
        source, speed = Path(entry.source) if entry.source else None, entry.speed or 1.0
    options = SpeechOptions(voice, arguments.speed or speed, arguments.seed, arguments.engine, dict(arguments.option))
    if isinstance(text, Document):
        options = studio.speech.for_text(text.text, options)

    if output is not None and not is_stream and isinstance(text, Document):
        _export(studio, text, _request(output, options, source, arguments), job)
        return
    if arguments.output == "-" and streams.output_is_terminal():
        raise InputError("Audio would fill the terminal with noise. Pipe it to a program, or give -o a file name.")
    with _speech(studio.speech, text, options, job) as chunks:
        if output is None:
            with Player(studio.speech.rate_hz(options, job), studio.settings.load().speaker) as player:
                play(chunks, player, job)
        elif is_stream:
            _stream(chunks, arguments.output, _stream_format(output, arguments.format))
        else:
            check_targets([output], overwrite=True)
            write_track(chunks, TrackFiles(output))


def _stream(chunks: Iterable[Chunk], output: str, stream_format: str) -> None:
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


def _request(output: Path, options: SpeechOptions, source: Path | None, arguments: argparse.Namespace) -> ExportRequest:
    return ExportRequest(
        output,
        options,
        subtitles=arguments.subtitles,
        word_times=arguments.word_times,
        by_chapter=arguments.chapters,
        overwrite=True,
        source=source,
    )


def _export(studio: Studio, document: Document, request: ExportRequest, job: Job) -> None:
    if len(document.text) >= LONG_TEXT_CHARACTERS:
        studio.speech.rate_hz(request.speech, job)  # Loads the engine.
        if quicker := studio.speech.quicker_options(request.speech):
            flags = " ".join(f"--option {name}={value}" for name, value in quicker.items())
            job.notify(Message("{flags} saves several times sooner, and sounds less natural.", flags=flags))
    result = export(studio, document, request, job)
    for cue in result.unfitted_cues:
        job.notify(cue.message)
    for path in result.files if request.by_chapter else ():
        streams.show(path)


@contextlib.contextmanager
def _speech(
    speech: Speech, text: Document | Iterator[str], options: SpeechOptions, job: Job
) -> Iterator[Generator[Chunk, None, None]]:
    dub = Dub(speech, text, options, job) if isinstance(text, Document) and text.cues else None
    chunks = dub.chunks() if dub else speech.speak(text.text if isinstance(text, Document) else text, options, job)
    with contextlib.closing(chunks):
        yield chunks
    for cue in dub.unfitted if dub else ():
        job.notify(cue.message)


def _is_stream(output: Path) -> bool:
    """Renaming a finished file onto a pipe or onto /dev/null would destroy it."""
    return is_pipe_or_device(output) or output == Path("/dev/stdout")


def _stream_format(output: Path, asked: str | None) -> str:
    by_suffix = output.suffix.removeprefix(".").lower()
    return asked or (by_suffix if by_suffix in STREAM_FORMATS else "wav")
