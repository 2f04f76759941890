"""`hwamei say`: plays a text, streams it or saves it to files.

The modules that export are imported where they are needed, so that a spoken line does not wait for them.
"""

import argparse
import contextlib
import dataclasses
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

from hwamei.audio.devices.player import Player
from hwamei.audio.files.formats import AUDIOBOOK, STREAM_FORMATS, SUBTITLE_FORMATS, VIDEO_FORMATS
from hwamei.cli import streams
from hwamei.cli.documents import voice_of
from hwamei.cli.text_input import is_pipe_or_device, open_text, source_file, whole_text, with_chosen_chapters
from hwamei.documents.chosen_chapters import chosen_passages, with_only_chapters
from hwamei.documents.document import Document
from hwamei.documents.recordings import check_same_file, is_recording, linked
from hwamei.errors import InputError, Message
from hwamei.export.stream import EncodedSpeech
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.speech.passages import speak_passages
from hwamei.studio.speech.playback import play
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.system.storage import storage_errors


def say(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    output = None if arguments.output is None else Path(arguments.output)
    is_stream = output is not None and (arguments.output == "-" or _is_stream(output))
    file = None if is_stream else output
    _check_flags(arguments, file, is_stream)
    is_for_whole_file = file and (_file_flags(arguments) or _suffix(file) == AUDIOBOOK)
    needs_whole_text = arguments.only_chapters or arguments.like or is_for_whole_file

    voice = None if arguments.voice is None else studio.voices.find(arguments.voice)
    text: Document | Iterator[str]
    if arguments.file and is_recording(arguments.file):
        text, source, speed, document_id = studio.transcribing.transcribe(arguments.file, job), arguments.file, 1.0, ""
    elif arguments.document is None:
        text = whole_text(arguments, job) if needs_whole_text else open_text(arguments, job)
        source, speed, document_id = source_file(arguments), 1.0, ""
    else:
        entry, text = studio.documents.load(studio.documents.find(arguments.document))
        text = dataclasses.replace(with_chosen_chapters(text, arguments), cover=studio.documents.cover(entry.id))
        voice = voice or voice_of(studio, entry, job)
        source, speed = Path(entry.source) if entry.source else None, entry.speed or 1.0
        document_id = entry.id
        if output and speed != 1 and not (arguments.speed or text.recording):
            job.notify(Message("The speed is {speed:g}×, as in the window. --speed 1 is normal.", speed=speed))
    choices = (arguments.speed or speed, arguments.seed, arguments.engine, dict(arguments.option))
    options = SpeechOptions(
        voice, *choices, citations=arguments.citations, pause_scale=arguments.pauses, document_id=document_id
    )
    if isinstance(text, Document):
        text = _with_recording(with_only_chapters(text, arguments.only_chapters), arguments, file)
        if arguments.like:
            has_text = {arguments.text, arguments.file, arguments.document} != {None}
            words, options = studio.performing.like(arguments.like, text.text if has_text else None, options, job)
            text, source = dataclasses.replace(text, text=words), source or arguments.like
        options = studio.speech.for_text(text.text, options)

    if file and isinstance(text, Document):
        from hwamei.cli.saving import save_document

        save_document(studio, text, options, source, arguments, job)
        return
    if arguments.output == "-" and streams.output_is_terminal():
        raise InputError("Audio would fill the terminal with noise. Pipe it to a program, or give -o a file name.")
    with _speech(studio, text, options, job) as chunks:
        if output is None:
            with Player(studio.speech.rate_hz(options, job), studio.settings.load().speaker) as player:
                play(chunks, player, job)
        elif is_stream:
            _stream(chunks, arguments.output, _stream_format(output, arguments.format))
        else:
            from hwamei.cli.saving import save_arriving

            save_arriving(chunks, source, arguments, job)


def _file_flags(arguments: argparse.Namespace) -> list[str]:
    names = ("subtitles", "word_times", "chapters", "video", "loudness", "title", "author", "cover")
    return [f"--{name.replace('_', '-')}" for name in names if getattr(arguments, name)]


def _check_flags(arguments: argparse.Namespace, file: Path | None, is_stream: bool) -> None:
    if file is None and (flags := _file_flags(arguments)):
        raise InputError("{flag} is for saving a file. Name the file with -o.", flag=flags[0])
    if arguments.format and not is_stream:
        raise InputError("--format is for -o -. A file's format is the end of its name, as in -o speech.mp3.")
    for name in ("caption_width", "caption_characters", "caption_preset", "drop_punctuation"):
        if getattr(arguments, name) and not (arguments.subtitles or (file and _suffix(file) in SUBTITLE_FORMATS)):
            raise InputError("{flag} is for subtitles. Add --subtitles srt.", flag=f"--{name.replace('_', '-')}")
    if not (arguments.document or (arguments.file and is_recording(arguments.file))):
        _check_picture(arguments, file)
    if arguments.video and arguments.cover:
        raise InputError("--cover is for audio files. A video has its own picture.")


def _check_picture(arguments: argparse.Namespace, file: Path | None) -> None:
    if not arguments.video and (arguments.original_sound or (file and _suffix(file) in VIDEO_FORMATS)):
        raise InputError("A video needs a picture. Name the video to take it from with --video.")


def _with_recording(document: Document, arguments: argparse.Namespace, file: Path | None) -> Document:
    """Settles which recording the document patches or says again, if any, and whether its sound is kept."""
    recording, fate = document.recording, arguments.original_sound
    if not recording:
        _check_picture(arguments, file)
        if fate == "patch" and not document.cues:
            raise InputError("A patch needs times. Give a subtitle file with -f, or a recording's transcript.")
        return dataclasses.replace(document, recording=linked(arguments.video)) if fate == "patch" else document
    if arguments.like:
        raise InputError("--like is for a text. A recording is said like itself with --original-sound replace.")
    if arguments.video:
        check_same_file(recording, arguments.video)
        recording = dataclasses.replace(recording, path=arguments.video)
    # A file that has only just been recognised has no changes to patch.
    keeps_sound = fate == "patch" if fate else recording.keeps_sound and not arguments.file
    return dataclasses.replace(document, recording=dataclasses.replace(recording, keeps_sound=keeps_sound))


def _stream(chunks: Iterable[Chunk], output: str, stream_format: str) -> None:
    pieces = EncodedSpeech(chunks, stream_format).pieces()
    if output == "-":
        for piece in pieces:
            streams.show_bytes(piece)
        return
    with storage_errors(path := Path(output)):
        try:
            with path.open("ab") as device:
                for piece in pieces:
                    device.write(piece)
                    device.flush()
        except OSError as error:
            if streams.is_closed_pipe(error):
                raise streams.OutputClosedError from error
            raise


@contextlib.contextmanager
def _speech(
    studio: Studio, text: Document | Iterator[str], options: SpeechOptions, job: Job
) -> Iterator[Generator[Chunk, None, None]]:
    dub = None
    if not isinstance(text, Document):
        chunks = studio.speech.speak(text, options, job)
    elif text.cues or text.recording:
        from hwamei.export.exporter import dub_of

        dub = dub_of(studio, text, options, job)
        chunks = dub.chunks()
    else:
        chunks = speak_passages(studio.speech, text.text, chosen_passages(text), options, job)
    with contextlib.closing(chunks):
        yield chunks
    for cue in dub.unfitted if dub else ():
        job.notify(cue.message)


def _is_stream(output: Path) -> bool:
    """Tells a pipe or a device, which renaming a finished file onto it would destroy."""
    return is_pipe_or_device(output) or output == Path("/dev/stdout")


def _stream_format(output: Path, asked: str | None) -> str:
    return asked or (_suffix(output) if _suffix(output) in STREAM_FORMATS else "wav")


def _suffix(path: Path) -> str:
    return path.suffix.removeprefix(".").lower()
