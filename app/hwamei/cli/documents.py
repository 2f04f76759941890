"""`hwamei documents`: manages the library of documents."""

import argparse

from hwamei.cli import streams
from hwamei.documents.entry import Entry
from hwamei.documents.history import Version
from hwamei.documents.library import UnknownDocumentError
from hwamei.documents.recordings import is_recording
from hwamei.errors import InputError, Message, UnknownVoiceError
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.voices.voice import Voice


def show(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    listing = studio.documents.scan(deleted=arguments.deleted)
    if arguments.json:
        streams.show_json([_fields(entry) for entry in listing.entries])
    else:
        rows = [(e.id, e.length, len(e.chapters), f"{int(100 * e.progress)} %", e.name) for e in listing.entries]
        streams.show_table([("ID", "CHARACTERS", "CHAPTERS", "HEARD", "TITLE"), *rows])
    for problem in listing.problems:
        job.notify(problem)


def add(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    if is_recording(arguments.file):
        streams.show(studio.transcribing.add(arguments.file, job).id)
        return
    choices = {"encoding": arguments.encoding, "language": arguments.subtitle_language}
    streams.show(studio.documents.add_file(arguments.file, job, example_titles=arguments.chapter_pattern, **choices).id)


def text(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    _, document = studio.documents.load(studio.documents.find(arguments.document))
    streams.show_text(document.text)


def rename(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    studio.documents.rename(studio.documents.find(arguments.document), arguments.title)


def delete(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    library = studio.documents
    try:
        document_id = library.find(arguments.document)
    except UnknownDocumentError:
        if not arguments.forever or not any(
            arguments.document in (e.id, e.name) for e in library.scan(deleted=True).entries
        ):
            raise
        document_id = library.find(arguments.document, deleted=True)
    library.delete(document_id, forever=arguments.forever)


def history(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    document_id = studio.documents.find(arguments.document)
    versions = dict(enumerate(studio.documents.versions(document_id), 1))
    if arguments.restore is None:
        rows = [_version_row(studio, number, version) for number, version in versions.items()]
        streams.show_table([("N", "REPLACED", "CHARACTERS", "BEGINS"), *rows])
    elif arguments.restore in versions:
        studio.documents.restore_text(document_id, versions[arguments.restore])
    else:
        raise InputError(
            "The document has no earlier text {number}. It has {count}.", number=arguments.restore, count=len(versions)
        )


def restore(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    studio.documents.restore(studio.documents.find(arguments.document, deleted=True))


def voice_of(studio: Studio, entry: Entry, job: Job) -> Voice | None:
    try:
        return studio.voices.find(entry.voice) if entry.voice else None
    except UnknownVoiceError:
        job.notify(Message("The document's voice is no longer there, so a built-in voice reads it."))
        return None


def _version_row(studio: Studio, number: int, version: Version) -> tuple[object, ...]:
    earlier = studio.documents.earlier_text(version).text
    return number, f"{version.replaced:%Y-%m-%d %H:%M:%S}", len(earlier), " ".join(earlier[:60].split())


def _fields(entry: Entry) -> dict[str, object]:
    return {
        "id": entry.id,
        "title": entry.name,
        "author": entry.author,
        "source": entry.source or None,
        "created": entry.created,
        "characters": entry.length,
        "chapters": [{"title": each.title, "start": each.start, "end": each.end} for each in entry.chapters],
        "voice": entry.voice or None,
        "speed": entry.speed or None,
        "progress": round(entry.progress, 4),
    }
