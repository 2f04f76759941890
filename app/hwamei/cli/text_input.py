"""Reads the text that a command was given: an argument, a file, or a pipe that is still being written."""

import argparse
import codecs
import io
import os
import queue
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from hwamei.documents.document import MAX_CHARACTERS, Document
from hwamei.documents.formats import MAX_TEXT_FILE_BYTES, format_of, read_document
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.text.decoding import codec_name, decode

# A line that is followed by this much quiet is complete, even with no full stop.
QUIET_AFTER_LINE_S = 0.5
_POLL_S = 0.1
_READ_BYTES = 65536


def open_text(arguments: argparse.Namespace, job: Job) -> Document | Iterator[str]:
    """Returns the command's text as a document or, from a pipe or a keyboard, in pieces as it arrives."""
    if _is_arriving(arguments) and not arguments.chapter_pattern:
        return decoded(_arrivals(_opener(arguments), job), arguments.encoding, job)
    return whole_text(arguments, job)


def whole_text(arguments: argparse.Namespace, job: Job) -> Document:
    """Returns the command's text as a document, waiting for the end of a pipe."""
    return with_chosen_chapters(_given_text(arguments, job), arguments)


def with_chosen_chapters(document: Document, arguments: argparse.Namespace) -> Document:
    """Applies --chapter-pattern, if it was given."""
    if not arguments.chapter_pattern:
        return document
    from hwamei.documents.formats.chapters import with_chapters_like  # Its patterns are slow to compile.

    return with_chapters_like(document, arguments.chapter_pattern)


def _given_text(arguments: argparse.Namespace, job: Job) -> Document:
    if _uses_standard_input(arguments):
        return Document(_decode_all(b"", _arrivals(_opener(arguments), job), arguments.encoding, job))
    if not arguments.file:
        return Document(arguments.text or "")
    encoding, language = arguments.encoding, arguments.subtitle_language
    document = read_document(arguments.file, encoding=encoding, language=language, job=job)
    if document.encoding and not encoding:
        job.notify(Message("--encoding NAME chooses the encoding."))
    if document.languages and not language:
        job.notify(Message("--subtitle-language {language} speaks the other one.", language=document.languages[1]))
    return document


def source_file(arguments: argparse.Namespace) -> Path | None:
    """Returns the file that the text comes from, which may be a redirected standard input."""
    path: Path | None = Path("/dev/stdin") if _uses_standard_input(arguments) else arguments.file
    return path


def decoded(arrivals: Iterator[bytes | None], encoding: str | None, job: Job) -> Iterator[str]:
    """Decodes a pipe: UTF-8 or a named encoding as it arrives, and any other once the whole text is there."""
    codec = codec_name(encoding or "utf-8")
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(codec)("replace"), translate=True)
    is_certain, is_damaged, ends_line = bool(encoding), False, False
    for data in arrivals:
        if data is None:
            if ends_line:
                yield "\n"
            ends_line = False
            continue
        undecoded = decoder.getstate()[0]
        try:
            piece = decoder.decode(data, final=not data)
        except UnicodeError:  # UTF-16 with no byte order mark.
            piece, is_certain = "\ufffd", False
        if "\ufffd" in piece or "\x00" in piece:
            if not is_certain:
                yield _decode_all(undecoded + data, arrivals, encoding, job)
                return
            if not is_damaged:
                job.notify(Message("Part of the input is damaged or is not {encoding}.", encoding=codec.upper()))
            is_damaged = True
        is_certain = is_certain or not piece.isascii()
        ends_line = piece.endswith("\n")
        yield piece.replace("\ufeff", "")


def _decode_all(first: bytes, arrivals: Iterator[bytes | None], encoding: str | None, job: Job) -> str:
    content = bytearray(first)
    for data in arrivals:
        content += data or b""
        if len(content) > MAX_TEXT_FILE_BYTES:
            raise _too_long()
    whole = decode(bytes(content), encoding)
    if len(whole.text) > MAX_CHARACTERS:
        raise _too_long()
    for notice in filter(None, (whole.guess, whole.damage)):
        job.notify(notice)
    return whole.text


def _too_long() -> InputError:
    return InputError("The input is longer than {limit:,} characters. Send it in parts.", limit=MAX_CHARACTERS)


def _uses_standard_input(arguments: argparse.Namespace) -> bool:
    return "-" in (arguments.text, str(arguments.file))


def _is_arriving(arguments: argparse.Namespace) -> bool:
    try:
        if _uses_standard_input(arguments):
            return not stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode)
        if arguments.file is None or not format_of(arguments.file).is_streamed:
            return False
        return is_pipe_or_device(arguments.file)
    except OSError:
        return False


def is_pipe_or_device(path: Path) -> bool:
    # Asking Windows about one of its named pipes would use up the connection.
    if os.name == "nt" and str(path).lower().startswith("\\\\.\\pipe\\"):
        return True
    try:
        mode = path.stat().st_mode
    except OSError:
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISCHR(mode)


def _opener(arguments: argparse.Namespace) -> Callable[[], BinaryIO]:
    """Opens the input unbuffered, so that a read returns what has arrived and holds no lock at exit."""
    if _uses_standard_input(arguments):
        return lambda: open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)
    path: Path = arguments.file
    return lambda: path.open("rb", buffering=0)


def _arrivals(opener: Callable[[], BinaryIO], job: Job) -> Iterator[bytes | None]:
    """Yields what arrives, None after a quiet spell, and b"" at the end. A thread reads, to allow cancelling."""
    arrived: queue.Queue[bytes | OSError] = queue.Queue(maxsize=4)

    def read() -> None:
        try:
            with opener() as stream:
                while data := stream.read(_READ_BYTES):
                    arrived.put(data)
            arrived.put(b"")
        except OSError as error:
            arrived.put(error)

    threading.Thread(target=read, name="text input", daemon=True).start()
    quiet_s = 0.0
    while True:
        job.check()
        try:
            data = arrived.get(timeout=_POLL_S)
        except queue.Empty:
            quiet_s += _POLL_S
            if quiet_s >= QUIET_AFTER_LINE_S:
                yield None
            continue
        if isinstance(data, OSError):
            raise InputError("Cannot read the input: {reason}.", reason=data.strerror or data) from data
        quiet_s = 0.0
        yield data
        if not data:
            return
